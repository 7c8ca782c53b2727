//! A multiplier on an effect that ticks. It writes the base at each tick, and is never undone (V1, V8).

use super::*;

fn multiplies(modifier: &Modifier) -> bool {
    matches!(modifier.op, Op::MultiplyAdditive | Op::MultiplyCompound | Op::DivideAdditive)
}

pub const CHECKS: &[Check] = &[Check::HarmfulFields(find)];

fn find(survey: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    let finding = |(row, modifier): (usize, &Modifier)| {
        let attribute = &modifier.attribute;
        // A share of a pool at each tick is a design.
        let is_meant = !multiplies(modifier) || survey.is_pool(attribute) || survey.is_meta(attribute);
        (!is_meant).then(|| {
            let message = format!(
                "each tick multiplies `{attribute}` again, and for good; for a passing change, use a second effect with no period"
            );
            (modifier_path(row, "op"), message)
        })
    };
    // So is an effect that is nothing but endless decay or interest.
    let is_decay = effect.duration == Duration::Infinite && effect.modifiers.iter().all(multiplies);
    effect.modifiers.iter().enumerate().filter(|_| effect.is_periodic() && !is_decay).filter_map(finding).collect()
}
