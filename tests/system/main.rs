//! Tests of the whole system, through the binary.

mod bad_input;
mod building;
mod common;
mod conformance;
mod extending;
mod numbers;
