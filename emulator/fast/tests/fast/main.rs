//! The fast engine, in lockstep with the stepping engine.

mod bare;
mod changes;
mod lockstep;
mod random;
mod system;
