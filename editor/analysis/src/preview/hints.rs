//! What a quick preview does not show, and how to see it.

use gasworks_core::authoring::*;

use super::Traced;
use super::company::too_far;
use crate::report::{Timeline, rounded};

/// The most values that any `by_level` of the subject, or of what it brings, lists.
pub fn ranks(run: &Traced, subject: &AssetId) -> Option<usize> {
    let names = run.recording.names();
    let is_shown = |asset: &AssetId| {
        let is_applied = |event: &Event| matches!(event.happening, Happening::Applied { effect, .. } if Some(effect) == names.effect_called(asset));
        asset == subject || (asset.kind == Kind::Effect && run.events_that_matter().take(2_000).any(is_applied))
    };
    let mut most = None;
    for (site, _) in run.recording.trace.samples() {
        let Site { asset, text: Some(text), .. } = names.site(site) else { continue };
        if fold(text).contains(Function::ByLevel.name()) && is_shown(asset) {
            most = most.max(parse(text).ok().and_then(|expression| ranks_in(&expression)));
        }
    }
    most.filter(|ranks| *ranks > 1)
}

fn ranks_in(expression: &Expression) -> Option<usize> {
    match &expression.form {
        Form::Number(_) | Form::Word(_) => None,
        Form::Negate(inner) | Form::Not(inner) => ranks_in(inner),
        Form::Chain(first, rest) => rest.iter().map(|(_, part)| ranks_in(part)).fold(ranks_in(first), Option::max),
        Form::Call(Function::ByLevel, values) => Some(values.len()),
        Form::Call(_, arguments) => arguments.iter().filter_map(ranks_in).max(),
    }
}

/// For a subject that does nothing here because of how the preview is set up.
pub fn hint(run: &Traced, subject: &AssetId, timeline: &Timeline, ranks: Option<usize>) -> Option<String> {
    if let Some((distance, range)) = too_far(run) {
        let (distance, range) = (rounded(distance), rounded(range));
        return Some(format!(
            "The target is {distance} away, beyond the range of {range}. Bring it nearer under Setup."
        ));
    }
    let lanes = timeline.lanes.iter().filter(|lane| lane.topic.asset().as_ref() == Some(subject));
    let is_ever_on = lanes.flat_map(|lane| &lane.bars).any(|bar| !bar.is_inhibited);
    for (id, event) in run.recording.numbered(0..run.recording.trace.events.len()).take_while(|_| !is_ever_on) {
        let (Happening::Inhibited { effect, .. } | Happening::Refused { effect, .. }) = event.happening else {
            continue;
        };
        if run.recording.names().effect_called(subject) != Some(effect) {
            continue;
        }
        for Check { reason, site, evidence } in run.recording.trace.checks(id) {
            let formula = site.text.as_deref().unwrap_or("its formula");
            match (evidence, reason) {
                (Evidence::Formula { .. }, None) => {
                    return Some(format!(
                        "It is never on here. Under Setup, give the actors what makes {formula} true."
                    ));
                }
                (Evidence::Formula { .. }, Some(Reason::Removal)) => {
                    return Some(format!(
                        "It never lands here. Under Setup, give the actors what makes {formula} false."
                    ));
                }
                _ => {}
            }
        }
    }
    let is_flat = timeline.curves.is_empty();
    ranks
        .filter(|_| is_flat)
        .map(|ranks| format!("No attribute changes at this level. It has {ranks}: choose another under Setup."))
}
