//! A multiplier on an effect that ticks. It writes the base at each tick, and is never undone (V1, V8).

use super::*;

fn multiplies(modifier: &Modifier) -> bool {
    matches!(modifier.op, Op::MultiplyAdditive | Op::MultiplyCompound | Op::DivideAdditive)
}

pub fn check(survey: &Survey) -> Vec<Warning> {
    let finding = |(row, modifier): (usize, &Modifier)| {
        let attribute = &modifier.attribute;
        // A share of a pool at each tick is a design.
        let is_meant = !multiplies(modifier) || survey.pools.contains(attribute.key()) || survey.is_meta(attribute);
        (!is_meant).then(|| {
            let message = format!(
                "each tick multiplies `{attribute}` again, and for good; for a passing change, use a second effect with no period"
            );
            (modifier_path(row, "op"), message)
        })
    };
    survey.harmful_fields(|effect| {
        // So is an effect that is nothing but endless decay or interest.
        let is_decay = effect.duration == Duration::Infinite && effect.modifiers.iter().all(multiplies);
        effect.modifiers.iter().enumerate().filter(|_| effect.is_periodic() && !is_decay).filter_map(finding).collect()
    })
}
