//! Warnings: things that run, but are probably not what was meant. One file for each, with its fix.

mod ability_never_granted;
mod caller_never_set;
mod chance_over_one;
mod cooldown_not_timed;
mod cost_gives;
mod cue_without_handler;
mod dead_stacking_option;
mod effect_loop;
mod execution_without_period;
mod fix;
mod impossible_requirement;
mod lasting_field_on_instant;
mod lasting_modifier_on_meta;
mod lasting_modifier_on_pool;
mod live_loop;
mod max_duration_too_short;
mod multipliers_reach_zero;
mod never_commits;
mod override_conflict;
mod percent_as_multiplier;
mod periodic_multiplier;
mod placeholder;
mod self_inhibiting;
mod step_after_end;
mod survey;
mod tag_never_granted;
mod undeclared_tag;
mod unknown_allow;
mod unreachable_node;

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::*;

use super::Project;
use crate::words::number;
pub use fix::Fix;
use survey::*;

type Check = fn(&Survey) -> Vec<Warning>;
/// Runs in every frame that shows the warning, so the work belongs in the fix's change.
/// The warning may be from an older version of the project.
type Mend = fn(&Project, &Diagnostic) -> Option<Fix>;

const LINTS: &[(DiagnosticCode, Check, Option<Mend>)] = {
    use DiagnosticCode::*;
    &[
        (UndeclaredTag, undeclared_tag::check, Some(undeclared_tag::fix)),
        (TagNeverGranted, tag_never_granted::check, None),
        (ImpossibleRequirement, impossible_requirement::check, None),
        (SelfInhibiting, self_inhibiting::check, None),
        (LastingFieldOnInstant, lasting_field_on_instant::check, Some(lasting_field_on_instant::fix)),
        (ExecutionWithoutPeriod, execution_without_period::check, Some(execution_without_period::fix)),
        (DeadStackingOption, dead_stacking_option::check, Some(dead_stacking_option::fix)),
        (MaxDurationTooShort, max_duration_too_short::check, Some(max_duration_too_short::fix)),
        (ChanceOverOne, chance_over_one::check, Some(chance_over_one::fix)),
        (EffectLoop, effect_loop::check, None),
        (CallerNeverSet, caller_never_set::check, None),
        (CueWithoutHandler, cue_without_handler::check, Some(cue_without_handler::fix)),
        (PercentAsMultiplier, percent_as_multiplier::check, Some(percent_as_multiplier::fix)),
        (MultipliersReachZero, multipliers_reach_zero::check, Some(multipliers_reach_zero::fix)),
        (OverrideConflict, override_conflict::check, None),
        (LastingModifierOnMeta, lasting_modifier_on_meta::check, None),
        (LastingModifierOnPool, lasting_modifier_on_pool::check, Some(lasting_modifier_on_pool::fix)),
        (PeriodicMultiplier, periodic_multiplier::check, None),
        (LiveLoop, live_loop::check, Some(live_loop::fix)),
        (CooldownNotTimed, cooldown_not_timed::check, None),
        (CostGives, cost_gives::check, Some(cost_gives::fix)),
        (NeverCommits, never_commits::check, Some(never_commits::fix)),
        (UnreachableNode, unreachable_node::check, Some(unreachable_node::fix)),
        (AbilityNeverGranted, ability_never_granted::check, Some(ability_never_granted::fix)),
        (StepAfterEnd, step_after_end::check, Some(step_after_end::fix)),
        (Placeholder, placeholder::check, Some(placeholder::fix)),
        (UnknownAllow, unknown_allow::check, Some(unknown_allow::fix)),
    ]
};

pub fn warnings(project: &Project) -> Vec<Diagnostic> {
    let survey = Survey::of(project);
    let mut warnings = Vec::new();
    for &(code, check, _) in LINTS {
        for Warning { asset, path, span, message, suggestion } in check(&survey) {
            if !allowed(&project.bundle, &asset).iter().any(|allowed| allowed.key() == <&str>::from(code)) {
                warnings.push(Diagnostic { code, asset, path, span, message, suggestion });
            }
        }
    }
    warnings
}

/// A diagnostic that has yet to get its lint's code.
struct Warning {
    asset: AssetId,
    path: FieldPath,
    span: Option<std::ops::Range<usize>>,
    message: String,
    suggestion: Option<String>,
}

fn warning(asset: &AssetId, path: FieldPath, message: impl Into<String>) -> Warning {
    Warning { asset: asset.clone(), path, span: None, message: message.into(), suggestion: None }
}

/// An asset's `allow`, which is inherited like any other field.
fn allowed(bundle: &Bundle, id: &AssetId) -> Vec<Name> {
    match bundle.assets.get(id) {
        Some(Asset::Effect(effect)) if effect.parent.is_some() => bundle.whole_effect(effect).allow,
        Some(Asset::Actor(actor)) if actor.parent.is_some() => bundle.whole_actor(actor).allow,
        asset => asset.map(|asset| asset.allow().to_vec()).unwrap_or_default(),
    }
}
