//! Showing what each stage of the compiler makes of a program.

use b6700_object::Environment;
use b6700_source::Rejection;
use b6700_tree::{Class, Declaration, outline, with_room_for_a_tree};

use crate::checker::Unit;
use crate::expander::Expanded;
use crate::simula::{Scanned, with_modules};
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

pub fn show(
    stage: Stage,
    Expanded { text, tokens, library, mut errors }: Expanded,
    environment: &Environment,
) -> Result<String, Rejection> {
    let shown = tokens.and_then(|tokens| {
        with_room_for_a_tree(|| {
            let context = parser::Context::new(&tokens, &text, environment.is_for_system());
            match stage {
                Stage::Tokens => Some(tokens.iter().map(|token| token_line(token, &text)).collect()),
                Stage::Syntax => parser::program(&context, &mut errors).map(|syntax| outline(&syntax)),
                Stage::Tree => {
                    let mut tree = crate::check(&tokens, &library, &text, environment, &mut errors, &mut Vec::new())??;
                    tree.body.declarations.retain(|declaration| is_own(declaration, &text));
                    Some(outline(&tree))
                }
            }
        })
    });
    shown.filter(|_| errors.is_empty()).ok_or_else(|| text.reject(errors))
}

/// The same for Simula. What comes from the library is left out.
pub fn show_simula(
    stage: Stage,
    Scanned { text, tokens, mut errors }: Scanned,
    environment: &Environment,
) -> Result<String, Rejection> {
    let is_own_class = |class: &Class| !text.source(class.symbol.span()).is_library();
    let shown = tokens.and_then(|tokens| match stage {
        Stage::Tokens => Some(tokens[0].iter().map(|token| token_line(token, &text)).collect()),
        Stage::Syntax => with_modules(&tokens, &text, &mut errors, |modules, _| outline(&modules[0])),
        Stage::Tree => with_modules(&tokens, &text, &mut errors, |modules, errors| {
            let mut tree = checker::check(Unit::Simula(modules), &text, environment, errors, &mut Vec::new())?;
            tree.body.declarations.retain(|declaration| match declaration {
                Declaration::Class(class) => is_own_class(&tree.classes[class.0]),
                other => is_own(other, &text),
            });
            tree.classes.retain(is_own_class);
            Some(outline(&tree))
        })?,
    });
    shown.filter(|_| errors.is_empty()).ok_or_else(|| text.reject(errors))
}

/// Whether a declaration is the program's, and not a library's.
fn is_own(declaration: &Declaration, text: &Text) -> bool {
    let symbol = match declaration {
        Declaration::Procedure(procedure) => &procedure.symbol,
        Declaration::Variable { symbol, .. } | Declaration::Resource { symbol, .. } => symbol,
        _ => return true,
    };
    !text.source(symbol.span()).is_library()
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
