//! A lasting modifier on a meta attribute, whose hook only a write sets off (V1, V10).

use super::*;

pub const CHECKS: &[Check] = &[Check::HarmfulFields(find)];

fn find(survey: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    let finding = |(row, Modifier { attribute, .. }): (usize, &Modifier)| {
        let message = format!(
            "`{attribute}` is a meta attribute, which passes on only what instant effects and ticks write to it"
        );
        (modifier_path(row, "attribute"), message)
    };
    effect.lasting_modifiers().filter(|(_, modifier)| survey.is_meta(&modifier.attribute)).map(finding).collect()
}
