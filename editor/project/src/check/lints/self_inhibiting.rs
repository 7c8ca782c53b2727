//! An effect that its own granted tags keep from being on (E6, E8).
//!
//! To *ignore* its own tag in `ongoing` is fine: own tags do not count there.

use super::*;

pub const CHECKS: &[Check] = &[Check::HarmfulFields(find)];

fn find(survey: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    if !effect.is_lasting() || effect.granted_tags.is_empty() {
        return Vec::new();
    }
    let mut findings = Vec::new();
    if survey.verdict_with(&effect.removal, &[]).is_none()
        && survey.verdict_with(&effect.removal, &effect.granted_tags) == Some(true)
    {
        let message = "the tags that this effect grants meet its removal requirement, so it removes itself at once";
        findings.push((FieldPath::of("removal"), message.into()));
    }
    let is_only_own =
        |tag: &Tag| survey.ask(&GRANTERS, tag.key()).as_deref() == Some(&Granters::Only(effect.id.clone()));
    let ongoing = survey.test(&effect.ongoing);
    if !survey.is_partial && verdict(&ongoing, &|tag, _| is_only_own(tag).then_some(false)) == Some(false) {
        let message = "only this effect grants the tag that it needs, and its own tags do not count, so it is never on";
        findings.push((FieldPath::of("ongoing"), message.into()));
    }
    findings
}
