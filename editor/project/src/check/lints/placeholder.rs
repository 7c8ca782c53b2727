//! An asset that still stands in for code, or for something that an import did not have, or that is only a sketch.

use super::*;
use crate::edit::origin::Origin;
use crate::edit::to_do::{Unfinished, finish};

pub const CHECKS: &[Check] = &[Check::Assets(check)];

fn check(_: &Survey, &Surveyed { id, asset, .. }: &Surveyed) -> Vec<Warning> {
    let Some(unfinished) = Unfinished::of(asset) else { return Vec::new() };
    let source =
        |joint: &str| Origin::of(asset).map(|origin| format!(" {joint} `{}`", origin.source)).unwrap_or_default();
    let message = match unfinished {
        Unfinished::Sketch { .. } => format!("this ability is a sketch{}, still to be checked", source("of")),
        Unfinished::Placeholder { .. } => {
            format!("this {} is a placeholder{}, still to be filled in", id.kind.noun(), source("for"))
        }
    };
    let path = if id.kind == Kind::Calculation { FieldPath::of("placeholder") } else { FieldPath::default() };
    vec![warning(id, path, message)]
}

pub fn fix(fixes: &Fixes, warning: &Diagnostic) -> Option<Fix> {
    let id = warning.asset.clone();
    let remedy = Unfinished::of(fixes.bundle.asset(&id)?)?.remedy();
    Some(Fix::new(remedy, move |project| {
        if let Some(asset) = project.bundle.assets.get_mut(&id) {
            finish(asset);
        }
    }))
}
