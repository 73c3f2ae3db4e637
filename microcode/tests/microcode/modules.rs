//! The image of loadable microcode, read as the MCP's loader reads it.

use b6700_microcode::microword::{Action, MICROSTORE_WORDS, Microword, PACKED_WORDS};
use b6700_microcode::word::{Field, Word};
use b6700_microcode::{Firmware, Module};
use b6700_source::Span;

use crate::source;

/// It has branches to the firmware as `then`, as `otherwise` and as both, and two to itself.
const TEXT: &str = "operator TRY (x -> y)
    \"Branches every way.\"
.again:
    if not AROF call fill_a
    if A goto .again else goto invalid_operand
    if B goto round else call deliver
    goto .again
";
const MICROWORDS: usize = 4;

/// The microwords of an image with one operator, once they are loaded at `start`.
fn load(image: &[u8], start: u16) -> Vec<Microword> {
    let words: Vec<_> = Word::pack(image).skip(3).take(MICROWORDS * (PACKED_WORDS + 1)).collect();
    let (high, low) = (Field::new(47, 24), Field::new(23, 24));
    let relocate = |words: &[Word]| {
        let mut packed: [Word; PACKED_WORDS] = words[..PACKED_WORDS].try_into().unwrap();
        let [.., before, last] = &mut packed;
        let mut actions = Word::ZERO.with(high, before.get(low)).with(low, last.get(high));
        for top in words[PACKED_WORDS].characters().into_iter().filter(|&top| top != 0) {
            let distance = Field::new(top, 13);
            actions = actions.with(distance, actions.get(distance) + MICROSTORE_WORDS as u64 - u64::from(start));
        }
        (*before, *last) = (before.with(low, actions.get(high)), last.with(high, actions.get(low)));
        Microword::unpack(&packed)
    };
    words.chunks(PACKED_WORDS + 1).map(relocate).collect()
}

#[test]
fn a_module_reaches_the_firmware_and_is_found_wherever_it_is_loaded() {
    let module = Module::declared(&source(""), "try.mc", Span::new(0, 0..0), &[("try.mc", TEXT)], 0).unwrap();
    let (image, standard) = (module.image(), Firmware::standard());
    assert_eq!(Module::relink(&image).as_ref(), Some(&image));

    let origin = standard.words().len() as u16;
    let routine = |label| standard.address_of(label).unwrap();
    for start in [origin, 5000, (MICROSTORE_WORDS - MICROWORDS) as u16] {
        let loaded = load(&image, start);
        let targets = loaded.iter().zip(start..).flat_map(|(word, here)| {
            [word.then, word.otherwise].into_iter().filter_map(move |action| match action {
                Action::Goto(distance) | Action::Call(distance) => {
                    Some(here.wrapping_add_signed(distance) % MICROSTORE_WORDS as u16)
                }
                _ => None,
            })
        });
        let wanted =
            [routine("fill_a"), start, routine("invalid_operand"), routine("round"), routine("deliver"), start];
        assert_eq!(targets.collect::<Vec<_>>(), wanted);

        let microstore = |at: u16| loaded.get(usize::from(at.wrapping_sub(start))).copied().unwrap_or_default();
        assert_eq!(module.locate(start + 2, microstore), Some(origin + 2));
        assert_eq!(module.locate(start - 1, microstore), None);
    }
}
