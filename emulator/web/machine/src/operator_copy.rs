//! A standard operator's microcode as a file of its own, from which to start rewriting it.

use b6700_microcode::Firmware;
use b6700_microcode::microword::{Action, Relation};
use wasm_bindgen::prelude::wasm_bindgen;

/// Microcode that replaces an operator by one that does the same. Subroutines that it shares stay in the firmware.
#[wasm_bindgen]
pub fn operator_copy(name: &str) -> Option<String> {
    let firmware = Firmware::standard();
    let entry = firmware.address_of(name)?;
    let origin = firmware.origin(entry)?;
    let lines: Vec<_> = firmware.sources()[usize::from(origin.file)].text.lines().collect();
    let is_heading =
        |line: &&str| !line.starts_with('%') && line.split_whitespace().take(2).any(|word| word == "operator");
    let start = lines[..origin.line as usize].iter().rposition(is_heading)?;
    // The operator ends at the first paragraph that does not go on with its own microwords or its local labels.
    let ends_at = |&index: &usize| {
        let next = lines[index..].iter().find(|line| !line.is_empty() && !line.starts_with('%'));
        is_heading(&lines[index]) || (lines[index].is_empty() && !next.is_some_and(|line| line.starts_with([' ', '.'])))
    };
    let end = (origin.line as usize..lines.len()).find(ends_at).unwrap_or(lines.len());

    let is_own = |&address: &u16| {
        firmware
            .origin(address)
            .is_some_and(|at| at.file == origin.file && (origin.line..=end as u32).contains(&at.line))
    };
    let last = (entry..firmware.words().len() as u16).take_while(is_own).last()?;
    let word = firmware.words()[usize::from(last)];
    let goes_on = |action| matches!(action, Action::Next | Action::Call(_));
    let falls_through = goes_on(word.then) || (word.test != Relation::Always && goes_on(word.otherwise));
    let onward = firmware.labels().find(|&(_, address)| falls_through && address == last + 1);
    let onward = onward.map(|(label, _)| format!("    goto {label}\n")).unwrap_or_default();
    Some(format!(
        "% This replaces {name} in your program. The MCP keeps the standard one, so a mistake cannot bring it down.\n\n{}\n{onward}",
        lines[start..end].join("\n")
    ))
}
