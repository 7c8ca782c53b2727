//! Draws an ability's Blueprint graph in our nodes, as far as it maps, with a comment box for each part that does not.
//!
//! `flow` follows the white wires, and makes a [`Step`] of each node, with `calls` and `tasks` for those that mean
//! something here. `data` and `formulas` follow the other wires. `steps` then tidies the steps, and `layout` places them.

mod calls;
mod data;
mod flow;
mod formulas;
mod layout;
mod steps;
mod tasks;

use std::collections::{HashMap, HashSet};

use gasworks_analysis::report::listed;
use gasworks_core::authoring::*;
use indexmap::{IndexMap, IndexSet};

use super::ability::is_engine_field;
use super::classes::{Class, Definition, Family};
use super::graph::{Graph, GraphNode};
use super::linker::Linker;
use super::tree::{ObjectPath, Value};
use steps::{Step, Steps};

const ACTIVATIONS: [&str; 2] = ["K2_ActivateAbility", "K2_ActivateAbilityFromEvent"];
const ENDING: &str = "K2_OnEndAbility";
/// How many wires of values one ability may have followed. Functions and macros can multiply them.
const MOST_WIRES: usize = 200_000;

/// One run of a graph: an event's, or that of a function or macro for one call.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Frame {
    /// The class whose graph it is, counted from the ability up.
    class: usize,
    caller: Option<Site>,
    /// The tag of the event that it is handling, where that is known.
    event: Option<String>,
}

/// A node, in a frame.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Site {
    frame: usize,
    node: usize,
}

struct Sketcher<'l, 's> {
    linker: &'l mut Linker<'s>,
    class: &'s Class<'s>,
    /// The ability's own, and then its ancestors'.
    graphs: Vec<&'s Graph>,
    /// The events and functions by name, each with its class and node, the nearest class first.
    entries: HashMap<&'s str, Vec<(usize, usize)>>,
    /// The same of the nodes that change each variable.
    setters: HashMap<&'s str, Vec<(usize, usize)>>,
    frames: IndexSet<Frame>,
    steps: Steps,
    /// The step of each node and the pin by which flow enters it, in the order of `steps`.
    entered: IndexMap<(Site, usize), usize>,
    /// Unreal's numbers and flags by name, with whether every change to each is known.
    variables: IndexMap<&'s str, bool>,
    has_variables: bool,
    /// The effects and montages that steps use.
    used: HashSet<ObjectPath>,
    wires_left: usize,
}

/// Returns whether there was anything to draw.
pub fn draw<'s>(linker: &mut Linker<'s>, class: &'s Class<'s>, ability: &mut Ability) -> bool {
    let mut sketcher = Sketcher::new(linker, class, ability);
    let activation = ACTIVATIONS.iter().find_map(|name| sketcher.entry(name, 0, None));
    let mut start = Vec::from_iter(activation.map(|site| sketcher.enter(site, 0)));
    let ending = sketcher.entry(ENDING, 0, None).map(|site| sketcher.enter(site, 0));
    sketcher.follow();
    let called = sketcher.events_that_code_calls();
    if let Some(owner) = sketcher.code_of_activation() {
        if sketcher.steps.lead_nowhere(&start) {
            start = sketcher.around_code(&owner);
        } else {
            sketcher.linker.notes.left_out(format!("the C++ that `{owner}` runs on activation"));
        }
    }
    let loose = [called, sketcher.left_to_code()].concat();
    if sketcher.entries.contains_key("K2_CanActivateAbility") {
        sketcher.linker.notes.left_out("its Blueprint's `CanActivateAbility`; write it as a `condition`");
    }

    let (on_end, unmapped) = sketcher.steps.as_actions(ending.as_slice());
    let remark = (!unmapped.is_empty()).then(|| format!("Not mapped, when it ends: {}", listed(unmapped, "and")));
    ability.on_end = on_end;
    for name in sketcher.variables.iter().filter(|(_, is_known)| **is_known).map(|(name, _)| *name) {
        ability.variables.set(variable_name(name), Number(default_of(class, name).unwrap_or(0.0)));
    }
    layout::place(sketcher.steps, start, loose, remark, ability);
    let is_drawn = !ability.nodes.is_empty() || !ability.on_end.is_empty() || !ability.comment_boxes.is_empty();
    if is_drawn {
        keep_own_values(linker, class, ability);
    }
    is_drawn
}

/// A project's own numbers become variables, and its curves and tags `data`, so that none is lost to whoever writes
/// what the code does with them.
pub fn keep_own_values(linker: &mut Linker, class: &Class, ability: &mut Ability) {
    for (key, value) in own_fields(class) {
        let name = variable_name(key);
        if let Some(number) = value.number().filter(|_| ability.instancing != Instancing::NonInstanced) {
            ability.variables.set(name, Number(number));
        } else if is_scalable(value) {
            ability.data.set(name, linker.scalable(value, 0.0).to_string());
        } else if let Some(text) = value.tag_name().or(value.number().map(|_| value.text())) {
            ability.data.set(name, text.to_owned());
        }
    }
}

fn own_fields<'c>(class: &'c Class) -> impl Iterator<Item = (&'c str, &'c Value)> {
    class.values().fields().iter().map(|(key, value)| (&**key, value)).filter(|(key, _)| !is_engine_field(key))
}

fn is_scalable(value: &Value) -> bool {
    value.get("Value").number().is_some() || value.get("Curve").get("RowName").name().is_some()
}

fn default_of(class: &Class, variable: &str) -> Option<f64> {
    let value = class.values().get(variable);
    value.number().or(value.flag().map(f64::from))
}

fn variable_name(unreal: &str) -> Name {
    let plain: String = unreal.chars().filter(|letter| letter.is_alphanumeric() || *letter == '_').take(60).collect();
    let name = Name::from(plain.as_str());
    let is_legal = name.flaw().is_none() && !is_reserved(&name) && quoted(&plain) == plain;
    if is_legal { name } else { format!("Own{plain}").as_str().into() }
}

impl<'l, 's> Sketcher<'l, 's> {
    fn new(linker: &'l mut Linker<'s>, class: &'s Class<'s>, ability: &Ability) -> Self {
        let mut graphs = Vec::new();
        for ancestor in linker.classes.ancestry(class) {
            let Definition::Blueprint(blueprint) = ancestor.definition else { continue };
            match &blueprint.graph {
                Ok(graph) => graphs.push(graph),
                Err(why) => linker.notes.left_out(format!("the graph of `{}`, since {why}", ancestor.path.name())),
            }
        }
        let (mut entries, mut setters) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (class, graph) in graphs.iter().enumerate() {
            for (index, node) in graph.nodes.iter().enumerate().filter(|(_, node)| node.is_enabled()) {
                match (&*node.class, node.title()) {
                    ("Event" | "CustomEvent" | "FunctionEntry", name) => {
                        entries.entry(name).or_default().push((class, index))
                    }
                    ("VariableSet", name) => setters.entry(name).or_default().push((class, index)),
                    // These change what they are handed.
                    ("VariableSetRef", _)
                    | (_, "IncrementInt" | "DecrementInt" | "IncrementFloat" | "DecrementFloat") => {
                        for (handed, _) in node.arguments().flat_map(|pin| &node.pins[pin].wires) {
                            setters.entry(graph.nodes[*handed].title()).or_default().push((class, index));
                        }
                    }
                    _ => {}
                }
            }
        }
        Self {
            linker,
            class,
            graphs,
            entries,
            setters,
            frames: IndexSet::new(),
            steps: Steps::default(),
            entered: IndexMap::new(),
            variables: IndexMap::new(),
            has_variables: ability.instancing != Instancing::NonInstanced,
            used: HashSet::new(),
            wires_left: MOST_WIRES,
        }
    }

    fn graph(&self, site: Site) -> &'s Graph {
        self.graphs[self.frames[site.frame].class]
    }

    fn node(&self, site: Site) -> &'s GraphNode {
        &self.graph(site).nodes[site.node]
    }

    fn site(&mut self, frame: Frame, node: usize) -> Site {
        Site { frame: self.frames.insert_full(frame).0, node }
    }

    /// The class in code that does something of its own on activation, or might.
    fn code_of_activation(&self) -> Option<String> {
        let classes = self.linker.classes;
        let overriding = classes.overriding(self.class, "ActivateAbility").map(|class| &class.path);
        let missing = classes.missing_ancestor(self.class).filter(|_| !self.entries.contains_key(ACTIVATIONS[0]));
        overriding.or(missing).map(|path| path.name().to_owned())
    }

    /// For an ability whose work is all in code. Such code commits, and plays its one montage if it has one.
    fn around_code(&mut self, owner: &str) -> Vec<usize> {
        let montage = self.only_montage().map(|path| self.montage(Some(path), None, None));
        let montage = montage.map(|step| self.steps.add(step));
        let code = self.steps.add(Step::gap(&format!("the code of {owner}")).then(Vec::from_iter(montage)));
        vec![self.steps.add(Step::node("commit", calls::commit(None)).then(vec![code]))]
    }

    fn own_objects(&self, is_wanted: impl Fn(&ObjectPath) -> bool) -> Vec<(&'s str, ObjectPath)> {
        let mut found = Vec::new();
        for (key, value) in own_fields(self.class) {
            let objects = value.texts().into_iter().filter(|text| text.starts_with('/')).map(ObjectPath::parse);
            found.extend(objects.filter(&is_wanted).map(|path| (key, path)));
        }
        found
    }

    fn montages(&mut self) -> Vec<(&'s str, ObjectPath)> {
        let mut objects = self.own_objects(|_| true);
        objects.retain(|(_, path)| {
            self.linker.object(path).is_some_and(|values| values.get("SequenceLength").is_present())
        });
        objects
    }

    fn only_montage(&mut self) -> Option<ObjectPath> {
        let mut montages = self.montages();
        montages.pop().filter(|_| montages.is_empty()).map(|(_, path)| path)
    }

    /// The flows of events that a project's own code calls, each under a step that says so.
    fn events_that_code_calls(&mut self) -> Vec<usize> {
        let mut names: Vec<&str> =
            self.entries.keys().copied().filter(|name| *name != ENDING && !ACTIVATIONS.contains(name)).collect();
        names.sort_unstable();
        let mut roots = Vec::new();
        for name in names {
            let Some(site) = self.entry(name, 0, None).filter(|site| self.node(*site).class != "FunctionEntry") else {
                continue;
            };
            if self.entered.contains_key(&(site, 0)) {
                continue;
            }
            let flow = vec![self.enter(site, 0)];
            self.follow();
            if self.steps.work_after(&flow, None) > 0 {
                roots.push(
                    self.steps.add(Step::doing(Vec::new()).named(name).remark(format!("Code calls {name}")).then(flow)),
                );
            }
        }
        roots
    }

    /// A step with no wire to it for each effect and montage that the ability has and its graph does not use.
    fn left_to_code(&mut self) -> Vec<usize> {
        let effects = self.own_objects(|path| self.linker.family_of(path) == Some(Family::Effect));
        let mut steps = Vec::new();
        for (key, path) in effects {
            if !self.used.contains(&path) {
                let given = self.values_by_tag();
                let step = Step::doing(vec![self.application(&path, None, given, Role::Target)]);
                steps.push(self.steps.add(step.remark(format!("Code applies its {key}; wire it there"))));
            }
        }
        for (key, path) in self.montages() {
            if !self.used.contains(&path) {
                let step = self.montage(Some(path), None, None);
                steps.push(self.steps.add(step.remark(format!("Code plays its {key}; wire it there"))));
            }
        }
        steps
    }

    /// What the ability has ready for a caller to set: numbers in a map by tag, or a `Damage` beside a `DamageType`.
    fn values_by_tag(&mut self) -> Map<Tag, Formula> {
        let mut given = Map::default();
        for (key, value) in own_fields(self.class) {
            let typed = key.strip_suffix("Type").map(|amount| (value, self.class.values().get(amount)));
            for (tag, amount) in value.entries().iter().map(|(tag, amount)| (tag, amount)).chain(typed) {
                let formula = if is_scalable(amount) {
                    Some(self.linker.scalable(amount, 0.0))
                } else {
                    amount.number().map(Formula::from)
                };
                if let Some((tag, formula)) = tag.tag_name().and_then(|tag| self.linker.tag(tag)).zip(formula) {
                    given.set(tag, formula);
                }
            }
        }
        given
    }
}
