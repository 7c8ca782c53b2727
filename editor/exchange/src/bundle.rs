//! A project as the one file that a game loads.

use std::sync::Arc;

use gasworks_core::authoring::*;
use gasworks_project::ExportFormat;
use gasworks_project::edit::origin::{self, Origin};
use gasworks_project::edit::{sheet_links, to_do};

/// What a game needs of a project: no layouts, comment boxes, to-do notes or paths of sheets, and as a rule no scenarios.
pub(super) fn for_a_game(bundle: &Bundle, with_scenarios: bool) -> Bundle {
    let mut bundle = trimmed(bundle, with_scenarios, |asset| to_do::without_marks(without_local_paths(asset)));
    bundle.renamed.retain(|entry| with_scenarios || entry.kind != RenameKind::Asset(Kind::Scenario));
    bundle
}

fn trimmed(bundle: &Bundle, with_scenarios: bool, trim: fn(Asset) -> Asset) -> Bundle {
    let mut bundle = bundle.clone();
    let kept = bundle.assets.iter().filter(|(id, _)| with_scenarios || id.kind != Kind::Scenario);
    bundle.assets = kept.map(|(id, asset)| (id.clone(), trim(without_layout(asset)))).collect();
    bundle
}

/// A sheet's origin names a folder on the designer's machine. One in Unreal starts with a slash.
fn without_local_paths(asset: Asset) -> Asset {
    let is_from_file = Origin::of(&asset).is_some_and(|origin| !origin.stands_in && !origin.source.starts_with('/'));
    if is_from_file && matches!(asset.kind(), Kind::CurveTable | Kind::Actor | Kind::Tags)
        || !origin::sheet_rows(&asset).is_empty()
    {
        origin::unmarked(asset)
    } else {
        sheet_links::without_marks(asset)
    }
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
    let bundle = if is_json { Bundle::from_json(text) } else { Bundle::from_ron(text) }.ok()?;
    // Earlier releases exported the origins of sheets, but never a link.
    let bundle = trimmed(&bundle, true, sheet_links::without_marks);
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
