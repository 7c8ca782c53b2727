//! An asset may not use an old name (B4). Its error says what the thing is called now, and has a fix.

use gasworks_core::authoring::*;

use crate::refactor::rename::{Renaming, present_name};
use crate::{Fixes, Project};

/// The rename that the name at fault has missed.
pub(super) fn missed_rename(project: &Project, fixes: &Fixes, error: &Diagnostic) -> Option<Renaming> {
    use DiagnosticCode::{MissingAsset, MissingAttribute, MissingCurve};
    if project.bundle.renamed.is_empty() || !matches!(error.code, MissingAsset | MissingAttribute | MissingCurve) {
        return None;
    }
    let what = fixes.referent_at(error)?;
    let now = present_name(&project.bundle, &what)?;
    Some(Renaming::new(what, now))
}

pub(super) fn explain(project: &Project, errors: &mut [Diagnostic]) {
    let fixes = Fixes::new(project);
    for error in errors {
        if let Some(renaming) = missed_rename(project, &fixes, error) {
            error.message += ", since it was renamed";
            error.suggestion = Some(renaming.to.to_string());
        }
    }
}
