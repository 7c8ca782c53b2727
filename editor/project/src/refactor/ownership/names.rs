//! The names that are made from an ability's: those of its own effects and of its tags.

use std::collections::HashSet;

use gasworks_core::authoring::*;

use super::{Link, OwnEffect};
use crate::Project;
use crate::edit::templates::tag_for;

/// What follows an ability's name in an effect's, such as `Cost`. `Empowered` is not named after `Empower`.
pub fn ending<'n>(ability: &Name, effect: &'n Name) -> Option<&'n str> {
    if !effect.key().starts_with(ability.key()) {
        return None;
    }
    let (text, letters) = (effect.as_str(), ability.as_str().chars().count());
    let (start, rest) = text.split_at(text.char_indices().nth(letters).map_or(text.len(), |(at, _)| at));
    (fold(start) == ability.key() && !rest.starts_with(char::is_lowercase)).then_some(rest)
}

/// What follows an ability's name in a tag's last part.
fn tag_ending(tag: &Tag, ability: &Name) -> Option<String> {
    ending(&tag_for("Cooldown", ability).leaf().into(), &tag.leaf().into()).map(str::to_owned)
}

pub(super) fn is_named_after(tag: &Tag, ability: &Name) -> bool {
    tag_ending(tag, ability).is_some()
}

/// The tag beside `tag` that is named after `new` as that is after `old`.
pub(super) fn sibling_for(tag: &Tag, old: &Name, new: &Name) -> Tag {
    let leaf = format!("{}{}", tag_for("Cooldown", new).leaf(), tag_ending(tag, old).unwrap_or_default());
    tag.parent().map_or(leaf.clone(), |parent| format!("{parent}.{leaf}")).as_str().into()
}

/// The tags that an ability and its own effects have or grant, and that are named after it.
pub(super) fn named_tags(project: &Project, ability: &Name, effects: &[OwnEffect]) -> Vec<Tag> {
    let mut tags: Vec<&Tag> = Vec::new();
    for effect in effects.iter().filter_map(|own| project.bundle.get::<Effect>(&own.id.name)) {
        tags.extend(effect.granted_tags.iter().chain(&effect.asset_tags));
    }
    if !effects.is_empty()
        && let Some(own) = project.bundle.get::<Ability>(ability)
    {
        tags.extend(own.tags.iter().chain(&own.owned_tags));
    }
    let mut seen = HashSet::new();
    tags.into_iter().filter(|tag| is_named_after(tag, ability) && seen.insert(tag.key())).cloned().collect()
}

/// What an ability's own cooldown effect grants, leaving out what that inherits.
pub(super) fn cooldown_tags<'p>(project: &'p Project, effects: &[OwnEffect]) -> &'p [Tag] {
    let cooldown = effects.iter().find(|own| own.link == Link::Cooldown);
    let effect = cooldown.and_then(|own| project.bundle.get::<Effect>(&own.id.name));
    effect.map_or(&[], |effect| &effect.granted_tags)
}

/// What is renamed when an ability becomes `to`, each with its new name.
pub(crate) fn carried_names(project: &Project, old: &Name, effects: &[OwnEffect], to: &Name) -> Vec<(Referent, Name)> {
    let mut carried = Vec::new();
    for OwnEffect { id, .. } in effects {
        if let Some(ending) = ending(old, &id.name) {
            carried.push((Referent::Asset(id.clone()), Name::from(format!("{to}{ending}").as_str())));
        }
    }
    // One may take the name that another gives up, as when `Fire` with `FireHit` and `FireBallHit` becomes `FireBall`.
    let frees_a_name = |what: &Referent| carried.iter().any(|(_, new)| new.matches(what.name()));
    let (mut ordered, rest): (Vec<_>, Vec<_>) = carried.iter().cloned().partition(|(what, _)| frees_a_name(what));
    ordered.extend(rest);
    for tag in named_tags(project, old, effects) {
        ordered.push((Referent::Tag(tag.clone()), sibling_for(&tag, old, to).0));
    }
    ordered
}
