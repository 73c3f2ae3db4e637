//! Adding and replacing operators, and the file that holds a built patch.

use b6700_microcode::layout::{PROGRAM_ENTRY, SYSTEM_ENTRY};
use b6700_microcode::microword::{Action, MICROSTORE_WORDS};
use b6700_microcode::{Firmware, Patch};
use b6700_source::Source;

use crate::{added, patched, source};

const SQUARE: &str = "operator SQR (x -> square)\n    \"Squares the top operand.\"\n    include \"body.mc\"\n";
const BODY: [(&str, &str); 1] = [("body.mc", "if FULL != only_b call top_in_b\nA := B; AROF := 1; goto MULT\n")];

fn square() -> Firmware {
    Firmware::standard().patched(source(SQUARE), &BODY).unwrap()
}

/// Where an operator starts for programs, and for the MCP.
fn entries(firmware: &Firmware, name: &str) -> [usize; 2] {
    let index = firmware.operators().iter().position(|operator| operator.name == name).unwrap();
    let word = firmware.entry_words().nth(index).unwrap();
    [PROGRAM_ENTRY, SYSTEM_ENTRY].map(|field| word.get(field) as usize)
}

#[test]
fn a_new_operator_takes_the_next_cell_and_can_use_the_firmware() {
    let (standard, firmware) = (Firmware::standard(), square());
    let (new, old) = firmware.operators().split_last().unwrap();
    assert_eq!(old, standard.operators());
    assert_eq!(new.couple.offset(), old.last().unwrap().couple.offset() + 1);
    assert_eq!((new.heading().as_str(), new.description.as_str()), ("SQR (x -> square)", "Squares the top operand."));
    assert_eq!(entries(&firmware, "SQR"), [standard.words().len(); 2]);
    let Action::Goto(distance) = firmware.words().last().unwrap().then else { panic!("SQR ends in a goto") };
    let target = (firmware.words().len() - 1).wrapping_add_signed(distance.into()) % MICROSTORE_WORDS;
    assert_eq!(target, entries(standard, "MULT")[0]);
}

#[test]
fn a_replacement_spares_the_mcp_unless_it_says_everywhere() {
    let (standard, text) = (Firmware::standard(), "operator add (b, a -> sum)\n\"Subtracts.\"\ngoto SUBT");
    let (old, new) = (entries(standard, "ADD")[0], standard.words().len());
    assert_eq!(entries(&patched(text).unwrap(), "ADD"), [new, old]);
    assert_eq!(entries(&patched(&format!("everywhere {text}")).unwrap(), "ADD"), [new, new]);
    assert_eq!(patched(text).unwrap().operators().len(), standard.operators().len());
}

#[test]
fn a_patch_sees_its_own_routines_first_and_leaves_the_firmware_alone() {
    let (standard, firmware) = (Firmware::standard(), patched("goto round\nround: done").unwrap());
    assert_eq!(added(&firmware)[0].then, Action::Goto(1));
    assert!(firmware.words().starts_with(standard.words()));
}

#[test]
fn a_patch_can_be_loaded_twice() {
    let text = "constant two = 2\nfield low = [0:1]\noperator TWO (->)\n\"Nothing.\"\nagain: T.low := two; done";
    let twice = patched(text).unwrap().patched(source(text), &[]).unwrap();
    assert_eq!(entries(&twice, "TWO")[0], twice.words().len() - 1);
}

#[test]
fn a_built_patch_needs_no_other_file() {
    let bytes = Patch::build(source(SQUARE), &BODY).unwrap().to_bytes();
    for bytes in [&bytes[..], include_bytes!("version-1.mco")] {
        assert!(Patch::FORMAT.recognises(bytes));
        let firmware = Patch::from_bytes(bytes).unwrap().apply(Firmware::standard()).unwrap();
        assert_eq!((firmware.words(), firmware.sources()), (square().words(), square().sources()));
    }
}

#[test]
fn each_kind_of_bad_file_is_named() {
    let bytes = Patch::build(source(SQUARE), &BODY).unwrap().to_bytes();
    let refusal = |bytes: &[u8]| Patch::from_bytes(bytes).unwrap_err().to_string();
    assert_eq!(refusal(SQUARE.as_bytes()), "not a b6700 microcode file");
    assert_eq!(refusal(&bytes[..bytes.len() - 1]), "truncated microcode file");
    assert_eq!(refusal(&[&bytes[..], b"\n"].concat()), "damaged microcode file (its checksum does not match)");
    assert_eq!(
        refusal(b"B6700MIC\x02\0\0\0"),
        "microcode file of a newer format (version 2; this b6700 reads version 1)"
    );
    assert_eq!(refusal(&Patch::FORMAT.seal(&Vec::<Source>::new())), "damaged microcode file (it holds no microcode)");
    assert_eq!(refusal(&Patch::FORMAT.seal(&9u8)), "damaged microcode file (its contents cannot be decoded)");
}

#[test]
fn a_file_that_lacks_an_include_is_refused_when_it_is_applied() {
    let patch = Patch::from_bytes(&Patch::FORMAT.seal(&vec![source(SQUARE)])).unwrap();
    assert!(patch.apply(Firmware::standard()).map(drop).unwrap_err().0.contains("cannot include body.mc"));
}
