//! What is remembered of a block's `ON` statements until its end. `large/faults.rs` compiles them.

use std::collections::BTreeMap;

use b6700_tree::Symbol;

use crate::syntax::Fault;

/// What a block's `ON` statements have asked for.
pub struct Handlers {
    pub exception: Symbol,
    /// The label at which the handler gives the fault to an older block.
    pub pass_on: Symbol,
    pub choices: BTreeMap<Fault, Symbol>,
    /// The label of each action. They are numbered from 1.
    pub actions: Vec<Symbol>,
}
