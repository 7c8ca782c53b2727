//! What a new ability can start from.

use gasworks_core::authoring::*;

use crate::edit::templates::{DAMAGE_EVENT, damage, modifier, plain, pool, tag_for};
use crate::{Folder, Item, Project};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum AbilityTemplate {
    Blank,
    Instant,
    CastTime,
    Channel,
    Charge,
    Combo,
    Toggle,
    Passive,
    Reaction,
    SelfHeal,
}

impl AbilityTemplate {
    pub(crate) fn texts(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Blank => ("Blank", "NewAbility", "An empty graph"),
            Self::Instant => ("Instant", "Strike", "Pays, and hits at once"),
            Self::CastTime => ("Cast time", "Bolt", "Hits when its montage ends"),
            Self::Channel => ("Channel", "Beam", "Hits for as long as it is held"),
            Self::Charge => ("Charge", "ChargedShot", "Stronger the longer it is held"),
            Self::Combo => ("Combo", "Combo", "Each press in time hits harder"),
            Self::Toggle => ("Toggle", "Stance", "On at one press, off at the next"),
            Self::Passive => ("Passive", "Recovery", "Runs from when it is granted"),
            Self::Reaction => ("Reaction", "Riposte", "Answers an event"),
            Self::SelfHeal => ("On oneself", "Mend", "Heals or buffs its owner"),
        }
    }

    /// Its graph, in which `$` is the effect that it applies.
    fn fields(self) -> &'static str {
        match self {
            Self::Blank => "",
            Self::Instant => {
                r#"start: ["pay"], nodes: {"pay": Commit(then: ["hit"]), "hit": Do(actions: [ApplyEffect(effect: "$")])}"#
            }
            Self::SelfHeal => {
                r#"start: ["pay"], nodes: {
                    "pay": Commit(then: ["heal"]),
                    "heal": Do(actions: [ApplyEffect(effect: "$", to: Source)]),
                }"#
            }
            Self::CastTime => {
                r#"owned_tags: ["State.Busy.Casting"], activation: (ignore: ["State.Busy"]), start: ["cast"], nodes: {
                    "cast": Montage(name: "Cast", seconds: 1.5, then: ["pay"]),
                    "pay": Commit(then: ["hit"]),
                    "hit": Do(actions: [ApplyEffect(effect: "$")]),
                }"#
            }
            Self::Channel => {
                r#"owned_tags: ["State.Busy.Casting"], activation: (ignore: ["State.Busy"]), start: ["pay"], nodes: {
                    "pay": Commit(then: ["pulse", "let_go"]),
                    "pulse": Repeat(times: 6, every: 0.5, each: ["hit"], then: ["stop"]),
                    "hit": Do(actions: [ApplyEffect(effect: "$")]),
                    "let_go": WaitInput(edge: Release, then: ["stop"]),
                    "stop": End,
                }"#
            }
            Self::Charge => {
                r#"owned_tags: ["State.Busy.Casting"], activation: (ignore: ["State.Busy"]), start: ["charge"], nodes: {
                    "charge": WaitInput(edge: Release, timeout: 2, then: ["pay"], timed_out: ["pay"]),
                    "pay": Commit(then: ["hit"]),
                    "hit": Do(actions: [ApplyEffect(effect: "$", set_by_caller: {"Data.Damage": "10 + 20 * value"})]),
                }"#
            }
            Self::Combo => {
                r#"variables: {"step": 0}, start: ["pay"], on_end: [Set(variable: "step", value: 0)], nodes: {
                    "pay": Commit(then: ["swing"]),
                    "swing": Montage(name: "Swing", seconds: 0.6, notifies: [(at: 0.3, then: ["hit"])], then: ["has_more"]),
                    "hit": Do(actions: [ApplyEffect(effect: "$", set_by_caller: {"Data.Damage": "pick(step, 10, 15, 25)"})]),
                    "has_more": Branch(condition: "step < 2", then: ["window"]),
                    "window": WaitInput(timeout: 0.5, then: ["next"]),
                    "next": Do(actions: [Set(variable: "step", value: "step + 1")], then: ["swing"]),
                }"#
            }
            Self::Toggle => {
                r#"start: ["pay"], on_end: [RemoveEffects(matching: (effect: "$"), to: Source)], nodes: {
                    "pay": Commit(then: ["switch_on"]),
                    "switch_on": Do(actions: [ApplyEffect(effect: "$", to: Source)], then: ["switch_off"]),
                    "switch_off": WaitInput(),
                }"#
            }
            Self::Passive => {
                r#"triggers: [Granted], net_policy: ServerOnly, start: ["pulse"], nodes: {
                    "pulse": Repeat(every: 2, each: ["heal"]),
                    "heal": Do(actions: [ApplyEffect(effect: "$", to: Source)]),
                }"#
            }
            Self::Reaction => {
                r#"net_policy: ServerOnly, start: ["pay"], nodes: {
                    "pay": Commit(then: ["hit"]),
                    "hit": Do(actions: [ApplyEffect(effect: "$")]),
                }"#
            }
        }
    }

    /// The effect that it applies, with the end of a name for it.
    fn effect(self, project: &mut Project) -> Option<(&'static str, Effect)> {
        let instant = |modifier| Effect { modifiers: vec![modifier], ..Effect::default() };
        Some(match self {
            Self::Blank => return None,
            Self::Instant | Self::CastTime => ("Hit", instant(modifier(damage(project), Op::Add, 25.0))),
            Self::Channel | Self::Reaction => ("Hit", instant(modifier(damage(project), Op::Add, 8.0))),
            Self::Charge | Self::Combo => (
                "Hit",
                instant(Modifier {
                    magnitude: "caller(Data.Damage)".into(),
                    ..modifier(damage(project), Op::Add, 0.0)
                }),
            ),
            Self::Passive => ("Heal", instant(modifier(pool(project, "Health"), Op::Add, 5.0))),
            Self::SelfHeal => ("Heal", instant(modifier(pool(project, "Health"), Op::Add, 30.0))),
            Self::Toggle => {
                let faster = modifier(plain(project, "MoveSpeed", 600.0), Op::MultiplyAdditive, 1.25);
                ("Buff", Effect { duration: Duration::Infinite, ..instant(faster) })
            }
        })
    }

    /// Adds its effects to the project.
    pub(crate) fn ability(self, project: &mut Project, name: &Name, folder: &Folder) -> Ability {
        let Some((purpose, effect)) = self.effect(project) else { return Ability::default() };
        let applied = project.companion_name(name, purpose);
        project.put_with_tags(Item::new(applied.0.clone(), folder.clone(), effect));
        let text = format!("({})", self.fields().replace("\"$\"", &format!("{:?}", applied.as_str())));
        let mut ability = Asset::from_ron(Kind::Ability, &text)
            .ok()
            .as_ref()
            .and_then(Ability::of)
            .cloned()
            .expect("every template is tested");
        ability.tags.push(tag_for("Ability", name));
        ability.triggers.extend((self == Self::Reaction).then(|| Trigger::Event(DAMAGE_EVENT.into())));
        if matches!(self, Self::Instant | Self::CastTime | Self::Channel | Self::Charge | Self::Toggle | Self::SelfHeal)
        {
            let cost = ability.cost.insert(project.companion_name(name, "Cost"));
            project.set_cost(cost, folder, 20.0, project.usual_resource());
        }
        if matches!(
            self,
            Self::Instant | Self::CastTime | Self::Channel | Self::Charge | Self::Reaction | Self::SelfHeal
        ) {
            project.set_cooldown(ability.cooldown.insert(project.companion_name(name, "Cooldown")), folder, name, 4.0);
        }
        ability
    }
}
