//! Why an ability cannot activate, from the checks that a trace notes as they fail.

use super::text::rounded;
use super::*;
use crate::Obstacle;
use crate::sim::observe::{Check, Evidence, Holder, HolderKind};
use crate::sim::store::{Aim, Payload};

/// One thing that is in an ability's way. Its keys are for a game that words or draws this itself.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blocker {
    /// Which check it fails.
    pub obstacle: Obstacle,
    /// The effect that is in the way, or that gives the tag.
    pub effect: Option<EffectKey>,
    /// The same of a running ability.
    pub ability: Option<AbilityKey>,
    /// The tag that is in the way, or is missing.
    pub tag: Option<TagKey>,
    /// What there is too little of.
    pub attribute: Option<AttributeKey>,
    /// In a few words of English, such as "Needs 30 Mana" or "Blocked by Stun".
    pub text: String,
}

impl Blocker {
    fn plain(obstacle: Obstacle) -> Self {
        let text = match obstacle {
            Obstacle::NotGranted => "Not learnt",
            Obstacle::Cooldown => "On cooldown",
            Obstacle::Active => "Already in use",
            Obstacle::Range => "Out of range",
            Obstacle::TargetTags => "Not on this target",
            _ => "Cannot be used now",
        };
        Self { obstacle, effect: None, ability: None, tag: None, attribute: None, text: text.into() }
    }

    fn held(library: &Library, obstacle: Obstacle, Holder { tag, kind, .. }: &Holder) -> Self {
        let (keys, mut blocker) = (&library.catalogue, Self::plain(obstacle));
        blocker.tag = tag.map(|tag| keys[tag]);
        let details = match *kind {
            HolderKind::Entry(entry) => library.effect_details(*blocker.effect.insert(keys[entry.effect])).ok(),
            HolderKind::Ability(ability) => library.ability_details(*blocker.ability.insert(keys[ability])).ok(),
            HolderKind::Window(_) | HolderKind::Loose => None,
        };
        let name = details.map(Details::title).or(tag.map(|tag| library.tags.name(tag).as_str())).unwrap_or_default();
        match obstacle {
            Obstacle::Blocked | Obstacle::Tags => blocker.text = format!("Blocked by {name}"),
            Obstacle::TargetTags => blocker.text = format!("Target has {name}"),
            _ => {}
        }
        blocker
    }

    fn of(library: &Library, obstacle: Obstacle, evidence: &Evidence) -> Vec<Self> {
        let (keys, names, plain) = (&library.catalogue, Names(library), Self::plain(obstacle));
        let held = |holder| Self::held(library, obstacle, holder);
        match *evidence {
            Evidence::Held(ref holders) => holders.iter().map(held).collect(),
            Evidence::Tags { ref has, ref lacks, .. } => {
                let needs = if obstacle == Obstacle::TargetTags { "Target needs" } else { "Needs" };
                let lacking =
                    |&tag| Self { tag: Some(keys[tag]), text: format!("{needs} {}", names.tag(tag)), ..plain };
                has.iter().map(held).chain(lacks.iter().map(lacking)).collect()
            }
            Evidence::Short { attribute, needs, .. } => {
                let text = format!("Needs {} {}", rounded(needs), names.attribute(attribute));
                vec![Self { attribute: Some(keys[attribute]), text, ..plain }]
            }
            _ => Vec::new(),
        }
    }
}

impl Sim<'_> {
    /// Each obstacle has at least one. It has to be a dry run.
    pub(super) fn blockers(&mut self, actor: ActorId, ability: AbilityId, aim: Aim) -> (Obstacles, Vec<Blocker>) {
        let (reasons, mut recorder) = self.traced(0, |this| {
            for actor in [actor, aim.target.or(this.store.actors[actor].target).unwrap_or(actor)] {
                this.note_loose_tags_of(actor);
            }
            this.clear_to_activate(actor, ability, aim, &Payload::NOTHING).err().unwrap_or_default()
        });
        let (checks, mut blockers) = (recorder.take_checks(), Vec::new());
        for (reason, obstacle) in reasons.iter().zip(Obstacles(reasons).iter()) {
            let first = blockers.len();
            for Check { evidence, .. } in checks.iter().filter(|check| check.reason == Some(reason)) {
                blockers.extend(Blocker::of(self.library, obstacle, evidence));
            }
            if blockers.len() == first {
                blockers.push(Blocker::plain(obstacle));
            }
        }
        blockers.dedup();
        (Obstacles(reasons), blockers)
    }
}
