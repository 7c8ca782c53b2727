//! What an import leaves to be done by hand. Like an origin, it is kept in each asset's `data`.

use std::collections::{HashMap, HashSet};
use std::fmt;

use gasworks_core::authoring::*;
use indexmap::IndexMap;

use super::origin::{self, Origin};
use crate::Project;
use crate::refactor::usages::all_dependencies;
use crate::words::counted;

const SKETCH: &str = "sketch";
const NOT_ACCEPTED: &str = "not yet accepted";
/// Starts the key of each task.
const TASK: &str = "to_do ";

/// From this many assets on, a task that they share is listed once.
const FEWEST_SHARING: usize = 4;

/// One asset's share, or one task that many have.
#[derive(Clone, Debug, PartialEq)]
pub struct ToDo {
    pub id: AssetId,
    /// Those that have the same task.
    pub others: Vec<AssetId>,
    /// How many assets depend on it or on the others, at any remove.
    pub dependents: usize,
    pub unfinished: Option<Unfinished>,
    pub tasks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unfinished {
    Placeholder { is_code: bool },
    Sketch { comment_boxes: usize },
}

impl Unfinished {
    pub fn of(asset: &Asset) -> Option<Self> {
        match Ability::of(asset) {
            Some(ability) if is_sketch(ability) => Some(Self::Sketch { comment_boxes: ability.comment_boxes.len() }),
            _ if origin::is_placeholder(asset) => {
                let is_in_code = Origin::of(asset).is_some_and(|origin| origin.source.starts_with("/Script/"));
                Some(Self::Placeholder { is_code: is_in_code || asset.kind() == Kind::Calculation })
            }
            _ => None,
        }
    }

    /// What a button that ends this says.
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Placeholder { .. } => "Mark as finished",
            Self::Sketch { .. } => "Accept the sketch",
        }
    }
}

impl fmt::Display for Unfinished {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Placeholder { is_code: true } => f.write_str("a placeholder: write what its code does"),
            Self::Placeholder { is_code: false } => f.write_str("a placeholder: import the real asset, or fill it in"),
            Self::Sketch { comment_boxes: 0 } => f.write_str("a sketch of its Blueprint: check it, and accept it"),
            Self::Sketch { comment_boxes } => {
                write!(f, "a sketch of its Blueprint: see to {}, and accept it", counted(*comment_boxes, "comment"))
            }
        }
    }
}

impl ToDo {
    pub fn assets(&self) -> impl Iterator<Item = &AssetId> {
        [&self.id].into_iter().chain(&self.others)
    }

    /// To follow its asset's name.
    pub fn others_words(&self) -> String {
        if self.others.is_empty() { String::new() } else { format!(" and {} others", self.others.len()) }
    }

    pub fn use_words(&self) -> String {
        if self.dependents == 0 { "not used".into() } else { format!("used by {}", self.dependents) }
    }
}

pub fn is_sketch(ability: &Ability) -> bool {
    ability.data.iter().any(|(key, text)| key.key() == SKETCH && text == NOT_ACCEPTED)
}

pub fn mark_as_sketch(ability: &mut Ability) {
    ability.data.set(SKETCH.into(), NOT_ACCEPTED.into());
}

/// Accepts a sketch, or takes a placeholder as filled in.
pub fn finish(asset: &mut Asset) {
    if Ability::of(asset).is_some_and(is_sketch) {
        asset.data_mut().retain(|(key, _)| key.key() != SKETCH);
    } else {
        origin::finish_placeholder(asset);
    }
}

fn is_task(key: &Name) -> bool {
    key.key().strip_prefix(TASK).is_some_and(|number| number.parse::<usize>().is_ok())
}

pub fn tasks(asset: &Asset) -> Vec<&str> {
    asset.data().iter().filter(|(key, _)| is_task(key)).map(|(_, task)| task.as_str()).collect()
}

pub fn with_tasks(mut asset: Asset, tasks: &[String]) -> Asset {
    asset.data_mut().retain(|(key, _)| !is_task(key));
    let keyed = tasks.iter().zip(1..).map(|(task, number)| (format!("{TASK}{number}").as_str().into(), task.clone()));
    asset.data_mut().extend(keyed);
    asset
}

pub fn tick_off(asset: &mut Asset, task: &str) {
    asset.data_mut().retain(|(key, held)| !is_task(key) || held != task);
}

pub(super) fn is_mark((key, text): &(Name, String)) -> bool {
    is_task(key) || key.key() == SKETCH && text == NOT_ACCEPTED
}

pub fn without_marks(mut asset: Asset) -> Asset {
    if asset.data().iter().any(is_mark) {
        asset.data_mut().retain(|entry| !is_mark(entry));
    }
    asset
}

/// Most used first.
pub fn list(project: &Project) -> Vec<ToDo> {
    let mut holders = IndexMap::<&str, Vec<AssetId>>::new();
    for (id, asset) in &project.bundle.assets {
        for task in tasks(asset) {
            holders.entry(task).or_default().push(id.clone());
        }
    }
    holders.retain(|_, holders| holders.len() >= FEWEST_SHARING);
    let mut list = Vec::new();
    for (task, ids) in &holders {
        let (id, others, tasks) = (ids[0].clone(), ids[1..].to_vec(), vec![(*task).to_owned()]);
        list.push(ToDo { id, others, dependents: 0, unfinished: None, tasks });
    }
    for (id, asset) in &project.bundle.assets {
        let own = tasks(asset).into_iter().filter(|task| !holders.contains_key(task));
        let (unfinished, tasks): (_, Vec<String>) = (Unfinished::of(asset), own.map(String::from).collect());
        if unfinished.is_some() || !tasks.is_empty() {
            list.push(ToDo { id: id.clone(), others: Vec::new(), dependents: 0, unfinished, tasks });
        }
    }
    if list.is_empty() {
        return list;
    }
    let mut users = HashMap::<AssetId, Vec<&AssetId>>::new();
    for (user, used) in all_dependencies(project) {
        for used in used.into_keys() {
            users.entry(used).or_default().push(user);
        }
    }
    for item in &mut list {
        let (mut seen, mut pending) = (HashSet::<_>::from_iter(item.assets()), Vec::from_iter(item.assets()));
        while let Some(next) = pending.pop() {
            pending.extend(users.get(next).into_iter().flatten().copied().filter(|user| seen.insert(user)));
        }
        item.dependents = seen.len() - 1 - item.others.len();
    }
    list.sort_by_key(|item| std::cmp::Reverse(item.dependents + item.others.len()));
    list
}
