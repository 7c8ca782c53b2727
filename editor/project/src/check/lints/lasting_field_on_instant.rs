//! A field that only an entry has a use for, on an effect that never becomes one (E3, E4).

use super::*;

/// `removal` and `until` are not among them, because they also refuse (E2).
const LASTING_FIELDS: [(EffectField, &str); 12] = [
    (EffectField::Period, "never ticks"),
    (EffectField::Stacking, "never stacks"),
    (EffectField::GrantedTags, "grants no tags"),
    (EffectField::BlockedAbilityTags, "blocks no abilities"),
    (EffectField::Ongoing, "is never inhibited"),
    (EffectField::While, "is never inhibited"),
    (EffectField::Exclusive, "competes with nothing"),
    (EffectField::Area, "holds no area"),
    (EffectField::Immunity, "gives no immunity"),
    (EffectField::OnExpiry, "never expires"),
    (EffectField::OnEvent, "hears no events"),
    (EffectField::GrantedAbilities, "grants no abilities"),
];

pub const CHECKS: &[Check] = &[Check::DeadFields(find)];

fn find(_: &Survey, effect: &WholeEffect) -> Vec<Finding> {
    if effect.is_lasting() {
        return Vec::new();
    }
    let finding = |(field, what): &(EffectField, &str)| {
        (FieldPath::of(field.key()), format!("an instant effect {what}; it needs a duration for that"))
    };
    LASTING_FIELDS.iter().filter(|(field, _)| !effect.is_default(*field)).map(finding).collect()
}

pub fn fix(_: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    // Queries still see granted tags (G4), so without them it might get past an immunity.
    let field = effect_field(&warning.path).filter(|field| *field != EffectField::GrantedTags)?;
    Some(Fix::in_asset("Remove the field", warning, move |effect: &mut Effect| effect.revert(field)))
}
