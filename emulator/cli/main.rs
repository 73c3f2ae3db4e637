//! The `b6700` command.

fn main() {}
