//! Which defines are in scope.
//!
//! A define holds from its declaration to the end of its block, except where an inner declaration or a formal parameter
//! takes its name. One of the outer block holds before its declaration too.
//!
//! Defines are expanded before parsing, so this module watches the tokens go by and recognises just enough of a
//! declaration to know which identifiers it declares.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use b6700_source::{Diagnostic, Span};

use crate::text::Text;
use crate::token::{Kind, Reserved, Symbol, Token};

pub struct Define {
    pub name: Arc<str>,
    pub span: Span,
    /// The position of each parameter, by name.
    pub parameters: HashMap<Arc<str>, usize>,
    pub text: Vec<Token>,
}

pub struct Defines {
    /// What each name has meant, outermost first.
    meanings: HashMap<Arc<str>, Vec<Meaning>>,
    scopes: Vec<Scope>,
    place: Place,
    /// Whether the declaration that is going by began with `Boolean`.
    declaring_boolean: bool,
    /// Whether it is of arrays, files or the like, so that a `(` after a name begins no heading.
    declaring_data: bool,
    /// The defines of the outer block so far.
    pub outer: Vec<Rc<Define>>,
    /// Those that an earlier pass found, which a name means if nothing has declared it yet.
    foreseen: HashMap<Arc<str>, Rc<Define>>,
}

struct Meaning {
    /// How many scopes were open when it was declared.
    depth: usize,
    span: Span,
    /// `None` for an ordinary declaration, which hides any define of the name.
    define: Option<Rc<Define>>,
    is_boolean: bool,
}

struct Scope {
    extent: Extent,
    names: Vec<Arc<str>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Extent {
    /// Up to the matching `end`.
    Block,
    /// A procedure's formals, while its heading lasts.
    Heading,
    /// A procedure's formals, up to the `;` after its body.
    Body,
}

/// Where the next token stands.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// At the start of a declaration or statement.
    Start,
    /// Where an identifier would be declared.
    Declaring,
    /// After a declared identifier, and inside so many brackets of an array's bounds.
    Declared(usize),
    Elsewhere,
}

impl Defines {
    pub fn new(foreseen: Vec<Rc<Define>>) -> Defines {
        let outermost = Scope { extent: Extent::Block, names: Vec::new() };
        let foreseen = foreseen.into_iter().map(|define| (define.name.clone(), define)).collect();
        Defines {
            meanings: HashMap::new(),
            scopes: vec![outermost],
            place: Place::Start,
            declaring_boolean: false,
            declaring_data: false,
            outer: Vec::new(),
            foreseen,
        }
    }

    pub fn declare(&mut self, define: Define, text: &Text) -> Result<(), Diagnostic> {
        let define = Rc::new(define);
        // The first scope is what surrounds the program.
        if self.scopes.len() <= 2 {
            self.outer.push(define.clone());
        }
        self.bind(&define.name, define.span, Some(define.clone()), text)
    }

    fn define_named(&self, name: &str) -> Option<Rc<Define>> {
        match self.meanings.get(name).and_then(|all| all.last()) {
            Some(meaning) => meaning.define.clone(),
            None => self.foreseen.get(name).cloned(),
        }
    }

    /// Whether `token` is an identifier that now means something Boolean.
    pub fn is_boolean(&self, token: &Token) -> bool {
        token.identifier().and_then(|name| self.meanings.get(name)?.last()).is_some_and(|meaning| meaning.is_boolean)
    }

    pub fn is_declared(&self, token: &Token) -> bool {
        token.identifier().and_then(|name| self.meanings.get(name)?.last()).is_some()
    }

    /// The name of every declaration so far, in any block.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.meanings.keys().map(|name| &**name)
    }

    /// The define that `token` uses, if any. Otherwise the token is taken to have gone to the parser.
    pub fn meet(&mut self, token: &Token, next: Option<&Token>, text: &Text) -> Result<Option<Rc<Define>>, Diagnostic> {
        match &token.kind {
            Kind::Identifier(name) => {
                let qualifies = self.qualifies(name, next, text);
                if self.place == Place::Declaring && !qualifies {
                    self.place = Place::Declared(0);
                    self.bind(name, token.span, None, text)?;
                } else if let Some(define) = self.define_named(name) {
                    return Ok(Some(define));
                } else if qualifies && self.place == Place::Start {
                    self.place = if matches!(&**name, "private" | "control") { Place::Start } else { Place::Declaring };
                } else if !(qualifies && text.is_deck && self.place == Place::Declaring) {
                    self.pass(None, text);
                }
            }
            Kind::Reserved(Reserved::Save) => {}
            Kind::Reserved(Reserved::File | Reserved::Format | Reserved::List) => {
                (self.place, self.declaring_data) = (Place::Declaring, true);
            }
            _ => self.pass(token.symbol(), text),
        }
        Ok(None)
    }

    /// Whether `word` is one such as `private`, or `word` as a type: another word of the declaration follows it.
    fn qualifies(&self, word: &str, next: Option<&Token>, text: &Text) -> bool {
        let follower = next.and_then(Token::identifier);
        let goes_on = next.and_then(Token::symbol).is_some_and(|next| next.is_declarator() || next == Symbol::Value);
        (follower.is_some() || goes_on)
            && match word {
                "private" | "control" | "word" | "event" | "task" | "double" | "pointer" => true,
                "in" | "OUT" => text.is_deck && self.declaring_data,
                "EBCDIC" | "ASCII" | "HEX" | "LONG" | "SAVE" | "REFERENCE" | "STRING" | "PICTURE" => text.is_large,
                _ => false,
            }
    }

    fn pass(&mut self, symbol: Option<Symbol>, text: &Text) {
        use Symbol::*;
        let declares = symbol.is_some_and(|symbol| symbol.is_declarator() || symbol == Value);
        if self.place == Place::Start && !declares && self.extent() == Extent::Heading {
            self.scopes.last_mut().expect("the outermost scope stays").extent = Extent::Body;
        }
        self.declaring_boolean = match symbol {
            Some(Boolean) => true,
            Some(Semicolon | Begin) => false,
            _ => self.declaring_boolean,
        };
        self.declaring_data = match symbol {
            Some(Array) => text.is_deck,
            Some(Semicolon | Begin) => false,
            _ => self.declaring_data,
        };
        self.place = match (self.place, symbol) {
            (_, Some(Begin)) => {
                self.open(Extent::Block);
                Place::Start
            }
            (_, Some(End)) => {
                while self.close() != Extent::Block {}
                Place::Elsewhere
            }
            (_, Some(Semicolon)) => {
                if self.extent() == Extent::Body {
                    self.close();
                }
                Place::Start
            }
            (Place::Start | Place::Declaring, _) if declares => Place::Declaring,
            (Place::Declared(0), Some(Comma)) => Place::Declaring,
            (Place::Declared(depth), Some(LeftParenthesis)) if self.declaring_data => Place::Declared(depth + 1),
            (Place::Declared(depth @ 1..), Some(RightParenthesis)) if self.declaring_data => Place::Declared(depth - 1),
            (Place::Declared(0), Some(LeftParenthesis)) => {
                self.open(Extent::Heading);
                Place::Declaring
            }
            (Place::Declared(depth), Some(LeftBracket)) => Place::Declared(depth + 1),
            // In a deck a name may have a medium, a title or an equivalent before the next comma.
            (Place::Declared(0), _) if text.is_deck && symbol != Some(Becomes) => Place::Declared(0),
            (Place::Declared(0), _) => Place::Elsewhere,
            (Place::Declared(depth), Some(RightBracket)) => Place::Declared(depth - 1),
            (Place::Declared(depth), _) => Place::Declared(depth),
            _ => Place::Elsewhere,
        };
    }

    fn extent(&self) -> Extent {
        self.scopes.last().map_or(Extent::Block, |scope| scope.extent)
    }

    fn open(&mut self, extent: Extent) {
        self.scopes.push(Scope { extent, names: Vec::new() });
    }

    /// Ends the innermost scope and returns its extent. A surplus `end` is left for the parser to report.
    fn close(&mut self) -> Extent {
        let extent = self.extent();
        if self.scopes.len() > 1 {
            for name in self.scopes.pop().into_iter().flat_map(|scope| scope.names) {
                self.meanings.get_mut(&name).and_then(Vec::pop);
            }
        }
        extent
    }

    fn bind(&mut self, name: &Arc<str>, span: Span, define: Option<Rc<Define>>, text: &Text) -> Result<(), Diagnostic> {
        let depth = self.scopes.len();
        let meanings = self.meanings.entry(name.clone()).or_default();
        let clashes = |earlier: &&Meaning| earlier.depth == depth && (earlier.define.is_some() || define.is_some());
        if let Some(earlier) = meanings.last().filter(clashes) {
            let note = format!("`{name}` is already declared in this block, at {}.", text.place(earlier.span, span));
            return Err(Diagnostic::new("identifier declared twice", span).note(note));
        }
        meanings.push(Meaning { depth, span, define, is_boolean: self.declaring_boolean });
        self.scopes[depth - 1].names.push(name.clone());
        Ok(())
    }
}
