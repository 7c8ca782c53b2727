//! A requirement or a trigger that waits for a tag which nothing gives an actor (G2).

use super::*;

pub fn check(survey: &Survey) -> Vec<Warning> {
    if survey.is_partial() {
        return Vec::new();
    }
    let asset_tags = survey.all::<Effect>().flat_map(|(_, effect)| &effect.asset_tags);
    let mut of_sources = HashSet::new();
    for tag in asset_tags.chain(survey.all::<Ability>().flat_map(|(_, ability)| &ability.tags)) {
        of_sources.extend(lineage(&survey.tag(tag)).map(str::to_owned));
    }
    let mut warnings = Vec::new();
    let mut wanted = |id, path, span, tag: &Tag, tested| {
        let tag = survey.tag(tag);
        let message = match tested {
            _ if survey.granters.contains_key(tag.key()) || tag.flaw().is_some() => return,
            Tested::Actor => format!("nothing gives an actor `{tag}`"),
            Tested::Source if !of_sources.contains(tag.key()) => format!("no actor, effect or ability has `{tag}`"),
            // To be immune to what does not exist yet is harmless.
            Tested::Source | Tested::Effects => return,
        };
        warnings.push(Warning { span, ..warning(id, path, message) });
    };
    survey.each_requirement(|id, path, requirement, tested| {
        for (field, tags) in [("require", &requirement.require), ("any", &requirement.any)] {
            listed(&path.join(field).0, tags).into_iter().for_each(|(path, tag)| wanted(id, path, None, tag, tested));
        }
        if let Some(Ok(test)) = requirement.query.as_ref().map(TagQuery::parse) {
            each_wanted(&test, true, &mut |tag, span| wanted(id, path.join("query"), Some(span), tag, tested));
        }
    });
    for (id, ability) in survey.all::<Ability>() {
        for (path, trigger) in listed(&["triggers".into()], &ability.triggers) {
            if let Trigger::TagAdded(tag) | Trigger::TagPresent(tag) = trigger {
                wanted(id, path, None, tag, Tested::Actor);
            }
        }
    }
    warnings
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
