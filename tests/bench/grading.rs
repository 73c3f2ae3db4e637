//! How long `check` takes over a class of 200, as a zip from Moodle. Run it with `cargo bench --bench grading`.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;
use zip::write::SimpleFileOptions;

const CLASS: usize = 200;
const CASES: &str = "[[case]]\nname = 'random'\ngenerate = 5\ninput = '{0..9999} {0..9999}'";
const HOSTILE: [&str; 5] = [
    "begin while true do end",
    "begin while true do outstring(1, \"flood flood flood flood flood flood\\n\") end",
    "begin procedure p; p; p end",
    "begin procedure p; begin array a[1:50000]; a[1] := 1; p end; p end",
    "begin procedure p; delay(1000); while true do process p end",
];

/// One kind of lab. A tenth of its class is hostile, and a fifth is wrong.
struct Lab {
    title: &'static str,
    file: &'static str,
    /// The teacher's program, if the submission is not one.
    program: Option<String>,
    right: String,
    wrong: String,
    hostile: Vec<String>,
}

fn program(result: &str) -> String {
    format!("begin integer a, b; ininteger(0, a); ininteger(0, b); outinteger(1, {result}) end")
}

fn labs() -> [Lab; 3] {
    let operator = |body: &str| {
        format!("operator SUM (integer b, integer a -> integer sum)\n\"Adds.\"\nif FULL != both call fill_ab\n{body}\n")
    };
    let system = |body: &str| {
        let standard = include_str!("../../os/mcp/library/system.alg");
        format!("{standard}integer procedure sum(a, b); value a, b; integer a, b; {body};\n")
    };
    let programs = Lab {
        title: "programs",
        file: "answer.alg",
        program: None,
        right: program("a + b"),
        wrong: program("a"),
        hostile: HOSTILE.map(str::to_owned).into(),
    };
    let microcode = Lab {
        title: "microcode",
        file: "answer.mc",
        program: Some(program("SUM(a, b)")),
        right: operator("AROF := 0; B := B + A; done"),
        wrong: operator("AROF := 0; done"),
        hostile: vec![operator(".again: goto .again")],
    };
    let mcps = Lab {
        title: "MCPs",
        file: "system.alg",
        program: Some(program("sum(a, b)")),
        right: system("sum := a + b"),
        wrong: system("sum := a"),
        hostile: vec![system("while true do")],
    };
    [programs, microcode, mcps]
}

fn measure(lab: &Lab) -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text);
    write(lab.file, &lab.right)?;
    write("try.alg", lab.program.as_deref().unwrap_or_default())?;
    let program = if lab.program.is_some() { "program = 'try.alg'" } else { "" };
    write("spec.toml", &format!("solution = '{}'\n{program}\n{CASES}", lab.file))?;
    let mut zip = zip::ZipWriter::new(File::create(folder.path().join("class.zip"))?);
    for student in 0..CLASS {
        let text = match student % 10 {
            0 => &lab.hostile[student / 10 % lab.hostile.len()],
            1 | 2 => &lab.wrong,
            _ => &lab.right,
        };
        zip.start_file(format!("S_{student}_assignsubmission_file/{}", lab.file), SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
    }
    zip.finish()?;

    let mut command = Command::new(env!("CARGO_BIN_EXE_b6700"));
    command.args(["check", "spec.toml", "class.zip", "--csv", "marks.csv"]).current_dir(folder.path());
    let start = Instant::now();
    let usage = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?.rusage;
    let (processor, clock) = ((usage.utime + usage.stime).as_secs_f64(), start.elapsed().as_secs_f64());
    println!("{CLASS} {}: {processor:.1} s of processor time, {clock:.1} s by the clock", lab.title);
    let passed = fs::read_to_string(folder.path().join("marks.csv"))?.matches(",pass\n").count();
    if passed == CLASS * 7 / 10 { Ok(()) } else { Err(format!("{passed} passed, which is wrong").into()) }
}

fn main() -> Result<(), Box<dyn Error>> {
    labs().iter().try_for_each(measure)
}
