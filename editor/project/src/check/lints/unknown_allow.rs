//! An entry of `allow` that silences nothing, because no warning has that code.

use strum::VariantArray;

use super::*;

fn codes() -> impl Iterator<Item = &'static str> {
    LINTS.iter().map(|(code, ..)| code.into())
}

fn is_known(entry: &Name) -> bool {
    codes().any(|code| code == entry.key())
}

pub const CHECKS: &[Check] = &[Check::Assets(check)];

fn check(_: &Survey, &Surveyed { id, asset, .. }: &Surveyed) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (path, entry) in listed(&["allow".into()], asset.allow()).into_iter().filter(|(_, entry)| !is_known(entry)) {
        warnings.push(if DiagnosticCode::VARIANTS.iter().any(|code| <&str>::from(code) == entry.key()) {
            warning(id, path, format!("`{entry}` is an error, and errors cannot be silenced"))
        } else {
            let suggestion = nearest(entry.as_str(), codes()).map(str::to_owned);
            Warning { suggestion, ..warning(id, path, format!("no warning has the code `{entry}`")) }
        });
    }
    warnings
}

pub fn fix(fixes: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    let Segment::Index(row) = warning.path.0.last()? else { return None };
    let entry = fixes.bundle.asset(&warning.asset)?.allow().get(*row).filter(|entry| !is_known(entry))?.clone();
    let meant = warning.suggestion.as_deref().map(Name::from);
    let label = meant.as_ref().map_or_else(|| "Remove the code".into(), |meant| format!("Change to {meant}"));
    Some(Fix::in_allow(label, warning, move |allow| {
        *allow = allow.drain(..).filter_map(|held| if held == entry { meant.clone() } else { Some(held) }).collect();
    }))
}
