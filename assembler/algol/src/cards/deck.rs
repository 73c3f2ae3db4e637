//! The card reader: lines to one text of program characters, each of which remembers where it was typed.
//!
//! Column 72 of a card is followed at once by column 1 of the next, so a word or a string may run across. A card that
//! stops short of column 72 ends in a line feed here, which stands for all its trailing blanks.

use b6700_source::Span;

use super::{Machine, alphabet};

const PROGRAM_COLUMNS: usize = 72;
/// The sequence number ends in column 80, and some editors keep a patch mark after it.
const CARD_COLUMNS: usize = 90;
const TAB_COLUMNS: usize = 8;

pub struct Deck<'s> {
    /// In ASCII capitals.
    pub text: String,
    /// Whether most cards have a sequence number.
    pub is_numbered_throughout: bool,
    pub machine: Machine,
    source: &'s str,
    file: u16,
    /// For each character of `text`, its offset in the source.
    offsets: Vec<u32>,
    /// Where each card ends in `text`.
    ends: Vec<u32>,
    /// Whether the lines were typed with no thought of columns, and so are read to their ends.
    is_free_form: bool,
}

impl<'s> Deck<'s> {
    pub fn read(source: &'s str, file: u16, machine: Machine) -> Deck<'s> {
        let unnumbered = crate::line_numbers::blank_out(source);
        let (mut cards, mut overlong, mut numbered) = (0, 0, 0);
        let mut card = String::new();
        for line in unnumbered.lines().filter(|line| !line.is_empty()) {
            // One column past the longest card is enough to show that a line is no card.
            card.clear();
            card.extend(columns(line, machine).take(CARD_COLUMNS + 1).map(|(_, character)| character));
            let margin = card.get(PROGRAM_COLUMNS..).unwrap_or_default();
            cards += usize::from(!card.is_empty());
            overlong += usize::from(!margin.is_empty() && !is_for_the_operator(&card));
            numbered += usize::from(is_sequence_number(margin));
            // Data may follow the program, and uses all eighty columns.
            let program = card[..card.len() - margin.len()].trim_end();
            let last_words = program.strip_suffix('.').unwrap_or_default();
            if numbered > 0 && last_words.split([' ', ':', ';']).any(|word| word == "END") {
                break;
            }
        }
        let mut deck = Deck {
            text: String::new(),
            is_numbered_throughout: numbered > 1 && 2 * numbered > cards,
            machine,
            source,
            file,
            offsets: Vec::new(),
            ends: Vec::new(),
            is_free_form: overlong > 2 * numbered || machine == Machine::B6700 && numbered == 0,
        };
        let mut offset = 0;
        for line in unnumbered.split_inclusive('\n') {
            deck.add(line, offset);
            offset += line.len();
        }
        deck
    }

    fn add(&mut self, line: &str, offset: usize) {
        let width = if self.is_free_form { usize::MAX } else { PROGRAM_COLUMNS };
        let start = self.text.len();
        columns(line, self.machine).take(width).for_each(|(within, character)| self.push(character, offset + within));
        if is_for_the_operator(&self.text[start..]) {
            self.text.truncate(start);
            return self.offsets.truncate(start);
        }
        if self.text.len() - start < width {
            self.push('\n', offset + line.trim_end().len());
        }
        self.ends.push(self.text.len() as u32);
    }

    fn push(&mut self, character: char, offset: usize) {
        self.text.push(character);
        self.offsets.push(offset as u32);
    }

    /// Where the characters from `start` up to `end` were typed.
    pub fn span(&self, start: usize, end: usize) -> Span {
        let offset = |at: usize| self.offsets.get(at).or(self.offsets.last()).map_or(0, |&offset| offset as usize);
        let last = offset(end.max(start + 1) - 1);
        Span::new(self.file, offset(start)..last + self.source[last..].chars().next().map_or(0, char::len_utf8))
    }

    /// The character at `at` as it was typed, which may be a small letter or one that the cards lack.
    pub fn typed(&self, at: usize) -> char {
        let typed = self.source[self.offsets[at] as usize..].chars().next();
        typed.filter(|_| self.text.as_bytes()[at] != b' ').unwrap_or(' ')
    }

    /// The whole card on which the character at `at` stands.
    pub fn card(&self, at: usize) -> std::ops::Range<usize> {
        let number = self.ends.partition_point(|&end| end as usize <= at);
        let end_of = |number: usize| self.ends.get(number).map_or(at, |&end| end as usize);
        number.checked_sub(1).map_or(0, end_of)..end_of(number)
    }

    /// How many blanks the line feed at `at` stands for, if the deck has columns.
    pub fn blanks_for(&self, at: usize) -> Option<usize> {
        (!self.is_free_form).then(|| PROGRAM_COLUMNS - (at - self.card(at).start))
    }
}

/// What stands in each column of a line, with its offset.
fn columns(line: &str, machine: Machine) -> impl Iterator<Item = (usize, char)> {
    let stand_in = if machine == Machine::B5500 { alphabet::stand_in } else { large_stand_in };
    let mut column = 0;
    line.trim_end().char_indices().flat_map(move |(offset, character)| {
        let width = if character == '\t' { TAB_COLUMNS - column % TAB_COLUMNS } else { 1 };
        column += width;
        std::iter::repeat_n((offset, stand_in(character)), width)
    })
}

/// Such as `00012300` or `SORT  12`. A line that merely runs on past column 72 has more punctuation.
fn is_sequence_number(margin: &str) -> bool {
    let number = &margin[..margin.len().min(8)];
    margin.len() <= CARD_COLUMNS - PROGRAM_COLUMNS
        && number.len() >= 6
        && number.contains(|character: char| character.is_ascii_digit())
        && number.chars().all(|character| character.is_ascii_alphanumeric() || " -".contains(character))
}

/// Whether it is a control card, or the label that a card punch put before a deck.
fn is_for_the_operator(card: &str) -> bool {
    card.starts_with('?') || card.starts_with(" LABEL  0")
}

/// What a character is to the B6700's scanner, outside a string. One that has no meaning there becomes DEL.
fn large_stand_in(character: char) -> char {
    match character {
        '¬' => '^',
        _ if character.is_whitespace() => ' ',
        _ if character.is_ascii() => character.to_ascii_uppercase(),
        _ => '\x7f',
    }
}
