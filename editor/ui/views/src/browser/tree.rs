//! The rows of the asset list: folders, or kinds where there are none, with own effects under their abilities.

use std::collections::{HashMap, HashSet};

use gasworks_core::authoring::*;
use gasworks_project::refactor::ownership::Ownership;
use gasworks_project::{Folder, Project};

/// What is worked on most comes first.
const KINDS: [Kind; 9] = [
    Kind::Ability,
    Kind::Effect,
    Kind::Actor,
    Kind::Scenario,
    Kind::Calculation,
    Kind::AttributeSet,
    Kind::CurveTable,
    Kind::Cue,
    Kind::Tags,
];

/// A row that folds.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Branch {
    Folder(Folder),
    Kind(Kind),
    Ability(AssetId),
}

/// Kinds start open, and the rest closed.
#[derive(Clone, Default, PartialEq)]
pub struct Folds {
    toggled: HashSet<Branch>,
}

impl Folds {
    pub fn is_open(&self, branch: &Branch) -> bool {
        self.toggled.contains(branch) != matches!(branch, Branch::Kind(_))
    }

    pub fn set(&mut self, branch: Branch, is_open: bool) {
        if self.is_open(&branch) != is_open {
            widgets::toggle_in(&mut self.toggled, branch);
        }
    }
}

pub enum Line {
    Folder(Folder),
    Kind(Kind),
    /// With its depth.
    Asset(AssetId, usize),
    /// How many files did not load.
    Unreadable(usize),
}

/// The rows that an asset is under, outermost first. One at the top counts as under its kind.
pub fn branches_above(project: &Project, ownership: &Ownership, id: &AssetId) -> Vec<Branch> {
    let owner = ownership.owner(id);
    let listed = owner.unwrap_or(id);
    let folder = &project.folder(listed).0;
    let mut branches: Vec<Branch> =
        (1..=folder.len()).map(|depth| Branch::Folder(Folder(folder[..depth].to_vec()))).collect();
    if folder.is_empty() {
        branches.push(Branch::Kind(listed.kind));
    }
    branches.extend(owner.cloned().map(Branch::Ability));
    branches
}

/// Folders first at each level, then assets by kind and name.
pub fn lines(project: &Project, ownership: &Ownership, folds: &Folds) -> Vec<Line> {
    let mut by_folder: HashMap<&Folder, Vec<&AssetId>> = HashMap::new();
    for id in project.ids().filter(|id| ownership.owner(id).is_none()) {
        by_folder.entry(project.folder(id)).or_default().push(id);
    }
    let mut folders: Vec<_> = by_folder.into_iter().collect();
    folders.sort_by_cached_key(|(folder, _)| {
        let names = folder.0.iter().map(|name| (false, fold(name), name.clone()));
        names.chain([(true, String::new(), String::new())]).collect::<Vec<_>>()
    });

    let mut lines = Vec::new();
    let add = |lines: &mut Vec<Line>, id: &AssetId, depth: usize| {
        lines.push(Line::Asset(id.clone(), depth));
        if id.kind == Kind::Ability && folds.is_open(&Branch::Ability(id.clone())) {
            lines.extend(ownership.effects(id).iter().map(|own| Line::Asset(own.id.clone(), depth + 1)));
        }
    };
    if !project.unreadable.is_empty() {
        lines.push(Line::Unreadable(project.unreadable.len()));
    }
    if let [(Folder(path), assets)] = &folders[..]
        && path.is_empty()
    {
        for kind in KINDS.into_iter().filter(|kind| assets.iter().any(|id| id.kind == *kind)) {
            lines.push(Line::Kind(kind));
            if folds.is_open(&Branch::Kind(kind)) {
                for id in assets.iter().filter(|id| id.kind == kind) {
                    add(&mut lines, id, 1);
                }
            }
        }
        return lines;
    }
    let mut listed = HashSet::new();
    'folders: for (folder, assets) in folders {
        for outer in (1..=folder.0.len()).map(|depth| Folder(folder.0[..depth].to_vec())) {
            if listed.insert(outer.clone()) {
                lines.push(Line::Folder(outer.clone()));
            }
            if !folds.is_open(&Branch::Folder(outer)) {
                continue 'folders;
            }
        }
        for id in assets {
            add(&mut lines, id, folder.0.len());
        }
    }
    lines
}
