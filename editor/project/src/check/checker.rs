//! Checks a project again and again, each time only as far as the edits since reach.

use std::sync::Arc;

use gasworks_core::authoring::{BundleDiff, ErrorCache, TrackedBundle};

use crate::check::lints::WarningCache;
use crate::check::problems;
use crate::{Problem, Project};

#[derive(Default)]
pub struct Checker {
    /// What the caches are for. It is taken out while they are updated, so after a panic they are not trusted.
    checked: Option<(Arc<Project>, ErrorCache, WarningCache)>,
}

impl Checker {
    /// The same as [`problems`](problems::problems).
    pub fn check(&mut self, project: &Arc<Project>) -> Vec<Problem> {
        let (diff, mut errors, mut warnings) = match self.checked.take() {
            Some((old, errors, warnings)) if old.is_partial() == project.is_partial() => {
                (BundleDiff::between(&old.bundle, &project.bundle), errors, warnings)
            }
            _ => (BundleDiff::total(), ErrorCache::default(), WarningCache::default()),
        };
        let bundle = TrackedBundle::new(&project.bundle);
        let found = problems::listed(project, errors.update(&bundle, &diff), warnings.update(project, &bundle, &diff));
        self.checked = Some((project.clone(), errors, warnings));
        found
    }
}
