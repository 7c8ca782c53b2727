//! A cooldown that is over at once, or never (A5).

use super::*;

pub const CHECKS: &[Check] = &[Check::Assets(check)];

fn check(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let Some(ability) = subject.written::<Ability>() else { return Vec::new() };
    let Some(effect) = ability.cooldown.as_ref().and_then(|cooldown| survey.effect(cooldown)) else {
        return Vec::new();
    };
    let Some(flaw) = flaw(survey, effect, ability.recharge) else { return Vec::new() };
    vec![warning(subject.id, FieldPath::of("cooldown"), format!("`{}` {flaw}", effect.id.name))]
}

fn flaw(survey: &Survey, effect: &WholeEffect, recharge: Recharge) -> Option<&'static str> {
    let renews = recharge == Recharge::Together
        && effect.stacking.as_ref().is_some_and(|stacking| {
            stacking.expiration == StackExpiration::Refresh && stacking.duration != StackDuration::Separate
        });
    let applies = |action: &Action| matches!(action, Action::ApplyEffect { .. });
    match &effect.duration {
        // It names the tags to wait for, and what it applies may hold them.
        Duration::Instant if !effect.granted_tags.is_empty() && effect.on_application.iter().any(applies) => None,
        Duration::Instant => Some("is instant, so the ability is never on cooldown"),
        Duration::Seconds(seconds) if Estimate::of(survey.bundle, seconds).is_some_and(|time| time.most <= 0.0) => {
            Some("lasts no time, so the ability is never on cooldown")
        }
        Duration::Events { count, .. } if Estimate::of(survey.bundle, count).is_some_and(|count| count.most < 0.5) => {
            Some("lasts no time, so the ability is never on cooldown")
        }
        Duration::Seconds(_) | Duration::Events { .. } if !renews => None,
        _ if can_be_removed(survey, effect) => None,
        _ => Some("never ends and nothing removes it, so the ability is never ready again"),
    }
}

/// What an asset's removals name.
fn removals<'s>(subject: &'s Surveyed) -> impl Iterator<Item = &'s Referent> {
    let removes = |segment: &Segment| matches!(segment, Segment::Field("removes" | "matching"));
    let references = subject.references().iter();
    references.filter(move |reference| reference.path.0.iter().any(removes)).map(|reference| &reference.to)
}

static REMOVED_EFFECTS: Index = Index::set(|_, subject, effects| {
    for removed in removals(subject) {
        if let Referent::Asset(AssetId { kind: Kind::Effect, name }) = removed {
            effects.insert(name.key());
        }
    }
    let removes_itself = subject.actions.iter().any(|(_, action)| matches!(action, Action::RemoveSelf { .. }));
    if removes_itself && subject.id.kind == Kind::Effect {
        effects.insert(subject.id.name.key());
    }
});

static REMOVED_TAGS: Index = Index::set(|survey, subject, tags| {
    for removed in removals(subject) {
        if let Referent::Tag(tag) = removed {
            tags.insert(survey.tag(tag).key());
        }
    }
});

fn can_be_removed(survey: &Survey, effect: &WholeEffect) -> bool {
    let is_named = |tag: &Tag| lineage(&survey.tag(tag)).any(|key| survey.has(&REMOVED_TAGS, key));
    effect.has_removal()
        || effect.can_be_inhibited()
        || effect.line.iter().any(|(name, _)| survey.has(&REMOVED_EFFECTS, name.key()))
        || effect.asset_tags.iter().chain(&effect.granted_tags).any(is_named)
}
