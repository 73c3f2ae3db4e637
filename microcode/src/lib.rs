//! What the machine is: its words, its microword, and the firmware that gives it operators.

pub mod code;
pub mod layout;
pub mod number;
pub mod operator;
pub mod source;
pub mod word;
