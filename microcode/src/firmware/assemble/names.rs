//! The names that microcode can use, and what the terms of a line mean. Letter case never matters.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::Mistake;
use super::syntax::{Atom, FieldName, Term};
use crate::cells;
use crate::code::Couple;
use crate::datum::{DatumType, Misuse, Special};
use crate::interrupt::{Cause, Class};
use crate::layout::{self, RecordKind, Size};
use crate::microword::{Register, Slot};
use crate::nest::{self, IpCell};
use crate::port::{Command, PORTS_PER_UNIT, ProcessorPort, Unit, UnitPort};
use crate::word::{Field, Tag};

/// Constants and fields, under their names in lower case.
#[derive(Clone, Debug)]
pub struct Names {
    constants: BTreeMap<String, u64>,
    fields: BTreeMap<String, Field>,
}

/// What a term stands for.
#[derive(Clone, Copy)]
pub enum Meaning {
    Constant(u64),
    Register(Slot),
    /// A field of the display register whose level is in the slot.
    Display(Slot, Field),
}

impl Names {
    /// The names that Rust defines, so that the firmware need not define them again.
    pub fn predefined() -> Names {
        // A cause is a constant for setting a whole first parameter, and a field for setting one bit of it.
        let causes = Cause::ALL
            .iter()
            .map(|cause| (format!("{}_cause", cause.name.replace(' ', "_")), Field::new(cause.bit, 1)));
        let classes =
            Class::VARIANTS.iter().map(|&class| (format!("{}_class", <&str>::from(class)), Field::new(class as u8, 1)));
        let masks = causes.clone().map(|(name, field)| (name, field.put(0, 1)));
        let constants = predefined_constants().into_iter().map(|(name, value)| (name.to_owned(), value));
        let fields = layout::FIELDS.iter().map(|&(name, field)| (name.to_ascii_lowercase(), field));
        Names { constants: constants.chain(masks).collect(), fields: fields.chain(causes).chain(classes).collect() }
    }

    pub fn declare_constant<'a>(&mut self, name: &'a str, term: &Term<'a>) -> Result<(), Mistake<'a>> {
        if Slot::named(name).is_some() {
            return Err(Mistake::new("a register has this name", name));
        }
        let Meaning::Constant(value) = self.meaning(term)? else {
            return Err(Mistake::new("not a constant", term.text));
        };
        declare(&mut self.constants, name, value)
    }

    pub fn declare_field<'a>(&mut self, name: &'a str, field: Field) -> Result<(), Mistake<'a>> {
        declare(&mut self.fields, name, field)
    }

    pub fn meaning<'a>(&self, term: &Term<'a>) -> Result<Meaning, Mistake<'a>> {
        let constant = match term.atom {
            Atom::Number(number) => number,
            Atom::Name(name) => match self.constants.get(&name.to_ascii_lowercase()) {
                Some(&value) => value,
                None => return self.slot(name, term.field).map(Meaning::Register),
            },
            Atom::Display(name, level) => {
                return Ok(Meaning::Display(self.slot(name, level)?, self.field(term.field)?));
            }
        };
        Ok(Meaning::Constant(self.field(term.field)?.of(constant)))
    }

    pub fn slot<'a>(&self, name: &'a str, field: Option<FieldName<'a>>) -> Result<Slot, Mistake<'a>> {
        let Some(slot) = Slot::named(name) else {
            let registers = Register::VARIANTS.iter().map(|register| register.name());
            let known = registers.chain(Slot::ALIASES.map(|(alias, _)| alias));
            let mistake = Mistake::new("unknown register or constant", name);
            return Err(mistake
                .suggest(known.chain(self.constants.keys().map(String::as_str)))
                .note("The scratch registers are C, E, K, T, U, V, W and Z. A constant is declared before its use."));
        };
        match field {
            None => Ok(slot),
            Some(_) if slot.field == Field::WHOLE => Ok(Slot { field: self.field(field)?, ..slot }),
            Some(_) => Err(Mistake::new("field of a field", name).note(format!(
                "`{name}` already means `{}.{}`.",
                slot.register.name(),
                slot.field
            ))),
        }
    }

    fn field<'a>(&self, field: Option<FieldName<'a>>) -> Result<Field, Mistake<'a>> {
        match field {
            None => Ok(Field::WHOLE),
            Some(FieldName::Bits(field)) => Ok(field),
            Some(FieldName::Named(name)) => self
                .fields
                .get(&name.to_ascii_lowercase())
                .copied()
                .ok_or_else(|| Mistake::new("unknown field", name).suggest(self.fields.keys().map(String::as_str))),
        }
    }
}

/// The tags, sizes, ports and cells that microcode knows by name.
fn predefined_constants() -> Vec<(&'static str, u64)> {
    fn variants<T: VariantArray + Copy + Into<&'static str>>(value: fn(T) -> u64) -> Vec<(&'static str, u64)> {
        T::VARIANTS.iter().map(|&variant| (variant.into(), value(variant))).collect()
    }
    [
        variants::<Tag>(|tag| tag as u64),
        variants::<Size>(|size| size as u64),
        variants::<RecordKind>(|kind| kind as u64),
        variants::<DatumType>(|kind| kind as u64),
        variants::<Special>(|code| code as u64),
        variants::<Misuse>(|reason| reason as u64),
        variants::<ProcessorPort>(|port| port as u64),
        variants::<Unit>(|unit| unit as u64),
        variants::<UnitPort>(|port| port as u64),
        variants::<Command>(|command| command as u64),
        variants::<IpCell>(|cell| cell as u64),
        vec![
            ("ports_per_unit", PORTS_PER_UNIT),
            ("guest_level", nest::GUEST_LEVEL.into()),
            ("end_of_code", nest::END_OF_CODE.offset().into()),
            ("first_instruction", Couple::FIRST_CELL.into()),
            ("first_task_stack", layout::FIRST_TASK_STACK.into()),
            ("first_program_segment", layout::FIRST_PROGRAM_SEGMENT.into()),
            ("segment_table_cell", cells::SEGMENT_TABLE.offset().into()),
            ("trunk_cell", cells::TRUNK.offset().into()),
            ("mcp_cell", cells::MCP.offset().into()),
            ("stack_vector_cell", cells::STACK_VECTOR.offset().into()),
            ("heap_table_cell", cells::HEAP_TABLE.offset().into()),
            ("misuse_cell", cells::MISUSE_PROCEDURE.offset().into()),
            ("interrupt_cell", cells::INTERRUPT_PROCEDURE.offset().into()),
        ],
    ]
    .concat()
}

/// Saying the same again is harmless, and lets a patch be loaded twice.
fn declare<'a, T: PartialEq + Copy>(
    table: &mut BTreeMap<String, T>,
    name: &'a str,
    value: T,
) -> Result<(), Mistake<'a>> {
    if *table.entry(name.to_ascii_lowercase()).or_insert(value) == value {
        Ok(())
    } else {
        Err(Mistake::new("declared twice", name).note(format!("`{name}` already has another value.")))
    }
}
