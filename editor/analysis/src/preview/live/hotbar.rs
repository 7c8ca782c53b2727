//! What a player can cast, and how each of those is aimed.

use gasworks_core::authoring::*;

use crate::report::{Recording, effect_of, listed};

#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub binding: Binding,
    pub name: String,
    /// Those that it tries. An input that is only waited for has none.
    pub(super) abilities: Vec<AbilityId>,
    /// It acts on its point or its facing, and not just on its target.
    pub is_aimed: bool,
    pub waits_for_release: bool,
    pub range: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Binding {
    /// It is pressed and released.
    Input(Tag),
    /// It has no input, and is activated directly.
    Ability(AbilityName),
}

impl Slot {
    /// What its key does as it goes down, and as it comes up if that does anything.
    pub(super) fn actions(&self) -> Vec<Action> {
        let to = Role::Source;
        match self.binding.clone() {
            Binding::Input(input) => {
                vec![Action::Press { input: input.clone(), to, when: None }, Action::Release { input, to, when: None }]
            }
            Binding::Ability(ability) => vec![Action::Activate { ability: Some(ability), tag: None, to, when: None }],
        }
    }
}

/// In the order that the actor is given them, so a slot keeps its key when more come.
pub(super) fn slots(recording: &Recording, actor: ActorId) -> Vec<Slot> {
    let (bundle, names) = (&recording.bundle, recording.names());
    let written = recording.simulation.scenario().actors.find(recording.actor(actor));
    let own = written.map(|written| bundle.whole_actor(written).abilities).unwrap_or_default();
    let (mut slots, mut seen, mut waits) = (Vec::<Slot>::new(), Vec::new(), Vec::new());
    for event in recording.trace.events.iter().filter(|event| event.actor == actor) {
        let Happening::Granted { ability: id } = event.happening else { continue };
        let name = names.ability(id);
        let Some(ability) = bundle.get::<Ability>(name).filter(|_| !seen.contains(&id)) else { continue };
        seen.push(id);
        let input = input_from_effect(recording, event, name)
            .or_else(|| own.iter().find(|held| held.ability.matches(name))?.input.clone());
        let is_aimed = is_aimed(bundle, ability, &mut Vec::new());
        for (_, node) in ability.wired_nodes() {
            if let Node::WaitInput { edge, input: awaited, .. } = node {
                waits.extend(awaited.clone().or(input.clone()).map(|awaited| (awaited, *edge, is_aimed)));
            }
        }
        let binding = match input {
            Some(input) => Binding::Input(input),
            None if ability.triggers.is_empty() => Binding::Ability(name.clone().into()),
            // It goes off by itself.
            None => continue,
        };
        let slot = slot_for(&mut slots, binding);
        slot.abilities.push(id);
        slot.is_aimed |= is_aimed;
        slot.range = slot.range.or(ability.range.as_ref().and_then(|range| value_of(recording, id, "range", range)));
        slot.name = listed(slot.abilities.iter().map(|id| title(recording, *id)), "and");
    }
    for (input, edge, is_aimed) in waits {
        let slot = slot_for(&mut slots, Binding::Input(input));
        slot.is_aimed |= is_aimed;
        slot.waits_for_release |= edge == Edge::Release;
    }
    slots
}

fn slot_for(slots: &mut Vec<Slot>, binding: Binding) -> &mut Slot {
    let is_same = |slot: &Slot| match (&slot.binding, &binding) {
        (Binding::Input(one), Binding::Input(other)) => one.matches(other),
        _ => false,
    };
    let place = slots.iter().position(is_same).unwrap_or(slots.len());
    if place == slots.len() {
        let name = if let Binding::Input(input) = &binding { input.leaf().to_owned() } else { String::new() };
        let (abilities, is_aimed, waits_for_release, range) = Default::default();
        slots.push(Slot { binding, name, abilities, is_aimed, waits_for_release, range });
    }
    &mut slots[place]
}

fn title(recording: &Recording, id: AbilityId) -> &str {
    let name = recording.names().ability(id);
    let shown = recording.bundle.get::<Ability>(name).map(|ability| ability.ui.name.as_str());
    shown.filter(|shown| !shown.is_empty()).unwrap_or(name.as_str())
}

/// Of an ability's own field. One that is a formula has a value once the run has evaluated it.
pub(super) fn value_of(recording: &Recording, id: AbilityId, field: &'static str, formula: &Formula) -> Option<f64> {
    formula.constant().or_else(|| {
        let (names, path) = (recording.names(), FieldPath::of(field));
        let asset = AssetId::new(Kind::Ability, names.ability(id).clone());
        let is_it = |site: &Site| site.asset == asset && site.path == path;
        recording.trace.samples().find(|(site, _)| is_it(names.site(*site))).map(|(_, samples)| samples.most)
    })
}

/// The input that an ability came with, if an effect granted it.
fn input_from_effect(recording: &Recording, granted: &Event, ability: &Name) -> Option<Tag> {
    let (effect, _) = recording.trace.causes(granted).find_map(|cause| effect_of(&cause.happening))?;
    recording.effect(effect).granted_abilities.into_iter().find(|grant| grant.ability.matches(ability))?.input
}

/// An ability hands its aim on to those that it activates (R8). `followed` are those that have been looked at.
fn is_aimed<'b>(bundle: &'b Bundle, ability: &'b Ability, followed: &mut Vec<&'b AbilityName>) -> bool {
    let mut actions: Vec<&Action> = ability.on_end.iter().collect();
    for (_, node) in ability.wired_nodes() {
        match node {
            // Its actions have the place where it lands for their point (P7).
            Node::Projectile { homing: false, from: LaunchFrom::Source, .. }
            | Node::Targets { shape: Shape::Cone { .. } | Shape::Sweep { .. }, .. }
            | Node::Targets { shape: Shape::Circle { around: Anchor::Point, .. }, .. }
            | Node::WeaponTrace { .. }
            | Node::Dash { .. } => return true,
            Node::Do { actions: own, .. } => actions.extend(own),
            _ => {}
        }
    }
    actions.into_iter().any(|action| match action {
        Action::Activate { ability: Some(name), .. } if !followed.contains(&name) && followed.len() < MAX_CHAIN => {
            followed.push(name);
            bundle.get(name).is_some_and(|next| is_aimed(bundle, next, followed))
        }
        Action::Spawn { at, .. } => *at == Anchor::Point,
        Action::ApplyEffect { effect, .. } => {
            let area = bundle.get::<Effect>(effect).and_then(|effect| bundle.whole_effect(effect).area);
            area.is_some_and(|area| area.at == AreaCentre::Point)
        }
        _ => false,
    })
}
