//! The calls that take no time: committing, ending, applying and removing effects, events, cues and spawning.

use gasworks_analysis::report::listed;
use gasworks_core::authoring::*;

use super::data::{Datum, LONGEST_WAY};
use super::steps::Step;
use super::{Site, Sketcher};
use crate::unreal::blueprint::PROJECTILE_MOVEMENT;
use crate::unreal::classes::Family;
use crate::unreal::tree::{ObjectPath, Value};

/// A call whose name starts so changes nothing in a fight, or only prepares what a later one applies.
const HARMLESS: [&str; 13] = [
    "Print",
    "Draw",
    "Get",
    "K2_Get",
    "K2_Check",
    "Make",
    "Find",
    "Is",
    "Has",
    "Assign",
    "AddTargetsTo",
    "EffectContext",
    "Conv_",
];
/// In the names of the pins by which a node takes what another has made: a spec, a container of them, or a handle.
const SPECS: [&str; 3] = ["Spec", "Handle", "Array"];
/// These put nothing in a spec but its effect and its level.
const PLAIN_MAKERS: [&str; 3] = ["MakeOutgoing", "MakeSpecHandle", "MakeEffectContainerSpec"];
const CLASSES: [&str; 4] = ["GameplayEffectClass", "GameplayEffect", "EffectClass", "InEffectClass"];
const LEVELS: [&str; 3] = ["GameplayEffectLevel", "Level", "OverrideGameplayLevel"];
/// How far a projectile flies whose class does not say.
const PROJECTILE_RANGE: f64 = 2000.0;

pub(super) fn commit(only: Option<CommitPart>) -> Node {
    Node::Commit { only, then: Pin::new(), failed: Pin::new() }
}

/// Effects that are ready to be applied.
#[derive(Default)]
struct Spec {
    effects: Vec<ObjectPath>,
    level: Option<Formula>,
    set_by_caller: Map<Tag, Formula>,
    /// The class that chooses a container's targets.
    targeting: Option<ObjectPath>,
    /// The names of what is only known when the game runs.
    unknown: Vec<String>,
}

impl<'s> Sketcher<'_, 's> {
    pub(super) fn call(&mut self, site: Site) -> Step {
        let title = self.node(site).title();
        let step = match title {
            "K2_CommitAbility" => Some(Step::node("commit", commit(None))),
            "K2_CommitAbilityCost" => Some(Step::node("pay", commit(Some(CommitPart::Cost)))),
            "K2_CommitAbilityCooldown" => Some(Step::node("cool_down", commit(Some(CommitPart::Cooldown)))),
            "K2_EndAbility" | "K2_EndAbilityLocally" | "K2_CancelAbility" if self.is_on_self(site) => {
                // Nothing runs here after the end, so what follows it in Unreal goes first.
                let end = self.steps.add(Step::node("end", Node::End));
                return Step::pass([self.next(site), vec![end]].concat());
            }
            "Delay" | "RetriggerableDelay" => Some(self.delay(site, &["Duration"])),
            "K2_SetTimerDelegate" | "K2_SetTimer" if let Some(timer) = self.timer(site) => {
                return Step::pass([vec![timer], self.next(site)].concat());
            }
            "SpawnActorFromClass" => self.spawning(site),
            _ if title.contains("Apply") && title.contains("Effect") => self.applying(site),
            _ if title.contains("Remove") && title.contains("Effect") => self.removal(site).map(Step::doing),
            _ if title.contains("Play")
                && title.contains("Montage")
                && let Some(path) = self.only_montage() =>
            {
                let montage = self.montage(Some(path), None, None).remark(format!("{title} is taken to play this"));
                return Step::pass([vec![self.steps.add(montage)], self.next(site)].concat());
            }
            _ if HARMLESS.iter().any(|start| title.starts_with(start)) => return Step::pass(self.next(site)),
            _ => self.actions(site).filter(|actions| !actions.is_empty()).map(Step::doing),
        };
        step.unwrap_or_else(|| self.unmapped(site)).then(self.next(site))
    }

    fn unmapped(&mut self, site: Site) -> Step {
        let title = self.node(site).title().trim_start_matches("K2_").trim_start_matches("BP_");
        match self.objects(site, &["Class"]).first() {
            Some(class) if title == "SpawnActorFromClass" => Step::gap(&format!("spawning {}", class.name())),
            _ => Step::gap(title),
        }
    }

    fn actions(&mut self, site: Site) -> Option<Vec<Action>> {
        let (title, when) = (self.node(site).title(), None);
        Some(match title {
            _ if title.contains("ExecuteGameplayCue") => {
                let (tag, to) = (self.tag(site, &["GameplayCueTag"])?, self.whom(site, &["Target", "self"]));
                vec![Action::PlayCue { tag, value: Formula::default(), to, when }]
            }
            "SendGameplayEvent" | "SendGameplayEventToActor" => {
                let value = match self.argument(site, &["Payload"]) {
                    Datum::Output(payload, _) if self.node(payload).class == "MakeStruct" => {
                        self.formula(payload, &["EventMagnitude"])
                    }
                    _ => self.formula(site, &["Payload_EventMagnitude"]),
                };
                let (tag, to) = (self.tag(site, &["EventTag"])?, self.whom(site, &["Actor"]));
                vec![Action::SendEvent { tag, value: value.unwrap_or_default(), to, when }]
            }
            _ if title.contains("LooseGameplayTag") => {
                let (tags, to) =
                    (self.tags(site, &["GameplayTags", "GameplayTag"])?, self.whom(site, &["Actor", "self"]));
                let action = |tag| match title.contains("Remove") {
                    true => Action::RemoveTag { tag, to, when: None },
                    false => Action::AddTag { tag, to, when: None },
                };
                tags.into_iter().map(action).collect()
            }
            "TryActivateAbilitiesByTag" => {
                let (tag, to) = (self.tag(site, &["GameplayTagContainer"])?, self.whom(site, &["self"]));
                vec![Action::Activate { ability: None, tag: Some(tag), to, when }]
            }
            "TryActivateAbilityByClass" => {
                let (path, to) = (self.objects(site, &["InAbilityToActivate"]).pop()?, self.whom(site, &["self"]));
                vec![Action::Activate { ability: Some(self.linker.ability(&path)), tag: None, to, when }]
            }
            _ => return None,
        })
    }

    pub(super) fn application(
        &mut self,
        path: &ObjectPath,
        level: Option<Formula>,
        given: Map<Tag, Formula>,
        to: Role,
    ) -> Action {
        self.used.insert(path.clone());
        let mut action = Action::apply(self.linker.effect(path), level, given);
        if let (Some(receiver), _) = action.to_and_when_mut() {
            *receiver = to;
        }
        action
    }

    fn applications(&mut self, spec: &Spec, to: Role) -> Vec<Action> {
        spec.effects
            .iter()
            .map(|path| self.application(path, spec.level.clone(), spec.set_by_caller.clone(), to))
            .collect()
    }

    fn applying(&mut self, site: Site) -> Option<Step> {
        let (mut spec, title) = (self.spec(site)?, self.node(site).title());
        let chooses = |class: &ObjectPath, words: &[&str]| words.iter().any(|word| class.name().contains(word));
        let to = match &spec.targeting {
            _ if title.contains("ToOwner") => Role::Source,
            _ if title.contains("ToSelf") => self.whom(site, &["self"]),
            Some(class) if chooses(class, &["Owner", "Self"]) => Role::Source,
            Some(class) if !chooses(class, &["EventData"]) => {
                spec.unknown.push(format!("whom {} finds", class.name()));
                Role::Target
            }
            _ => Role::Target,
        };
        let mut actions = self.applications(&spec, to);
        let count = self.formula(site, &["Stacks"]).unwrap_or(Formula::ONE);
        for action in &mut actions {
            if let Action::ApplyEffect { stacks, .. } = action {
                stacks.clone_from(&count);
            }
        }
        let step = Step::doing(actions);
        Some(if spec.unknown.is_empty() {
            step
        } else {
            step.remark(format!("Not known: {}", listed(&spec.unknown, "and")))
        })
    }

    /// The node that names the effects which reach this one as a spec or a handle. It may be this one.
    fn maker(&mut self, mut site: Site) -> Option<Site> {
        for _ in 0..LONGEST_WAY {
            let node = self.node(site);
            if CLASSES.iter().chain(&["ContainerTag"]).any(|name| node.input(name).is_some()) {
                return Some(site);
            }
            let broken = node.arguments().next().filter(|_| node.class == "BreakStruct");
            let named = |word: &&str| node.arguments().find(|pin| node.pins[*pin].name.contains(word));
            let pin = SPECS.iter().find_map(named).or(broken)?;
            let Datum::Output(from, _) = self.trace(site, pin, 0) else { return None };
            site = from;
        }
        None
    }

    fn spec(&mut self, site: Site) -> Option<Spec> {
        let (maker, mut spec) = (self.maker(site)?, Spec::default());
        if let Some(tag) = self.tag(maker, &["ContainerTag"]) {
            let (_, container) = self.containers().find(|(key, _)| Tag::from(*key).matches(&tag))?;
            spec.effects =
                container.get("TargetGameplayEffectClasses").items().iter().filter_map(Value::object).collect();
            spec.targeting = container.get("TargetType").object();
        } else {
            spec.effects = self.objects(maker, &CLASSES);
        }
        match self.formula(maker, &LEVELS) {
            // A container's -1 is the ability's level, as no level is here.
            Ok(level) if level.to_string() == "level" || level.constant() == Some(-1.0) => {}
            Ok(level) => spec.level = Some(level),
            Err(_) if LEVELS.iter().all(|name| self.node(maker).input(name).is_none()) => {}
            Err(unknown) => spec.unknown.push(format!("the level, from {unknown}")),
        }
        let title = self.node(maker).title();
        if maker != site && !PLAIN_MAKERS.iter().any(|start| title.starts_with(start)) {
            spec.unknown.push(format!("what {title} sets"));
        }
        self.gather_set_by_caller(maker, site, &mut spec);
        Some(spec).filter(|spec| !spec.effects.is_empty())
    }

    /// A spec is shared, so a value counts whether or not the wire to `user` passes through its assignment.
    fn gather_set_by_caller(&mut self, maker: Site, user: Site, spec: &mut Spec) {
        let nodes = &self.graph(user).nodes;
        let Some(left) = self.wires_left.checked_sub(nodes.len() / 10) else { return };
        self.wires_left = left;
        let is_near = |node: &usize| {
            nodes[*node].page == self.node(user).page && nodes[*node].title().ends_with("SetByCallerMagnitude")
        };
        for node in (0..nodes.len()).filter(is_near).collect::<Vec<_>>() {
            let site = Site { node, ..user };
            if !nodes[node].title().starts_with("Assign") || self.maker(site) != Some(maker) {
                continue;
            }
            let named = self.literal(site, &["DataName"]).name().and_then(|name| self.linker.tag(name));
            match (self.tag(site, &["DataTag"]).or(named), self.formula(site, &["Magnitude"])) {
                (Some(tag), Ok(value)) => spec.set_by_caller.set(tag, value),
                (Some(tag), Err(unknown)) => {
                    spec.unknown.push(format!("{tag}, from {unknown}"));
                    let ready = self.values_by_tag().find(&tag).cloned();
                    spec.set_by_caller.set(tag, ready.unwrap_or_default());
                }
                (None, _) => spec.unknown.push("the tag of a set-by-caller value".into()),
            }
        }
    }

    /// Epic's Action RPG sample, and the many projects that follow it, keep effects in containers by an event's tag.
    pub(super) fn containers(&self) -> impl Iterator<Item = (&'s str, &'s Value)> + use<'s> {
        let entries = self.class.values().fields().iter().flat_map(|(_, map)| map.entries());
        let containers = entries.filter(|(_, container)| container.get("TargetGameplayEffectClasses").is_present());
        containers.filter_map(|(key, container)| Some((key.tag_name()?, container)))
    }

    fn removal(&mut self, site: Site) -> Option<Vec<Action>> {
        let title = self.node(site).title();
        let queries = match self
            .tags(site, &["WithGrantedTags", "WithAssetTags", "Tags"])
            .filter(|tags| !tags.is_empty())
        {
            Some(any) if title.contains("Granted") => {
                vec![Query { owning_tags: Requirement { any, ..Requirement::default() }, ..Query::default() }]
            }
            Some(any) => vec![Query { asset_tags: Requirement { any, ..Requirement::default() }, ..Query::default() }],
            None => {
                let effects = self.spec(site)?.effects;
                effects
                    .iter()
                    .map(|path| Query { effect: Some(self.linker.effect(path)), ..Query::default() })
                    .collect()
            }
        };
        let stacks = self
            .formula(site, &["StacksToRemove"])
            .ok()
            .filter(|count| count.constant().is_none_or(|count| count > 0.0));
        let (to, order) = (self.whom(site, &["self"]), RemovalOrder::default());
        Some(
            queries
                .into_iter()
                .map(|matching| Action::RemoveEffects {
                    matching,
                    stacks: stacks.clone(),
                    limit: None,
                    order,
                    to,
                    when: None,
                })
                .collect(),
        )
    }

    /// An actor that is handed specs applies them to whom it hits.
    fn spawning(&mut self, site: Site) -> Option<Step> {
        let (class, node) = (self.objects(site, &["Class"]).pop()?, self.node(site));
        let mut actions = Vec::new();
        for pin in node.arguments().filter(|pin| node.pins[*pin].name.contains("Spec")) {
            if let Datum::Output(from, _) = self.trace(site, pin, 0)
                && let Some(spec) = self.spec(from)
            {
                actions.extend(self.applications(&spec, Role::Target));
            }
        }
        if actions.is_empty() || self.linker.family_of(&class) == Some(Family::Character) {
            return None;
        }
        let (values, name) = (self.linker.defaults(&class), class.name());
        let positive = |value: &Value| value.number().filter(|number| *number > 0.0);
        let Some(speed) = positive(values.get(PROJECTILE_MOVEMENT).get("InitialSpeed")) else {
            return Some(Step::doing(actions).remark(format!("{name} applies these, when and to whom it will")));
        };
        let given = self.formula(site, &["Range"]).ok().filter(|range| range.constant() != Some(0.0));
        let own =
            positive(values.get("Range")).or(positive(values.get("InitialLifeSpan")).map(|seconds| seconds * speed));
        let range = given.or(own.filter(|range| range.is_finite()).map(Formula::from));
        let guess = if range.is_none() { "; its range is a guess" } else { "" };
        let projectile = Node::Projectile {
            speed: speed.into(),
            range: range.unwrap_or(PROJECTILE_RANGE.into()),
            radius: 10.0.into(),
            count: Formula::ONE,
            spread: Formula::default(),
            overlap: true,
            pierce: Formula::default(),
            bounces: Formula::default(),
            homing: false,
            from: LaunchFrom::Source,
            side: Side::Enemies,
            tags: Requirement::default(),
            actions,
            then: Pin::new(),
        };
        Some(Step::node("projectile", projectile).remark(format!("Stands for {name}{guess}")))
    }
}
