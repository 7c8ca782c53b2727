//! Two lasting overrides of one attribute and channel, of which only one can count (V2).

use indexmap::IndexMap;

use super::*;

fn overrides<'e>(effect: &'e WholeEffect) -> impl Iterator<Item = (usize, &'e Modifier)> {
    effect.lasting_modifiers().filter(|(_, modifier)| modifier.op == Op::Override && !is_gated(modifier))
}

pub fn check(survey: &Survey) -> Vec<Warning> {
    // Those that agree are no conflict.
    let value = |modifier: &Modifier| {
        let exact = Estimate::exact(survey.bundle, &modifier.magnitude);
        exact.map_or_else(|| modifier.magnitude.to_string(), |value| value.to_string())
    };
    let mut channels: HashMap<_, IndexMap<String, Vec<&WholeEffect>>> = HashMap::new();
    for effect in survey.effects.values().filter(|effect| !effect.is_template) {
        for (_, modifier) in overrides(effect) {
            let values = channels.entry((modifier.attribute.key(), modifier.channel)).or_default();
            values.entry(value(modifier)).or_default().push(effect);
        }
    }
    let winner = if survey.bundle.rules == Rules::Standard { "last" } else { "first" };
    survey.harmful_fields(|effect| {
        let finding = |(row, modifier): (usize, &Modifier)| {
            let (attribute, own) = (&modifier.attribute, value(modifier));
            let others = channels.get(&(attribute.key(), modifier.channel))?.iter().filter(|(value, _)| **value != own);
            let mut rivals = others.flat_map(|(_, effects)| effects).take(MOST_RIVALS);
            let rival = rivals.find(|rival| rival.id == effect.id || survey.can_overlap(effect, rival))?;
            let message = if rival.id == effect.id {
                format!("this effect overrides `{attribute}` twice, and only the {winner} row counts")
            } else {
                format!("`{}` also overrides `{attribute}`, and whichever lands {winner} wins", rival.id.name)
            };
            Some((modifier_path(row, "op"), message))
        };
        overrides(effect).filter_map(finding).collect()
    })
}
