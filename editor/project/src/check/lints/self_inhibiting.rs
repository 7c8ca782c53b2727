//! An effect that what it gives keeps from being on (E6, E8, E12, P11).
//!
//! To *ignore* its own tag in `ongoing` is fine: own tags do not count there.

use super::*;

pub const CHECKS: &[Check] =
    &[Check::HarmfulFields(find), Check::HarmfulFields(find_in_while), Check::HarmfulFields(find_in_area)];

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

/// Switching it on then changes the condition, which may switch it off again, and so on.
fn find_in_while(survey: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    let Some(condition) = effect.r#while.as_ref().filter(|_| effect.is_lasting()) else { return Vec::new() };
    let is_changed = |read: &Reference| match &read.to {
        Referent::Attribute(name) => effect.lasting_modifiers().any(|(_, modifier)| modifier.attribute.matches(name)),
        Referent::Tag(tag) if matches!(read.within.last(), Some(Function::HasTag | Function::TagCount)) => {
            survey.holds(&effect.granted_tags, &survey.tag(tag), false)
        }
        Referent::Asset(ability) if read.within.last() == Some(&Function::HasAbility) => {
            effect.granted_abilities.iter().any(|granted| granted.ability.matches(&ability.name))
        }
        _ => false,
    };
    let Some(read) = survey.live_reads(condition).into_iter().find(is_changed) else { return Vec::new() };
    let advice = if let Referent::Attribute(_) = read.to { "; read its base instead" } else { "" };
    let name = read.to.name();
    let message = format!(
        "this reads `{name}`, which the effect itself changes, so it can switch on and off without end{advice}"
    );
    vec![(FieldPath::of("while"), message)]
}

/// The gift puts its receiver out of the area, which takes the gift back, and so on.
fn find_in_area(survey: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    let Some(area) = effect.area.as_ref().filter(|_| effect.is_lasting()) else { return Vec::new() };
    let Some(gift) = survey.effect(&area.effect).filter(|gift| gift.is_lasting()) else { return Vec::new() };
    let rules_out = |held: &[Tag]| survey.verdict_with(&area.tags, held) == Some(false);
    if rules_out(&[]) || !rules_out(&gift.granted_tags) {
        return Vec::new();
    }
    let message = format!(
        "`{}` grants a tag that this rules out, so whoever gets it leaves the area and enters again without end",
        gift.id.name
    );
    vec![(FieldPath::of("area").join("tags"), message)]
}
