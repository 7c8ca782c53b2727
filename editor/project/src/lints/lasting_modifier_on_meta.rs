//! A lasting modifier on a meta attribute, whose hook only a write sets off (V1, V10).

use super::*;

pub fn check(survey: &Survey) -> Vec<Warning> {
    let finding = |(row, Modifier { attribute, .. }): (usize, &Modifier)| {
        let message = format!(
            "`{attribute}` is a meta attribute, which passes on only what instant effects and ticks write to it"
        );
        (modifier_path(row, "attribute"), message)
    };
    survey.harmful_fields(|effect| {
        effect.lasting_modifiers().filter(|(_, modifier)| survey.is_meta(&modifier.attribute)).map(finding).collect()
    })
}
