//! Editing, opening and checking, without a window.

use std::cell::LazyCell;
use std::sync::Arc;

use criterion::{BatchSize, Criterion};
use gasworks_analysis::preview::{Previewer, Request};
use gasworks_core::authoring::*;
use gasworks_project::refactor::rename::Renaming;
use gasworks_project::{Checker, Document, Folder, Item, Project, problems};
use tempfile::TempDir;

use crate::large;

/// What the window and its worker do for each frame of a dragged number.
pub fn edit_to_trace(criterion: &mut Criterion, large: &Project) {
    let mut document = Document::unplaced(large.clone());
    let (mut previewer, mut shown, mut damage) = (Previewer::default(), None, 10.0);
    criterion.bench_function("edit to the duel's trace", |bencher| {
        bencher.iter(|| {
            let simulated = document.project().clone();
            damage = if damage < 12.0 { damage + 0.25 } else { 10.0 };
            document.edit("change Magnitude in Burn", |project| {
                project.update("Burn".into(), |burn: &mut Effect| burn.modifiers[0].magnitude = damage.into());
            });
            assert!(!document.project().runs_like(&simulated));
            let preview = previewer.preview(&Request {
                before: document.before_last_edit().cloned(),
                ..Request::new(document.project().clone(), AssetId::new(Kind::Scenario, "Duel"))
            });
            assert!(preview.outcome.is_ok() && preview.ghost.is_some());
            shown.replace(preview)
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

type Edit = fn(&mut Project);

/// What the worker of the checks does after one edit. The edit is made and undone in turn.
pub fn check_again(criterion: &mut Criterion, large: &Project) {
    let edits: [(&str, Edit); 11] = [
        ("a number in an effect", |project| {
            project.update("Burn".into(), |burn: &mut Effect| burn.modifiers[0].magnitude = 11.0.into());
        }),
        ("a node of the long graph", |project| {
            project.update(large::LONG_GRAPH.into(), |ability: &mut Ability| ability.nodes[100].1 = Node::End);
        }),
        ("a tag declared", |project| project.declare_tag(&"State.Debuff.Dazed".into())),
        ("an undeclared tag used", |project| {
            project.update("Burn".into(), |burn: &mut Effect| burn.granted_tags.push("State.Debuf.Burning".into()));
        }),
        ("an asset added", |project| {
            let copy = project.bundle.assets[&effect("Druid0FlareMark")].clone();
            project.put(Item::new("Ember", Folder::default(), copy));
        }),
        ("an asset renamed", |project| {
            let renaming = Renaming::new(Referent::Asset(effect("Druid0FlareMark")), "Ember");
            *project = renaming.apply(project).unwrap().project;
        }),
        ("an asset deleted", |project| project.remove(&effect("Druid0FlareMark"))),
        ("an attribute added", |project| project.declare_attribute(&"Luck".into(), Attribute::default())),
        ("the parent of every hero", |project| {
            project.update("Hero".into(), |hero: &mut Actor| hero.radius = Number(41.0));
        }),
        ("a calculation that every hit calls", |project| {
            project.update("WeaponHit".into(), |hit: &mut Calculation| hit.inputs[0].1 = Number(7.0));
        }),
        ("a redirect added", |project| {
            project.update("Guild0".into(), |tags: &mut Tags| tags.redirects.set("Old".into(), "State".into()));
        }),
    ];
    for (name, edit) in edits {
        let mut prepared = None;
        criterion.bench_function(&format!("check again/{name}"), |bencher| {
            let (versions, checker) = prepared.get_or_insert_with(|| {
                let mut edited = large.clone();
                edit(&mut edited);
                let (versions, mut checker) = ([edited, large.clone()].map(Arc::new), Checker::default());
                for version in &versions {
                    assert_eq!(checker.check(version), problems(version));
                }
                (versions, checker)
            });
            bencher.iter(|| {
                let found = checker.check(&versions[0]);
                versions.swap(0, 1);
                found
            });
        });
    }
    let large = Arc::new(large.clone());
    criterion.bench_function("check again/from nothing", |bencher| {
        bencher.iter_with_large_drop(|| {
            let mut checker = Checker::default();
            checker.check(&large);
            checker
        });
    });
}

fn effect(name: &str) -> AssetId {
    AssetId::new(Kind::Effect, name)
}
