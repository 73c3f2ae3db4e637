//! Packs: `b6700 disk`, files in programs, damage, and power cuts.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::{Folder, repository, run_algol};
use crate::sittings::{PRODUCT, pack_with, sit};

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}

fn noise(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(length as u64).fill(&mut bytes);
    bytes
}

fn get(folder: &Folder, name: &str) -> String {
    folder.b6700(&["disk", "get", "p", name, "-o", "-"]).ok()
}

fn run(folder: &Folder, source: &str) -> crate::common::Outcome {
    folder.write("test.alg", source);
    folder.b6700(&["run", "test.alg", "--disk", "p"])
}

#[test]
fn files_come_back_byte_for_byte() {
    let folder = pack_with(&[]);
    let sizes = [0, 1, 6, 2015, 2016, 2017, 335 * 2016, 335 * 2016 + 1];
    let names = sizes.map(|size| format!("Größe {size}.bin"));
    names.iter().zip(sizes).for_each(|(name, size)| folder.write(name, noise(size)));
    let names = names.each_ref().map(String::as_str);
    folder.b6700(&[&["disk", "put", "p"], names.as_slice()].concat()).ok();
    std::fs::create_dir(folder.path("out")).unwrap();
    folder.b6700(&[&["disk", "get", "p", "-o", "out"], names.as_slice()].concat()).ok();
    for name in names {
        assert_eq!(bytes(&folder, &format!("out/{name}")), bytes(&folder, name), "{name}");
    }
    folder.b6700(&[&["disk", "remove", "p"], names.as_slice()].concat()).ok();
    assert_eq!(folder.b6700(&["disk", "check", "p"]).ok(), pack_with(&[]).b6700(&["disk", "list", "p"]).ok());
}

#[test]
fn mistakes_are_refused_and_change_nothing() {
    let folder = pack_with(&[("product.alg", PRODUCT)]);
    let before = bytes(&folder, "p");
    let long = "n".repeat(49);
    for name in ["product.alg", "other/PRODUCT.ALG", "a{b", &long] {
        folder.write(name, "mine");
    }
    for (arguments, message) in [
        ("disk new p", "exists already"),
        ("disk new q --size 1K", "from 8K to 256M"),
        ("disk list q", "no such pack"),
        ("disk put q product.alg", "no such pack"),
        ("boot --disk q", "no such pack"),
        ("run man-or-boy --disk product.alg", "not a b6700 pack"),
        ("disk check other", "not a b6700 pack"),
        ("disk put p product.alg absent", "cannot put absent"),
        ("disk put p other", "it is a folder"),
        ("disk put p product.alg other/PRODUCT.ALG", "the same name"),
        ("disk put p a{b", "invalid file name"),
        (&format!("disk put p {long}"), "invalid file name"),
        ("disk get p absent", "no such file: absent"),
        ("disk get p product", "a different file is there"),
        ("disk get p product -o p", "it is the pack"),
        ("disk remove p absent", "no such file: absent"),
    ] {
        let said = folder.b6700(&arguments.split(' ').collect::<Vec<_>>()).failed(2);
        assert!(said.contains(message), "{arguments}: {said}");
    }
    assert!(bytes(&folder, "p") == before && !folder.path("q").exists() && folder.read("product.alg") == "mine");
    folder.b6700(&["disk", "get", "p", "PRODUCT", "--force"]).ok();
    assert_eq!(folder.read("product.alg"), PRODUCT);
}

#[test]
fn a_full_pack_loses_nothing() {
    let folder = Folder::with(&[("a.txt", "old\n")]);
    folder.b6700(&["disk", "new", "p", "--size", "16K"]).ok();
    folder.b6700(&["disk", "put", "p", "a.txt"]).ok();
    let listing = folder.b6700(&["disk", "list", "p"]).ok();

    let long = "a line of text\n".repeat(1000);
    folder.write("a.txt", &long);
    assert!(folder.b6700(&["disk", "put", "p", "a.txt"]).failed(2).starts_with("pack full: a.txt"));
    let greedy = "begin integer f; f := createfile(\"a.txt\");\nwhile true do outinteger(f, 1) end";
    assert!(run(&folder, greedy).failed(1).starts_with("pack full at test.alg:2"));
    let shown = sit(&folder, &["--disk", "p"], format!("get a.txt\nseq\n{long}.\nsave\nwhat\n"));
    assert!(shown.contains("#pack full: a.txt") && shown.contains("1001 lines, not saved"), "{shown}");
    assert_eq!((get(&folder, "a.txt"), folder.b6700(&["disk", "list", "p"]).ok()), ("old\n".to_owned(), listing));
}

#[test]
fn a_pack_in_use_is_refused() {
    let folder = pack_with(&[("product.alg", PRODUCT)]);
    let mut first =
        folder.command(&["boot", "--disk", "p"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut greeting = BufReader::new(first.stdout.take().unwrap());
    greeting.read_line(&mut String::new()).unwrap();
    for arguments in
        [&["boot", "--disk", "p"][..], &["disk", "put", "p", "product.alg"], &["disk", "new", "p", "--force"]]
    {
        assert!(folder.b6700(arguments).failed(2).contains("in use"), "{arguments:?}");
    }
    assert!(first.wait().unwrap().success());
    folder.b6700(&["disk", "new", "p", "--force"]).ok();
    assert!(folder.b6700(&["disk", "list", "p"]).ok().starts_with("0 files"));
}

fn sample() -> Vec<u8> {
    std::fs::read(repository("tests/packs/version-1.pack")).unwrap()
}

#[test]
fn the_first_version_is_still_read() {
    let folder = Folder::new();
    folder.write("p", sample());
    insta::assert_snapshot!(sit(&folder, &["--disk", "p"], "files\nrun product\nget hello\nlist\nbye\n"));
}

#[test]
fn damage_is_named_and_sound_files_can_be_saved() {
    let folder = Folder::new();
    let changed =
        |offset: usize| sample().iter().enumerate().map(|(at, byte)| byte ^ (2 * u8::from(at == offset))).collect();
    let text = sample().windows(5).position(|bytes| bytes == b"6 * 7").unwrap();
    let cases: [(Vec<u8>, &str); 7] = [
        (Vec::new(), "not a b6700 pack"),
        (sample()[..100].to_vec(), "truncated pack"),
        (sample()[..sample().len() - 1].to_vec(), "truncated pack"),
        (changed(8), "newer format (version 3"),
        (changed(13), "its label"),
        (changed(600), "sector 0 fails"),
        (changed(text), "fails its checksum"),
    ];
    for (pack, message) in cases {
        folder.write("p", &pack);
        for arguments in [&["boot", "--disk", "p"][..], &["disk", "check", "p"], &["disk", "remove", "p", "hello"]] {
            let said = folder.b6700(arguments).failed(2);
            assert!(said.contains(message) && bytes(&folder, "p") == pack, "{arguments:?}: {said}");
        }
    }
    assert!(folder.b6700(&["disk", "check", "p"]).stderr.starts_with("damaged file: product.alg\n"));
    folder.b6700(&["disk", "get", "p", "hello", "product"]).failed(2);
    assert!(folder.read("hello.alg").starts_with("begin") && !folder.path("product.alg").exists());
}

/// Changes a word of a sector, and puts its checksum right.
fn forge(pack: &mut [u8], sector: usize, word: usize, value: u64) {
    let sector = &mut pack[512 * (sector + 1)..][..512];
    sector[6 * word..][..6].copy_from_slice(&value.to_be_bytes()[2..]);
    let checksum = crc32fast::hash(&sector[..508]);
    sector[508..].copy_from_slice(&checksum.to_le_bytes());
}

#[test]
fn what_lies_in_a_vacant_entry_is_not_taken_for_a_file() {
    let (folder, mut pack) = (Folder::with(&[("new", "text")]), sample());
    // The sample's directory has two files, so this is the length of every other entry of its first sector.
    for entry in 3..7 {
        forge(&mut pack, 0, 12 * entry + 8, 30_000);
    }
    folder.write("p", pack);
    folder.b6700(&["disk", "put", "p", "new"]).ok();
    folder.b6700(&["disk", "check", "p"]).ok();
    assert_eq!(get(&folder, "new"), "text");
}

#[test]
fn nonsense_with_good_checksums_cannot_stop_the_mcp() {
    let (folder, mut random, mut refusals) = (Folder::new(), fastrand::Rng::with_seed(5), 0);
    for _ in 0..24 {
        let mut pack = sample();
        // The words that lead somewhere: the directory's link, the ends of its entries, and the start of each map.
        let (sector, word) =
            random.choice([(0, 0), (0, 20), (0, 22), (0, 23), (0, 32), (0, 34), (8, 1), (16, 1)]).unwrap();
        let nonsense = if random.bool() { random.u64(..6) } else { random.u64(..) >> random.u32(16..50) };
        forge(&mut pack, sector, word, nonsense);
        folder.write("p", pack);
        refusals +=
            usize::from(sit(&folder, &["--disk", "p"], "files\nrun product\nget hello\nsave\n").contains("damaged"));
    }
    assert!(refusals > 8, "{refusals}");
}

#[test]
fn a_file_is_saved_however_its_block_is_left_unless_its_task_fails() {
    let folder = pack_with(&[]);
    let program = |ending: &str| {
        format!(
            "begin procedure p; begin integer f; f := createfile(\"a\"); outstring(f, \"{}\"); {ending} end;
             task t; procedure child; begin integer f; f := createfile(\"b\"); outstring(f, \"b\"); delay(9) end;
             process child [t]; delay(0.5); terminate(t); join(t); p; out: outinteger(1, filesize(openfile(\"a\"))) end",
            ending.len()
        )
    };
    assert_eq!(run(&folder, &program("")).ok(), "1 ");
    assert_eq!(run(&folder, &program("go to out; stop")).ok(), "2 ");
    assert_eq!(run(&folder, &program("stop")).ok(), "");
    assert!(run(&folder, &program("f := 1 div 0")).failed(1).starts_with("divide by zero"));
    assert_eq!([get(&folder, "a"), get(&folder, "b")], ["4", "b"]);
}

#[test]
fn what_a_task_was_writing_is_dropped_when_its_parent_fails() {
    let folder = pack_with(&[("a", "old")]);
    let source = "begin task t;
        procedure writer; begin integer f; f := createfile(\"a\"); outstring(f, \"half\"); delay(9) end;
        procedure parent; begin integer n; process writer; delay(1); n := 1 div n end;
        process parent [t]; join(t) end";
    assert!(run(&folder, source).failed(1).starts_with("divide by zero"));
    assert_eq!(get(&folder, "a"), "old");
}

#[test]
fn a_character_written_in_the_middle_of_another_tasks_record_leaves_the_pack_sound() {
    // The record fills a block exactly.
    let source = "begin integer f; integer array r[1:336]; task t;
        procedure meddle; begin while fileposition(f) < 60 do ; outstring(f, \"x\") end;
        f := createfile(\"a\"); process meddle [t]; writerecord(f, 0, r); join(t) end";
    let folder = pack_with(&[]);
    folder.write("test.alg", source);
    folder.b6700(&["run", "test.alg", "--disk", "p", "--time-slice", "1000"]).ok();
    folder.b6700(&["disk", "check", "p"]).ok();
    assert_eq!(get(&folder, "a"), "\0".repeat(2016));
}

#[test]
fn a_position_that_is_not_whole_is_rounded() {
    let source = "begin integer f, tiny; tiny.[47:48] := 4\"3F8000000001\";
        f := createfile(\"a\"); outstring(f, \"ab\"); seek(f, tiny); outinteger(1, fileposition(f)) end";
    assert_eq!(run_algol(source, &["--discard-files"], "").ok(), "0 ");
}

#[test]
fn a_reader_keeps_the_version_that_it_opened() {
    let source = "begin integer old, f, i, n; integer array r[1:500];
        f := createfile(\"t\"); for i := 0 step 1 until 9 do begin r[500] := i; writerecord(f, i, r) end; closefile(f);
        old := openfile(\"T\");
        f := openfile(\"t\"); r[500] := 77; writerecord(f, 4, r); writerecord(f, 12, r); closefile(f);
        f := openfile(\"t\");
        for i := 3, 4, 11, 12 do begin readrecord(f, i, r); outinteger(1, r[500]) end;
        removefile(\"t\"); if not fileexists(\"t\") then outstring(1, \"gone \");
        f := createfile(\"u\"); for i := 0 step 1 until 20 do writerecord(f, i, r);
        readrecord(old, 4, r); outinteger(1, r[500]); outinteger(1, fileposition(old));
        seek(f, 0); outstring(f, \"12 \"); seek(f, 1); ininteger(f, n); outinteger(1, n)
      end";
    assert_eq!(run_algol(source, &["--memory", "32768", "--discard-files"], "").ok(), "3 77 0 77 gone 4 15000 2 ");
}

#[test]
fn misuse_of_files_is_a_fault_of_the_program() {
    for (statement, cause) in [
        ("openfile(\"absent\")", "no such file"),
        ("removefile(\"absent\")", "no such file"),
        ("createfile(\"\")", "invalid file name"),
        ("createfile(\"a\")", "file in use"),
        ("closefile(f); g := openfile(\"a\"); f := openfile(\"a\"); outinteger(g, 1); outinteger(f, 1)", "file in use"),
        ("closefile(f); closefile(f)", "use of a channel that is not open"),
        ("closefile(1)", "use of a channel that is not open"),
        ("seek(f, 1)", "invalid index"),
        ("ininteger(f, g)", "input exhausted"),
        ("readrecord(f, 0, r)", "input exhausted"),
        ("writerecord(f, -1, r)", "invalid index"),
        ("writerecord(f, maxint, r)", "file too large"),
        ("writerecord(f, 0, m)", "invalid operand"),
        ("begin double array d[1:2]; writerecord(f, 0, d) end", "invalid operand"),
        ("closefile(f); while true do openfile(\"a\")", "too many open files"),
    ] {
        let source = format!("begin integer f, g; array r[1:2], m[1:2, 1:2]; f := createfile(\"a\");\n{statement} end");
        let said = run_algol(&source, &[], "").failed(1);
        assert!(said.starts_with(cause) && said.contains("test.alg:2"), "{statement}: {said}");
    }
    let holder = "begin integer f; f := createfile(\"a\"); delay(2) end";
    let folder = Folder::with(&[("holder.alg", holder), ("other.alg", "begin delay(1); outinteger(3, 1) end")]);
    let said = folder.b6700(&["run", "holder.alg", "other.alg", "--discard-files"]).failed(1);
    assert!(said.starts_with("output to a channel that is not open"), "{said}");
}

#[test]
fn a_channel_outlives_the_procedure_that_opened_it_and_never_leads_to_another_file() {
    let program = "begin integer f, g, n;
        integer procedure made(name); string name; made := createfile(name);
        integer procedure opened(name); string name; opened := openfile(name);
        f := made(\"first\"); g := made(\"second\");
        outinteger(f, 1); outinteger(g, 2); outinteger(f, 3); closefile(f); closefile(g);
        for g := opened(\"first\"), opened(\"second\") do
          while not endoffile(g) do begin ininteger(g, n); outinteger(1, n) end;
        g := createfile(\"third\");
        outinteger(f, 4) end";
    let outcome = run_algol(program, &["--discard-files"], "");
    assert_eq!(outcome.stdout, "1 3 2 ");
    assert!(outcome.failed(1).starts_with("output to a channel that is not open"));
}

#[test]
fn a_file_of_numbers_is_read_to_its_end_however_it_was_saved() {
    let sum = "sum := 0; while not endoffile(f) do begin ininteger(f, n); sum := sum + n end; outinteger(1, sum)";
    let folder = Folder::with(&[
        ("file.alg", &format!("begin integer f, n, sum; f := openfile(\"data\"); {sum} end")),
        ("input.alg", &format!("begin integer f, n, sum; {sum} end")),
    ]);
    for data in ["1 2\n3", "1\r\n2\r\n3\r\n", "1 2 3  \t\n", "1\n2\n3\n\n\n", "\u{feff}1 2 3 \n"] {
        folder.write("data", data);
        folder.b6700(&["disk", "new", "p", "--force"]).ok();
        folder.b6700(&["disk", "put", "p", "data"]).ok();
        assert_eq!(folder.b6700(&["run", "file.alg", "--disk", "p"]).ok(), "6 ", "{data:?}");
        assert_eq!(folder.b6700_given(&["run", "input.alg"], data).ok(), "6 ", "{data:?}");
    }
    let own = format!(
        "begin integer f, n, sum; f := createfile(\"own\");
         for n := 1, 2, 3 do begin outinteger(f, n); newline(f) end;
         closefile(f); f := openfile(\"own\"); {sum} end"
    );
    assert_eq!(run_algol(&own, &["--discard-files"], "").ok(), "6 ");
}

/// The workload replaces a file, lengthens the directory, changes a file in place, removes one, and reuses its blocks.
#[test]
fn a_pack_survives_a_power_cut_after_every_write() {
    const WORKLOAD: &str = "begin integer f;
        procedure done; begin closefile(f); outstring(1, \"+\") end;
        f := createfile(\"a\"); outstring(f, \"new\"); done;
        f := createfile(\"c\"); outstring(f, \"c\"); done;
        f := openfile(\"b\"); seek(f, 2015); outstring(f, \"XY\"); done;
        removefile(\"a\"); outstring(1, \"+\");
        f := createfile(\"c\"); outstring(f, \"last\"); done
      end";
    let b = "b".repeat(1000) + "\n" + &"b".repeat(1019);
    let changed = format!("{}XY{}", &b[..2015], &b[2017..]);
    let states = [
        [Some("old"), Some(&b), None],
        [Some("new"), Some(&b), None],
        [Some("new"), Some(&b), Some("c")],
        [Some("new"), Some(&changed), Some("c")],
        [None, Some(&changed), Some("c")],
        [None, Some(&changed), Some("last")],
    ];
    // With these the directory's first block is full.
    let fillers: Vec<_> = (0..25).map(|index| format!("z{index}")).collect();
    let files: Vec<_> = fillers.iter().map(|name| (name.as_str(), "")).chain([("a", "old"), ("b", &b)]).collect();
    let folder = pack_with(&files);
    let start = bytes(&folder, "p");
    folder.write("workload.alg", WORKLOAD);

    for cut in 0.. {
        folder.write("p", &start);
        let outcome = folder.b6700(&["run", "workload.alg", "--disk", "p", "--power-cut", &cut.to_string()]);
        let saved = outcome.stdout.len();
        let count = folder.b6700(&["disk", "check", "p"]).ok();
        let shown =
            folder.b6700_given(&["boot", "--disk", "p"], "wd\nl a\nwd\nl b\nwd\nl c\nwd\nm d\n1 d\nsave\n").ok();
        let lines: Vec<_> = shown.split("\n#The date is 1975-09-01.").skip(1).map(str::trim).collect();
        let state = [0, 1, 2].map(|index| Some(lines[index]).filter(|line| !line.starts_with("#There is no file")));
        assert!(states[saved..].iter().take(2).any(|allowed| *allowed == state), "cut {cut}, {saved} saved:\n{shown}");
        assert!(count.starts_with(&format!("{} files", 25 + state.iter().flatten().count())), "cut {cut}: {count}");
        assert!(shown.contains("1 line, saved."), "cut {cut}:\n{shown}");
        if outcome.status == 0 {
            return assert!(cut > 40 && saved == 5, "{cut}");
        }
        assert!(outcome.failed(4).starts_with("power cut"));
    }
}

/// Cost is counted in cycles, which do not depend on the host.
#[test]
fn a_thousand_files_and_ten_megabytes_cost_in_proportion() {
    let cost = |files: usize, length: usize| {
        let folder = pack_with(&[]);
        let mut names: Vec<_> = (1..files).map(|index| format!("file{}", index * 7919 % 10007)).collect();
        names.iter().for_each(|name| folder.write(name, name));
        folder.write("large", noise(length));
        names.push("large".to_owned());
        let cycles = |arguments: &[&str]| {
            let printed = folder.b6700(&[&["disk", "--stats", "stats.json"], arguments].concat()).ok();
            (printed, folder.stats()["cycles"].as_u64().unwrap())
        };
        let (_, put) = cycles(&["put", "p"].into_iter().chain(names.iter().map(String::as_str)).collect::<Vec<_>>());
        let (listing, list) = cycles(&["list", "p"]);
        let (_, get) = cycles(&["get", "p", "large", "-o", "copy"]);
        names.sort();
        assert!(listing.lines().take(files).map(|line| &line[29..]).eq(&names), "{listing}");
        assert!(bytes(&folder, "copy") == noise(length));
        [put, list, get]
    };
    let (small, large) = (cost(100, 1_000_000), cost(1000, 10_000_000));
    assert!(small.iter().zip(large).all(|(small, large)| large < 13 * small), "{small:?} {large:?}");
}
