//! Symbolic values: expressions over what native code finds when it runs. Equal expressions are one term.

use b6700_host::engine::Primitive;
use rustc_hash::FxHashMap;

/// The number of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub u32);

/// What a register holds while microcode is being specialised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Number(u64),
    Term(Term),
}

impl Value {
    pub fn number(self) -> Option<u64> {
        match self {
            Value::Number(number) => Some(number),
            Value::Term(_) => None,
        }
    }

    pub fn term(self) -> Option<Term> {
        match self {
            Value::Number(_) => None,
            Value::Term(term) => Some(term),
        }
    }
}

/// Some bits of a term, moved: `source << shift & mask`. A negative shift is to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part {
    pub shift: i8,
    pub source: Term,
    pub mask: u64,
}

/// `bits << shift`, or to the right if that is negative.
pub fn moved(bits: u64, shift: i8) -> u64 {
    let distance = shift.unsigned_abs().into();
    if shift < 0 { bits.checked_shr(distance) } else { bits.checked_shl(distance) }.unwrap_or(0)
}

/// What a term is made from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// What a slot of the context held when the fragment was entered.
    Slot(u16),
    /// A value that the fragment defines: a word loaded from memory, or one that depends on the path taken.
    Defined(u32),
    /// A term plus a number. Addresses are kept in this form, so that neighbours can be told apart.
    Offset(Term, u64),
    /// A number or-ed with parts. Words are kept in this form, so that a field that was put in can be taken out.
    Bits(u64, Vec<Part>),
    Apply(Primitive, Value, Value),
    /// The second if the first is 1, and the third if it is 0.
    Choose(Term, Value, Value),
}

impl Node {
    /// The same operation on other terms.
    pub fn map(&self, mut change: impl FnMut(Term) -> Term) -> Node {
        let mut either = |value: Value| value.term().map_or(value, |one| Value::Term(change(one)));
        match *self {
            Node::Slot(_) | Node::Defined(_) => self.clone(),
            Node::Apply(primitive, left, right) => Node::Apply(primitive, either(left), either(right)),
            Node::Choose(condition, then, otherwise) => {
                let (then, otherwise) = (either(then), either(otherwise));
                Node::Choose(change(condition), then, otherwise)
            }
            Node::Offset(base, offset) => Node::Offset(change(base), offset),
            Node::Bits(ones, ref parts) => {
                Node::Bits(ones, parts.iter().map(|&part| Part { source: change(part.source), ..part }).collect())
            }
        }
    }

    /// The terms that it is made from.
    pub fn inputs(&self) -> impl Iterator<Item = Term> {
        let (terms, parts) = match *self {
            Node::Slot(_) | Node::Defined(_) => ([None; 3], &[][..]),
            Node::Offset(base, _) => ([Some(base), None, None], &[][..]),
            Node::Bits(_, ref parts) => ([None; 3], &parts[..]),
            Node::Apply(_, left, right) => ([left.term(), right.term(), None], &[][..]),
            Node::Choose(condition, then, otherwise) => ([Some(condition), then.term(), otherwise.term()], &[][..]),
        };
        terms.into_iter().flatten().chain(parts.iter().map(|part| part.source))
    }

    /// Its value, given those of the slots and of all earlier terms.
    #[inline(always)]
    pub fn evaluate(&self, slots: &[u64], earlier: &[u64]) -> u64 {
        let term = |term: Term| earlier[term.0 as usize];
        let value = |value: Value| evaluate(value, earlier);
        match *self {
            Node::Slot(slot) => slots[usize::from(slot)],
            Node::Defined(_) => unreachable!("an exit saves every defined value in a slot"),
            Node::Offset(base, offset) => term(base).wrapping_add(offset),
            Node::Bits(ones, ref parts) => {
                parts.iter().fold(ones, |bits, part| bits | moved(term(part.source), part.shift) & part.mask)
            }
            Node::Apply(primitive, left, right) => primitive.apply(value(left), value(right)),
            Node::Choose(condition, then, otherwise) => value(if term(condition) != 0 { then } else { otherwise }),
        }
    }
}

/// The number that a value is, given those of the terms.
#[inline]
pub fn evaluate(value: Value, terms: &[u64]) -> u64 {
    match value {
        Value::Number(number) => number,
        Value::Term(term) => terms[term.0 as usize],
    }
}

/// All the terms of one fragment. Each comes after its inputs.
#[derive(Default)]
pub struct Terms {
    nodes: Vec<Node>,
    /// For each term, what [`Terms::is_free`] says.
    free: Vec<bool>,
    known: FxHashMap<Node, Term>,
}

impl Terms {
    pub fn intern(&mut self, node: Node) -> Term {
        let (nodes, free) = (&mut self.nodes, &mut self.free);
        *self.known.entry(node).or_insert_with_key(|node| {
            free.push(!matches!(node, Node::Defined(_)) && node.inputs().all(|input| free[input.0 as usize]));
            nodes.push(node.clone());
            Term(nodes.len() as u32 - 1)
        })
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Whether a term depends on nothing but the context.
    pub fn is_free(&self, term: Term) -> bool {
        self.free[term.0 as usize]
    }

    /// A value as a base, if it has one, plus a number.
    pub fn split(&self, value: Value) -> (Option<Term>, u64) {
        match value {
            Value::Number(number) => (None, number),
            Value::Term(term) => match self[term] {
                Node::Offset(base, offset) => (Some(base), offset),
                _ => (Some(term), 0),
            },
        }
    }
}

impl std::ops::Index<Term> for Terms {
    type Output = Node;

    fn index(&self, term: Term) -> &Node {
        &self.nodes[term.0 as usize]
    }
}
