//! Procedures that are values on the heap, and that any call may be given.

use serde::Serialize;

use crate::{Expression, Procedure, Symbol};

/// A procedure that has no cell, since it is only ever called through a [`Closure`].
#[derive(Serialize)]
pub struct Lambda {
    /// The variables that a flat closure of it holds. If there are any, it is declared in the outer block.
    pub copies: Vec<Symbol>,
    pub procedure: Procedure,
}

/// A new value that joins a procedure to the variables around it.
#[derive(Serialize)]
pub struct Closure {
    /// Any procedure whose parameters are words. The block that declares it is retained, or is the outer one.
    pub procedure: Symbol,
    /// How many actual parameters a call must have, or must have at least if the procedure is variadic.
    pub required: u16,
    pub is_variadic: bool,
    /// The values of its [`Lambda::copies`].
    pub copies: Vec<Expression>,
}

impl Closure {
    /// The most that `required` can be.
    pub const MAX_REQUIRED: u16 = 511;
}
