//! Choosing how to read a program.
//!
//! How a file marks its keywords is plain from its first one, and most spellings cannot be mistaken for each other. A
//! few can: `a % b` is a quotient to MARST and a comment to us, and capitals may or may not be a deck of cards. Where
//! the scanner has such doubts, the program is compiled in each [`Reading`]. If just one makes a program, it is taken.
//! If two do, the text is refused, since a guess could give a wrong answer.

mod machines;

use b6700_lower::Options;
use b6700_object::{Environment, Object};
use b6700_source::{Diagnostic, Rejection, Span};

use crate::cards::{self, Stars};
use crate::dialect::{Dialect, Reading};
use crate::scan::Tokenised;
use crate::syntax::Unit;
use crate::text::Text;
use crate::{checker, limits, parser};

const IN_CAPITALS: &str =
    "This was read as ALGOL 60 in capitals, where `*` multiplies. For a B5500 deck, use `--dialect burroughs`.";

/// A program, and what its author should know about it.
pub struct Compiled {
    /// The code.
    pub object: Object,
    /// Places where the text is legal but probably not what was meant, in the form that errors have.
    pub warnings: Option<Rejection>,
}

/// What came of one reading.
pub struct Attempt {
    pub text: Text,
    pub errors: Vec<Diagnostic>,
    pub progress: Progress,
}

/// How far a reading got.
pub enum Progress {
    /// The syntax was too damaged for names and types to be checked.
    Unparsed,
    Parsed,
    Built(Object),
    /// It was built, but so was another reading.
    Ambiguous,
}

impl Attempt {
    /// Parses, checks and lowers a program, as far as its errors allow.
    pub fn new(
        Tokenised { mut text, modules, mut errors }: Tokenised,
        environment: &Environment,
        options: Options,
    ) -> Attempt {
        let mut warnings = Vec::new();
        let translate = |unit: Unit, errors: &mut Vec<Diagnostic>| {
            let tree = checker::check(unit, &text, environment, errors, &mut warnings)?;
            b6700_lower::lower(&tree, text.sources(), environment, options).map_err(|found| *errors = found).ok()
        };
        let system = environment.is_for_system();
        let progress =
            match modules.and_then(|modules| parser::with_syntax(&modules, &text, system, &mut errors, translate)) {
                None => Progress::Unparsed,
                Some(None) => Progress::Parsed,
                Some(Some(object)) => Progress::Built(object),
            };
        text.warnings.append(&mut warnings);
        Attempt { text, errors, progress }
    }

    pub fn outcome(self) -> Result<Compiled, Rejection> {
        match self.progress {
            Progress::Built(object) => Ok(Compiled { object, warnings: self.text.report_warnings() }),
            Progress::Unparsed | Progress::Parsed | Progress::Ambiguous => Err(self.text.reject(self.errors)),
        }
    }

    fn is_parsed(&self) -> bool {
        !matches!(self.progress, Progress::Unparsed)
    }

    fn is_built(&self) -> bool {
        matches!(self.progress, Progress::Built(_) | Progress::Ambiguous)
    }

    fn is_too_large(&self) -> bool {
        self.errors.iter().any(|error| error.cause == limits::TOO_LARGE)
    }

    /// Of two readings, the one of higher rank is likelier to be what was meant.
    fn rank(&self) -> (bool, bool, Option<u32>) {
        (self.is_built(), self.is_parsed(), self.errors.iter().map(|error| error.span.start).min())
    }

    fn first_error(&mut self) -> Option<&mut Diagnostic> {
        self.errors.iter_mut().min_by_key(|error| (error.span.file, error.span.start))
    }

    /// Refuses a program that this reading has built, because another makes a different program of it.
    fn refuse(&mut self, ambiguity: Diagnostic) {
        self.errors.push(ambiguity);
        self.progress = Progress::Ambiguous;
    }

    fn explain(&mut self, note: String) {
        if let Some(error) = self.first_error() {
            error.notes.push(note);
        }
    }

    fn place_of(&mut self, span: Span) -> String {
        let from = self.first_error().map_or(span, |error| error.span);
        self.text.place(span, from)
    }
}

/// Compiles `text` by `attempt`, in the dialect given or else in the reading that suits it best.
pub fn choose(dialect: Option<Dialect>, text: &str, attempt: impl Fn(Reading) -> Attempt) -> Attempt {
    let read_as = |dialect| attempt(Reading { dialect: Some(dialect), ..Reading::default() });
    match dialect {
        Some(_) => in_dialect(dialect, &attempt),
        None if cards::recognise(text) => machines::for_cards(text, read_as),
        None => machines::instead_of(in_dialect(None, &attempt), text, read_as),
    }
}

/// The same, apart from the choice between Burroughs' two machines.
fn in_dialect(dialect: Option<Dialect>, attempt: &impl Fn(Reading) -> Attempt) -> Attempt {
    let reading = Reading { dialect, ..Reading::default() };
    let mut best = either_percent(reading, attempt);
    let capitals = best.text.doubts.capitals;
    if !best.is_built() && !best.is_too_large() && best.text.doubts.miscased_keyword {
        let mixed = either_percent(Reading { mixes_case: true, ..reading }, attempt);
        if mixed.rank() > best.rank() {
            best = mixed;
        }
    }
    if dialect.is_none() && capitals && !best.is_too_large() {
        best = plain_or_deck(best, || attempt(Reading { dialect: Some(Dialect::Burroughs), ..reading }));
    }
    for error in &mut best.errors {
        let after = &best.text.source(error.span).text[error.span.end as usize..];
        if after.trim_start().starts_with("==") {
            error.notes.push("`==` is `equiv`. Equality of numbers is written `=`.".into());
        }
    }
    best
}

/// A text in capitals has been read as plain ALGOL 60. Reads it as a deck too, if it may be one.
fn plain_or_deck(mut plain: Attempt, as_deck: impl FnOnce() -> Attempt) -> Attempt {
    let text = &plain.text.sources()[0].text;
    let stars = (!plain.is_built() || text.contains('←')).then(|| cards::stars(text)).flatten();
    if plain.is_built() && stars.is_none() {
        return plain;
    }
    let deck = as_deck();
    match stars {
        // One slip in a program must not turn all its products into powers.
        None | Some(Stars::Powers) if deck.is_built() => return deck,
        Some(Stars::Doubtful(star)) if deck.is_built() && plain.is_built() => plain.refuse(
            Diagnostic::new("ambiguous `*`", star)
                .note("It multiplies in ALGOL 60, and is a power on B5500 cards. This file compiles both ways.")
                .note("Choose with `--dialect plain` or `--dialect burroughs`."),
        ),
        _ if deck.rank() > plain.rank() => plain.explain(IN_CAPITALS.into()),
        _ => {}
    }
    plain
}

/// The better of the two readings of `%`.
fn either_percent(reading: Reading, attempt: &impl Fn(Reading) -> Attempt) -> Attempt {
    let mut comments = attempt(reading);
    let percents = std::mem::take(&mut comments.text.doubts.percents);
    let dividing = comments.text.doubts.percent_divides_in.filter(|_| !comments.is_too_large());
    let option = format!("`--dialect {}`", dividing.unwrap_or(Dialect::Marst).name());
    let as_comment = |place| format!("The `%` at {place} was read as a comment. For `div`, use {option}.");
    let Some(&first) = percents.first().filter(|_| dividing.is_some()) else {
        let error = comments.first_error().map(|error| error.span);
        let leads_to = |skipped: &&Span| error.is_some_and(|at| at.file == skipped.file && at.start == skipped.end);
        if let Some(&skipped) = percents.iter().find(leads_to) {
            let place = comments.place_of(skipped);
            comments.explain(as_comment(place));
        }
        return comments;
    };

    let mut quotients = attempt(Reading { percent_divides: true, ..reading });
    let has_plain_twin = dividing == Some(Dialect::Marst);
    let for_comment = if has_plain_twin { "use `--dialect plain`" } else { "put it on a line of its own after a `;`" };
    if comments.is_built() && quotients.is_built() {
        quotients.refuse(
            Diagnostic::new("ambiguous `%`", Span { end: first.start + 1, ..first })
                .note("It could be `div` or begin a comment, and the program compiles both ways.")
                .note(format!("For a quotient write `div`, or use {option}."))
                .note(format!("For a comment write `comment ...;`, or {for_comment}.")),
        );
        return quotients;
    }
    // The choice needs no mention if only one reading has sound syntax, or if both fail at the same place.
    let is_close = quotients.is_parsed() == comments.is_parsed() && quotients.rank() != comments.rank();
    let divides = quotients.rank() >= comments.rank();
    let mut best = if divides { quotients } else { comments };
    if is_close {
        let place = best.place_of(first);
        let as_div = format!("The `%` at {place} was read as `div`. For a comment, {for_comment}.");
        best.explain(if divides { as_div } else { as_comment(place) });
    }
    best
}
