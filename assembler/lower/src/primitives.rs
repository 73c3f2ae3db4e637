//! The operators for each primitive. Its operands are on the stack, the first one deepest.

use b6700_microcode::layout::{FOUR_BIT, INDEX, ROUNDS};
use b6700_microcode::word::{Field, Word};
use b6700_tree::{Expression, Operation, Primitive, Relation, Scaling};

use crate::Lowering;
use crate::code::When;
use crate::operators::Op::{self, *};

const FIRST_CHARACTER: Field = Field::new(47, 8);
/// A closure names the first of two cells, and a call for a closure enters the second.
const SECOND_CELL: Field = Field::new(0, 1);

impl<'t> Lowering<'t> {
    /// Applies an operation to the top item.
    pub(crate) fn operation(&mut self, operation: &'t Operation) {
        // These work on the first operand before the second covers it.
        match operation.primitive {
            Primitive::Implies => self.emit(LNOT),
            Primitive::AtMost => self.emit(DUPL),
            Primitive::Then => self.emit(DLET),
            Primitive::TakeSign => return self.take_sign(&operation.operands[0]),
            _ => {}
        }
        operation.operands.iter().for_each(|operand| self.expression(operand));
        self.at_if_given(operation.at);
        self.primitive(operation.primitive);
    }

    pub(crate) fn primitive(&mut self, primitive: Primitive) {
        let operators: &[Op] = match primitive {
            Primitive::Add => &[ADD],
            Primitive::Subtract => &[SUBT],
            Primitive::Multiply => &[MULT],
            Primitive::Divide => &[DIVD],
            Primitive::Quotient => &[IDIV],
            Primitive::Remainder => &[RDIV],
            Primitive::Square => &[DUPL, MULT],
            Primitive::Negate => &[CHSN],
            Primitive::DoubleProduct => &[MULX],
            Primitive::LongAdd => &[ADDW],
            Primitive::LongSubtract => &[SUBW],
            Primitive::LongMultiply => &[MULW],
            Primitive::LongSquare => &[DUPL, MULW],
            Primitive::CheckLong => &[CHKW],
            Primitive::System(function) => {
                self.begin_system_call_beneath_two(function);
                &[ENTR]
            }

            Primitive::Operator(couple, number) => {
                return self.emit_couple(couple, number.map(b6700_object::Operand::Number).as_slice());
            }

            Primitive::Compare(relation) => &[by_relation(relation, [LESS, LSEQ, EQUL, GREQ, GRTR, NEQL])],
            Primitive::Same => &[SAME],
            Primitive::Different => &[SAME, ZERO, EQUL],
            Primitive::Not => &[LNOT],
            Primitive::And => &[LAND],
            Primitive::Or | Primitive::Implies => &[LOR],
            Primitive::Equivalent => &[LEQV],

            Primitive::Retype | Primitive::Then | Primitive::Next | Primitive::TakeSign => &[],
            Primitive::Round => &[NTGR],
            Primitive::Truncate => &[NTIA],
            Primitive::RoundToDouble => &[NTGD],
            Primitive::Extend => &[XTND],
            Primitive::Narrow => &[SNGL],
            Primitive::CutToSingle => &[SNGT],
            Primitive::JoinWords => &[JOIN],
            Primitive::FirstWord => &[SPLT, DLET],
            Primitive::SecondWord => &[SPLT, EXCH, DLET],
            Primitive::Scale(Scaling::Left) => &[DSLF],
            Primitive::Scale(Scaling::RightRounded) => &[DSRR],
            Primitive::Scale(Scaling::RightTruncated) => &[DSRT],
            Primitive::Scale(Scaling::RightRemainder) => &[DSRF],

            Primitive::Isolate(top, width) => return self.emit_numbers(ISOL, [top, width]),
            Primitive::IsolateComputed => &[DISO],
            Primitive::Insert(to, from, width) => return self.emit_numbers(FLTR, [to, from, width]),
            Primitive::InsertComputed => &[DFTR],
            Primitive::InsertLowest => &[RSUP, DINS],

            Primitive::Skip => &[SKIP],
            Primitive::SkipBack => &[CHSN, SKIP],
            Primitive::Align => return self.align(),
            Primitive::ToFourBits => {
                self.emit(DUPL);
                self.emit_field(ISOL, INDEX);
                self.emit(SKIP);
                return self.set_bit(FOUR_BIT);
            }
            Primitive::NoteSign => &[SXSN],
            Primitive::Offset => {
                // SKIP faults on anything but a pointer.
                self.emit_all(&[ZERO, SKIP]);
                return self.emit_field(ISOL, INDEX);
            }
            Primitive::Distance => &[EXCH, SUBT],
            Primitive::ReadDigits => &[ICVD],
            Primitive::ReadCharacters => &[SISO],
            Primitive::InsertFirstCharacter => return self.emit_field(INSR, FIRST_CHARACTER),
            Primitive::CompareCharacters(relation) => &[by_relation(relation, [CLSD, CLED, CEQD, CGED, CGTD, CNED])],
            Primitive::AllInSet => &[SWTD],
            Primitive::AtMost => {
                // CASE has one branch, so it faults if the comparison gives 1.
                let fits = self.builder.label();
                self.emit(GRTR);
                self.branch_by_index(&[fits]);
                return self.place(fits);
            }

            Primitive::SetRounding => return self.set_bit(ROUNDS),
            Primitive::RoundThrough => return self.round_through(),
            Primitive::SetKind => &[SKND],
            Primitive::MakeClosure => &[MKCL],
            Primitive::OpenClosure => &[OPCL],
            Primitive::ForClosure => return self.set_bit(SECOND_CELL),

            Primitive::Is(class) => return self.emit_numbers(ISIN, [self.class_number(class); 2]),
            Primitive::In(class) => return self.emit_numbers(ISIN, self.class_range(class)),
            Primitive::Qualify(class) => return self.emit_numbers(QUAL, self.class_range(class)),
            Primitive::RequireObject => &[DUPL, CLAS, DLET],
            Primitive::Detach => &[DUPL, DTCH],
            Primitive::Attach => &[ATCH],

            Primitive::SingleStep => &[STEP],
            Primitive::SetCounter => &[SETP],
        };
        self.emit_all(operators);
    }

    /// A remainder whose sign is not its divisor's has the divisor added.
    fn take_sign(&mut self, divisor: &'t Expression) {
        let done = self.builder.label();
        self.emit(DUPL);
        if divisor.constant().is_none_or(i64::is_negative) {
            self.expression(divisor);
            self.emit(MULT);
        }
        self.emit_all(&[ZERO, LESS]);
        self.branch(When::False, done);
        self.expression(divisor);
        self.emit(ADD);
        self.place(done);
    }

    fn align(&mut self) {
        let last = Word::CHARACTERS as i64 - 1;
        self.emit(DUPL);
        self.emit_field(ISOL, INDEX);
        // The distance to the next multiple of six is five times the index, modulo six.
        self.integer(last);
        self.emit(MULT);
        self.integer(last + 1);
        self.emit_all(&[RDIV, SKIP]);
    }
}

/// One of a family of operators, which are given in the order of the relations.
pub fn by_relation(relation: Relation, family: [Op; 6]) -> Op {
    family[relation as usize]
}
