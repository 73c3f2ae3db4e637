//! Calls: of procedures, of operators, of the MCP, and as new tasks.

use b6700_object::Operand;
use b6700_tree::{Call, Callee, Fetch, TaskStart, VirtualCall};

use crate::operators::Op::*;
use crate::{Lifetime, Lowering};

impl<'t> Lowering<'t> {
    pub(crate) fn call(&mut self, call: &'t Call) {
        if let Callee::Operator(operator, inline) = &call.callee {
            self.actuals(call, Lifetime::Statement);
            let (cell, inline) = (self.cell(operator), inline.iter().map(|&number| Operand::Number(number)));
            return self.emit_couple(cell, &inline.collect::<Vec<_>>());
        }
        self.begin_call(call);
        match &call.callee {
            Callee::Method(procedure, _) => self.enter_method(procedure),
            Callee::New(class, Some(_)) => self.enter_method(&self.hierarchy.class(*class).symbol),
            Callee::Virtual(call) => self.enter_virtual(call),
            Callee::Closure(_) => self.emit(CALL),
            _ => self.emit(ENTR),
        }
    }

    /// Pushes the mark, what is to be entered, and the actual parameters.
    pub(crate) fn begin_call(&mut self, call: &'t Call) {
        self.emit(if call.gives_double { MKSD } else { MKST });
        match &call.callee {
            Callee::Procedure(symbol) | Callee::Formal(symbol) | Callee::Operator(symbol, _) => {
                self.fetch(symbol, Fetch::Address);
            }
            Callee::Computed(first)
            | Callee::Closure(first)
            | Callee::Method(_, first)
            | Callee::Virtual(VirtualCall { object: first, .. })
            | Callee::New(_, Some(first)) => self.expression(first),
            Callee::New(class, None) => self.fetch(&self.hierarchy.class(*class).symbol, Fetch::Address),
            Callee::System(name) => self.name_system_procedure(name),
        }
        self.actuals(call, Lifetime::Statement);
    }

    fn actuals(&mut self, call: &'t Call, lifetime: Lifetime) {
        call.actuals.iter().for_each(|actual| self.actual(actual, lifetime));
        self.at_if_given(call.at);
    }

    /// The call is built as usual. Before its ENTR the MCP moves it to a new stack, and leaves one that does nothing.
    pub(crate) fn start_task(&mut self, TaskStart { call, coroutine, task }: &'t TaskStart) {
        self.emit(MKST);
        match &call.callee {
            Callee::Procedure(procedure) | Callee::Operator(procedure, _) => self.fetch(procedure, Fetch::Reference),
            Callee::Formal(formal) => self.fetch(formal, Fetch::Contents),
            Callee::Computed(procedure) => self.actual(procedure, Lifetime::Frame),
            Callee::System(name) => {
                self.name_system_procedure(name);
                self.emit(STFF);
            }
            Callee::Closure(_) => unreachable!("no task starts in a closure on the heap"),
            Callee::Method(..) | Callee::Virtual(_) | Callee::New(..) => unreachable!("no task runs in an object"),
        }
        self.actuals(call, Lifetime::Frame);
        let gives_result = matches!(call.callee, Callee::Formal(_) | Callee::Computed(_));
        self.begin_system_call("initiate");
        // Bit 0 of its first parameter asks for a coroutine, and bit 1 says that the call leaves a result.
        self.integer(i64::from(*coroutine) + 2 * i64::from(gives_result));
        match task {
            Some(task) => self.expression(task),
            None => self.emit(ZERO),
        }
        self.at_if_given(call.at);
        self.emit_all(if gives_result { &[ENTR, ENTR, DLET] } else { &[ENTR, ENTR] });
    }

    /// Begins a call of one of the MCP's procedures, whatever the program has declared under its name.
    pub(crate) fn begin_system_call(&mut self, name: &str) {
        self.emit(MKST);
        self.name_system_procedure(name);
    }

    /// The same, when its first two parameters are on the stack already. The mark and the name go under them.
    pub(crate) fn begin_system_call_beneath_two(&mut self, name: &str) {
        self.emit(IMKS);
        self.name_system_procedure(name);
        self.emit(RSDN);
    }

    fn name_system_procedure(&mut self, name: &str) {
        let own = self.own_exports.get(name).copied().map(|symbol| self.cell(symbol));
        if let Some(cell) = own.or_else(|| self.environment.export(name).map(|export| export.couple)) {
            return self.name_call(cell, &[]);
        }
        let (span, note) =
            (self.position(), format!("This needs the procedure `{name}`, which the MCP does not declare."));
        self.error("missing intrinsic", span, note);
    }
}
