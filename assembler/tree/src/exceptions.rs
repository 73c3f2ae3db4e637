//! Throwing and catching.

use serde::Serialize;

use crate::{ClassId, Expression, Statement, Symbol};

/// A statement with handlers. No label of the frame stands in any of its parts, and no try statement in `finally`,
/// unless inside a block.
#[derive(Serialize)]
pub struct Try {
    pub body: Statement,
    pub catching: Option<Catching>,
    /// It runs however the body or a clause is left.
    pub finally: Option<Statement>,
}

#[derive(Serialize)]
pub struct Catching {
    /// The variable that is given the exception: what the MCP knows of the throw.
    pub exception: Symbol,
    /// The object that the exception carries, or none.
    pub object: Expression,
    /// The first whose class the object is in takes it.
    pub clauses: Vec<Catch>,
}

#[derive(Serialize)]
pub struct Catch {
    pub class: ClassId,
    /// It is given the object.
    pub variable: Symbol,
    pub handler: Statement,
}

/// All the statements of a frame, with one handler. Unlike a [`Try`], they may have labels.
#[derive(Serialize)]
pub struct Guard {
    pub statements: Vec<Statement>,
    /// The variable that is given the exception, or the label of a go to that is passing.
    pub exception: Symbol,
    /// It may go to any label of the frame. If it comes to its end, the exception is passed on.
    pub handler: Statement,
}

#[derive(Serialize)]
pub enum Throw {
    Object(Expression),
    /// Once more, the exception in this variable.
    Again(Symbol),
}
