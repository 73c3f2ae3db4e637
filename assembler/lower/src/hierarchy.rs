//! What can be learnt from all of a program's classes together.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use b6700_tree::{Class, ClassId, Match, Symbol};

/// The classes, with their subclasses and their virtual procedures.
pub struct Hierarchy<'t> {
    classes: &'t [Class],
    /// Each class comes just before its subclasses, so those that are in a class lie together.
    order: Vec<ClassId>,
    /// For each class, where it and its subclasses lie in that order.
    places: Vec<RangeInclusive<usize>>,
    /// For each class, its virtual procedures and what each means there. A prefix's come first, in the same order.
    rows: Vec<Vec<(&'t Symbol, Option<&'t Symbol>)>>,
    /// Where each virtual procedure stands in every row that has it.
    slots: HashMap<&'t Symbol, usize>,
}

impl<'t> Hierarchy<'t> {
    pub fn new(classes: &'t [Class]) -> Hierarchy<'t> {
        let mut subclasses = vec![Vec::new(); classes.len()];
        let mut waiting = Vec::new();
        for class in classes.iter().rev() {
            class.prefix.map_or(&mut waiting, |prefix| &mut subclasses[prefix.0]).push(class.id);
        }
        let (mut order, mut rows, mut slots) = (Vec::new(), vec![Vec::new(); classes.len()], HashMap::new());
        while let Some(id) = waiting.pop() {
            let class = &classes[id.0];
            let mut row = class.prefix.map(|prefix| rows[prefix.0].clone()).unwrap_or_default();
            for symbol in &class.virtuals {
                slots.insert(symbol, row.len());
                row.push((symbol, None));
            }
            for found in &class.matches {
                if let Match::Procedure { virtual_procedure, procedure } = found {
                    row[slots[virtual_procedure]].1 = Some(procedure);
                }
            }
            rows[id.0] = row;
            order.push(id);
            waiting.extend(&subclasses[id.0]);
        }
        let mut places = vec![0..=0; classes.len()];
        for (place, id) in order.iter().enumerate().rev() {
            places[id.0] = place..=subclasses[id.0].first().map_or(place, |last| *places[last.0].end());
        }
        Hierarchy { classes, order, places, rows, slots }
    }

    pub fn class(&self, id: ClassId) -> &'t Class {
        &self.classes[id.0]
    }

    pub fn in_order(&self) -> &[ClassId] {
        &self.order
    }

    /// A class and then its subclasses.
    pub fn within(&self, id: ClassId) -> &[ClassId] {
        if id == ClassId::ANY { &self.order } else { &self.order[self.places[id.0].clone()] }
    }

    /// A class's prefixes, the outermost first, and then itself.
    pub fn layers(&self, id: ClassId) -> Vec<&'t Class> {
        let outward =
            std::iter::successors(Some(self.class(id)), |class| class.prefix.map(|prefix| self.class(prefix)));
        let mut layers: Vec<_> = outward.collect();
        layers.reverse();
        layers
    }

    pub fn row(&self, id: ClassId) -> &[(&'t Symbol, Option<&'t Symbol>)] {
        &self.rows[id.0]
    }

    pub fn slot(&self, virtual_procedure: &Symbol) -> usize {
        self.slots[virtual_procedure]
    }

    /// The procedure that a virtual one means in a class and in all its subclasses, if that is always the same.
    pub fn only_target(&self, id: ClassId, virtual_procedure: &Symbol) -> Option<&'t Symbol> {
        let target = |class: &ClassId| self.rows[class.0][self.slot(virtual_procedure)].1;
        target(&id).filter(|&first| self.within(id).iter().all(|class| target(class) == Some(first)))
    }
}
