//! A requirement or a trigger that waits for a tag which nothing gives an actor (G2).

use super::*;

pub const CHECKS: &[Check] = &[Check::Assets(check_requirements), Check::Assets(check_triggers)];

/// The tags that a spec gets from its effect or its ability, ancestors included.
static OF_SOURCES: Index = Index::set(|survey, subject, keys| {
    let tags = match subject.asset {
        Asset::Effect(effect) => &effect.asset_tags,
        Asset::Ability(ability) => &ability.tags,
        _ => return,
    };
    for tag in tags {
        for key in lineage(&survey.tag(tag)) {
            keys.insert(key);
        }
    }
});

/// To be immune to what does not exist yet is harmless, so queries are left out.
fn check_requirements(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (path, requirement, tested) in subject.requirements() {
        let mut wanted = |path, span, tag: &Tag| {
            if let Some(message) = absence(survey, tag, tested) {
                warnings.push(Warning { span, ..warning(subject.id, path, message) });
            }
        };
        for (field, tags) in [("require", &requirement.require), ("any", &requirement.any)] {
            for (path, tag) in listed(&path.join(field).0, tags) {
                wanted(path, None, tag);
            }
        }
        if let Some(Ok(test)) = requirement.query.as_ref().map(TagQuery::parse) {
            each_wanted(&test, true, &mut |tag, span| wanted(path.join("query"), Some(span), tag));
        }
    }
    warnings
}

fn check_triggers(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let Some(ability) = subject.written::<Ability>() else { return Vec::new() };
    let mut warnings = Vec::new();
    for (path, trigger) in listed(&["triggers".into()], &ability.triggers) {
        if let Trigger::TagAdded(tag) | Trigger::TagPresent(tag) = trigger
            && let Some(message) = absence(survey, tag, Tested::Actor)
        {
            warnings.push(warning(subject.id, path, message));
        }
    }
    warnings
}

/// Why a test never meets this tag, if it never does.
fn absence(survey: &Survey, tag: &Tag, tested: Tested) -> Option<String> {
    let tag = survey.tag(tag);
    if survey.is_partial || survey.ask(&GRANTERS, tag.key()).is_some() || tag.flaw().is_some() {
        return None;
    }
    match tested {
        Tested::Actor => Some(format!("nothing gives an actor `{tag}`")),
        Tested::Source if survey.has(&OF_SOURCES, tag.key()) => None,
        Tested::Source => Some(format!("no actor, effect or ability has `{tag}`")),
    }
}

/// The tags that help a test to come out as `passes`.
fn each_wanted(test: &TagTest, passes: bool, found: &mut dyn FnMut(&Tag, std::ops::Range<usize>)) {
    match test {
        TagTest::Has { tag, span, .. } if passes => found(tag, span.clone()),
        TagTest::Has { .. } => {}
        TagTest::Not(inner) => each_wanted(inner, !passes, found),
        TagTest::All(parts) | TagTest::Any(parts) => parts.iter().for_each(|part| each_wanted(part, passes, found)),
    }
}
