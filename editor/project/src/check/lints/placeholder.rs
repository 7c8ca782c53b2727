//! An asset that still stands in for code, or for something that an import did not have.

use super::*;
use crate::edit::origin::{Origin, finish_placeholder, is_placeholder};

pub const CHECKS: &[Check] = &[Check::Assets(check)];

fn check(_: &Survey, &Surveyed { id, asset, .. }: &Surveyed) -> Vec<Warning> {
    if !is_placeholder(asset) {
        return Vec::new();
    }
    let source = Origin::of(asset).map(|origin| format!(" for `{}`", origin.source)).unwrap_or_default();
    let path = if id.kind == Kind::Calculation { FieldPath::of("placeholder") } else { FieldPath::default() };
    vec![warning(id, path, format!("this {} is a stand-in{source}, still to be filled in", id.kind.noun()))]
}

pub fn fix(_: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    let id = warning.asset.clone();
    Some(Fix::new("Mark as finished", move |project| {
        if let Some(asset) = project.bundle.assets.get_mut(&id) {
            finish_placeholder(asset);
        }
    }))
}
