//! What the machine is: its words, its microword, and the firmware that gives it operators.
//!
//! Start with [`word`] and [`layout`] for what memory holds, [`microword`] for what one cycle can do, and the `.mc`
//! files under `firmware/` for the operators. [`Firmware`] assembles those files.
//!
//! This crate must never know how a microword is carried out, or any language above microcode.

pub mod cells;
pub mod code;
pub mod datum;
pub mod encapsulation;
mod firmware;
pub mod interrupt;
pub mod layout;
mod manual;
pub mod microword;
mod module;
pub mod nest;
pub mod number;
pub mod operator;
mod patch;
pub mod port;
pub mod word;

pub use firmware::{Firmware, Origin};
pub use module::Module;
pub use patch::Patch;
