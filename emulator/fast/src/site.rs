//! Sites: the points at which the profile is kept and native code can begin.
//!
//! There is one at every dispatch. There is one wherever microcode jumps backward, so the way from one site to the next
//! never loops, and one where it jumps far ahead to a routine that operators share, so that the ways which lead there
//! can join. A site fixes the registers that say which code is running. That is what lets fetch and decode fold away.

use b6700_host::engine::{Core, Decoded, Domain, Processor, ReturnStack, execute};
use b6700_microcode::microword::{Alarm, Register, Slot, Vector};

/// The registers that are constants at a site. A microword that changes one chooses among sites.
pub const PINNED: [Register; 6] =
    [Register::P, Register::Full, Register::Pbr, Register::Segments, Register::D0, Register::D1];

const TOPS: [(Register, Slot); 2] = [(Register::A, Slot::AROF), (Register::B, Slot::BROF)];
/// A jump of more microwords than this leaves its routine.
const FAR: u16 = 32;

/// A place in the microcode, while it runs one place in the object code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub pinned: [u64; PINNED.len()],
    pub returns: ReturnStack,
    pub microaddress: u16,
    /// Every register that `done` zeroes is zero.
    pub clean: bool,
    /// Some unit has an interrupt pending. Nothing that native code does can change that.
    pub pending: bool,
}

impl Site {
    /// The site for a sequencer's state. `number` gives a register's value, if it is known; the pinned ones must be.
    #[inline]
    pub fn new(
        microaddress: u16,
        returns: ReturnStack,
        pending: bool,
        number: impl Fn(Register) -> Option<u64>,
    ) -> Site {
        let pinned = PINNED.map(|register| number(register).expect("a pinned register is a constant"));
        let mut site = Site { pinned, returns, microaddress, clean: false, pending };
        let is_zero = |register| number(register) == Some(0);
        site.clean = microaddress == Vector::NextOperator as u16
            && Register::SCRATCH.into_iter().all(is_zero)
            && site.empty_tops().all(is_zero);
        site
    }

    /// Where a machine stands.
    #[inline]
    pub fn of(core: &Core) -> Site {
        let (processor, pending) = (&core.processor, core.pending_interrupts() != 0);
        Site::new(processor.microaddress, processor.returns, pending, |register| Some(processor.register(register)))
    }

    /// Register P.
    pub fn place(&self) -> u64 {
        let [place, ..] = self.pinned;
        place
    }

    /// Register FULL.
    fn full(&self) -> u64 {
        let [_, full, ..] = self.pinned;
        full
    }

    /// The register that holds the top of the stack, or `None` if both are empty, as they are between statements.
    pub fn top(&self) -> Option<Register> {
        TOPS.into_iter().find(|(_, flag)| flag.field.of(self.full()) == 1).map(|(register, _)| register)
    }

    /// Those of A and B that are empty. `done` zeroes them, with the scratch registers.
    fn empty_tops(&self) -> impl Iterator<Item = Register> + use<> {
        let full = self.full();
        TOPS.into_iter().filter_map(move |(register, flag)| (flag.field.of(full) == 0).then_some(register))
    }

    /// Every register whose value the site fixes. Native code need not keep these up to date.
    pub fn constants(&self) -> impl Iterator<Item = (Register, u64)> + use<> {
        let (clean, dead) = (self.clean, Register::SCRATCH.into_iter().chain(self.empty_tops()));
        PINNED.into_iter().zip(self.pinned).chain(dead.filter(move |_| clean).map(|register| (register, 0)))
    }

    /// Puts a processor at this site.
    pub fn restore(&self, processor: &mut Processor) {
        self.constants().for_each(|(register, value)| processor.set(register as u8, value));
        (processor.microaddress, processor.returns) = (self.microaddress, self.returns);
    }
}

/// Carries out a microword, and finds out what it has done to the pinned registers. Recording and specialising both
/// come this way, so they ask the same questions in the same order.
#[inline]
pub fn advance<D: Domain>(domain: &mut D, word: &Decoded) -> Result<u16, Alarm> {
    let next = execute(domain, word)?;
    for register in PINNED {
        if word.may_write(register) {
            let value = domain.register(register as u8);
            let number = domain.known(value);
            let value = domain.constant(number);
            domain.set_register(register as u8, value);
        }
    }
    Ok(next)
}

/// Whether a microword has come to a site, given the next and whether that is as deep in micro-calls.
#[inline]
pub fn is_reached(word: &Decoded, next: &Decoded, same_depth: bool) -> bool {
    // Updating the display depends on the caller, so a site there would merge paths that have to stay apart. D2
    // stands for any display register, since a microword that selects one may write them all.
    let is_far = || next.address - word.address > FAR && !word.dispatches() && !word.may_write(Register::D2);
    (same_depth && (next.address <= word.address || is_far())) || next.dispatches()
}
