use super::code::{Capture, Code, Program};
use super::compiler::dependency_order;
use super::reads::Reads;
use super::scope::position;
use super::*;
use crate::asset::*;
use crate::formula::{Formula, parse};

/// Its locals are its inputs, then its steps as written.
#[derive(Debug)]
pub(crate) struct CalculationDef {
    pub name: Name,
    pub inputs: NameList,
    /// Their first values, which for the inputs are the defaults.
    pub locals: Vec<f64>,
    /// In an order in which they can be evaluated.
    pub steps: Program,
    pub result: Option<Code>,
    pub actions: Vec<ActionDef>,
    /// What its steps and result read.
    pub reads: Reads,
    /// All that it freezes, in its actions too.
    pub captures: Vec<Capture>,
    /// The longest chain of calculations that it starts.
    height: usize,
}

impl<'a> Compiler<'a> {
    pub(super) fn calculation(&mut self, name: &Name) -> Option<CalculationId> {
        let (id, calculation) = self.find::<Calculation>(name)?;
        match self.calculations.get(id) {
            Some(Some((compiled, accesses))) => {
                self.bundle.replay(accesses);
                return Some(*compiled);
            }
            None if self.calculation_depth < MAX_CHAIN => {}
            _ => {
                // Where a loop is cut depends on who called first.
                self.bundle.log_all();
                self.error(DiagnosticCode::Loop, format!("calling `{name}` here makes a loop, or a chain over 64"));
                return None;
            }
        }
        self.calculations.insert(id.clone(), None);
        self.calculation_depth += 1;
        let (definition, accesses) =
            self.bundle.track(|| self.within(id.clone(), |this| this.calculation_def(calculation)));
        self.bundle.replay(&accesses);
        self.calculation_depth -= 1;
        let compiled = self.library.calculations.push(definition);
        self.calculations.insert(id.clone(), Some((compiled, accesses)));
        Some(compiled)
    }

    /// Compiles the calculations that this one calls before any of its formulas, so that deep
    /// formulas and long chains never pile up on the stack together.
    fn compile_callees(&mut self, calculation: &Calculation) -> usize {
        let mut height = 1;
        for Reference { path, to, span, .. } in calculation.references() {
            if let Referent::Asset(AssetId { kind: Kind::Calculation, name }) = to {
                (self.frame.path, self.frame.span) = (path, span);
                let callee = self.calculation(&name).map(|callee| self.library.calculations[callee].height);
                if callee == Some(MAX_CHAIN) {
                    self.error(DiagnosticCode::Loop, format!("calling `{name}` here makes a loop, or a chain over 64"));
                }
                height = height.max(1 + callee.unwrap_or(0));
            }
        }
        (self.frame.path, self.frame.span) = Default::default();
        height
    }

    fn calculation_def(&mut self, calculation: &'a Calculation) -> CalculationDef {
        let Calculation {
            description: _,
            allow: _,
            data: _,
            inputs,
            steps,
            result,
            actions,
            placeholder: _,
            layout: _,
            comment_boxes: _,
        } = calculation;
        let height = self.compile_callees(calculation);
        self.frame.scope.place = Place::Calculation;
        self.frame.scope.names = inputs.names().chain(steps.names()).cloned().collect();
        let defaults = self.map("inputs", inputs, |this, name, default| {
            this.check_formula_name(name);
            default.0
        });
        let mut reads = Reads::default();
        let mut compile = |this: &mut Self, formula: &Formula| {
            let code = this.formula_here(formula);
            reads.absorb(code.reads(), &(0..0));
            code
        };
        let codes = self.map("steps", steps, |this, name, formula| {
            this.check_formula_name(name);
            if this.frame.scope.names.position(name).is_some_and(|local| local < inputs.len()) {
                this.error(DiagnosticCode::RepeatedName, format!("`{name}` is an input too"));
            }
            compile(this, formula)
        });
        let result = result.as_ref().map(|result| self.at("result", |this| compile(this, result)));
        reads.remove_repeats();
        CalculationDef {
            name: self.frame.asset.name.clone(),
            inputs: inputs.names().cloned().collect(),
            steps: Program::of_steps(
                self.step_order(steps).into_iter().map(|step| (defaults.len() + step, &codes[step])),
            ),
            locals: defaults.into_iter().chain(codes.iter().map(|_| 0.0)).collect(),
            result,
            actions: self.actions("actions", actions),
            reads,
            captures: self.take_captures(),
            height,
        }
    }

    fn step_order(&mut self, steps: &Map<Name, Formula>) -> Vec<usize> {
        let names: NameList = steps.names().cloned().collect();
        let needs = |(_, formula): &(Name, Formula)| {
            let Formula::Text(text) = formula else { return Vec::new() };
            let Ok(expression) = parse(text) else { return Vec::new() };
            let mut named = Vec::new();
            expression.plain_names(&mut named);
            named.into_iter().filter_map(|name| position(&names, name)).map(|step| step as usize).collect()
        };
        dependency_order(&steps.iter().map(needs).collect::<Vec<_>>()).unwrap_or_else(|step| {
            let name = &names[step];
            let message = format!("`{name}` depends on itself, or on a chain of over 64 steps");
            self.at("steps", |this| this.at(name, |this| this.error(DiagnosticCode::Loop, message)));
            Vec::new()
        })
    }
}
