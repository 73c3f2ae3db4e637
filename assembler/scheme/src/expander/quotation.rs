//! Quasiquotation: a template becomes the calls that build it. Parts with no comma in them stay constants.

use b6700_source::{Diagnostic, Span};
use b6700_tree::deeper;

use super::{Expanded, Expander};
use crate::core::{Expression, Form};
use crate::datum::{Datum, DatumKind};

/// A list is built by a `cons` in line for each element, unless it has more than this. So code nests no deeper than text.
const MOST_IN_LINE: usize = 4;

impl<'d> Expander<'d> {
    /// `depth` counts the quasiquotes around the template, less the commas.
    pub(super) fn quasiquote(&mut self, template: &'d Datum, depth: usize) -> Expanded {
        let span = self.span(template);
        deeper(|| match &template.kind {
            DatumKind::List(elements, tail) if has_comma(template) => {
                self.list_template(elements, tail.as_deref(), depth, span)
            }
            DatumKind::Vector(elements) if has_comma(template) => {
                let end = empty_list(span);
                let list = self.elements_before(elements, end, depth, span)?;
                self.library_call("list->vector", vec![list], span)
            }
            _ => Ok(Expression::constant(template, span)),
        })
    }

    fn list_template(&mut self, elements: &'d [Datum], tail: Option<&'d Datum>, depth: usize, span: Span) -> Expanded {
        // `(a . ,b)` has been read as `(a unquote b)`.
        let (earlier, end) = match (elements, tail) {
            ([earlier @ .., keyword, operand], None) if depth_after(keyword, depth).is_some() => {
                (earlier, self.marked(keyword, operand, depth)?)
            }
            (_, Some(tail)) => (elements, self.quasiquote(tail, depth)?),
            (_, None) => (elements, empty_list(span)),
        };
        self.elements_before(earlier, end, depth, span)
    }

    /// A comma or a backquote, and what follows it.
    fn marked(&mut self, keyword: &'d Datum, operand: &'d Datum, depth: usize) -> Expanded {
        let span = self.span(keyword);
        match depth_after(keyword, depth).unwrap_or(depth) {
            0 if keyword.symbol() == Some("unquote") => self.expression(operand),
            0 => Err(Diagnostic::new("misplaced ,@", span).note("It can only be an element of a list or a vector.")),
            depth => {
                let rest = self.elements_before(std::slice::from_ref(operand), empty_list(span), depth, span)?;
                self.library_call("cons", vec![Expression::constant(keyword, span), rest], span)
            }
        }
    }

    fn elements_before(&mut self, elements: &'d [Datum], end: Expression, depth: usize, span: Span) -> Expanded {
        let mut parts = Vec::new();
        for element in elements {
            parts.push(match element.after("unquote-splicing") {
                Some([list]) if depth == 1 => (self.expression(list)?, true),
                _ => (self.quasiquote(element, depth)?, false),
            });
        }
        if parts.len() > MOST_IN_LINE {
            let as_list =
                |(part, is_list)| if is_list { Ok(part) } else { self.library_call("list", vec![part], span) };
            let lists = parts.into_iter().chain([(end, true)]).map(as_list).collect::<Expanded<_>>()?;
            return self.library_call("append", lists, span);
        }
        parts.into_iter().rev().try_fold(end, |rest, (part, is_list)| match &rest.form {
            Form::Constant(DatumKind::List(elements, _)) if is_list && elements.is_empty() => Ok(part),
            _ => self.library_call(if is_list { "append" } else { "cons" }, vec![part, rest], span),
        })
    }
}

fn empty_list(span: Span) -> Expression {
    Expression { form: Form::Constant(DatumKind::List(Vec::new(), None)), span }
}

/// The depth of what follows this datum, if it is one of the marks that change the depth.
fn depth_after(keyword: &Datum, depth: usize) -> Option<usize> {
    match keyword.symbol()? {
        "unquote" | "unquote-splicing" => Some(depth - 1),
        "quasiquote" => Some(depth + 1),
        _ => None,
    }
}

fn has_comma(template: &Datum) -> bool {
    deeper(|| match &template.kind {
        DatumKind::Symbol(name) => matches!(&**name, "unquote" | "unquote-splicing"),
        DatumKind::List(elements, tail) => elements.iter().chain(tail.as_deref()).any(has_comma),
        DatumKind::Vector(elements) => elements.iter().any(has_comma),
        _ => false,
    })
}
