//! The limits that are the compiler's own. Those of the machine come with its word formats.

/// The cause that is given for too many [`SYMBOLS`], or too much code. No other reading is tried after it.
pub use b6700_lower::TOO_LARGE;
/// How deeply statements, expressions and declarations may lie inside one another.
pub const NESTING: usize = 1_000;
/// How many symbols a program may have as written, with all that it includes.
pub const SYMBOLS: usize = 1_000_000;
/// How many expressions may be checked. No program has so many, but some text is checked once for each use that is
/// made of it, and such uses multiply.
pub const CHECKED_EXPRESSIONS: usize = 2 * (SYMBOLS + DEFINED_SYMBOLS);
/// How deeply defines may use other defines.
pub const DEFINE_DEPTH: usize = 1_000;
/// How many symbols defines may add to a program. A long identifier or string counts as several.
pub const DEFINED_SYMBOLS: usize = 1_000_000;
/// How many times a program may say `include`.
pub const INCLUDES: usize = 1_000;
/// How many statements a case statement, elements a for list or entries a switch may have. Their table of branches
/// must lie in one segment.
pub const TABLE_ENTRIES: usize = 3_000;
/// How many parameters a procedure or a call may have, and how many left parts an assignment. They wait on the stack,
/// where a mark can reach back only so far.
pub const PARAMETERS: usize = 1_000;
/// How many subscripts an array may take. The MCP makes none with more.
pub const DIMENSIONS: usize = 16;
/// How many phrases a format may have, counting a string as one for every six characters.
pub const FORMAT_PHRASES: usize = 4_000;
/// How deeply a format's parentheses may nest. The MCP keeps count of no more.
pub const FORMAT_NESTING: usize = 16;
/// How many characters a string may have and still run on to another card.
pub const CARD_STRING: usize = 1_000;
/// After this many errors a pass stops adding to them.
pub const ERRORS: usize = 100;
/// The most words in an identifier that is written with spaces.
pub const WORDS_IN_A_NAME: usize = 16;
/// The most identifiers with nothing between them. Text with more is no program however it is read.
pub const WORDS_IN_A_ROW: usize = 10_000;
/// How many classes a program may have, with its prefixed blocks and all that it uses of the library.
pub const CLASSES: usize = 4_000;
/// How many prefixes a class may have. It gets a copy of the statements of each.
pub const PREFIXES: usize = 100;
/// How many attributes all the classes may inherit between them. Each is looked at again for every class that has it.
pub const INHERITED_ATTRIBUTES: usize = 1_000_000;
/// In how many inner blocks one class may be a prefix. Each gets a copy of the whole class.
pub const CLASS_COPIES: usize = 100;
