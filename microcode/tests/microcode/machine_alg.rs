//! `os/mcp/kernel/machine.alg`, which gives the MCP the definitions that the host and the microcode use.

use b6700_microcode::encapsulation::{RECORD_WORDS, RecordCell, Trap};
use b6700_microcode::interrupt::{Cause, Class};
use b6700_microcode::layout::{self, RecordKind, Size};
use b6700_microcode::microword::{Register, Vector};
use b6700_microcode::nest::{self, IpCell};
use b6700_microcode::number;
use b6700_microcode::port::{Command, PORTS_PER_UNIT, ProcessorPort, Unit, UnitPort};
use b6700_microcode::word::Tag;
use heck::ToLowerCamelCase;
use strum::VariantArray;

const HEADING: &str = "\
% The machine's fields, ports and interrupts, under the names that the MCP uses.
%
% This file is generated from layout.rs, port.rs, interrupt.rs and their neighbours in microcode/src, which describe
% each name. After a change there, run `UPDATE_DOCS=1 cargo test -p b6700-microcode machine_alg`.
";
const LINE_WIDTH: usize = 120;

/// One `define` declaration under a comment, with as many definitions on a line as fit.
fn declaration(comment: &str, definitions: impl IntoIterator<Item = String>) -> String {
    let mut lines = vec!["define".to_owned()];
    for definition in definitions {
        let line = lines.last_mut().unwrap();
        let item = format!(" {definition} #,");
        if line.len() + item.len() <= LINE_WIDTH {
            *line += &item;
        } else {
            lines.push(format!("      {item}"));
        }
    }
    format!("\n% {comment}\n{};\n", lines.join("\n").trim_end_matches(','))
}

fn define(name: &str, suffix: &str, text: impl std::fmt::Display) -> String {
    format!("{}{suffix} = {text}", name.to_lower_camel_case())
}

fn variants<T: VariantArray + Copy + Into<&'static str>>(suffix: &str, number: fn(T) -> u64) -> Vec<String> {
    T::VARIANTS.iter().map(|&variant| define(variant.into(), suffix, number(variant))).collect()
}

fn words() -> String {
    // A partial word cannot reach the tag.
    let fields = layout::FIELDS.iter().filter(|(name, _)| !["TAG", "VALUE"].contains(name));
    let fields = fields.map(|(name, field)| define(name, "Bits", format!("[{}:{}]", field.top(), field.width())));
    let numbers = [
        define("largest integer", "", number::MAX_INTEGER),
        define("page words", "", layout::PAGE_WORDS),
        define("first program segment", "", layout::FIRST_PROGRAM_SEGMENT),
        define("first task stack", "", layout::FIRST_TASK_STACK),
        define("guest level", "", nest::GUEST_LEVEL),
    ];
    [
        declaration("Tags.", variants::<Tag>("Tag", |tag| tag as u64)),
        declaration("Fields, as in d.lengthBits.", fields),
        declaration("What the elements of a row are.", variants::<Size>("Size", |size| size as u64)),
        declaration("What a record on the heap holds.", variants::<RecordKind>("", |kind| kind as u64)),
        declaration("The cells of an ip record.", variants::<IpCell>("", |cell| cell as u64)),
        declaration("Limits.", numbers),
    ]
    .concat()
}

fn ports() -> String {
    let of_unit = UnitPort::VARIANTS.iter().map(|&port| {
        let offset = if port as u64 == 0 { String::new() } else { format!(" + {}", port as u64) };
        define(port.into(), "(unit)", format!("{PORTS_PER_UNIT} * (unit){offset}"))
    });
    [
        declaration("The processor's own ports.", variants::<ProcessorPort>("", |port| port as u64)),
        declaration("Units.", variants::<Unit>("", |unit| unit as u64)),
        declaration("The ports of each unit.", of_unit),
        declaration("What a unit can be told to do.", variants::<Command>("Command", |command| command as u64)),
    ]
    .concat()
}

fn interrupts() -> String {
    let of_class = |class| Cause::ALL.iter().filter(move |cause| cause.class == class);
    let bits = Cause::ALL.iter().map(|cause| define(cause.name, "Cause", cause.bit));
    let alarms = of_class(Class::Alarm).map(|cause| define(cause.name, "Name", format!("{:?}", cause.name)));
    let last_fault = of_class(Class::Operator).filter(|cause| cause.is_fault).map(|cause| cause.bit).max().unwrap();
    let calls = (0..=last_fault).map(|bit| {
        let cause = of_class(Class::Operator).find(|cause| cause.bit == bit).unwrap_or(&Cause::UNKNOWN);
        format!("\n         action({:?})", cause.name)
    });
    let faults = [
        define("operator fault", "Bits", format!("[{last_fault}:{}]", last_fault + 1)),
        format!("withEachFaultName(action) ={}", calls.collect::<Vec<_>>().join(";")),
    ];
    [
        declaration(
            "The bit of an interrupt's first parameter for each class.",
            variants::<Class>("Class", |c| c as u64),
        ),
        declaration("Its bit for each cause within a class.", bits),
        declaration("What reports call the alarms.", alarms),
        declaration(
            "The bits of the operator class that can mean a fault, and a statement for each from bit 0 up.",
            faults,
        ),
    ]
    .concat()
}

fn encapsulation() -> String {
    let registers = [Register::D1, Register::F, Register::P, Register::Start];
    let mut cells = variants::<RecordCell>("Cell", |cell| cell as u64);
    cells.extend(
        registers.map(|one| define(&format!("saved {}", one.name()), "Cell", RecordCell::Registers as u8 + one as u8)),
    );
    cells.push(define("machine record words", "", RECORD_WORDS));
    [
        declaration("The cells of an encapsulated machine's record.", cells),
        declaration("Why it has trapped.", variants::<Trap>("Trap", |trap| trap as u64)),
        declaration(
            "The microword at which it is switched on.",
            [define("halt load", "Vector", Vector::HaltLoad as u16)],
        ),
    ]
    .concat()
}

#[test]
fn the_mcp_has_the_present_definitions() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../os/mcp/kernel/machine.alg");
    crate::keep_current(path, |_| [HEADING, &words(), &ports(), &interrupts(), &encapsulation()].concat());
}
