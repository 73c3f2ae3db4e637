//! The micro-operators of an edit, to which a picture is compiled. `firmware/edit_steps.mc` carries them out.

use serde::Serialize;

/// In the order of their codes, from D0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[allow(clippy::upper_case_acronyms)]
#[rustfmt::skip]
pub enum Code { MINS, MFLT, SFSC, SRSC, RSTF, ENDF, MVNU, MCHR, INOP, INSG, SFDC, SRDC, INSU, INSC, ENDE }

use Code::*;

const FIRST_CODE: u8 = 0xD0;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MicroOperator {
    pub code: Code,
    pub count: Count,
    pub characters: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Count {
    None,
    Fixed(u64),
    /// `(*)`: the statement gives it.
    Variable,
}

impl MicroOperator {
    /// What ends every table.
    pub const END: u8 = FIRST_CODE + ENDE as u8;

    /// Its code and its characters, as they follow an operator that runs just one.
    pub fn alone(&self) -> Vec<u8> {
        [&[FIRST_CODE + self.code as u8][..], &self.characters].concat()
    }

    /// Its bytes in a table, where a count is one byte and a larger one takes several.
    pub fn in_table(&self) -> Vec<u8> {
        let Count::Fixed(count) = self.count else { return self.alone() };
        let counts = (0..count).step_by(u8::MAX.into()).map(|done| (count - done).min(u8::MAX.into()) as u8);
        counts.flat_map(|count| [&[FIRST_CODE + self.code as u8, count][..], &self.characters].concat()).collect()
    }

    /// How far it moves the source, if its count is fixed.
    pub fn characters_taken(&self) -> i64 {
        match (self.code, self.count) {
            (MINS | MFLT | MVNU | MCHR | SFSC, Count::Fixed(count)) => count as i64,
            (SRSC, Count::Fixed(count)) => -(count as i64),
            _ => 0,
        }
    }
}
