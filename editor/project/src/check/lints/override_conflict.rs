//! Two lasting overrides of one attribute and channel, of which only one can count (V2).

use indexmap::IndexMap;

use super::*;

pub const CHECKS: &[Check] = &[Check::HarmfulFields(find)];

/// The effects that override each channel, by the value that they give it.
static RIVALS: Index<String, Vec<(String, Vec<Name>)>> = Index { entries: values, summary: first_rivals };

fn overrides<'e>(effect: &'e WholeEffect) -> impl Iterator<Item = (usize, &'e Modifier)> {
    effect.lasting_modifiers().filter(|(_, modifier)| modifier.op == Op::Override && !is_gated(modifier))
}

/// Those that agree are no conflict.
fn value(survey: &Survey, modifier: &Modifier) -> String {
    let exact = Estimate::exact(survey.bundle, &modifier.magnitude);
    exact.map_or_else(|| modifier.magnitude.to_string(), |value| value.to_string())
}

fn values(survey: &Survey, subject: &Surveyed, values: &mut Entries<String>) {
    let Some(effect) = &subject.effect else { return };
    for (_, modifier) in overrides(effect) {
        if !survey.is_template(effect) {
            values.add(&channel_key(modifier), value(survey, modifier));
        }
    }
}

/// Enough for any modifier to find its rivals, whichever value is its own.
fn first_rivals(values: &[(AssetId, String)]) -> Vec<(String, Vec<Name>)> {
    let mut rivals: IndexMap<&String, Vec<Name>> = IndexMap::new();
    for (id, value) in values {
        let effects = rivals.entry(value).or_default();
        if effects.len() < MOST_RIVALS {
            effects.push(id.name.clone());
        }
    }
    rivals.into_iter().take(MOST_RIVALS + 1).map(|(value, effects)| (value.clone(), effects)).collect()
}

fn find(survey: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    let winner = if survey.bundle.rules == Rules::Standard { "last" } else { "first" };
    let finding = |(row, modifier): (usize, &Modifier)| {
        let (attribute, own) = (&modifier.attribute, value(survey, modifier));
        let values = survey.ask(&RIVALS, &channel_key(modifier))?;
        let others = values.iter().filter(|(value, _)| *value != own).flat_map(|(_, effects)| effects);
        let mut rivals = others.take(MOST_RIVALS).filter_map(|name| survey.effect(name));
        let rival = rivals.find(|rival| rival.id == effect.id || survey.can_overlap(effect, rival))?;
        let message = if rival.id == effect.id {
            format!("this effect overrides `{attribute}` twice, and only the {winner} row counts")
        } else {
            format!("`{}` also overrides `{attribute}`, and whichever lands {winner} wins", rival.id.name)
        };
        Some((modifier_path(row, "op"), message))
    };
    overrides(effect).filter_map(finding).collect()
}
