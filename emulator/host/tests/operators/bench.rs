//! Puts a state into the host, runs one operator, and compares what it leaves with what the model leaves.

use b6700_host::{Configuration, Input, Machine, Stop};
use b6700_microcode::Firmware;
use b6700_microcode::layout::*;
use b6700_microcode::microword::{Register, Slot, Vector};
use b6700_microcode::word::Word;

use crate::model::exact::Number;
use crate::operands::Case;
use crate::state::{self, Cause, Frame, MEMORY, State};

/// More runs than the longest operator here needs.
pub const MOST_PIECES: usize = 40;

pub struct Bench {
    pub machine: Machine,
    /// What the machine's memory holds, so that loading the next state writes only the difference.
    memory: Vec<Word>,
    tried: Vec<bool>,
}

impl Bench {
    pub fn new(firmware: &Firmware) -> Bench {
        let configuration = Configuration { microwords: firmware.words(), memory_words: MEMORY, ..Default::default() };
        let tried = vec![false; firmware.words().len()];
        Bench { machine: Machine::new(configuration), memory: vec![Word::ZERO; MEMORY], tried }
    }

    /// The microwords that nothing has run yet.
    pub fn untried(&self) -> impl Iterator<Item = u16> {
        (0..).zip(&self.tried).filter(|(_, tried)| !**tried).map(|(address, _)| address)
    }

    /// `full` says which of A and B hold the top of the stack.
    pub fn load(&mut self, state: &State, full: u64) {
        let mut memory = state.memory.clone();
        let mut s = state.s;
        // What lies above S must not matter, so spoil the words that move into registers.
        let [a, b] = [Slot::AROF, Slot::BROF].map(|flag| {
            if flag.field.of(full) == 0 {
                return 0;
            }
            let word = std::mem::replace(&mut memory[s as usize], Word::from_bits(u64::MAX));
            s -= 1;
            word.bits()
        });
        for (address, (&new, &old)) in (0..).zip(memory.iter().zip(&self.memory)) {
            if new != old {
                self.machine.apply(&Input::Word(address, new));
            }
        }
        self.memory = memory;

        use Register::*;
        let display = (0..)
            .zip(state.display)
            .map(|(level, frame)| (Register::display(level), ENVIRONMENT.put(frame.address, frame.environment)));
        let stack = [(S, s), (F, state.f), (Bosr, state.bosr), (Losr, state.losr), (Snr, state.snr)];
        let code = [(P, state.p.bits()), (Pbr, state.pbr.bits()), (Segments, state::SEGMENTS)];
        let top = [(A, a), (B, b), (Full, full)];
        for (register, value) in display.chain(stack).chain(code).chain(top).chain(Register::SCRATCH.map(|r| (r, 0))) {
            self.machine.apply(&Input::Register(Slot::whole(register), value));
        }
        self.machine.apply(&Input::Jump(Vector::NextOperator as u16));
    }

    /// Runs one operator, and says whether it halted the machine.
    pub fn run(&mut self) -> bool {
        loop {
            if let Some(tried) = self.tried.get_mut(usize::from(self.machine.microaddress())) {
                *tried = true;
            }
            match self.machine.step_microword() {
                Stop::Reached if self.machine.is_between_operators() => return false,
                Stop::Reached => {}
                _ => return true,
            }
        }
    }

    /// The machine's state, with A and B pushed.
    pub fn state(&mut self, like: &State) -> State {
        let machine = &self.machine;
        (0..).zip(&mut self.memory).for_each(|(address, word)| *word = machine.word(address).unwrap());
        let get = |register| machine.register(register);
        let display = std::array::from_fn(|level| {
            let register = get(Register::display(level as u8));
            Frame { environment: ENVIRONMENT.of(register), address: ADDRESS.of(register) }
        });
        let mut state = State {
            memory: self.memory.clone(),
            display,
            s: get(Register::S),
            f: get(Register::F),
            bosr: get(Register::Bosr),
            losr: get(Register::Losr),
            snr: get(Register::Snr),
            p: Word::from_bits(get(Register::P)),
            pbr: Word::from_bits(get(Register::Pbr)),
            dead: Vec::new(),
            blamed: Default::default(),
            ..*like
        };
        for (register, flag) in [(Register::B, Slot::BROF), (Register::A, Slot::AROF)] {
            if machine.slot(flag) == 1 {
                assert_eq!(get(register), Word::STORED.of(get(register)), "an item has bits above its tag");
                state.push(Word::from_bits(get(register)));
            }
        }
        state
    }

    pub fn compare(&mut self, Case { state: before, full, floor }: Case, name: &str) -> Result<(), String> {
        let mut expected = before.clone();
        let outcome = expected.operate(name);
        self.load(&before, full);
        let mut halted = self.run();
        for _ in 0..MOST_PIECES {
            if expected.in_pieces && self.machine.register(Register::P) == before.p.bits() {
                halted = self.run();
            }
        }
        let actual = self.state(&expected);
        let agreement = match outcome {
            _ if halted || expected.halted => same("halted", halted, expected.halted),
            Ok(()) => agree(&actual, &expected),
            // The chains are broken, so there is nothing to build the rest of a state from.
            Err(cause @ (Cause::Sequence | Cause::StackUnderflow)) => {
                same("cause", actual.peek(1), Word::operand(cause as u64))
            }
            Err(cause) => {
                // Only an operator that will be run again owes anything to its operands.
                if !matches!(cause, Cause::Presence | Cause::BlockExit | Cause::HeapFull | Cause::StackLimit)
                    && actual.f > floor
                {
                    expected.dead.push(floor + 1..actual.f);
                    expected.s = actual.f - 1;
                }
                let second = if matches!(cause, Cause::Presence | Cause::GoTo | Cause::HeapFull) {
                    expected.absent
                } else {
                    expected.blamed.get()
                };
                expected.interrupt(cause as u64, second);
                agree(&actual, &expected)
            }
        };
        agreement.map_err(|difference| {
            let top = |state: &State| (floor..=state.s).take(20).flat_map(|at| state.read(at)).collect::<Vec<_>>();
            let (before, actual, expected) = (top(&before), top(&actual), top(&expected));
            format!("{difference}\n FULL {full}, {outcome:?}\n from {before:?}\n  got {actual:?}\n  not {expected:?}")
        })
    }
}

fn same<T: PartialEq + std::fmt::Debug>(what: &str, actual: T, expected: T) -> Result<(), String> {
    if actual == expected { Ok(()) } else { Err(format!("{what} is {actual:?}, not {expected:?}")) }
}

pub fn agree(actual: &State, expected: &State) -> Result<(), String> {
    let registers = |state: &State| (state.s, state.f, state.bosr, state.losr, state.snr, state.p, state.pbr);
    same("(S, F, BOSR, LOSR, SNR, P, PBR)", registers(actual), registers(expected))?;
    same("the display", &actual.display[..=actual.level()], &expected.display[..=actual.level()])?;
    let differences = (0..).zip(actual.memory.iter().zip(&expected.memory)).filter(|(_, (got, wanted))| got != wanted);
    for (address, (&got, &wanted)) in differences {
        let dead = expected.dead.iter().chain([&(expected.s + 1..expected.losr)]).any(|dead| dead.contains(&address));
        let value = |word| Number::from_words(&[word]).map(|number| number.value);
        let respelt = expected.any_spelling && address == expected.s && value(got) == value(wanted);
        if !dead && !respelt {
            return same(&format!("M[{address}]"), got, wanted);
        }
    }
    Ok(())
}
