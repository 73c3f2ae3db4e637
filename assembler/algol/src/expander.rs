//! Carries out `define` and `include`, so that the parser sees neither.
//!
//! Tokens wait on a stack. To expand a define or include a file is to push its tokens there, so nothing recurses.
//! Which define a name stands for, if any, is the business of [`Defines`].

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use b6700_microcode::number::to_integer;
use b6700_object::Environment;
use b6700_source::{Diagnostic, Files, MAX_SOURCE_BYTES, Source, Span};

use crate::cards::Machine;
use crate::defines::{Define, Defines};
use crate::dialect::Reading;
use crate::scan::{Scan, Tokenised};
use crate::scanner::scan;
use crate::syntax::MicrocodeFile;
use crate::text::{Text, library_file};
use crate::token::{Kind, Symbol, Token};
use crate::{cards, exponents, limits};

/// Reads `source`, and all that it includes, in one way.
pub fn expand(source: &Source, files: &dyn Files, environment: &Environment, reading: Reading) -> Tokenised {
    let pass = |foreseen| {
        let mut expander = Expander::new(files, environment, reading, foreseen);
        expander.open(source.clone(), None, false);
        (expander.run(), expander)
    };
    let (mut outcome, mut expander) = pass(Vec::new());
    // A define of the outer block may be used before it stands, and only a second pass can know that in time.
    if expander.may_have_missed_a_define() {
        (outcome, expander) = pass(expander.defines.outer);
    }
    let modules = outcome.and_then(|()| expander.modules());
    Tokenised::new(expander.text, modules, expander.errors)
}

/// The outer block's defines that stand for a whole number, given a program's sources with the main one first.
pub fn numeric_defines(sources: &[Source], environment: &Environment) -> Vec<(String, i64)> {
    let Some(main) = sources.first() else { return Vec::new() };
    let mut expander = Expander::new(&sources, environment, Reading::default(), Vec::new());
    expander.open(main.clone(), None, false);
    // The sources have compiled before. If they no longer do, the defines that precede the error are still right.
    let _ = expander.run();
    let number = |define: &Rc<Define>| match &define.text[..] {
        [Token { kind: Kind::Number(number), .. }] => Some((define.name.to_string(), to_integer(number.word)?)),
        _ => None,
    };
    expander.defines.outer.iter().filter_map(number).collect()
}

struct Expander<'a> {
    files: &'a dyn Files,
    environment: &'a Environment,
    text: Text,
    errors: Vec<Diagnostic>,
    /// The next token is the last.
    waiting: Vec<Token>,
    output: Vec<Token>,
    defines: Defines,
    expansions: Vec<Expansion>,
    written_symbols: usize,
    defined_symbols: usize,
    /// For each file, whether its declarations are private.
    private_files: Vec<bool>,
}

/// One use of a define.
struct Expansion {
    define: Rc<Define>,
    /// The expansion whose text holds the use.
    origin: Option<usize>,
    depth: usize,
}

impl<'a> Expander<'a> {
    fn new(files: &'a dyn Files, environment: &'a Environment, reading: Reading, foreseen: Vec<Rc<Define>>) -> Self {
        Expander {
            files,
            environment,
            text: Text::new(reading),
            errors: Vec::new(),
            waiting: Vec::new(),
            output: Vec::new(),
            defines: Defines::new(foreseen),
            expansions: Vec::new(),
            written_symbols: 0,
            defined_symbols: 0,
            private_files: Vec::new(),
        }
    }

    /// Takes the tokens that have been passed on.
    fn finish(&mut self) -> Vec<Token> {
        let mut tokens = std::mem::take(&mut self.output);
        exponents::recognise(&mut tokens, self.defines.names());
        tokens.push(Token::new(Kind::EndOfText, tokens.last().map_or(Span::default(), |last| last.span)));
        tokens
    }

    /// The program's tokens, and then those of the B6700's library, which shares no define with the program.
    fn modules(&mut self) -> Result<Vec<Vec<Token>>, Diagnostic> {
        let program = self.finish();
        if !self.text.is_large {
            return Ok(vec![program]);
        }
        (self.defines, self.written_symbols, self.defined_symbols) = (Defines::new(Vec::new()), 0, 0);
        self.open(library_file("large/library.alg", self.files)?, None, false);
        self.run()?;
        Ok(vec![program, self.finish()])
    }

    /// Whether the name of one of the outer block's defines has been passed on as an identifier.
    fn may_have_missed_a_define(&self) -> bool {
        let names: HashSet<&str> = self.defines.outer.iter().map(|define| &*define.name).collect();
        !names.is_empty() && self.output.iter().filter_map(Token::identifier).any(|name| names.contains(name))
    }

    fn open(&mut self, source: Source, included_at: Option<Span>, private: bool) {
        let file = self.text.add(source, included_at);
        self.private_files.push(private);
        let mut doubts = std::mem::take(&mut self.text.doubts);
        let text = &self.text.sources()[usize::from(file)].text;
        let Scan { mut tokens, mut errors, mut warnings } = match self.text.is_deck {
            true => cards::scan(text, file, if self.text.is_large { Machine::B6700 } else { Machine::B5500 }),
            false => scan(text, file, self.text.reading, self.environment, &mut doubts),
        };
        self.text.doubts = doubts;
        self.errors.append(&mut errors);
        self.text.warnings.append(&mut warnings);
        self.written_symbols += tokens.len();
        tokens.reverse();
        if self.waiting.is_empty() {
            self.waiting = tokens;
        } else {
            self.waiting.append(&mut tokens);
        }
    }

    fn run(&mut self) -> Result<(), Diagnostic> {
        while let Some(mut token) = self.waiting.pop() {
            if self.written_symbols > limits::SYMBOLS {
                let note = format!("A program has at most {} symbols, with all that it includes.", limits::SYMBOLS);
                return Err(Diagnostic::new(limits::TOO_LARGE, token.span).note(note));
            }
            if self.directive(&token)? {
                continue;
            }
            if let Some(define) = self.defines.meet(&token, self.waiting.last(), &self.text)? {
                self.substitute(define, &token)?;
            } else {
                token.private = self.private_files[usize::from(token.span.file)];
                if self.text.is_deck {
                    self.classify(&mut token);
                }
                self.output.push(token);
            }
        }
        Ok(())
    }

    /// A deck's grammar depends on what has been declared so far.
    fn classify(&self, token: &mut Token) {
        (token.boolean, token.declared) = (self.defines.is_boolean(token), self.defines.is_declared(token));
        if let Some(operator) = token.identifier().and_then(cards::operator_called).filter(|_| !token.declared) {
            token.kind = Kind::Symbol(operator);
        }
    }

    fn peek(&self, ahead: usize) -> Option<&Token> {
        self.waiting.iter().nth_back(ahead)
    }

    fn take(&mut self, symbol: Symbol) -> bool {
        self.waiting.pop_if(|next| next.is(symbol)).is_some()
    }

    /// Carries out the directive that `token` begins, if it begins one. No statement starts with two identifiers, or
    /// with an identifier and a string, so the words stay free for other uses.
    fn directive(&mut self, token: &Token) -> Result<bool, Diagnostic> {
        if !self.output.last().is_none_or(|last| last.is(Symbol::Semicolon) || last.is(Symbol::Begin)) {
            return Ok(false);
        }
        let private = token.is_word("private");
        let (word, subject) = if private { (self.peek(0), self.peek(1)) } else { (Some(token), self.peek(0)) };
        let (Some(word), Some(subject)) = (word.and_then(Token::identifier), subject) else { return Ok(false) };
        match (word, subject.kind.clone(), subject.span) {
            ("define", Kind::Identifier(_), _) => {
                self.waiting.truncate(self.waiting.len() - usize::from(private));
                self.define_declaration(token.span)?;
            }
            ("include", Kind::String(path), span) => {
                self.waiting.truncate(self.waiting.len() - usize::from(private) - 1);
                self.include(&path, span, private)?;
            }
            // The declaration is the parser's, but only here are there files to read.
            ("microcode", Kind::String(path), span) => {
                self.text.add_microcode(MicrocodeFile { path: &path, span }, self.files)?;
                return Ok(false);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn expected(&self, what: &str, after: Span, form: &str) -> Diagnostic {
        Diagnostic::new(format!("expected {what}"), self.peek(0).map_or(after, |next| next.span)).note(form)
    }

    /// include = "include" string ";"
    fn include(&mut self, path: &str, span: Span, private: bool) -> Result<(), Diagnostic> {
        if !self.take(Symbol::Semicolon) && !self.peek(0).is_some_and(|next| next.is(Symbol::End)) {
            return Err(self.expected("`;`", span, "An include is written `include \"file.alg\";`."));
        }
        let source = self.text.source(span).include(path, span, self.files)?;
        // A file has many paths, so it is known by its text.
        if self.text.inclusions(span).any(|outer| self.text.source(outer).text == source.text) {
            let note = format!("{} is already being read, so it would include itself for ever.", source.name);
            return Err(Diagnostic::new("include cycle", span).note(note));
        }
        let bytes: usize = self.text.sources().iter().map(|source| source.text.len()).sum();
        if self.text.sources().len() > limits::INCLUDES || bytes + source.text.len() > MAX_SOURCE_BYTES {
            let (files, size) = (limits::INCLUDES, MAX_SOURCE_BYTES >> 20);
            let note = format!("A program includes at most {files} files, and holds at most {size} MiB with them.");
            return Err(Diagnostic::new("too much included text", span).note(note));
        }
        self.open(source, Some(span), private || self.private_files[usize::from(span.file)]);
        Ok(())
    }

    /// define declaration = "define" definition { "," definition } ";"
    /// definition = identifier [ "(" identifier { "," identifier } ")" ] "=" { symbol } "#"
    fn define_declaration(&mut self, start: Span) -> Result<(), Diagnostic> {
        const FORM: &str = "Defines are written `define a = text #, f(x, y) = text #;`.";
        let identifier = |this: &mut Self| match this.waiting.pop_if(|next| next.identifier().is_some()) {
            Some(Token { kind: Kind::Identifier(name), span, .. }) => Ok((name, span)),
            _ => Err(this.expected("an identifier", start, FORM)),
        };
        loop {
            let (name, span) = identifier(self)?;
            let mut parameters = HashMap::<Arc<str>, usize>::new();
            let in_brackets = self.text.is_deck && self.take(Symbol::LeftBracket);
            let closer = if in_brackets { Symbol::RightBracket } else { Symbol::RightParenthesis };
            let mut more = in_brackets || self.take(Symbol::LeftParenthesis);
            while more {
                let (parameter, span) = identifier(self)?;
                if parameters.insert(parameter, parameters.len()).is_some() {
                    return Err(Diagnostic::new("parameter named twice", span).note(FORM));
                }
                more = self.take(Symbol::Comma);
                if !more && !self.take(closer) {
                    return Err(self.expected(&format!("`,` or `{}`", closer.spelling()), span, FORM));
                }
            }
            if !self.take(Symbol::Equal) {
                return Err(self.expected("`=`", span, FORM));
            }
            let mut text = Vec::new();
            while !self.take(Symbol::Crosshatch) {
                let next = self.waiting.pop().filter(|next| next.span.file == span.file);
                text.push(next.ok_or_else(|| Diagnostic::new("define without its `#`", span).note(FORM))?);
            }
            self.defines.declare(Define { name, span, parameters, text }, &self.text)?;
            if self.take(Symbol::Semicolon) {
                return Ok(());
            }
            if !self.take(Symbol::Comma) {
                return Err(self.expected("`,` or `;`", span, FORM));
            }
        }
    }

    /// Replaces a use of `define` by its text.
    fn substitute(&mut self, define: Rc<Define>, name: &Token) -> Result<(), Diagnostic> {
        let (actuals, span) = self.actual_texts(&define, name.span)?;
        let origin = name.expansion.map(|number| number as usize);
        let depth = origin.map_or(0, |origin| self.expansions[origin].depth) + 1;
        let expansion = Some(self.expansions.len() as u32);
        self.expansions.push(Expansion { define: define.clone(), origin, depth });
        if depth > limits::DEFINE_DEPTH {
            return Err(self.runaway(span));
        }
        for token in define.text.iter().rev() {
            let from = self.waiting.len();
            match token.identifier().and_then(|name| define.parameters.get(name)) {
                Some(&index) => self.waiting.extend(actuals[index].iter().rev().cloned()),
                None => self.waiting.push(Token { expansion, ..Token::new(token.kind.clone(), span) }),
            }
            self.defined_symbols += self.waiting[from..].iter().map(weight).sum::<usize>().max(1);
            if self.defined_symbols > limits::DEFINED_SYMBOLS {
                return Err(self.runaway(span));
            }
        }
        Ok(())
    }

    /// The texts in parentheses after a define's name, and the span of the whole use. A deck may use brackets.
    fn actual_texts(&mut self, define: &Define, name: Span) -> Result<(Vec<Vec<Token>>, Span), Diagnostic> {
        use Symbol::*;
        let (mut actuals, mut span) = (Vec::new(), name);
        let in_brackets = self.text.is_deck && self.peek(0).is_some_and(|next| next.is(LeftBracket));
        let (opener, closer) =
            if in_brackets { (LeftBracket, RightBracket) } else { (LeftParenthesis, RightParenthesis) };
        if !define.parameters.is_empty() && self.take(opener) {
            let (mut actual, mut depth) = (Vec::new(), 0usize);
            loop {
                let unclosed = || {
                    Diagnostic::new(format!("expected `{}`", closer.spelling()), name)
                        .note("The define's parameters never end.")
                };
                let next = self.waiting.pop().ok_or_else(unclosed)?;
                match next.symbol() {
                    Some(symbol) if depth == 0 && (symbol == Comma || symbol == closer) => {
                        actuals.push(std::mem::take(&mut actual));
                        if symbol == Comma {
                            continue;
                        }
                        span = name.to(next.span);
                        break;
                    }
                    Some(LeftParenthesis | LeftBracket | Begin) => depth += 1,
                    Some(RightParenthesis | RightBracket | End) => depth = depth.saturating_sub(1),
                    _ => {}
                }
                actual.push(next);
            }
        }
        if actuals.len() != define.parameters.len() {
            let (place, wanted, given) = (self.text.place(define.span, name), define.parameters.len(), actuals.len());
            let note = format!("The define `{}` at {place} takes {wanted}, but is given {given}.", define.name);
            return Err(Diagnostic::new("wrong number of parameters", span).note(note));
        }
        Ok((actuals, span))
    }

    /// Says why the latest expansion has passed a limit.
    fn runaway(&self, span: Span) -> Diagnostic {
        let chain = std::iter::successors(self.expansions.last(), |last| last.origin.map(|at| &self.expansions[at]));
        let chain: Vec<_> = chain.map(|expansion| &expansion.define).collect();
        let repeated = (0..chain.len()).rev().find(|&at| chain[..at].iter().any(|inner| Rc::ptr_eq(inner, chain[at])));
        if let Some(at) = repeated {
            let (name, place) = (&chain[at].name, self.text.place(chain[at].span, span));
            return Diagnostic::new("define cycle", span)
                .note(format!("The text of `{name}`, defined at {place}, leads back to `{name}`."));
        }
        let (depth, symbols) = (limits::DEFINE_DEPTH, limits::DEFINED_SYMBOLS);
        Diagnostic::new("defines expand too far", span)
            .note(format!("Defines nest at most {depth} deep, and add at most {symbols} symbols to a program."))
    }
}

/// What a token costs later passes, counted in short symbols.
fn weight(token: &Token) -> usize {
    match &token.kind {
        Kind::Identifier(text) | Kind::String(text) => 1 + text.len() / 64,
        Kind::Format(bytes) | Kind::Text(bytes) | Kind::Hex(bytes) => 1 + bytes.len() / 64,
        Kind::Picture(operators) => operators.len(),
        _ => 1,
    }
}
