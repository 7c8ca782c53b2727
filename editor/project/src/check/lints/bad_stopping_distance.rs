//! A walker that can never stand still, or that stands where nothing of its rotation reaches (P10).

use super::*;

pub const CHECKS: &[Check] = &[Check::Assets(check)];

enum Flaw {
    /// It backs off from further away than it walks to.
    Dithers { retreat: f64, stop: f64 },
    /// `range` is the longest of its rotation.
    OutOfRange { range: f64, stop: f64 },
}

/// `target` is the radius of what it walks to, where that is known.
fn flaw(bundle: &TrackedBundle, whole: &Actor, target: Option<f64>) -> Option<Flaw> {
    let movement = whole.movement.as_ref()?;
    let stop = match &movement.approach {
        Some(approach) => Estimate::of(bundle, approach)?,
        // An unknown target may be as small as it likes, but is taken to be no larger than is usual.
        None => Estimate {
            least: whole.radius.0 + target.unwrap_or(0.0),
            most: whole.radius.0 + target.unwrap_or(Actor::default().radius.0),
        },
    };
    if let Some(retreat) = Estimate::of(bundle, &movement.retreat)
        && tolerance::less(stop.most, retreat.least)
    {
        return Some(Flaw::Dithers { retreat: retreat.least, stop: stop.most });
    }
    let mut longest: Option<f64> = None;
    for rule in &whole.rotation {
        let range = Estimate::of(bundle, bundle.get::<Ability>(&rule.ability)?.range.as_ref()?)?.most;
        longest = Some(longest.map_or(range, |longest| longest.max(range)));
    }
    let range = longest.filter(|range| tolerance::less(*range, stop.least))?;
    Some(Flaw::OutOfRange { range, stop: stop.least })
}

/// Of an actor in this asset, with all that it inherits.
fn flaw_in(bundle: &TrackedBundle, asset: &Asset, whole: &Actor) -> Option<Flaw> {
    let target = match (Scenario::of(asset), &whole.target) {
        (Some(scenario), Some(name)) if whole.retarget.is_none() => scenario.actors.find(name),
        _ => None,
    };
    flaw(bundle, whole, target.map(|target| bundle.whole_actor(target).radius.0))
}

fn check(survey: &Survey, subject: &Surveyed) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (path, own) in subject.actors() {
        let whole = survey.bundle.whole_actor(own);
        let Some(found) = flaw_in(survey.bundle, subject.asset, &whole) else { continue };
        let is_written = own.writes(ActorField::Movement);
        let parent = || survey.bundle.whole_actor(&Actor { parent: own.parent.clone(), ..Actor::default() });
        // An inherited mistake is reported where it is written.
        if !is_written && flaw(survey.bundle, &parent(), None).is_some() {
            continue;
        }
        let (field, message) = match found {
            Flaw::Dithers { retreat, stop } => {
                let (retreat, stop) = (number(retreat), number(stop));
                (
                    "retreat",
                    format!("it comes as near as {stop} and backs off within {retreat}, so it never stands still"),
                )
            }
            Flaw::OutOfRange { range, stop } => {
                let (range, stop) = (number(range), number(stop));
                (
                    "approach",
                    format!("it stops {stop} from its target, and its rotation reaches no further than {range}"),
                )
            }
        };
        let path = path.join("movement");
        warnings.push(warning(subject.id, if is_written { path.join(field) } else { path }, message));
    }
    warnings
}

pub fn fix(fixes: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    let asset = fixes.bundle.asset(&warning.asset)?;
    let own = match &warning.path.0[..] {
        [Segment::Field("actors"), Segment::Key(name), ..] => Scenario::of(asset)?.actors.find(name)?,
        _ => Actor::of(asset)?,
    };
    let mut whole = fixes.bundle.whole_actor(own);
    let found = flaw_in(&fixes.bundle, asset, &whole)?;
    let movement = whole.movement.as_mut()?;
    let distance = match found {
        Flaw::Dithers { .. } => movement.retreat.constant()?,
        Flaw::OutOfRange { range, .. } => {
            movement.retreat = movement.retreat.constant()?.min(range).into();
            range
        }
    };
    movement.approach = Some(distance.into());
    let label = format!("Stop at {}", number(distance));
    Some(Fix::in_actor(label, warning, move |actor| actor.take(ActorField::Movement, &whole)))
}
