//! The syntax of what is done with pointers: replacing, scanning, testing, and the tables that those use.

use b6700_tree::Relation;
use serde::Serialize;

use super::{Expression, Name};

/// A `replace` statement, or with no destination a `scan`.
#[derive(Serialize)]
pub struct Replacement<'t> {
    pub destination: Option<Updated<'t>>,
    pub sources: Vec<SourcePart<'t>>,
}

/// A pointer or a count, and the variable that is to get what it has become: `p:q + 1`, `left:80`.
#[derive(Serialize)]
pub struct Updated<'t> {
    pub variable: Option<Expression<'t>>,
    pub value: Expression<'t>,
}

#[derive(Serialize)]
pub struct SourcePart<'t> {
    pub source: Updated<'t>,
    pub count: Option<Updated<'t>>,
    pub manner: Manner<'t>,
}

/// How the characters of a source are taken.
#[derive(Serialize)]
pub enum Manner<'t> {
    Characters,
    Words,
    Digits {
        signed: bool,
    },
    /// A number as free-field output has it. Only the B6700 has this.
    Numeric,
    /// By a translate table, or on the B6700 by a picture.
    Translated(Expression<'t>),
    /// An `until` has become the `while` of the opposite relation.
    WhileRelated(Relation, Expression<'t>),
    /// While each is in the set, or while it is not.
    WhileMember(bool, Expression<'t>),
}

/// `p = q for 6`, or with no relation `p in letters for 6`.
#[derive(Serialize)]
pub struct CharacterTest<'t> {
    pub subject: Expression<'t>,
    pub relation: Option<Relation>,
    pub other: Expression<'t>,
    pub count: Option<Expression<'t>>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum TableKind {
    Truthset,
    Translation,
}

#[derive(Serialize)]
pub struct TableDeclaration<'t> {
    pub name: Name<'t>,
    /// Each with what follows its `to`.
    pub entries: Vec<(Expression<'t>, Option<Expression<'t>>)>,
}
