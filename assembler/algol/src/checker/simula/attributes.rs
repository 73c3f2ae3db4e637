//! Which attributes of a class can be seen from where.
//!
//! A protected attribute is seen only in its class and the subclasses. One that a class hides is not seen in that
//! class's subclasses. Wherever an attribute is not seen, its name means what it would if that had not been declared.

use b6700_tree::{ClassId, Type};

use crate::checker::Checker;
use crate::checker::meanings::Meaning;
use crate::checker::meanings::quantities::{Intrinsic, Kind, Owner, Quantity};
use crate::syntax::Name;

/// In a class or an inspect statement this name is bound, so that `this` can find the object.
pub const THIS: &str = "this";

#[derive(Clone)]
pub struct Attribute<'t> {
    pub name: Name<'t>,
    pub meaning: Meaning<'t>,
    /// The class that declares it, or that specifies it as virtual.
    pub origin: ClassId,
    pub is_virtual: bool,
}

/// Why an attribute is not seen.
#[derive(Clone, Copy)]
pub enum Unseen {
    Absent,
    Protected(ClassId),
    Hidden(ClassId),
}

impl<'t> Checker<'t> {
    /// Makes attributes of all that the current scope declares.
    pub(super) fn list_attributes(&mut self, class: ClassId) {
        let written = self.simula.classes[class.0].written;
        if self.simula.classes[class.0].prefix.is_none() {
            let name = Name { text: "detach", span: written.heading.name.span };
            let (symbol, kind) = (self.symbol(name.text, name.span), Kind::Intrinsic(Intrinsic::Detach));
            let meaning = Quantity { symbol, ty: Type::Nothing, kind }.meaning();
            self.add_attribute(class, Attribute { name, meaning, origin: class, is_virtual: false });
        }
        written.virtuals.iter().for_each(|specified| self.specify_virtuals(class, specified));
        for (name, meaning) in self.names_in_scope() {
            let attribute = match self.attribute(class, name.text) {
                Ok(specified) if specified.is_virtual => self.matched(class, specified, name, meaning),
                _ => Attribute { name, meaning, origin: class, is_virtual: false },
            };
            self.add_attribute(class, attribute);
        }
        for name in &written.protected {
            if !self.attribute(class, name.text).is_ok_and(|attribute| attribute.origin == class) {
                self.error("not an attribute", name.span, "A class can protect only what it declares itself.");
            }
        }
        for name in &written.hidden {
            let protects =
                |layer: ClassId| self.simula.classes[layer.0].written.protected.iter().any(|one| one.text == name.text);
            if !self.class_and_prefixes(class).any(protects) {
                self.error("hidden attribute is not protected", name.span, "Only what is protected can be hidden.");
            }
        }
    }

    pub(super) fn add_attribute(&mut self, class: ClassId, attribute: Attribute<'t>) {
        self.simula.classes[class.0].attributes.insert(attribute.name.text, attribute);
    }

    fn is_protected(&self, Attribute { name, origin, .. }: &Attribute) -> bool {
        self.simula.classes[origin.0].written.protected.iter().any(|protected| protected.text == name.text)
    }

    /// What a name means in an object of a class, to the text being checked.
    pub(super) fn attribute(&self, class: ClassId, name: &str) -> Result<Attribute<'t>, Unseen> {
        // Each class that hides the name takes away one protected attribute of that name.
        let (mut next, mut unseen, mut hidden_by) = (Some(class), Unseen::Absent, Vec::new());
        while let Some(layer) = next {
            let entry = &self.simula.classes[layer.0];
            if !self.simula.within.contains(&layer) && entry.written.hidden.iter().any(|hidden| hidden.text == name) {
                hidden_by.push(layer);
            }
            next = entry.prefix;
            let Some(attribute) = entry.attributes.get(name) else { continue };
            if !self.is_protected(attribute) {
                return Ok(attribute.clone());
            }
            unseen = match hidden_by.pop() {
                _ if !self.simula.within.iter().any(|&within| self.is_in(within, attribute.origin)) => {
                    Unseen::Protected(attribute.origin)
                }
                Some(layer) => Unseen::Hidden(layer),
                None => return Ok(attribute.clone()),
            };
            next = self.simula.classes[attribute.origin.0].prefix;
        }
        Err(unseen)
    }

    /// The same, with a complaint if it means nothing.
    pub(super) fn remote_attribute(&mut self, class: ClassId, name: Name) -> Option<Meaning<'t>> {
        let unseen = match self.attribute(class, name.text) {
            Ok(attribute) => return Some(attribute.meaning),
            Err(unseen) => unseen,
        };
        let spelling = self.text.slice(name.span);
        let (cause, note) = match unseen {
            Unseen::Protected(by) => (
                "protected attribute",
                format!("Only `{}` and its subclasses can use `{spelling}`.", self.class_name(by)),
            ),
            Unseen::Hidden(by) => {
                ("hidden attribute", format!("`{}` hides `{spelling}` from its subclasses.", self.class_name(by)))
            }
            Unseen::Absent => {
                let has_it = |&other: &ClassId| {
                    self.is_in(other, class) && self.simula.classes[other.0].attributes.contains_key(name.text)
                };
                let advice = (0..self.simula.classes.len()).map(ClassId).find(has_it).map(|subclass| {
                    format!(" Its subclass `{0}` has, so write `qua {0}` before the dot.", self.class_name(subclass))
                });
                (
                    "no such attribute",
                    format!(
                        "`{}` has no attribute `{spelling}`.{}",
                        self.class_name(class),
                        advice.unwrap_or_default()
                    ),
                )
            }
        };
        self.error(cause, name.span, note);
        None
    }

    /// Lets the current scope name the attributes of a class without a dot.
    pub(super) fn bind_attributes(&mut self, class: Option<ClassId>, owner: &Owner) {
        let Some(class) = class else { return };
        let names =
            self.class_and_prefixes(class).flat_map(|layer| self.simula.classes[layer.0].attributes.keys().copied());
        let seen: Vec<_> = names.filter_map(|name| self.attribute(class, name).ok()).collect();
        self.bind_each(class, seen, owner);
    }

    pub(super) fn bind_own_attributes(&mut self, class: ClassId) {
        let own = self.simula.classes[class.0].attributes.values().cloned().collect();
        self.bind_each(class, own, &Owner::This(class));
    }

    fn bind_each(&mut self, class: ClassId, mut attributes: Vec<Attribute<'t>>, owner: &Owner) {
        // The order decides which name is suggested for a misspelt one.
        attributes.sort_by_key(|attribute| attribute.name.text);
        for Attribute { name, meaning, .. } in attributes {
            match (meaning, owner) {
                (Meaning::Quantity(quantity, _), _) => self.bind(name, Meaning::Quantity(quantity, owner.clone())),
                (label, Owner::This(_)) => self.bind(name, label),
                _ => {}
            }
        }
        if let Meaning::Quantity(quantity, _) = self.class_meaning(class) {
            self.bind(Name { text: THIS, span: quantity.symbol.span() }, Meaning::Quantity(quantity, owner.clone()));
        }
    }
}
