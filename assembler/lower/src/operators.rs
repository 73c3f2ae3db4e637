//! The operators that compiled code uses, and where the firmware has them.

use std::collections::HashMap;

use b6700_microcode::code::Couple;
use b6700_object::{Builder, Environment, Operand};
use strum::VariantArray;

/// Each is spelt as in the firmware, so that a search for it finds its microcode. `docs/operators.md` explains them.
#[derive(Clone, Copy, PartialEq, strum::VariantArray, strum::IntoStaticStr)]
#[allow(clippy::upper_case_acronyms)]
#[rustfmt::skip]
pub enum Op {
    ACTV, ADD, ADDW, ARGS, ATCH, ATOM, ATTR, BRFL, BRTR, BRUN, BSET, CALL, CASE, CEQD, CGED, CGTD, CHKW, CHSN, CKND,
    CLAS, CLED, CLOS, CLSD, CNED, DBFL, DBTR, DBUN, DFTR, DINS, DISO, DIVD, DLET, DMRK, DSLF, DSRF, DSRR, DSRT, DTCH,
    DUPL, ENTD, ENTM, ENTR, EQUL, EVAL, EXCH, EXIT, EXSU, FLAT, FLTR, FTCH, GETC, GKND, GREQ, GRTR, ICVD, IDIV, IMKS,
    INDX, INSR, ISIN, ISOL, JOIN, LAND, LDAT, LDCL, LEQV, LESS, LNOT, LOAD, LODT, LOR, LSEQ, LT16, LT48, LT8, MAKE,
    MKCL, MKSD, MKST, MPCW, MSTR, MULT, MULW, MULX, NAMC, NEQL, NEST, NTGD, NTGR, NTIA, NULP, NXLN, NXLV, ONE, OPCL,
    OPTB, OVRD, OVRN, PERF, PUSH, PUTC, QUAL, RCVR, RDIV, REST, RETN, ROFF, RSDN, RSUP, RTAG, RTFF, SAME, SEND, SEQU,
    SETP, SGEU, SGTU, SISO, SKIP, SKND, SLEU, SLSU, SNEU, SNGL, SNGT, SPLT, STCL, STEP, STFF, STOD, STON, SUBT, SUBW,
    SWFU, SWTD, SWTU, SXSN, TAIL, TEEU, TEQU, TGEU, TGTU, THIS, TLEU, TLSU, TNEU, TRNS, TUNU, TWFU, TWTU, UABU, USNU,
    VALC, VALD, XTND, ZERO,
}

/// The couple of each [`Op`] in one firmware.
pub struct Operators {
    couples: Vec<Option<Couple>>,
    by_couple: HashMap<Couple, Op>,
}

impl Operators {
    pub fn bind(environment: &Environment) -> Operators {
        let couple = |&op: &Op| environment.operator(op.into()).map(|operator| operator.couple);
        let by_couple = Op::VARIANTS.iter().filter_map(|op| Some((couple(op)?, *op))).collect();
        Operators { couples: Op::VARIANTS.iter().map(couple).collect(), by_couple }
    }

    pub fn at(&self, couple: Couple) -> Option<Op> {
        self.by_couple.get(&couple).copied()
    }

    /// A firmware may lack an operator that most programs never need. The builder refuses it by name.
    pub fn emit(&self, builder: &mut Builder, op: Op, operands: &[Operand]) {
        match self.couples[op as usize] {
            Some(couple) => builder.emit_couple(couple, operands),
            None => builder.emit(op.into(), operands),
        }
    }
}

#[cfg(test)]
mod tests {
    use b6700_microcode::Firmware;

    use super::*;

    #[test]
    fn the_firmware_has_every_operator_that_is_used() {
        let operators = Operators::bind(&Environment::for_system(Firmware::standard().operators()));
        let missing = Op::VARIANTS.iter().filter(|&&op| operators.couples[op as usize].is_none());
        assert_eq!(missing.map(<&str>::from).collect::<Vec<_>>(), [""; 0]);
    }
}
