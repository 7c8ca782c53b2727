//! Renames a tag, an attribute, a curve or an asset, wherever it is used.

mod new_names;
mod tags;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::PathBuf;

use gasworks_core::authoring::*;
use rayon::prelude::*;

use super::{Item, Project, sort_key};
use crate::words::counted;
pub use new_names::NewNames;

#[derive(Clone, Debug, PartialEq)]
pub struct Renaming {
    pub what: Referent,
    /// In full: `Table.Row` for a curve.
    pub to: Name,
    /// A tag may become one with another that exists.
    pub merges: bool,
}

#[derive(Clone, Debug)]
pub struct Renamed {
    pub project: Project,
    /// Those of one asset stand together.
    pub changes: Vec<Change>,
    pub skipped: Vec<Skipped>,
}

/// Names the asset and the field as they were. With no path, it is the asset's own name.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub asset: AssetId,
    pub path: FieldPath,
    pub old: String,
    pub new: String,
}

/// A place that may use the name, and is left as it is.
#[derive(Clone, Debug, PartialEq)]
pub enum Skipped {
    Formula(AssetId, FieldPath),
    File(PathBuf),
    /// Typing that holds the name, in an asset that did not use it when it last read.
    Draft(PathBuf),
    /// A bundle's second asset of one name.
    Repeat(AssetId),
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Formula(asset, path) => write!(f, "{path} of {asset} does not parse, so it keeps the old name"),
            Self::File(file) => write!(f, "{} did not load, so nothing is renamed in it", file.display()),
            Self::Draft(file) => write!(f, "the text of {} has an error, so it keeps the old name", file.display()),
            Self::Repeat(asset) => write!(f, "{asset} repeats another's name, so nothing is renamed in it"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("there is no {} `{}`{}", .0.noun(), .0.name(), .1.as_ref().map(|near| format!("; did you mean `{near}`?")).unwrap_or_default())]
    Missing(Referent, Option<String>),
    #[error("the file of {0} did not load, and has to be mended first")]
    NotLoaded(AssetId),
    #[error("the text of {} has an error; mend it or discard that typing first", .0.display())]
    Draft(PathBuf),
    #[error("it has this name already")]
    Unchanged,
    #[error("this cannot be the name: {0}")]
    Invalid(&'static str),
    #[error("the {} `{}` already exists", .0.noun(), .0.name())]
    Taken(Referent),
    #[error("a curve stays in its table, so its name starts with `{0}.`")]
    OtherTable(Name),
    #[error("only tags can be merged")]
    NoTag,
    #[error("a redirect would turn `{0}` into another tag")]
    Redirected(Tag),
    #[error("`{0}` is redirected to `{1}`, so rename that one")]
    Alias(Tag, Tag),
    #[error("{path} of {asset} would have two different values for `{key}`")]
    Collision { asset: AssetId, path: FieldPath, key: Name },
    #[error("{path} of {asset} would not parse with this name in it")]
    Unparsable { asset: AssetId, path: FieldPath },
}

impl Refusal {
    /// Whether asking for a merge would get past it.
    pub fn calls_for_a_merge(&self) -> bool {
        matches!(self, Self::Taken(Referent::Tag(_)))
    }
}

/// What the walk finds in each asset.
type Survey<'a> = [(&'a AssetId, &'a Asset, Walker)];

impl Renaming {
    pub fn new(what: Referent, to: impl Into<Name>) -> Self {
        Self { what, to: to.into(), merges: false }
    }

    /// Names the undo step.
    pub fn label(&self) -> String {
        let (verb, joint) = if self.merges { ("merge", "into") } else { ("rename", "to") };
        format!("{verb} {} {} {joint} {}", self.what.noun(), self.what.name(), self.to)
    }

    /// What a name becomes, if it is the one renamed, a tag under it, or a curve in it.
    pub fn new_name(&self, name: &Referent) -> Option<Name> {
        let carried_from = |depth| {
            let rest = name.name().as_str().split('.').skip(depth);
            Name::from([self.to.as_str()].into_iter().chain(rest).collect::<Vec<_>>().join(".").as_str())
        };
        match (&self.what, name) {
            (Referent::Tag(old), Referent::Tag(tag)) => {
                tag.is_under(old).then(|| carried_from(old.as_str().split('.').count()))
            }
            (Referent::Asset(table), Referent::Curve(_)) => {
                (table.kind == Kind::CurveTable && name.asset().as_ref() == Some(table)).then(|| carried_from(1))
            }
            (what, _) => what.matches(name).then(|| self.to.clone()),
        }
    }

    /// Gives `id` the new name, if it is the asset renamed.
    pub fn follow(&self, id: &mut AssetId) {
        if matches!(&self.what, Referent::Asset(renamed) if renamed == id) {
            id.name = self.to.clone();
        }
    }

    /// An asset from elsewhere, as it would be had it been here for the rename.
    pub(super) fn carry(&self, mut asset: Asset) -> Asset {
        asset.rewrite(&mut Rewriter::new(&|name: &Referent| self.new_name(name)));
        asset
    }

    pub fn apply(&self, project: &Project) -> Result<Renamed, Refusal> {
        if self.merges && !matches!(self.what, Referent::Tag(_)) {
            return Err(Refusal::NoTag);
        }
        let assets = Vec::from_iter(&project.bundle.assets);
        let survey: Vec<_> = assets.into_par_iter().map(|(id, asset)| (id, asset, asset.walked())).collect();
        let mut renamed = Renamed { project: project.clone(), changes: Vec::new(), skipped: Vec::new() };
        let mut detours = HashMap::new();
        match &self.what {
            Referent::Tag(tag) => detours = tags::plan(self, tag, project, &survey)?,
            Referent::Attribute(_) => {
                self.check_among(project.bundle.attributes().map(|(name, _)| name.0.clone()), self.to.flaw())?
            }
            Referent::Curve(curve) => self.check_curve(curve, project)?,
            Referent::Asset(id) => self.check_asset(id, project)?,
        }
        self.rewrite_uses(&survey, &detours, &mut renamed)?;
        match &self.what {
            Referent::Tag(_) => tags::drop_spent_redirects(project, &mut renamed.project),
            Referent::Attribute(_) => {}
            Referent::Curve(curve) => self.rename_row(curve, &mut renamed),
            Referent::Asset(id) => self.rename_asset(id, &mut renamed),
        }
        if let Some(file) = renamed.project.draft_left_behind(project) {
            return Err(Refusal::Draft(file.clone()));
        }
        renamed.skipped = self.skipped(project, &survey);
        if renamed.changes.is_empty() { Err(Refusal::Unchanged) } else { Ok(renamed) }
    }

    /// The old name has to be one of `names`, and the new one none of the others.
    fn check_among(&self, names: impl Iterator<Item = Name>, flaw: Option<&'static str>) -> Result<(), Refusal> {
        let (old, names) = (self.what.name(), Vec::from_iter(names));
        if !names.iter().any(|name| name.matches(old)) {
            let near = nearest(old.as_str(), names.iter().map(Name::as_str));
            return Err(Refusal::Missing(self.what.clone(), near.map(str::to_owned)));
        }
        match (flaw, names.into_iter().find(|name| name.matches(&self.to) && !name.matches(old))) {
            (Some(flaw), _) => Err(Refusal::Invalid(flaw)),
            (None, Some(taken)) => Err(Refusal::Taken(self.what.called(taken))),
            (None, None) => Ok(()),
        }
    }

    fn check_asset(&self, id: &AssetId, project: &Project) -> Result<(), Refusal> {
        for id in [id.clone(), AssetId::new(id.kind, self.to.clone())] {
            if !project.contains(&id) && project.unreadable_file(&id).is_some() {
                return Err(Refusal::NotLoaded(id));
            }
        }
        self.check_among(project.bundle.names(id.kind).cloned(), self.to.asset_flaw())
    }

    fn check_curve(&self, curve: &Name, project: &Project) -> Result<(), Refusal> {
        let ((table, _), (new_table, row)) = (table_and_row(curve), table_and_row(&self.to));
        let stays = new_table.matches(&table);
        // A row may hold dots.
        let flaw = Name::from(row.as_str().replace('.', "_").as_str()).flaw().filter(|_| stays);
        self.check_among(project.bundle.curve_names(), flaw)?;
        if stays { Ok(()) } else { Err(Refusal::OtherTable(table)) }
    }

    fn rewrite_uses(&self, survey: &Survey, detours: &tags::Detours, renamed: &mut Renamed) -> Result<(), Refusal> {
        for &(id, asset, ref walked) in survey {
            let new_name = |name: &Referent| match name {
                Referent::Tag(tag) if id.kind != Kind::Tags && detours.contains_key(tag.key()) => {
                    Some(detours[tag.key()].0.clone())
                }
                _ => self.new_name(name),
            };
            if walked.found.iter().all(|reference| new_name(&reference.to).is_none()) {
                continue;
            }
            let (mut asset, mut rewriter) = (asset.clone(), Rewriter::new(&new_name));
            asset.rewrite(&mut rewriter);
            match rewriter.clashes.into_iter().next() {
                Some((path, Clash::Values(key))) => return Err(Refusal::Collision { asset: id.clone(), path, key }),
                Some((path, Clash::Syntax)) => return Err(Refusal::Unparsable { asset: id.clone(), path }),
                None => renamed.project.set(id, asset),
            }
            let change = |Rewritten { path, old, new }| Change { asset: id.clone(), path, old, new };
            renamed.changes.extend(rewriter.rewritten.into_iter().map(change));
        }
        Ok(())
    }

    fn rename_row(&self, curve: &Name, renamed: &mut Renamed) {
        let ((table, row), (_, new)) = (table_and_row(curve), table_and_row(&self.to));
        let Some(asset) = renamed.project.item(&AssetId::new(Kind::CurveTable, table)).map(|item| item.id()) else {
            return;
        };
        renamed.project.update(asset.name.clone(), |table: &mut CurveTable| {
            if let Some(index) = table.curves.position(&row).filter(|index| table.curves[*index].0 != new) {
                let old = std::mem::replace(&mut table.curves[index].0, new.clone());
                let path = FieldPath::of("curves").join(&old);
                renamed.changes.insert(0, Change { asset, path, old: old.to_string(), new: new.to_string() });
            }
        });
    }

    fn rename_asset(&self, id: &AssetId, Renamed { project, changes, .. }: &mut Renamed) {
        let Some(item) = project.item(id).filter(|item| item.name != self.to) else { return };
        let (old, new) = (item.name.to_string(), self.to.to_string());
        changes.insert(0, Change { asset: item.id(), path: FieldPath::default(), old, new });
        changes.sort_by_key(|change| change.asset != *id);
        // A bundle may have an order of its own, in which the asset keeps its place.
        let has_own_order = !project.ids().is_sorted_by_key(sort_key);
        let place = project.bundle.assets.get_index_of(id).filter(|_| has_own_order);
        let item = Item { name: self.to.clone(), ..item };
        let new_id = item.id();
        project.remove(id);
        project.put(item);
        if let Some((from, to)) = project.bundle.assets.get_index_of(&new_id).zip(place) {
            project.bundle.assets.move_index(from, to);
        }
    }

    fn skipped(&self, project: &Project, survey: &Survey) -> Vec<Skipped> {
        let has_name = |text: &str| fold(text).replace('\'', "").contains(&self.what.name().key().replace('\'', ""));
        let formulas = survey.iter().flat_map(|(id, _, walked)| {
            let hiding = walked.unparsed.iter().filter(|(_, text)| has_name(text));
            hiding.map(|(path, _)| Skipped::Formula((*id).clone(), path.clone()))
        });
        let files = project.unreadable.iter().map(|file| Skipped::File(file.file.clone()));
        let repeats = project.bundle.repeats.iter().map(|(id, _)| Skipped::Repeat(id.clone()));
        let drafts = project.drafts_of_assets().filter(|(.., text)| has_name(text));
        formulas.chain(drafts.map(|(_, file, _)| Skipped::Draft(file.clone()))).chain(files).chain(repeats).collect()
    }
}

impl Renamed {
    /// "3 changes in 2 assets".
    pub fn summary(&self) -> String {
        let assets: HashSet<_> = self.changes.iter().map(|change| &change.asset).collect();
        format!("{} in {}", counted(self.changes.len(), "change"), counted(assets.len(), "asset"))
    }
}

fn table_and_row(curve: &Name) -> (Name, Name) {
    let (table, row) = curve.as_str().split_once('.').unwrap_or((curve.as_str(), ""));
    (table.into(), row.into())
}
