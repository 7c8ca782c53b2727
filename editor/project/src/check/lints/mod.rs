//! Warnings: things that run, but are probably not what was meant. One file for each, with its fix.

mod ability_never_granted;
mod bad_stopping_distance;
mod cache;
mod caller_never_set;
mod chance_over_one;
mod cooldown_not_timed;
mod cost_gives;
mod cue_without_handler;
mod dead_option;
mod dead_stacking_option;
mod effect_loop;
mod empty_team;
mod execution_without_period;
mod fix;
mod fixes;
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

use crate::Project;
use crate::words::number;
pub use cache::WarningCache;
pub use fix::Fix;
pub use fixes::Fixes;
pub use step_after_end::too_late;
use survey::*;

/// One pass of a lint. Warnings are listed by lint, then by pass, then by asset.
enum Check {
    Assets(fn(&Survey, &Surveyed) -> Vec<Warning>),
    /// Finds fields of effects that do nothing.
    DeadFields(Find),
    /// Finds fields of effects that do harm.
    HarmfulFields(Find),
    /// Runs whole when anything that it read changes, so it should only read the summaries of indexes.
    Project(fn(&Survey) -> Vec<Warning>),
}

/// Runs in every frame that shows the warning, so the work belongs in the fix's change.
/// The warning may be from an older version of the project.
type Mend = fn(&Fixes, &Diagnostic) -> Option<Fix>;

const LINTS: &[(DiagnosticCode, &[Check], Option<Mend>)] = {
    use DiagnosticCode::*;
    &[
        (UndeclaredTag, undeclared_tag::CHECKS, Some(undeclared_tag::fix)),
        (TagNeverGranted, tag_never_granted::CHECKS, None),
        (ImpossibleRequirement, impossible_requirement::CHECKS, None),
        (SelfInhibiting, self_inhibiting::CHECKS, None),
        (LastingFieldOnInstant, lasting_field_on_instant::CHECKS, Some(lasting_field_on_instant::fix)),
        (ExecutionWithoutPeriod, execution_without_period::CHECKS, Some(execution_without_period::fix)),
        (DeadStackingOption, dead_stacking_option::CHECKS, Some(dead_stacking_option::fix)),
        (DeadOption, dead_option::CHECKS, Some(dead_option::fix)),
        (MaxDurationTooShort, max_duration_too_short::CHECKS, Some(max_duration_too_short::fix)),
        (ChanceOverOne, chance_over_one::CHECKS, Some(chance_over_one::fix)),
        (EffectLoop, effect_loop::CHECKS, None),
        (CallerNeverSet, caller_never_set::CHECKS, None),
        (CueWithoutHandler, cue_without_handler::CHECKS, Some(cue_without_handler::fix)),
        (PercentAsMultiplier, percent_as_multiplier::CHECKS, Some(percent_as_multiplier::fix)),
        (MultipliersReachZero, multipliers_reach_zero::CHECKS, Some(multipliers_reach_zero::fix)),
        (OverrideConflict, override_conflict::CHECKS, None),
        (LastingModifierOnMeta, lasting_modifier_on_meta::CHECKS, None),
        (LastingModifierOnPool, lasting_modifier_on_pool::CHECKS, Some(lasting_modifier_on_pool::fix)),
        (PeriodicMultiplier, periodic_multiplier::CHECKS, None),
        (LiveLoop, live_loop::CHECKS, Some(live_loop::fix)),
        (CooldownNotTimed, cooldown_not_timed::CHECKS, None),
        (CostGives, cost_gives::CHECKS, Some(cost_gives::fix)),
        (NeverCommits, never_commits::CHECKS, Some(never_commits::fix)),
        (UnreachableNode, unreachable_node::CHECKS, Some(unreachable_node::fix)),
        (AbilityNeverGranted, ability_never_granted::CHECKS, Some(ability_never_granted::fix)),
        (BadStoppingDistance, bad_stopping_distance::CHECKS, Some(bad_stopping_distance::fix)),
        (EmptyTeam, empty_team::CHECKS, None),
        (StepAfterEnd, step_after_end::CHECKS, Some(step_after_end::fix)),
        (Placeholder, placeholder::CHECKS, Some(placeholder::fix)),
        (UnknownAllow, unknown_allow::CHECKS, Some(unknown_allow::fix)),
    ]
};

pub fn warnings(project: &Project) -> Vec<Diagnostic> {
    WarningCache::default().update(project, &TrackedBundle::for_one_use(&project.bundle), &BundleDiff::total())
}

/// A diagnostic that has yet to get its lint's code.
#[derive(Clone, PartialEq)]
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
