//! Renames a tag, an attribute, a curve or an asset, wherever it is used.

mod new_names;
mod own_names;
mod published;
pub(crate) mod record;
mod redirects;
mod summons;
mod sweeps;
mod tags;
mod versions;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use gasworks_core::authoring::*;
use rayon::prelude::*;

use crate::edit::origin;
use crate::refactor::usages::in_vitals;
use crate::words::counted;
use crate::{Item, PROJECT_FILE, Project, sort_key};
pub use new_names::NewNames;
pub use published::Published;
pub use record::{exists, present_name};
pub use versions::{Aligned, with_names_of};

#[derive(Clone, Debug, PartialEq)]
pub struct Renaming {
    pub what: Referent,
    /// In full: `Table.Row` for a curve.
    pub to: Name,
    /// A tag may become one with another that exists.
    pub merges: bool,
    /// An ability takes along its own effects that are named after it, and its cooldown tag.
    pub with_own: bool,
}

#[derive(Clone, Debug)]
pub struct Renamed {
    pub project: Project,
    /// Those of one asset stand together.
    pub changes: Vec<Change>,
    /// Those in the project's settings.
    pub settings: Vec<Rewritten>,
    /// The one that was asked for, and then those that went along, in the order in which they were made.
    pub renamings: Vec<Renaming>,
    /// What would have gone along, and why it could not.
    pub left_behind: Vec<(Referent, Refusal)>,
}

/// Names the asset and the field as they were. With no path, it is the asset's own name.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub asset: AssetId,
    pub path: FieldPath,
    pub old: String,
    pub new: String,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("there is no {} `{}`{}", .0.noun(), .0.name(), .1.as_ref().map(|near| format!("; did you mean `{near}`?")).unwrap_or_default())]
    Missing(Referent, Option<String>),
    #[error("the file of {0} did not load, and has to be mended first")]
    NotLoaded(AssetId),
    #[error("the text of {} has an error; mend it or discard that typing first", .0.display())]
    Draft(PathBuf),
    #[error("{} did not load and may use this name, so it has to be mended first", .0.display())]
    MayBeInFile(PathBuf),
    #[error("{path} of {asset} does not parse and may use this name, so it has to be mended first")]
    MayBeInFormula { asset: AssetId, path: FieldPath },
    #[error("{0} repeats another's name and uses this one, so it has to be mended first")]
    InRepeat(AssetId),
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
    #[error("a redirect would turn `{0}` into another tag; remove it from its tag file to use this name again")]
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

/// An asset, with what the walk finds in it.
type Surveyed = (AssetId, Asset, Walker);
type Survey = [Surveyed];

impl Renaming {
    pub fn new(what: Referent, to: impl Into<Name>) -> Self {
        Self { what, to: to.into(), merges: false, with_own: false }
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

    /// The rename that takes it back. A merge has none.
    pub fn reversed(&self) -> Option<Self> {
        (!self.merges).then(|| Self::new(self.what.called(self.to.clone()), self.what.name().clone()))
    }

    /// An asset from elsewhere, as it would be had it been here for the rename.
    pub(crate) fn carry(&self, asset: &Asset) -> Asset {
        rewritten(asset, |name| self.new_name(name)).unwrap_or_else(|| asset.clone())
    }

    /// The same for some of a project's assets. Returns those that it changed.
    pub(crate) fn carry_into(&self, project: &mut Project, assets: &[AssetId]) -> Vec<AssetId> {
        let mut changed = Vec::new();
        for id in assets {
            if let Some(asset) =
                project.bundle.assets.get(id).and_then(|old| rewritten(old, |name| self.new_name(name)))
            {
                project.set(id, asset);
                changed.push(id.clone());
            }
        }
        changed
    }

    /// Changes the names alone. [`Renamed::record`] then makes saves and games follow.
    pub fn apply(&self, project: &Project) -> Result<Renamed, Refusal> {
        if self.merges && !matches!(self.what, Referent::Tag(_)) {
            return Err(Refusal::NoTag);
        }
        let assets = Vec::from_iter(&project.bundle.assets);
        let survey: Vec<_> =
            assets.into_par_iter().map(|(id, asset)| (id.clone(), asset.clone(), asset.walked())).collect();
        let mut renamed = self.apply_alone(project, &survey)?;
        if self.with_own {
            own_names::carry(self, project, survey, &mut renamed);
        }
        Ok(renamed)
    }

    fn note_in_set(&self, old: &AttributeName, project: &mut Project) {
        let new = AttributeName::from(self.to.clone());
        let has_it = |asset: &Asset| AttributeSet::of(asset).is_some_and(|set| set.attributes.find(&new).is_some());
        if let Some((id, set)) = project.bundle.assets.iter().find(|(_, asset)| has_it(asset)) {
            project.set(&id.clone(), origin::with_renamed_attribute(set.clone(), old, &new));
        }
    }

    fn apply_alone(&self, project: &Project, survey: &Survey) -> Result<Renamed, Refusal> {
        let (changes, settings, left_behind) = Default::default();
        let mut renamed =
            Renamed { project: project.clone(), changes, settings, renamings: vec![self.clone()], left_behind };
        let mut detours = HashMap::new();
        match &self.what {
            Referent::Tag(tag) => detours = tags::plan(self, tag, project, survey)?,
            Referent::Attribute(_) => {
                self.check_among(project.bundle.attributes().map(|(name, _)| name.0.clone()), self.to.flaw())?
            }
            Referent::Curve(curve) => self.check_curve(curve, project)?,
            Referent::Asset(id) => self.check_asset(id, project)?,
        }
        self.rewrite_uses(survey, &detours, &mut renamed)?;
        self.rewrite_vitals(&detours, &mut renamed);
        sweeps::rename_in_fields(self, &mut renamed);
        summons::rename_in_targets(self, &mut renamed);
        match &self.what {
            Referent::Tag(_) => tags::drop_spent_redirects(project, &mut renamed.project),
            Referent::Attribute(name) => self.note_in_set(name, &mut renamed.project),
            Referent::Curve(curve) => self.rename_row(curve, &mut renamed),
            Referent::Asset(id) => self.rename_asset(id, &mut renamed),
        }
        if let Some(file) = renamed.project.draft_left_behind(project) {
            return Err(Refusal::Draft(file.clone()));
        }
        if renamed.changes.is_empty() && renamed.settings.is_empty() {
            return Err(Refusal::Unchanged);
        }
        self.check_no_use_is_hidden(project, survey, &detours)?;
        Ok(renamed)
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
        for (id, asset, walked) in survey {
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

    fn rewrite_vitals(&self, detours: &tags::Detours, renamed: &mut Renamed) {
        let new_name = |name: &Referent| match name {
            Referent::Tag(tag) if detours.contains_key(tag.key()) => Some(detours[tag.key()].0.clone()),
            _ => self.new_name(name),
        };
        let mut rewriter = Rewriter::new(&new_name);
        renamed.project.bundle.vitals.rewrite(&mut rewriter);
        for Rewritten { path, old, new } in rewriter.rewritten {
            renamed.settings.push(Rewritten { path: in_vitals(path), old, new });
        }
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
        let place = project.bundle.assets.position(id).filter(|_| has_own_order);
        let item = Item { name: self.to.clone(), ..item };
        let new_id = item.id();
        project.remove(id);
        project.put(item);
        if let Some(place) = place
            && let Some(asset) = project.bundle.assets.remove(&new_id)
        {
            project.bundle.assets.insert_at(place, new_id, asset);
        }
    }

    /// A use that the walk cannot reach would be left with the old name.
    fn check_no_use_is_hidden(
        &self,
        project: &Project,
        survey: &Survey,
        detours: &tags::Detours,
    ) -> Result<(), Refusal> {
        // The old spelling still matches.
        if self.to.matches(self.what.name()) {
            return Ok(());
        }
        let names: Vec<&str> = detours.keys().map(|alias| &alias[..]).chain([self.what.name().key()]).collect();
        let has_name = |text: &str| names.iter().any(|name| has_word(text, name));
        for (id, _, walked) in survey {
            if let Some((path, _)) = walked.unparsed.iter().find(|(_, text)| has_name(text)) {
                return Err(Refusal::MayBeInFormula { asset: id.clone(), path: path.clone() });
            }
        }
        if let Some((file, _)) = project.drafts.iter().find(|(_, text)| has_name(text)) {
            return Err(match project.asset_of_file(file) {
                Some(_) => Refusal::Draft(file.clone()),
                None => Refusal::MayBeInFile(file.clone()),
            });
        }
        for file in project.unreadable.iter().filter(|file| file.file.as_os_str() != PROJECT_FILE) {
            if file.text.as_deref().is_none_or(has_name) {
                return Err(Refusal::MayBeInFile(file.file.clone()));
            }
        }
        match project.bundle.repeats.iter().find(|(_, asset)| self.carry(asset) != *asset) {
            Some((id, _)) => Err(Refusal::InRepeat(id.clone())),
            None => Ok(()),
        }
    }
}

/// `None` if `new_name` changes none of the names in it.
fn rewritten(asset: &Asset, new_name: impl Fn(&Referent) -> Option<Name>) -> Option<Asset> {
    if asset.references().iter().all(|reference| new_name(&reference.to).is_none()) {
        return None;
    }
    let mut asset = asset.clone();
    asset.rewrite(&mut Rewriter::new(&new_name));
    // Someone else has made the same rename, and left its redirect.
    if let Asset::Tags(file) = &mut asset {
        std::sync::Arc::make_mut(file).redirects.retain(|(from, to)| !from.matches(to));
    }
    Some(asset)
}

/// Whether a folded name stands in `text`, however it is quoted there, and not as part of a longer word.
pub(crate) fn has_word(text: &str, name: &str) -> bool {
    let unquoted = |text: &str| text.replace(['\'', '\\'], "");
    let (text, name) = (unquoted(&fold(text)), unquoted(name));
    let is_part = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.match_indices(&name)
        .any(|(at, _)| !text[..at].ends_with(is_part) && !text[at + name.len()..].starts_with(is_part))
}

impl Renamed {
    /// "3 changes in 2 assets".
    pub fn summary(&self) -> String {
        let assets: HashSet<_> = self.changes.iter().map(|change| &change.asset).collect();
        format!("{} in {}", counted(self.changes.len() + self.settings.len(), "change"), counted(assets.len(), "asset"))
            + if self.settings.is_empty() { "" } else { " and the project's settings" }
    }
}

fn table_and_row(curve: &Name) -> (Name, Name) {
    let (table, row) = curve.as_str().split_once('.').unwrap_or((curve.as_str(), ""));
    (table.into(), row.into())
}
