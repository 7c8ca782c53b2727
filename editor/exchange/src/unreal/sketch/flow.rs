//! Follows a graph's flow, into its parents' events and its own functions and macros.

use gasworks_core::authoring::*;

use super::data::Datum;
use super::steps::{MOST_STEPS, Step};
use super::{Frame, Site, Sketcher, variable_name};

/// Of calls within calls.
const DEEPEST_CALL: usize = 8;
/// Where a node asks something that is so in a game that works, flow leaves it by the first of these that is wired.
const GOOD_OUTCOMES: [&str; 4] = ["Is Valid", "Authority", "True", "False"];

impl<'s> Sketcher<'_, 's> {
    /// The step for flow that enters a node. [`Self::follow`] fills it in.
    pub(super) fn enter(&mut self, site: Site, pin: usize) -> usize {
        *self.entered.entry((site, pin)).or_insert_with(|| self.steps.add(Step::unvisited()))
    }

    pub(super) fn follow(&mut self) {
        let mut next = 0;
        while let Some((&(site, pin), &index)) = self.entered.get_index(next) {
            if self.steps.is_unvisited(index) {
                let step = if next < MOST_STEPS {
                    self.step(site, pin)
                } else {
                    Step::gap("the rest of this graph, which is too large")
                };
                self.steps.fill(index, step);
            }
            next += 1;
        }
    }

    /// The steps that these output pins lead to.
    pub(super) fn after(&mut self, site: Site, pins: &[&str]) -> Vec<usize> {
        let node = self.node(site);
        let wires = pins.iter().filter_map(|name| node.output(name)).flat_map(|pin| &node.pins[pin].wires);
        wires.map(|&(node, pin)| self.enter(Site { node, ..site }, pin)).collect()
    }

    /// Those that its first output of flow leads to.
    pub(super) fn next(&mut self, site: Site) -> Vec<usize> {
        let first = self.node(site).flow_outputs().next();
        first.map(|pin| self.after(site, &[&pin.name])).unwrap_or_default()
    }

    /// The event or function of this name, in the nearest class from `lowest` up that has it.
    pub(super) fn entry(&mut self, name: &str, lowest: usize, caller: Option<Site>) -> Option<Site> {
        let &(class, node) = self.entries.get(name)?.iter().find(|(class, _)| *class >= lowest)?;
        // An event may call itself after a wait, so all its calls share one frame.
        let caller = caller.filter(|_| self.graphs[class].nodes[node].class != "CustomEvent");
        self.called(class, node, caller)
    }

    fn called(&mut self, class: usize, node: usize, caller: Option<Site>) -> Option<Site> {
        let depth = std::iter::successors(caller, |site| self.frames[site.frame].caller).count();
        let event = caller.and_then(|site| self.frames[site.frame].event.clone());
        (depth <= DEEPEST_CALL).then(|| self.site(Frame { class, caller, event }, node))
    }

    /// The entry of the ability's own function that a node calls.
    pub(super) fn callee(&mut self, site: Site) -> Option<Site> {
        let node = self.node(site);
        let lowest = match &*node.class {
            "CallParentFunction" => self.frames[site.frame].class + 1,
            "CallFunction" if self.is_on_self(site) => 0,
            _ => return None,
        };
        self.entry(node.title(), lowest, Some(site))
    }

    pub(super) fn is_on_self(&self, site: Site) -> bool {
        let (graph, node) = (self.graph(site), self.node(site));
        let wires = node.input("self").map_or(&[][..], |pin| &node.pins[pin].wires);
        let is_static =
            node.properties.get("FunctionReference").get("MemberParent").is_present() && node.class == "CallFunction";
        wires.first().map_or(!is_static, |(other, _)| graph.nodes[*other].class == "Self")
    }

    /// Where flow and values go into a macro of the ability's own, or come out of it.
    pub(super) fn tunnel(&mut self, site: Site, is_entry: bool) -> Option<Site> {
        let (page, side) = (self.node(site).inner_page()?, if is_entry { "bCanHaveOutputs" } else { "bCanHaveInputs" });
        let is_it = |node: &super::GraphNode| {
            node.page == page && node.class == "Tunnel" && node.properties.get(side).flag() == Some(true)
        };
        let nodes = &self.graph(site).nodes;
        self.wires_left = self.wires_left.checked_sub(nodes.len() / 100)?;
        self.called(self.frames[site.frame].class, nodes.iter().position(is_it)?, Some(site))
    }

    fn step(&mut self, site: Site, entered: usize) -> Step {
        let node = self.node(site);
        let by_pin = [node.pins.get(entered).map_or("", |pin| &pin.name)];
        let outcomes: Vec<&str> = node.flow_outputs().map(|pin| &*pin.name).collect();
        match &*node.class {
            _ if !node.is_enabled() => Step::pass(self.next(site)),
            "Event" | "CustomEvent" | "FunctionEntry" | "FunctionResult" | "Knot" | "DynamicCast"
            | "ClassDynamicCast" => Step::pass(self.next(site)),
            // It has flow only to ask whether an object is there. A graph that fills it in when it is not goes on the same way.
            "VariableGet" => Step::pass(self.first_wired(site, &outcomes)),
            "ExecutionSequence" => Step::pass(self.after(site, &outcomes)),
            "IfThenElse" => self.branch(site),
            "VariableSet" => self.assignment(site),
            "Tunnel" => {
                Step::pass(self.frames[site.frame].caller.map(|caller| self.after(caller, &by_pin)).unwrap_or_default())
            }
            _ if let Some(entry) = self.tunnel(site, true) => Step::pass(self.after(entry, &by_pin)),
            _ if let Some(entry) = self.callee(site) => {
                let body = self.enter(entry, 0);
                // An event's flow is shared by its calls, and a parent's has the same name as this one.
                let is_function = self.node(entry).class == "FunctionEntry";
                let call = if is_function { self.steps.add(Step::call(node.title(), body)) } else { body };
                Step::pass([vec![call], self.next(site)].concat())
            }
            // The parent is in code, which is noted for the ability as a whole.
            "CallParentFunction" => Step::pass(self.next(site)),
            "LatentAbilityCall" | "LatentGameplayTaskCall" | "AsyncAction" => self.task(site),
            _ if ["IsValid", "K2_HasAuthority", "Switch Has Authority"].contains(&node.title()) => {
                Step::pass(self.first_wired(site, &GOOD_OUTCOMES))
            }
            _ if outcomes.contains(&"LoopBody") => {
                let once = self.after(site, &["LoopBody", "Completed"]);
                let is_known = matches!(self.argument(site, &["Array"]), Datum::Literal(_));
                if is_known {
                    Step::pass(once)
                } else {
                    Step::gap(&format!("{} (runs once here)", node.title())).then(once)
                }
            }
            // A project's own way of applying an effect may say whether it worked.
            _ if outcomes.len() > 1 && !(node.title().contains("Apply") && node.title().contains("Effect")) => {
                let taken = node.flow_outputs().find(|pin| !pin.wires.is_empty()).map_or("", |pin| &pin.name);
                Step::gap(&format!("{} (takes {taken} here)", node.title())).then(self.after(site, &[taken]))
            }
            _ => self.call(site),
        }
    }

    fn first_wired(&mut self, site: Site, pins: &[&str]) -> Vec<usize> {
        pins.iter().map(|pin| self.after(site, &[pin])).find(|steps| !steps.is_empty()).unwrap_or_default()
    }

    fn branch(&mut self, site: Site) -> Step {
        // Our `Commit` has the two outcomes as pins of its own.
        if let Datum::Output(asked, _) = self.argument(site, &["Condition"])
            && self.node(asked).title().starts_with("K2_CommitAbility")
            && let Some(commit) = self.entered.iter().find(|((held, _), _)| *held == asked).map(|(_, step)| *step)
        {
            let failed = self.after(site, &["else"]);
            self.steps.add_second_outcome(commit, failed);
            return Step::pass(self.after(site, &["then"]));
        }
        let condition = self.formula(site, &["Condition"]);
        if let Some(constant) = condition.as_ref().ok().and_then(Formula::constant) {
            return Step::pass(self.after(site, &[if constant == 0.0 { "else" } else { "then" }]));
        }
        let (then, otherwise) = (self.after(site, &["then"]), self.after(site, &["else"]));
        match condition {
            Ok(condition) => Step::node("branch", Node::Branch { condition, then: Pin::new(), otherwise: Pin::new() }),
            Err(unknown) => Step::doubt(&unknown),
        }
        .then(then)
        .otherwise(otherwise)
    }

    fn assignment(&mut self, site: Site) -> Step {
        let (node, next) = (self.node(site), self.next(site));
        let name = node.title();
        if !self.is_on_self(site) {
            return Step::gap(&format!("setting {name}")).then(next);
        }
        // What is set to an object, or to a value that is not known, is followed from where it is read.
        let is_number = node.input(name).is_some_and(|pin| super::formulas::is_number(&node.pins[pin]));
        match (is_number && self.is_tracked(name)).then(|| self.formula(site, &[name])) {
            Some(Ok(value)) => {
                Step::doing(vec![Action::Set { variable: variable_name(name), value, when: None }]).then(next)
            }
            Some(Err(_)) => Step::gap(&format!("setting {name}")).then(next),
            None => Step::pass(next),
        }
    }
}
