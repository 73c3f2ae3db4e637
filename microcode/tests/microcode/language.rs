//! What each construct assembles to, however it is typed or saved.

use b6700_microcode::{Firmware, Origin};
use b6700_source::Source;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{added, patched, seeded};

const TOUR: &str = r#"% A little of everything.
constant limit = 0xfff
field low = [3:4]

private operator TOUR number n, target away (integer i, word w -> boolean holds)
    "Shows every clause; 100% of them."
    T := syllable; AROF := 0; BROF := 1
    T := A + B; U := A.low; V := limit; S := S + 1      % S has its own counter
    T := -1; U := [47:8]; V.[7:8] := 0b101
    K := zeros T.mantissa; M[S - 1] := B
    A := M[couple T]; if not A.tag done
.again:
    D[LL].address := F; if K <= 3 call .helper else goto .again
    port[K + count_port] := T; goto .helper + K.low
.helper:
    microstore[C] := M[T]
    sleep; return
"#;

#[test]
fn every_clause_finds_its_unit() {
    let firmware = patched(TOUR).unwrap();
    let lines: Vec<_> = added(&firmware).iter().map(|word| format!("{} {word}", word.cycles())).collect();
    insta::assert_snapshot!(format!("{}\n{}", firmware.operators().last().unwrap().heading(), lines.join("\n")));
}

#[test]
fn a_file_means_the_same_however_it_is_saved() {
    let utf16 = format!("\u{FEFF}{TOUR}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spellings = [
        format!("\u{FEFF}{}", TOUR.replace('\n', " \t\r\n\r\n").replace("    ", "\t")),
        TOUR.replace('\n', "\r"),
        TOUR.to_uppercase(),
        TOUR.to_lowercase(),
        TOUR.trim_end().to_owned(),
    ];
    for bytes in spellings.map(String::into_bytes).into_iter().chain([utf16]) {
        let firmware = Firmware::standard().patched(Source::decode("tour.mc", &bytes).unwrap(), &[]);
        assert_eq!(added(&firmware.unwrap()), added(&patched(TOUR).unwrap()));
    }
}

#[test]
fn a_local_label_belongs_to_its_routine() {
    let local = patched("one:\n.end: goto .end\ntwo: goto .end\n.end: done").unwrap();
    assert_eq!(added(&local), added(&patched("a: goto a\ngoto b\nb: done").unwrap()));
    assert_eq!(local.routine_at(local.address_of("two.end").unwrap()), Some("two"));
}

#[test]
fn an_included_file_counts_from_its_includer_and_keeps_its_lines() {
    let files = [("src/lib/a.mc", "T := 1\ninclude \"b.mc\""), ("src/lib/b.mc", "\n\nT := 2")];
    let main = Source::decode("src/main.mc", b"include \"lib/a.mc\"\ndone").unwrap();
    let firmware = Firmware::standard().patched(main, &files).unwrap();
    let origins = (Firmware::standard().words().len() as u16..).map_while(|address| firmware.origin(address));
    let place = |Origin { file, line }| format!("{}:{line}", firmware.sources()[usize::from(file)].name);
    let places: Vec<_> = origins.map(|origin| place(origin).replace('\\', "/")).collect();
    assert_eq!(places, ["src/lib/a.mc:1", "src/lib/b.mc:3", "src/main.mc:2"]);
}

#[test]
fn a_listing_has_each_microword_under_its_line() {
    let (standard, firmware) = (Firmware::standard(), patched("% Clear.\nT := M[S]; done").unwrap());
    let expected = format!(
        "address cycles  patch.mc\n{0:16}% Clear.\n{1:7}      2  T := M[S]; done\n{0:22}bus=READ base=S data=T then=DONE\n",
        "",
        standard.words().len()
    );
    assert_eq!(firmware.listing(standard.sources().len()), expected);
}

/// Text is either assembled, or refused with a place.
fn survives(text: &str) -> bool {
    patched(text).err().is_none_or(|refusal| refusal.0.lines().next().unwrap().contains(" at patch.mc:"))
}

const TOKENS: &str = "T A D M S LL . : := ; [ ] ( ) -> , + - << = != \" % é 0 64 0x 99999999999999999999 tag if not \
                      else goto call done operator constant field include couple port syllable zeros number \n \t";

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn no_string_of_tokens_upsets_the_parser(tokens in vec(select(TOKENS.split(' ').collect::<Vec<_>>()), 0..40)) {
        prop_assert!(survives(&tokens.join(" ")) && survives(&tokens.concat()));
    }

    #[test]
    fn no_slip_of_the_finger_upsets_the_assembler(at in 0..TOUR.len() - 3, lost in 0..3usize, typed in "[ -~é\n]{0,2}") {
        let text = [&TOUR[..at], &typed, &TOUR[at + lost..]].concat();
        prop_assert!(survives(&text));
    }
}
