//! Showing what each stage of the compiler makes of a program.

use b6700_object::Environment;
use b6700_source::Rejection;
use b6700_tree::{Declaration, Program, Symbol, outline};

use crate::scan::Tokenised;
use crate::syntax::Unit;
use crate::text::Text;
use crate::token::{Kind, Token};
use crate::{checker, parser};

/// A stage of the compiler, by what it makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    /// The symbols of the text, without its comments, and with defines and includes carried out.
    Tokens,
    /// What the parser makes of those.
    Syntax,
    /// The checked tree, with names resolved and conversions written out.
    Tree,
}

impl Stage {
    /// What a user calls each.
    pub const NAMES: &[&str] = <Stage as strum::VariantNames>::VARIANTS;
}

/// What comes from a library is left out.
pub fn show(
    stage: Stage,
    Tokenised { text, modules, mut errors }: Tokenised,
    environment: &Environment,
) -> Result<String, Rejection> {
    let system = environment.is_for_system();
    let shown = modules.and_then(|modules| match stage {
        Stage::Tokens => Some(modules[0].iter().map(|token| token_line(token, &text)).collect()),
        Stage::Syntax => parser::with_syntax(&modules, &text, system, &mut errors, |unit, _| match unit {
            Unit::Algol(program) | Unit::Large { program, .. } => outline(program),
            Unit::Simula(modules) => outline(&modules[0]),
        }),
        Stage::Tree => parser::with_syntax(&modules, &text, system, &mut errors, |unit, errors| {
            let tree = checker::check(unit, &text, environment, errors, &mut Vec::new())?;
            Some(outline(&without_library(tree, &text)))
        })?,
    });
    shown.filter(|_| errors.is_empty()).ok_or_else(|| text.reject(errors))
}

fn without_library(mut tree: Program, text: &Text) -> Program {
    let is_own = |symbol: &Symbol| !text.source(symbol.span()).is_library();
    tree.body.declarations.retain(|declaration| match declaration {
        Declaration::Procedure(procedure) => is_own(&procedure.symbol),
        Declaration::Variable { symbol, .. } | Declaration::Resource { symbol, .. } => is_own(symbol),
        Declaration::Class(class) => is_own(&tree.classes[class.0].symbol),
        _ => true,
    });
    tree.classes.retain(|class| is_own(&class.symbol));
    tree
}

/// Its line, its class and its standard spelling.
fn token_line(token: &Token, text: &Text) -> String {
    let (class, spelling) = match &token.kind {
        Kind::Symbol(symbol) if symbol.is_word() => ("keyword", symbol.spelling().to_owned()),
        Kind::Reserved(word) => ("keyword", <&str>::from(word).to_owned()),
        Kind::Symbol(symbol) => ("sign", symbol.spelling().to_owned()),
        Kind::Identifier(name) => ("identifier", name.to_string()),
        Kind::Number(number) => ("number", number.to_string()),
        Kind::String(string) => ("string", format!("{string:?}")),
        Kind::Keyword(word) => ("keyword", <&str>::from(word).to_owned()),
        Kind::Character(_) => ("character", format!("{:?}", text.slice(token.span))),
        Kind::Text(_) | Kind::Hex(_) => ("string", format!("{:?}", text.slice(token.span))),
        Kind::Format(_) => ("format", format!("{:?}", text.slice(token.span))),
        Kind::Picture(_) => ("picture", format!("{:?}", text.slice(token.span))),
        Kind::Invalid | Kind::EndOfText => return String::new(),
    };
    format!("{:>4}  {class:<10}  {spelling}\n", text.line(token.span))
}
