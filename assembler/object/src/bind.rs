//! Binding a unit to a firmware and an MCP: finding each of its imports by name, and checking its shape.

use std::collections::{BTreeSet, HashMap};

use b6700_microcode::Module;
use b6700_microcode::code::Couple;
use b6700_microcode::operator::Operator;
use b6700_microcode::word::Word;

use crate::environment::Environment;
use crate::exports::ExportKind;
use crate::imports::{Import, Shape};
use crate::object::{Object, Segment};

impl Shape {
    fn of_operator(operator: &Operator) -> Shape {
        let inline = operator.inline.iter().map(|operand| operand.kind).collect();
        Shape::Operator { inline, takes: operator.takes.len(), leaves: operator.leaves.len() }
    }

    fn of_export(kind: &ExportKind) -> Shape {
        match kind {
            ExportKind::Variable(value) => Shape::Variable(*value),
            ExportKind::Array(element) => Shape::Array(*element),
            ExportKind::Procedure(signature) => Shape::Procedure {
                result: signature.result,
                formals: signature.formals.iter().map(|formal| (formal.passing, formal.specification)).collect(),
            },
        }
    }
}

/// Why a unit cannot run under this firmware and MCP.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BindError {
    /// The MCP was offered as a program, or a program as the MCP.
    #[error("it was built to run at level {built}, not at level {wanted}")]
    WrongLevel {
        /// The object's level.
        built: u8,
        /// The environment's.
        wanted: u8,
    },
    /// The firmware does not declare this operator.
    #[error("it uses the operator `{}`, which this firmware does not declare", .0.escape_debug())]
    MissingOperator(String),
    /// The MCP does not declare this name.
    #[error("it uses `{}`, which this MCP does not declare", .0.escape_debug())]
    MissingExport(String),
    /// Its own microcode needs a routine or a name that the firmware has dropped.
    #[error("its microcode does not assemble with this firmware; build it again from its source")]
    Microcode,
    /// The name is declared, but the code would misuse it.
    #[error("it uses `{}` as {was}, which is now {is}; build it again from its source", .name.escape_debug())]
    Changed {
        /// The name.
        name: String,
        /// What the code takes it to be.
        was: Shape,
        /// What it is.
        is: Shape,
    },
}

/// The declarations of `environment` that the code uses, in order of couple.
pub(crate) fn imports(segments: &[Segment], environment: &Environment) -> Vec<Import> {
    let couples = segments.iter().filter_map(Segment::code).flat_map(|code| {
        code.parts().filter(|(_, role)| role.is_couple()).map(|(index, _)| Couple::from_syllable(code.syllables[index]))
    });
    let outer: BTreeSet<_> = couples.filter(|couple| couple.level() < environment.level()).collect();
    let import = |couple| match environment.operator_at(couple) {
        Some(operator) => Some(Import { name: operator.name.clone(), couple, shape: Shape::of_operator(operator) }),
        None => {
            let export = environment.export_at(couple)?;
            Some(Import { name: export.name.clone(), couple, shape: Shape::of_export(&export.kind) })
        }
    };
    outer.into_iter().filter_map(import).collect()
}

impl Import {
    /// Where `environment` has this declaration.
    fn find(&self, environment: &Environment) -> Result<Couple, BindError> {
        let name = || self.name.clone();
        let (couple, is) = if let Shape::Operator { .. } = self.shape {
            let operator = environment.operator(&self.name).ok_or_else(|| BindError::MissingOperator(name()))?;
            (operator.couple, Shape::of_operator(operator))
        } else {
            let export = environment.export(&self.name).ok_or_else(|| BindError::MissingExport(name()))?;
            (export.couple, Shape::of_export(&export.kind))
        };
        if is == self.shape {
            Ok(couple)
        } else {
            Err(BindError::Changed { name: name(), was: self.shape.clone(), is })
        }
    }
}

impl Object {
    /// The import that this couple stands for.
    pub(crate) fn import_at(&self, couple: Couple) -> Option<&Import> {
        self.imports.binary_search_by_key(&couple, |import| import.couple).ok().map(|index| &self.imports[index])
    }

    /// The pool, the word and the bytes of each string that is the image of loadable microcode.
    pub fn microcode_images(&self) -> Vec<(u16, u16, Vec<u8>)> {
        let mut images = Vec::new();
        for pool in 0..self.segments.len() as u16 {
            let mut word = Some(0);
            while let Some((at, (_, words))) = word.and_then(|at| Some((at, self.text_words(pool, at)?))) {
                if words.first().is_some_and(|&first| Module::recognises(first)) {
                    images.extend(self.text(pool, at).map(|image| (pool, at, image)));
                }
                word = u16::try_from(usize::from(at) + 1 + words.len()).ok();
            }
        }
        images
    }

    fn relinked_microcode(&self) -> Result<Vec<(u16, u16, Vec<u8>)>, BindError> {
        let relink = |(pool, word, image): (_, _, Vec<u8>)| Some((pool, word, Module::relink(&image)?));
        self.microcode_images().into_iter().map(|image| relink(image).ok_or(BindError::Microcode)).collect()
    }

    /// Makes every imported couple the one that its name has in `environment`.
    ///
    /// # Errors
    /// If a name is gone or its shape has changed. The object is then as it was.
    pub fn bind(&mut self, environment: &Environment) -> Result<(), BindError> {
        if self.level() != environment.level() {
            return Err(BindError::WrongLevel { built: self.level(), wanted: environment.level() });
        }
        let moves = self.imports.iter().map(|import| Ok((import.couple.syllable(), import.find(environment)?)));
        let moves = moves.collect::<Result<HashMap<_, _>, _>>()?;
        let microcode = self.relinked_microcode()?;

        for (pool, word, image) in microcode {
            let Segment::Pool(words) = &mut self.segments[usize::from(pool)] else { continue };
            words[usize::from(word) + 1..].iter_mut().zip(Word::pack(&image)).for_each(|(old, new)| *old = new);
        }
        if moves.iter().all(|(&from, to)| from == to.syllable()) {
            return Ok(());
        }
        for segment in &mut self.segments {
            let Segment::Code(code) = segment else { continue };
            let couples: Vec<_> = code.parts().filter(|(_, role)| role.is_couple()).collect();
            for (index, _) in couples {
                if let Some(couple) = moves.get(&code.syllables[index]) {
                    code.syllables[index] = couple.syllable();
                }
            }
        }
        for import in &mut self.imports {
            import.couple = moves[&import.couple.syllable()];
        }
        self.imports.sort_by_key(|import| import.couple);
        Ok(())
    }
}
