//! A requirement that no set of tags passes (G1, G3).

use super::*;

/// A test that takes more guesses than this is given the benefit of the doubt.
const MOST_GUESSES: u32 = 500;

pub const CHECKS: &[Check] = &[
    Check::Assets(check_requirements),
    Check::Assets(|survey, subject| check_queries(survey, subject.id, subject.queries_in_fields())),
    Check::Assets(|survey, subject| check_queries(survey, subject.id, subject.queries_in_actions())),
    Check::HarmfulFields(|survey, effect| Vec::from_iter(undone_by_removal(survey, effect))),
];

fn check_requirements(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let requirements = subject.requirements().into_iter();
    requirements.filter_map(|(path, requirement, _)| if_impossible(survey, subject.id, path, requirement)).collect()
}

fn check_queries(survey: &Survey, id: &AssetId, queries: Vec<(FieldPath, &Query)>) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (path, Query { asset_tags, owning_tags, source_tags, .. }) in queries {
        for (field, requirement) in
            [("asset_tags", asset_tags), ("owning_tags", owning_tags), ("source_tags", source_tags)]
        {
            warnings.extend(if_impossible(survey, id, path.join(field), requirement));
        }
    }
    warnings
}

fn if_impossible(survey: &Survey, id: &AssetId, path: FieldPath, requirement: &Requirement) -> Option<Warning> {
    let can_contradict = !requirement.ignore.is_empty() || requirement.query.is_some();
    let is_impossible = can_contradict && !requirement.is_empty() && !can_pass(&survey.test(requirement));
    is_impossible.then(|| warning(id, path, contradiction(survey, requirement)))
}

fn contradiction(survey: &Survey, requirement: &Requirement) -> String {
    let ruled_out = |tag| {
        let ignored = requirement.ignore.iter().find(|ignored| survey.tag(tag).is_under(&survey.tag(ignored)))?;
        Some(format!("this can never pass: it needs `{tag}`, and rules out `{ignored}`"))
    };
    let plain = requirement.require.iter().find_map(ruled_out);
    plain.unwrap_or_else(|| "this can never pass: it rules out the tags that it needs".into())
}

/// A removal requirement that is met refuses the effect (E2), or takes it off (E8).
fn undone_by_removal(survey: &Survey, effect: &WholeEffect) -> Option<Finding> {
    let removal = Some(&effect.removal).filter(|removal| !removal.is_empty())?;
    let is_undone = |requirement: &Requirement| {
        let (test, stays) = (survey.test(requirement), TagTest::Not(survey.test(removal).into()));
        can_pass(&test) && !can_pass(&TagTest::All(vec![test, stays]))
    };
    let message = if is_undone(&effect.application) {
        "every target that this could land on meets the removal requirement, so it is always refused"
    } else if effect.is_lasting() && !effect.ongoing.is_empty() && is_undone(&effect.ongoing) {
        "every target that this works on meets the removal requirement, so it is never on"
    } else {
        return None;
    };
    Some((FieldPath::of("removal"), message.into()))
}

/// A guess at whether an actor has a tag, exactly or with its descendants.
struct Guess {
    tag: Tag,
    exact: bool,
    is_held: bool,
}

fn can_pass(test: &TagTest) -> bool {
    search(test, &mut Vec::new(), &mut 0)
}

fn search(test: &TagTest, guesses: &mut Vec<Guess>, spent: &mut u32) -> bool {
    let open = std::cell::OnceCell::new();
    let known = |tag: &Tag, exact: bool| {
        let guess = guesses.iter().find(|guess| guess.exact == exact && guess.tag.matches(tag));
        if guess.is_none() {
            open.get_or_init(|| (tag.clone(), exact));
        }
        guess.map(|guess| guess.is_held)
    };
    let decided = verdict(test, &known);
    *spent += 1;
    let (None, Some((tag, exact)), ..=MOST_GUESSES) = (decided, open.into_inner(), *spent) else {
        return decided.unwrap_or(true);
    };
    let clash = |held: &Guess, lacked: &Guess| {
        held.is_held && !lacked.is_held && !lacked.exact && held.tag.is_under(&lacked.tag)
    };
    [true, false].into_iter().any(|is_held| {
        let guess = Guess { tag: tag.clone(), exact, is_held };
        let fits = !guesses.iter().any(|other| clash(&guess, other) || clash(other, &guess));
        guesses.push(guess);
        let passes = fits && search(test, guesses, spent);
        guesses.pop();
        passes
    })
}
