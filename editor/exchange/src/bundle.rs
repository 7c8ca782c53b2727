//! A project as the one file that a game loads.

use std::sync::Arc;

use gasworks_core::authoring::*;
use gasworks_project::ExportFormat;

/// What a game needs of a project: no layouts or comment boxes, and as a rule no scenarios.
pub(super) fn for_a_game(bundle: &Bundle, with_scenarios: bool) -> Bundle {
    let mut bundle = bundle.clone();
    let kept = bundle.assets.iter().filter(|(id, _)| with_scenarios || id.kind != Kind::Scenario);
    bundle.assets = kept.map(|(id, asset)| (id.clone(), without_layout(asset))).collect();
    bundle
}

pub(super) fn without_layout(asset: &Asset) -> Asset {
    let mut asset = asset.clone();
    match &mut asset {
        Asset::Ability(ability) => {
            let ability = Arc::make_mut(ability);
            (ability.layout, ability.comment_boxes) = Default::default();
        }
        Asset::Calculation(calculation) => {
            let calculation = Arc::make_mut(calculation);
            (calculation.layout, calculation.comment_boxes) = Default::default();
        }
        _ => {}
    }
    asset
}

/// The bundle, if `text` is just what exporting it gives: with no comment, graph layout or spelling of a person's.
pub(super) fn earlier_export(text: &str, format: ExportFormat) -> Option<Bundle> {
    let is_json = format == ExportFormat::Json;
    let bundle = for_a_game(&if is_json { Bundle::from_json(text) } else { Bundle::from_ron(text) }.ok()?, true);
    let again = if is_json { bundle.to_json() } else { bundle.to_ron() };
    // An earlier release wrote another format's number.
    let is_same = |(old, new): (&str, &str)| {
        old == new || new.contains("format") && old.replace(char::is_numeric, "") == new.replace(char::is_numeric, "")
    };
    (text.lines().count() == again.lines().count() && text.lines().zip(again.lines()).all(is_same)).then_some(bundle)
}

/// Those that the project itself has dropped since its last export with scenarios are no loss.
pub(super) fn loses_scenarios(old: &Bundle, project: &Bundle, with_scenarios: bool) -> bool {
    let is_same_project = !old.name.is_empty() && old.name == project.name;
    let is_kept = |name: &Name| with_scenarios && (is_same_project || project.get::<Scenario>(name).is_some());
    !old.names(Kind::Scenario).all(is_kept)
}

pub(super) fn is_schema(text: &str) -> bool {
    let Ok(schema) = serde_json::from_str::<serde_json::Value>(text) else { return false };
    schema["$defs"].is_object()
        && schema["title"].as_str().is_some_and(|title| title.starts_with("Gasworks bundle, format "))
}
