//! The few cells of levels 0 to 2 that the hardware must know.

use crate::code::Couple;

/// The descriptor of the segment table.
pub const SEGMENT_TABLE: Couple = Couple::known(0, 2);
/// The descriptor of the trunk.
pub const TRUNK: Couple = Couple::known(0, 3);
/// The PCW of the MCP's outer block, which the bootstrap enters.
pub const MCP: Couple = Couple::known(0, 4);
/// The first operator's entry word.
pub const FIRST_OPERATOR: Couple = Couple::known(0, 5);
/// The descriptor of the stack vector: the MCP's first declaration.
pub const STACK_VECTOR: Couple = Couple::known(1, 2);
/// The PCW of the interrupt procedure: the MCP's second declaration.
pub const INTERRUPT_PROCEDURE: Couple = Couple::known(1, 3);
/// The descriptor of the table that says, for each stack, where its job's list of holes in the heap begins.
pub const HEAP_TABLE: Couple = Couple::known(1, 4);
/// The PCW of the procedure that is called when an operator refuses one of Scheme's values: a program's first declaration.
pub const MISUSE_PROCEDURE: Couple = Couple::known(2, 2);
