//! Checking a lesson's exercise against its file of cases, which `docs/grading.md` describes.
//!
//! The student is checking their own work, so this has none of the defences that `b6700 check` needs for a class.

use b6700_debugger::{Debugger, Finish, NoStorage};
use b6700_inspect::text::grouped;
use b6700_runner::{Ending, Settings};
use b6700_source::Source;
use b6700_study::{difference, quote};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::Result;
use crate::batch::{BatchRun, OUTPUT_BYTES, run_to_end};
use crate::project::{MCP_FOLDER, Project, usual_settings};

const DEFAULT_CYCLES: u64 = 50_000_000;

#[derive(Deserialize)]
struct Spec {
    program: Option<String>,
    cycles: Option<u64>,
    #[serde(rename = "case")]
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    program: Option<String>,
    #[serde(default)]
    options: Vec<String>,
    #[serde(default)]
    input: String,
    output: Option<String>,
    fault: Option<String>,
    script: Option<String>,
    cycles: Option<u64>,
}

/// A verdict for each case. The submission names a program, a file of microcode or the MCP's folder in the project.
#[wasm_bindgen]
pub fn check_exercise(project: &str, spec: &str, submission: &str) -> Result<String> {
    let project = Project::parse(project)?;
    let spec: Spec = toml::from_str(spec).map_err(|error| format!("bad spec: {}", error.message()))?;
    let verdict = |case: &Case| {
        let mut trial = Project { microcode: Vec::new(), input: case.input.clone(), ..project.clone() };
        trial.files.retain(|file| submission == MCP_FOLDER || !file.name.starts_with(&format!("{MCP_FOLDER}/")));
        trial.main = case.program.as_deref().or(spec.program.as_deref()).unwrap_or(submission).to_owned();
        trial.microcode.extend(submission.ends_with(".mc").then(|| submission.to_owned()));
        let budget = case.cycles.or(spec.cycles).unwrap_or(DEFAULT_CYCLES);
        json!({ "name": case.name, "problem": try_case(trial, case, budget).err() })
    };
    Ok(spec.cases.iter().map(verdict).collect::<Value>().to_string())
}

fn try_case(mut project: Project, case: &Case, budget: u64) -> Result<()> {
    let mut settings = Settings { cycle_limit: Some(budget), ..usual_settings() };
    settings.user_pack.is_discarded = true;
    apply_options(&case.options, &mut project, &mut settings)?;
    let mut runner =
        project.boot(&settings).map_err(|error| format!("It does not compile.\n{}", quote(&error.to_string())))?;
    let unused = runner.clone();
    let run = run_to_end(&mut runner, project.input_reader(), |machine, limit| (machine.run_until(limit), false));
    judge(case, &run, budget)?;

    let Some(script) = &case.script else { return Ok(()) };
    let mut debugger = Debugger::new(unused, NoStorage);
    debugger.read_input_from(project.input_reader());
    for text in ["start", script] {
        let script = Source { name: "script".to_owned(), text: text.to_owned() };
        let finish = debugger.run_script(&script, &mut std::io::sink(), &mut std::io::sink());
        if let Finish::Failed(error) = finish.map_err(|error| error.to_string())? {
            return Err(format!("Under the debugger:\n{}", quote(&error.message)));
        }
    }
    Ok(())
}

fn apply_options(options: &[String], project: &mut Project, settings: &mut Settings) -> Result<()> {
    let words: Vec<_> = options.iter().flat_map(|option| option.splitn(2, '=')).collect();
    for pair in words.chunks(2) {
        match (pair, pair.get(1).and_then(|value| value.parse::<u32>().ok())) {
            (["--memory", _], Some(words)) => settings.memory_words = words as usize,
            (["--time-slice", _], Some(cycles)) => settings.time_slice = cycles,
            (["--microcode", name], _) => project.microcode.push((*name).to_owned()),
            _ => return Err(format!("This case needs `{}`, which only `b6700 check` has.", pair.join(" "))),
        }
    }
    Ok(())
}

fn judge(case: &Case, run: &BatchRun, budget: u64) -> Result<()> {
    let mut reported = String::from_utf8_lossy(&run.reported).into_owned();
    let has_faulted = match &run.ending {
        None => return Err(format!("It printed more than {} bytes.", grouped(OUTPUT_BYTES as u64))),
        Some(Ending::CycleLimit) => return Err(format!("It took more than {} cycles.", grouped(budget))),
        Some(Ending::Halted(status)) => status.bits() != 0,
        Some(Ending::McpFailed { report, .. }) => {
            reported += report;
            true
        }
        Some(_) => true,
    };
    // Only the first line of a report is not indented.
    let heading = reported.lines().rfind(|line| line.starts_with(|first: char| !first.is_whitespace())).unwrap_or("");
    match (has_faulted, &case.fault) {
        (false, Some(fault)) => Err(format!("It should have ended with the fault `{fault}`.")),
        (true, None) => Err(format!("It ended with a fault.\n{}", quote(&reported))),
        (true, Some(fault)) if !heading.to_lowercase().starts_with(&fault.to_lowercase()) => {
            Err(format!("It should have ended with the fault `{fault}`, and not with:\n{}", quote(&reported)))
        }
        _ => {
            let printed = String::from_utf8_lossy(&run.printed);
            case.output.as_ref().and_then(|wanted| difference(&printed, wanted)).map_or(Ok(()), Err)
        }
    }
}
