//! What an ability needs around it to show what it does: the abilities that it sets off, and the effects that it cures.

use std::collections::HashSet;

use gasworks_core::authoring::*;
use gasworks_project::edit::ability_pins::keep_only;
use gasworks_project::edit::action_sites::actions;

/// Those that it activates by a tag or triggers by an event, and those that they do in turn. A run does
/// not show that these are missing, as it does for one that is activated by name.
pub fn set_off(bundle: &TrackedBundle, subject: &Name) -> Vec<AbilityName> {
    let mut found = vec![subject.clone()];
    let kit = std::cell::LazyCell::new(|| kit_of(bundle, subject));
    let mut next = 0;
    while let Some(name) = found.get(next).cloned() {
        next += 1;
        let Some(ability) = bundle.get::<Ability>(&name) else { continue };
        let ability = Asset::from(wired_part(ability));
        for (_, action) in actions(&ability) {
            let sets_off = |other: &Ability| match action {
                Action::Activate { tag: Some(tag), to: Role::Source, .. } => {
                    other.tags.iter().any(|own| own.is_under(tag))
                }
                Action::SendEvent { tag, to: Role::Source, .. } => {
                    other.triggers.iter().any(|trigger| matches!(trigger, Trigger::Event(heard) if tag.is_under(heard)))
                }
                _ => false,
            };
            for (name, _) in bundle.all::<Ability>().filter(|(_, other)| sets_off(other)) {
                let is_in_kit = kit.is_empty() || kit.iter().any(|held| held.matches(name));
                if is_in_kit && !found.iter().any(|known| known.matches(name)) {
                    found.push(name.clone());
                }
            }
        }
    }
    found.into_iter().skip(1).map(AbilityName::from).collect()
}

/// All abilities of the actors that have this one.
fn kit_of(bundle: &TrackedBundle, ability: &Name) -> Vec<AbilityName> {
    let kits = bundle.all::<Actor>().map(|(_, actor)| bundle.whole_actor(actor).abilities);
    let kits = kits.filter(|kit| kit.iter().any(|held| held.ability.matches(ability)));
    kits.flatten().map(|held| held.ability).collect()
}

/// Without the nodes that never run.
pub fn wired_part(ability: &Ability) -> Ability {
    let (mut part, reachable) = (ability.clone(), ability.reachable());
    if reachable.len() < ability.nodes.len() {
        let names: HashSet<&str> = reachable.iter().map(|index| ability.nodes[*index].0.key()).collect();
        keep_only(&mut part, |name| names.contains(name.key()));
    }
    part
}

/// The effects that it takes from `role` by name, and does not bring itself.
pub fn cured(bundle: &TrackedBundle, ability: &Ability, role: Role) -> Vec<EffectName> {
    let asset = Asset::from(wired_part(ability));
    let mut brought: Vec<&EffectName> = ability.cost.iter().chain(&ability.cooldown).collect();
    let mut cured: Vec<EffectName> = Vec::new();
    for (_, action) in actions(&asset) {
        match action {
            Action::ApplyEffect { effect, .. } => brought.push(effect),
            Action::RemoveEffects { matching, to, .. } | Action::AdjustDuration { matching, to, .. } if *to == role => {
                cured.extend(matching.effect.clone());
            }
            _ => {}
        }
    }
    cured.retain(|effect| bundle.get::<Effect>(effect).is_some() && !brought.iter().any(|own| own.matches(effect)));
    cured.dedup();
    cured
}
