//! How much the engine may spend on recording and compiling.
//!
//! Both are paid for out of what running earns, so the time that any program can waste is bounded. Amounts are in tenths
//! of the time that a stepped cycle takes.

const CYCLE: i64 = 10;
const RECORDING_A_CYCLE: i64 = 3 * CYCLE;
const COMPILING_A_MICROWORD: i64 = 800 * CYCLE;

/// A run of fewer cycles than this is young. It may end at any moment, so each stepped cycle earns only a tenth of
/// its own time. A run that has lasted longer is likely to go on, and each cycle earns twice its time.
const YOUNG_CYCLES: u64 = 15_000_000;
const YOUNG_RATE: i64 = 1;
const LATER_RATE: i64 = 2 * CYCLE;

/// Once the credit has run out, spending waits for this much. Short bursts of recording would never see a whole loop.
const ENOUGH_TO_BEGIN: i64 = 150_000 * CYCLE;
/// Native code earns nothing beyond this, so a long run cannot pay for much waste later.
const MOST: i64 = 100_000_000 * CYCLE;

#[derive(Default)]
pub struct Credit {
    balance: i64,
    /// The cycles that have been run, in any way.
    age: u64,
    is_spending: bool,
}

impl Credit {
    /// Credit that never runs out.
    pub const UNLIMITED: Credit = Credit { balance: i64::MAX / 2, age: 0, is_spending: true };

    pub fn allows_spending(&self) -> bool {
        self.is_spending
    }

    pub fn is_young(&self) -> bool {
        self.age < YOUNG_CYCLES
    }

    pub fn stepped(&mut self, cycles: u64) {
        self.age += cycles;
        self.change(cycles as i64 * if self.is_young() { YOUNG_RATE } else { LATER_RATE });
    }

    /// A native cycle has saved nearly all of a stepped one.
    pub fn ran_natively(&mut self, cycles: u64) {
        self.age = self.age.saturating_add(cycles);
        self.change((cycles as i64 * CYCLE).min((MOST - self.balance).max(0)));
    }

    pub fn recorded(&mut self, cycles: u64) {
        self.change(-(cycles as i64) * RECORDING_A_CYCLE);
    }

    pub fn compiled(&mut self, microwords: u64) {
        self.change(-(microwords as i64) * COMPILING_A_MICROWORD);
    }

    fn change(&mut self, amount: i64) {
        self.balance += amount;
        self.is_spending = self.balance >= if self.is_spending { 0 } else { ENOUGH_TO_BEGIN };
    }
}
