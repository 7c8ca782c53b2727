//! Editing, opening and checking, without a window.

use std::cell::LazyCell;

use criterion::{BatchSize, Criterion};
use gasworks_analysis::preview::{Request, preview};
use gasworks_core::authoring::*;
use gasworks_project::{Document, Project, problems};
use tempfile::TempDir;

use crate::large;

/// What the window and its worker do for each frame of a dragged number.
pub fn edit_to_trace(criterion: &mut Criterion, large: &Project) {
    let mut document = Document::unplaced(large.clone());
    let mut damage = 10.0;
    criterion.bench_function("edit to the duel's trace", |bencher| {
        bencher.iter(|| {
            let simulated = document.project().clone();
            damage = if damage < 12.0 { damage + 0.25 } else { 10.0 };
            document.edit("change Magnitude in Burn", |project| {
                project.update("Burn".into(), |burn: &mut Effect| burn.modifiers[0].magnitude = damage.into());
            });
            assert!(!document.project().runs_like(&simulated));
            let preview = preview(&Request {
                before: document.before_last_edit().cloned(),
                ..Request::new(document.project().clone(), AssetId::new(Kind::Scenario, "Duel"))
            });
            assert!(preview.outcome.is_ok() && preview.ghost.is_some());
        });
    });
}

pub fn open_and_check(criterion: &mut Criterion, large: &Project) {
    let folder = LazyCell::new(|| {
        let folder = TempDir::new().unwrap();
        large::write(large, folder.path()).unwrap();
        folder
    });
    criterion.bench_function("open and check", |bencher| {
        let open_and_check = |folder| {
            let document = Document::open(folder).unwrap();
            assert_eq!(problems(document.project()), []);
            document
        };
        bencher.iter_batched(|| folder.path(), open_and_check, BatchSize::PerIteration);
    });
}
