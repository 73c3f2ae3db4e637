//! Headings, and the declarations of procedures.

use std::collections::HashMap;
use std::rc::Rc;

use b6700_microcode::operator::ValueType;
use b6700_object::Cell;
use b6700_object::{Passing, Specification};
use b6700_tree::{self as tree, ArrayAccess, Form, Parameter, Symbol, Type, deeper};

use crate::checker::meanings::quantities::{Formal, Kind, Mode, Procedure, Quantity, Signature, cell_for};
use crate::checker::meanings::{Array, Meaning, Origin};
use crate::checker::nodes::{parameter, procedure_node};
use crate::checker::{Checker, Enclosing};
use crate::limits;
use crate::syntax::{Heading, Name, SimulaProcedure, Specified};

/// What has parameters.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Procedure,
    Class,
}

impl<'t> Checker<'t> {
    pub(super) fn procedure_quantity(&mut self, written: &'t SimulaProcedure<'t>) -> Quantity {
        let (name, ty) = (written.heading.name, self.resolve(written.result));
        let (symbol, result) = (self.symbol_for(name), written.result.map(|_| self.symbol_for(name)));
        Quantity { symbol, ty, kind: Kind::Procedure(Procedure { signature: self.signature_of(written), result }) }
    }

    pub(super) fn signature_of(&mut self, written: &'t SimulaProcedure<'t>) -> Rc<Signature> {
        let throws =
            written.throws.as_ref().map(|names| names.iter().filter_map(|&name| self.class_named(name)).collect());
        Rc::new(Signature { formals: self.formals(&written.heading, Unit::Procedure), throws })
    }

    pub(super) fn specified_type(&mut self, specified: &Specified<'t>) -> Type {
        if specified.form == Form::Array && specified.of.is_none() { Type::Real } else { self.resolve(specified.of) }
    }

    pub(super) fn formals(&mut self, heading: &'t Heading<'t>, unit: Unit) -> Vec<Formal> {
        self.within_limit(heading.formals.len(), limits::PARAMETERS / 2, "parameters", heading.name.span);
        let mut specified = HashMap::new();
        for specification in &heading.specifications {
            let what = (specification.form, self.specified_type(specification));
            self.note_each(heading, &specification.names, what, &mut specified);
        }
        let mut modes = HashMap::new();
        self.note_each(heading, &heading.by_value, Mode::Value, &mut modes);
        self.note_each(heading, &heading.by_name, Mode::Name, &mut modes);
        let formal = |name: &Name<'t>| {
            let (form, ty) = specified.get(name.text).copied().unwrap_or_else(|| {
                let note = format!("Every parameter needs a type, as in `integer {};`.", name.text);
                self.error("parameter without a specification", name.span, note);
                (Form::Simple, Type::Unspecified)
            });
            let is_plain = form == Form::Simple && !matches!(ty, Type::Text | Type::Object(_));
            let mode = modes.get(name.text).copied().unwrap_or(if is_plain { Mode::Value } else { Mode::Reference });
            let formal = Formal { name: name.text.to_owned(), form, ty, mode };
            self.check_mode(*name, &formal, unit);
            formal
        };
        heading.formals.iter().map(formal).collect()
    }

    /// Notes something of each of some names, which must be parameters of which nothing of that sort has been noted.
    fn note_each<T: Copy>(&mut self, heading: &Heading, names: &[Name<'t>], what: T, noted: &mut HashMap<&'t str, T>) {
        for name in names.iter().take(limits::PARAMETERS) {
            if !heading.formals.iter().take(limits::PARAMETERS).any(|formal| formal.text == name.text) {
                self.not_a_parameter(*name, heading.name);
            } else if noted.insert(name.text, what).is_some() {
                self.error("parameter specified twice", name.span, "A parameter has one type and one mode.");
            }
        }
    }

    fn check_mode(&mut self, name: Name, Formal { form, ty, mode, .. }: &Formal, unit: Unit) {
        let is_data = matches!(form, Form::Simple | Form::Array);
        if unit == Unit::Class && (*mode == Mode::Name || !is_data) {
            let note =
                "An object may outlive its maker, so a class takes no procedure, label or switch, and nothing by name.";
            self.error("parameter cannot belong to a class", name.span, note);
        } else if *mode == Mode::Value
            && (!is_data || matches!((form, ty), (_, Type::Object(_)) | (Form::Array, Type::Text)))
        {
            let note = "Only numbers, Booleans, characters, texts and arrays of the first three can be copied.";
            self.error("parameter cannot be called by value", name.span, note);
        }
    }

    /// Declares the formals of a heading, and gives the cells that they take.
    pub(super) fn declare_formals(
        &mut self,
        heading: &'t Heading<'t>,
        formals: &[Formal],
        unit: Unit,
    ) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for (&name, formal) in heading.formals.iter().zip(formals) {
            let symbol = self.typed_symbol_for(name, formal.ty);
            let shape =
                formal.has_shape().then(|| self.symbol(&format!("{}{}", Cell::CLASS_OF, symbol.name()), name.span));
            let is_copy = formal.form == Form::Simple && formal.mode != Mode::Name;
            let quantity = |kind| Quantity { symbol: symbol.clone(), ty: formal.ty, kind }.meaning();
            let meaning = match formal.form {
                Form::Simple if is_copy => quantity(Kind::Parameter),
                Form::Simple => quantity(Kind::ByName(shape.clone())),
                Form::Array => {
                    let (element, origin) = (cell_for(formal.ty), Origin::Formal(Passing::Name));
                    let array = Array { symbol: symbol.clone(), element, origin, lower_bounds: Default::default() };
                    // An object has only the heading, since cells for the bounds could not be added to it later.
                    quantity(Kind::Array(
                        array,
                        if unit == Unit::Class { ArrayAccess::Unspecified } else { ArrayAccess::Declared },
                    ))
                }
                Form::Procedure => quantity(Kind::FormalProcedure),
                Form::Label | Form::Switch => Meaning::Formal(symbol.clone(), specification(formal)),
            };
            self.declare(name, meaning);
            parameters.push(parameter(
                symbol,
                if is_copy { Passing::Value } else { Passing::Name },
                specification(formal),
            ));
            parameters.extend(shape.map(shape_parameter));
        }
        parameters
    }

    pub(super) fn simula_procedure(
        &mut self,
        written: &'t SimulaProcedure<'t>,
        quantity: &Quantity,
    ) -> tree::Procedure {
        let Kind::Procedure(Procedure { signature, result }) = &quantity.kind else {
            unreachable!("it was declared as one")
        };
        let symbol = quantity.symbol.clone();
        self.enclosing.push(Enclosing { procedure: symbol.clone(), is_instruction: false, interpreter_on: None });
        let outside = std::mem::replace(&mut self.simula.may_throw, signature.throws.clone());
        let check = |this: &mut Self| {
            let parameters = this.declare_formals(&written.heading, &signature.formals, Unit::Procedure);
            let body = deeper(|| match &signature.throws {
                Some(classes) => this.body_that_throws_only(written, classes),
                None => this.body(&written.body),
            });
            (parameters, body)
        };
        let text = written.heading.name.span.to(written.body.span);
        let (parameters, body) = self.in_frame(self.frame.inner(), |this| this.in_scope(text, check));
        self.simula.may_throw = outside;
        self.enclosing.pop();
        let is_name =
            |one: &tree::Parameter| one.passing == Passing::Name && one.specification != Specification::String;
        self.simula.objects_see_names |= body.retained && parameters.iter().any(is_name);
        let result = result.clone().map(|result| (result, cell_for(quantity.ty)));
        tree::Procedure { result, ..procedure_node(symbol, parameters, body) }
    }
}

pub fn specification(formal: &Formal) -> Specification {
    match formal.form {
        Form::Simple => Specification::Simple(cell_for(formal.ty)),
        Form::Array => Specification::Array(cell_for(formal.ty)),
        Form::Procedure => Specification::Procedure((formal.ty != Type::Nothing).then(|| cell_for(formal.ty))),
        Form::Label => Specification::Label,
        Form::Switch => Specification::Switch,
    }
}

pub fn shape_parameter(symbol: Symbol) -> Parameter {
    parameter(symbol, Passing::Value, Specification::Simple(ValueType::Integer))
}
