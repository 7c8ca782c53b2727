//! Follows the wires of values back to where each comes from.

use gasworks_core::authoring::*;

use super::formulas::is_number;
use super::{Frame, Site, Sketcher};
use crate::unreal::graph::GraphNode;
use crate::unreal::tree::{ABSENT, ObjectPath, Value};

/// Of nodes behind one pin.
pub(super) const LONGEST_WAY: usize = 48;
/// In the names of the functions that give the owner, or a part of it.
const OF_THE_OWNER: [&str; 5] = ["ActorInfo", "Avatar", "Owning", "Owner", "Self"];

#[derive(Clone, Copy)]
pub(super) enum Datum<'s> {
    /// Typed into a pin, or one of the ability's defaults.
    Literal(&'s Value),
    /// What a node works out, at this pin.
    Output(Site, usize),
}

const NOTHING: Datum = Datum::Literal(&ABSENT);

impl<'s> Sketcher<'_, 's> {
    /// What the first of these input pins that the node has is given.
    pub(super) fn argument(&mut self, site: Site, names: &[&str]) -> Datum<'s> {
        let node = self.node(site);
        names.iter().find_map(|name| node.input(name)).map_or(NOTHING, |pin| self.trace(site, pin, 0))
    }

    pub(super) fn literal(&mut self, site: Site, names: &[&str]) -> &'s Value {
        if let Datum::Literal(value) = self.argument(site, names) { value } else { &ABSENT }
    }

    pub(super) fn trace(&mut self, site: Site, pin: usize, depth: usize) -> Datum<'s> {
        let pin = &self.node(site).pins[pin];
        let Some(&(node, output)) = pin.wires.first() else { return Datum::Literal(&pin.default) };
        let from = Site { node, ..site };
        self.wires_left = self.wires_left.saturating_sub(1);
        let may_go_on = depth < LONGEST_WAY && self.wires_left > 0;
        may_go_on.then(|| self.passed_on(from, output, depth + 1)).flatten().unwrap_or(Datum::Output(from, output))
    }

    /// What an output has, if its node only hands on what it is given.
    fn passed_on(&mut self, site: Site, output: usize, depth: usize) -> Option<Datum<'s>> {
        let node = self.node(site);
        let (pin, title) = (&node.pins[output], node.title());
        let first = node.arguments().find(|pin| &*node.pins[*pin].name != "self");
        let converts = title.starts_with("Conv_") && !title.contains("Scalable") || title.starts_with("MakeLiteral");
        let (site, input) = match &*node.class {
            "Knot" => (site, first?),
            "DynamicCast" | "ClassDynamicCast" if !is_number(pin) => (site, first?),
            "Tunnel" | "FunctionEntry" | "Event" => {
                let caller = self.frames[site.frame].caller?;
                (caller, self.node(caller).input(&pin.name)?)
            }
            "VariableGet" | "VariableSet" if self.is_on_self(site) => return self.variable(site, output, depth),
            "BreakStruct" => return self.member(site, first?, &pin.name, depth),
            _ if converts || title.starts_with("MakeGameplayTagContainerFrom") || title.ends_with("Asset_Blocking") => {
                (site, first?)
            }
            _ if &*pin.name == "Array Element" => {
                return Some(self.trace(site, node.input("Array")?, depth))
                    .filter(|list| matches!(list, Datum::Literal(_)));
            }
            _ => {
                let exit = self.tunnel(site, false).or_else(|| self.only_result(site))?;
                (exit, self.node(exit).input(&pin.name)?)
            }
        };
        Some(self.trace(site, input, depth))
    }

    fn member(&mut self, site: Site, whole: usize, name: &str, depth: usize) -> Option<Datum<'s>> {
        let Datum::Literal(whole) = self.trace(site, whole, depth) else { return None };
        whole.given(name).map(Datum::Literal)
    }

    /// Where the ability's own function that a node calls returns, if it does so in one place.
    fn only_result(&mut self, site: Site) -> Option<Site> {
        let entry = self.callee(site)?;
        let (page, nodes) = (self.node(entry).page, &self.graph(entry).nodes);
        self.wires_left = self.wires_left.checked_sub(nodes.len() / 100)?;
        let mut results =
            (0..nodes.len()).filter(|node| nodes[*node].page == page && nodes[*node].class == "FunctionResult");
        results.next().filter(|_| results.next().is_none()).map(|node| Site { node, ..entry })
    }

    /// A number stays a variable here. Anything else is what it is set to, if that is done in one place.
    fn variable(&mut self, site: Site, output: usize, depth: usize) -> Option<Datum<'s>> {
        let node = self.node(site);
        let (name, pin) = (node.title(), &node.pins[output]);
        let part = pin.name.strip_prefix(name).and_then(|rest| rest.strip_prefix('_'));
        if is_number(pin) && part.is_none() {
            return None;
        }
        let mut values = self.setter_sites(name, site).into_iter().filter_map(|setter| {
            let pin = self.node(setter).input(name)?;
            let given = &self.node(setter).pins[pin];
            (!given.wires.is_empty() || !given.default.is_blank()).then_some((setter, pin))
        });
        let whole = match (values.next(), values.next()) {
            (None, _) => Datum::Literal(self.class.values().get(name)),
            (Some((setter, pin)), None) => self.trace(setter, pin, depth),
            _ => return None,
        };
        match (whole, part) {
            (Datum::Literal(whole), Some(part)) => whole.given(part).map(Datum::Literal),
            (_, Some(_)) => None,
            (whole, None) => Some(whole),
        }
    }

    /// In the frame of `reader`, for those that are on its page.
    pub(super) fn setter_sites(&mut self, name: &str, reader: Site) -> Vec<Site> {
        let setters = self.setters.get(name).cloned().unwrap_or_default();
        self.wires_left = self.wires_left.saturating_sub(setters.len());
        let (own_class, page) = (self.frames[reader.frame].class, self.node(reader).page);
        let site =
            |(class, node): (usize, usize)| match class == own_class && self.graphs[class].nodes[node].page == page {
                true => Site { node, ..reader },
                false => self.site(Frame { class, caller: None, event: None }, node),
            };
        setters.into_iter().map(site).collect()
    }

    /// The literal values of a pin, which may be an array that is put together.
    fn literals(&mut self, datum: Datum<'s>) -> Option<Vec<&'s Value>> {
        let site = match datum {
            Datum::Literal(value) => return Some(vec![value]),
            Datum::Output(site, _) => Some(site).filter(|site| self.node(*site).class == "MakeArray")?,
        };
        let node = self.node(site);
        let literal = |pin| if let Datum::Literal(value) = self.trace(site, pin, 0) { Some(value) } else { None };
        node.arguments().map(literal).collect()
    }

    /// `None` if they are only known when it runs.
    pub(super) fn tags(&mut self, site: Site, names: &[&str]) -> Option<Vec<Tag>> {
        let datum = self.argument(site, names);
        if let Datum::Output(from, pin) = datum
            && self.node(from).pins[pin].name.ends_with("EventTag")
        {
            let event = self.frames[from.frame].event.clone()?;
            return self.linker.tag(&event).map(|tag| vec![tag]);
        }
        Some(self.literals(datum)?.into_iter().flat_map(|value| self.linker.tags(value)).collect())
    }

    pub(super) fn tag(&mut self, site: Site, names: &[&str]) -> Option<Tag> {
        let mut tags = self.tags(site, names)?;
        tags.pop().filter(|_| tags.is_empty())
    }

    pub(super) fn objects(&mut self, site: Site, names: &[&str]) -> Vec<ObjectPath> {
        let datum = self.argument(site, names);
        let values = self.literals(datum).unwrap_or_default().into_iter();
        values.flat_map(Value::texts).filter(|text| text.starts_with('/')).map(ObjectPath::parse).collect()
    }

    /// Whether an actor or a component is the owner's, or else someone's whom the ability has found.
    pub(super) fn whom(&mut self, site: Site, names: &[&str]) -> Role {
        let is_wired = |node: &GraphNode, pin: &usize| !node.pins[*pin].wires.is_empty();
        let node = self.node(site);
        let Some(pin) = names.iter().find_map(|name| node.input(name)).filter(|pin| is_wired(node, pin)) else {
            return Role::Source;
        };
        let mut datum = self.trace(site, pin, 0);
        for _ in 0..LONGEST_WAY {
            let Datum::Output(site, output) = datum else { break };
            let node = self.node(site);
            match node.arguments().find(|pin| is_wired(node, pin)) {
                _ if node.pins[output].name.contains("ActorInfo") => return Role::Source,
                _ if OF_THE_OWNER.iter().any(|word| node.title().contains(word)) => return Role::Source,
                Some(pin) if !node.class.contains("Latent") => datum = self.trace(site, pin, 0),
                _ => break,
            }
        }
        Role::Target
    }
}
