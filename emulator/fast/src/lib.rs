//! The fast engine: the microcode, specialised to the object code that it is running, and compiled with Cranelift.
//!
//! It must never know an operator, only micro-operations. It runs the host's one definition of a microword twice over.
//! First it runs it on integers, to record which way the microcode goes at each place in the code. Then it runs it on
//! symbols, along just those ways. Whatever depends only on the code folds away, and what is left is compiled. Any
//! other way leads back to stepping.
//!
//! A *site* is a place in the microcode together with a place in the object code. A *fragment* is the native code that
//! begins at one site. A *guard* is a check in a fragment, which leaves native code if it fails.
//!
//! The profile only guides what is compiled. Native code checks all that it assumes, so it reaches the same state as
//! the stepping engine at every stop.
//!
//! | module | job |
//! | --- | --- |
//! | `engine`, `credit` | when to step, record, compile, and run native code; start here |
//! | `site`, `profile`, `recorder` | places in the code, the ways taken from each, and noting them while stepping |
//! | `term`, `facts`, `algebra` | symbolic values, what is known of them, and how they simplify |
//! | `path`, `guard`, `specialise` | running microwords on symbols, and joining the paths into a `fragment` |
//! | `emit`, `compiler`, `native`, `cache` | turning a fragment into native code, calling it, and discarding it |
//! | `logging` | keeping the log from which a profile is made |
//! | `machines` | a cache for each encapsulated machine |

mod algebra;
mod cache;
mod compiler;
mod credit;
mod emit;
mod engine;
mod facts;
mod fragment;
mod guard;
mod logging;
mod machines;
mod native;
mod path;
mod profile;
mod recorder;
mod site;
mod specialise;
mod term;

pub use engine::{Fast, Tuning};
