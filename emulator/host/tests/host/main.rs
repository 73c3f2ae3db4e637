//! Tests of the host by itself. Each runs a few lines of microcode on a machine that has not booted.

mod alarms;
mod bench;
mod breakpoints;
mod data_path;
mod devices;
mod encapsulation;
mod links;
mod random;
mod resuming;
