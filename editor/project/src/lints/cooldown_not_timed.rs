//! A cooldown that is over at once, or never (A5).

use super::*;

pub fn check(survey: &Survey) -> Vec<Warning> {
    let removed = std::cell::LazyCell::new(|| Removed::of(survey));
    let warn = |(id, ability): (&AssetId, &Ability)| {
        let effect = survey.effects.get(ability.cooldown.as_ref()?.key())?;
        let renews = effect.stacking.as_ref().is_some_and(|stacking| stacking.expiration == StackExpiration::Refresh);
        let applies = |action: &Action| matches!(action, Action::ApplyEffect { .. });
        let flaw = match &effect.duration {
            // It names the tags to wait for, and what it applies may hold them.
            Duration::Instant if !effect.granted_tags.is_empty() && effect.on_application.iter().any(applies) => {
                return None;
            }
            Duration::Instant => "is instant, so the ability is never on cooldown",
            Duration::Seconds(seconds) if Estimate::of(survey.bundle, seconds).is_some_and(|time| time.most <= 0.0) => {
                "lasts no time, so the ability is never on cooldown"
            }
            Duration::Seconds(_) if !renews => return None,
            _ if removed.includes(survey, effect) => return None,
            _ => "never ends and nothing removes it, so the ability is never ready again",
        };
        Some(warning(id, FieldPath::of("cooldown"), format!("`{}` {flaw}", effect.id.name)))
    };
    survey.all().filter_map(warn).collect()
}

/// What the project's removals name.
struct Removed<'s> {
    effects: HashSet<&'s AssetId>,
    tags: HashSet<String>,
}

impl<'s> Removed<'s> {
    fn of(survey: &'s Survey) -> Self {
        let (mut effects, mut tags) = (HashSet::new(), HashSet::new());
        let removes = |segment: &Segment| matches!(segment, Segment::Field("removes" | "matching"));
        for (_, reference) in survey.all_references().filter(|(_, reference)| reference.path.0.iter().any(removes)) {
            match &reference.to {
                Referent::Asset(id) => _ = effects.insert(id),
                Referent::Tag(tag) => _ = tags.insert(survey.tag(tag).key().to_owned()),
                _ => {}
            }
        }
        let own = survey.actions.iter().filter(|(.., action)| matches!(action, Action::RemoveSelf { .. }));
        effects.extend(own.map(|(id, ..)| *id));
        Self { effects, tags }
    }

    fn includes(&self, survey: &Survey, effect: &WholeEffect) -> bool {
        let is_named = |tag: &Tag| lineage(&survey.tag(tag)).any(|key| self.tags.contains(key));
        !(effect.removal.is_empty() && effect.ongoing.is_empty())
            || effect.line.iter().any(|(name, _)| self.effects.contains(&AssetId::new(Kind::Effect, (*name).clone())))
            || effect.asset_tags.iter().chain(&effect.granted_tags).any(is_named)
    }
}
