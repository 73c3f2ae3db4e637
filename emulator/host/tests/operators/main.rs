//! Every operator's microcode, run on the host and compared with an independent model.
//!
//! `world` makes a random machine from a seed, and `operands` sets up one operator in it. `model` says what should
//! happen, with exact arithmetic, no A or B, and a display that it always builds afresh. `bench` runs the microcode and
//! compares. Set `OPERATOR_WORLDS` for a longer run.

mod bench;
mod data;
mod edits;
mod guests;
mod model;
mod objects;
mod operands;
mod special;
mod state;
mod world;

use b6700_microcode::Firmware;

use crate::bench::Bench;
use crate::world::World;

const WORLDS: u64 = 500;

/// The routines that random operators do not reach, or not all of. Each has its test in `special`, or in
/// `tests/host/links.rs`.
const TESTED_ALONE: [&str; 5] = ["halt_load", "read_pack", "external_interrupt", "interrupt", "link_too_long"];

#[test]
fn every_operator_agrees_with_its_model_and_every_microword_is_tried() {
    let (firmware, mut bench) = (Firmware::standard(), Bench::new(Firmware::standard()));
    let worlds = std::env::var("OPERATOR_WORLDS").map_or(WORLDS, |number| number.parse().unwrap());
    let mut failures = std::collections::BTreeMap::new();
    for seed in 0..worlds {
        let world = World::new(seed, firmware);
        for operator in firmware.operators().iter().map(Some).chain([None]) {
            let name = operator.map_or("an instruction procedure", |operator| &operator.name);
            if let Err(difference) = bench.compare(world.case(operator), name) {
                failures.entry(name).or_insert(format!("{name}, in world {seed}: {difference}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.into_values().collect::<Vec<_>>().join("\n\n"));

    let untried = bench.untried().filter(|&address| !TESTED_ALONE.contains(&firmware.routine_at(address).unwrap()));
    let origins = untried.filter_map(|address| firmware.origin(address)).filter(|origin| origin.file != 0);
    let places = origins.map(|at| format!("{}:{}", firmware.sources()[usize::from(at.file)].name, at.line));
    assert_eq!(places.collect::<Vec<_>>(), [""; 0], "no case reaches these lines");
}
