//! A project as one value, its files, its history and its problems.

mod ability_effects;
pub mod ability_pins;
mod ability_templates;
mod action_sites;
pub mod calculation_parts;
mod disk;
mod document;
pub mod drafts;
pub mod exports;
mod files;
mod history;
pub mod interactions;
mod lints;
pub mod operands;
pub mod origin;
mod outside;
mod problems;
pub mod recovery;
pub mod rename;
pub mod script;
pub mod splice;
mod starter;
pub mod table;
pub mod tag_edits;
pub mod tag_uses;
mod templates;
pub mod usages;

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gasworks_core::authoring::*;

pub use ability_templates::AbilityTemplate;
pub use disk::{Disk, OpenError, Overwrite, SaveError};
pub use document::Document;
pub use exports::ExportFormat;
pub use files::{read_text, write_atomically};
pub use lints::Fix;
pub use outside::Side;
pub use problems::{Locator, Problem, Source, export_blockers, problems, span_of_error, spans_in};
pub use starter::starter;
pub use templates::Template;

pub const PROJECT_FILE: &str = "gasworks.ron";

/// Cheap to clone: the assets themselves are shared.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    pub bundle: Bundle,
    pub exports: Vec<Export>,
    /// Of the assets that are not at the top. Shared until one is added, moved or removed.
    folders: Arc<HashMap<AssetId, Folder>>,
    /// The text that each asset was read from or typed as. Its file is this with the edits since spliced in.
    texts: Texts,
    /// Files that did not load. They are left as they are, unless they are mended as text.
    pub unreadable: Vec<Unreadable>,
    /// Typing that is no asset's yet, by file: it does not read, or its file did not load.
    pub drafts: Drafts,
}

pub type Drafts = std::collections::BTreeMap<PathBuf, Arc<str>>;

#[derive(Clone, Debug, Default)]
struct Texts(Arc<HashMap<AssetId, Arc<str>>>);

impl PartialEq for Texts {
    /// Projects are equal if they say the same, however they are written.
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unreadable {
    /// Within the project.
    pub file: PathBuf,
    pub code: DiagnosticCode,
    pub error: ReadError,
}

impl Unreadable {
    /// The asset that the file is named for.
    pub fn asset(&self) -> Option<AssetId> {
        files::asset_in(&self.file)
    }
}

/// An asset with all that decides its file.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub name: Name,
    pub folder: Folder,
    pub asset: Asset,
    /// What it was read from or typed as, with its comments and spacing. The asset may have changed since.
    pub source: Option<Arc<str>>,
}

impl Item {
    pub fn new(name: impl Into<Name>, folder: Folder, asset: impl Into<Asset>) -> Self {
        Self { name: name.into(), folder, asset: asset.into(), source: None }
    }

    /// What its file holds.
    pub fn text(&self) -> String {
        splice::asset_text(self.source.as_deref(), &self.asset)
    }

    pub fn id(&self) -> AssetId {
        AssetId::new(self.asset.kind(), self.name.clone())
    }

    /// Within the project.
    pub fn file(&self) -> PathBuf {
        self.folder.0.iter().collect::<PathBuf>().join(format!("{}{}", self.name, self.asset.kind().suffix()))
    }
}

/// What `gasworks.ron` holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub name: String,
    pub rules: Rules,
    pub exports: Vec<Export>,
}

/// A folder within the project, outermost name first. The default is the top.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Folder(pub Vec<String>);

impl Folder {
    /// Reads `effects/fire`, with either kind of slash.
    pub fn parse(text: &str) -> Result<Self, String> {
        let names = text.split(['/', '\\']).map(str::trim).filter(|name| !name.is_empty());
        let checked = names.map(|name| match file_name_flaw(name) {
            Some(flaw) => Err(format!("“{name}” cannot be a folder: {flaw}.")),
            None => Ok(name.to_owned()),
        });
        checked.collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Folder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.join("/"))
    }
}

impl Project {
    pub fn empty(name: &str) -> Self {
        Self::from(Bundle { name: name.to_owned(), ..Bundle::default() })
    }

    /// A copy of the starter, or a bare project, named after the folder that it is for.
    pub fn new_in(folder: &Path, is_empty: bool) -> Self {
        let mut project = if is_empty { Self::default() } else { starter() };
        let folder = folder.canonicalize().or_else(|_| std::path::absolute(folder)).unwrap_or_default();
        project.bundle.name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        project
    }

    /// A new asset. An actor lists its sets, so that a set added later does not change it.
    pub fn blank(&self, kind: Kind) -> Asset {
        match kind {
            Kind::Actor => Actor { attribute_sets: Some(self.attribute_sets()), ..Actor::default() }.into(),
            Kind::Scenario => {
                let aiming = |name: &str, at: &str| {
                    let mut actor = Actor::default();
                    actor.take(ActorField::Target, &Actor { target: Some(at.into()), ..Actor::default() });
                    (name.into(), actor)
                };
                Scenario {
                    actors: [aiming("hero", "foe"), aiming("foe", "hero")].into_iter().collect(),
                    ..Scenario::default()
                }
                .into()
            }
            _ => Asset::blank(kind),
        }
    }

    pub fn attribute_sets(&self) -> Vec<AttributeSetName> {
        self.bundle.names(Kind::AttributeSet).map(|name| name.clone().into()).collect()
    }

    pub fn ids(&self) -> impl Iterator<Item = &AssetId> {
        self.bundle.assets.keys()
    }

    pub fn contains(&self, id: &AssetId) -> bool {
        self.bundle.assets.contains_key(id)
    }

    pub fn folder(&self, id: &AssetId) -> &Folder {
        static TOP: Folder = Folder(Vec::new());
        self.folders.get(id).unwrap_or(&TOP)
    }

    pub fn item(&self, id: &AssetId) -> Option<Item> {
        let (id, asset) = self.bundle.assets.get_key_value(id)?;
        Some(Item {
            source: self.texts.0.get(id).cloned(),
            ..Item::new(id.name.clone(), self.folder(id).clone(), asset.clone())
        })
    }

    /// Adds an asset, or replaces the one of that kind and name.
    pub fn put(&mut self, item: Item) {
        let id = item.id();
        let assets = &mut self.bundle.assets;
        match assets.get_full_mut(&id) {
            Some((index, held, asset)) => {
                let is_respelt = held.name != id.name;
                *asset = item.asset;
                if is_respelt {
                    _ = assets.replace_index(index, id.clone());
                }
            }
            None => {
                let place = assets.partition_point(|held, _| sort_key(held) < sort_key(&id));
                assets.shift_insert(place, id.clone(), item.asset);
            }
        }
        self.set_source(&id, item.source);
        self.set_folder(id, item.folder);
    }

    fn set_source(&mut self, id: &AssetId, source: Option<Arc<str>>) {
        if self.texts.0.get(id) != source.as_ref() {
            let texts = Arc::make_mut(&mut self.texts.0);
            _ = match source {
                Some(source) => texts.insert(id.clone(), source),
                None => texts.remove(id),
            };
        }
    }

    fn set_folder(&mut self, id: AssetId, folder: Folder) {
        if *self.folder(&id) != folder {
            let folders = Arc::make_mut(&mut self.folders);
            if folder.0.is_empty() {
                folders.remove(&id)
            } else {
                folders.insert(id, folder)
            };
        }
    }

    /// Also declares the tags that it uses.
    pub fn put_with_tags(&mut self, item: Item) {
        for reference in item.asset.references() {
            if let Referent::Tag(tag) = reference.to {
                self.declare_tag(&tag);
            }
        }
        self.put(item);
    }

    /// Replaces an asset's contents, and leaves its name and folder.
    pub fn set(&mut self, id: &AssetId, asset: Asset) {
        if let Some(held) = self.bundle.assets.get_mut(id) {
            *held = asset;
        }
    }

    pub fn remove(&mut self, id: &AssetId) {
        self.bundle.assets.shift_remove(id);
        self.set_source(id, None);
        self.set_folder(id.clone(), Folder::default());
    }

    pub fn settings(&self) -> Settings {
        Settings { name: self.bundle.name.clone(), rules: self.bundle.rules, exports: self.exports.clone() }
    }

    pub fn set_settings(&mut self, settings: Settings) {
        Settings { name: self.bundle.name, rules: self.bundle.rules, exports: self.exports } = settings;
    }

    /// The assets that were added, changed, moved or removed since `earlier`.
    pub fn changed_since(&self, earlier: &Project) -> Vec<AssetId> {
        let (old_assets, shares_folders) = (&earlier.bundle.assets, Arc::ptr_eq(&self.folders, &earlier.folders));
        let (mut changed, mut kept, mut next) = (Vec::new(), 0, 0);
        for (id, asset) in &self.bundle.assets {
            // Both are in the same order, which saves looking nearly every asset up.
            let in_step = old_assets.get_index(next).filter(|(old_id, _)| *old_id == id);
            let old = in_step.map(|(old_id, old)| (next, old_id, old)).or_else(|| old_assets.get_full(id));
            if let Some((index, ..)) = old {
                (kept, next) = (kept + 1, index + 1);
            }
            let is_same = old.is_some_and(|(_, old_id, old)| old_id.name == id.name && old == asset)
                && (shares_folders || earlier.folder(id) == self.folder(id))
                && (Arc::ptr_eq(&self.texts.0, &earlier.texts.0) || self.texts.0.get(id) == earlier.texts.0.get(id));
            changed.extend((!is_same).then(|| id.clone()));
        }
        changed.extend(earlier.ids().filter(|id| !self.contains(id)).take(old_assets.len() - kept).cloned());
        changed
    }

    /// Whether it has the same files as `other`, whatever is in them.
    pub fn lists_like(&self, other: &Project) -> bool {
        self.spellings().eq(other.spellings())
            && (Arc::ptr_eq(&self.folders, &other.folders) || self.folders == other.folders)
            && self.unreadable == other.unreadable
    }

    fn spellings(&self) -> impl Iterator<Item = (Kind, &Name)> {
        self.ids().map(|id| (id.kind, &id.name))
    }

    /// Whether it differs from `other` at most in where files and nodes stand.
    pub fn runs_like(&self, other: &Project) -> bool {
        let is_alike = |pair: (&Asset, &Asset)| match pair {
            _ if pair.0 == pair.1 => true,
            (Asset::Ability(one), Asset::Ability(other)) => {
                Ability { layout: other.layout.clone(), ..Ability::clone(one) } == **other
            }
            (Asset::Calculation(one), Asset::Calculation(other)) => {
                Calculation { layout: other.layout.clone(), ..Calculation::clone(one) } == **other
                    && calculation_parts::parts(one) == calculation_parts::parts(other)
            }
            _ => false,
        };
        let (assets, others) = (&self.bundle.assets, &other.bundle.assets);
        self.bundle.rules == other.bundle.rules
            && self.spellings().eq(other.spellings())
            && assets.values().zip(others.values()).all(is_alike)
    }

    /// Unlike `!=`, this sees a name that is only spelt another way.
    fn differs_from(&self, earlier: &Project) -> bool {
        self.settings() != earlier.settings()
            || self.drafts != earlier.drafts
            || !self.changed_since(earlier).is_empty()
    }

    /// The file that would hold this asset, had it loaded.
    pub fn unreadable_file(&self, id: &AssetId) -> Option<&Unreadable> {
        self.unreadable.iter().find(|file| file.asset().as_ref() == Some(id))
    }

    /// Why a new asset cannot have this name.
    pub fn name_obstacle(&self, id: &AssetId) -> Option<String> {
        if let Some(flaw) = id.name.asset_flaw() {
            Some(format!("This cannot be a name: {flaw}."))
        } else if self.contains(id) {
            Some(format!("Another {} has this name.", id.kind.noun()))
        } else {
            self.unreadable_file(id).map(|_| "A file that did not load has this name.".to_owned())
        }
    }

    /// `wanted`, or else `wanted2`, `wanted3` and so on.
    pub fn free_name(&self, kind: Kind, wanted: &str) -> Name {
        let is_taken = |name: &Name| {
            name.asset_flaw().is_none() && self.name_obstacle(&AssetId::new(kind, name.clone())).is_some()
        };
        free_name(wanted, is_taken)
    }

    /// Every tag that a tag file declares, with its comment and that file.
    pub fn declared_tags(&self) -> impl Iterator<Item = (&Tag, &str, &Name)> {
        let files = self.bundle.all::<Tags>();
        files.flat_map(|(file, tags)| tags.tags.iter().map(move |(tag, comment)| (tag, comment.as_str(), file)))
    }

    /// The file that declares a tag, or else that of its nearest relatives.
    pub fn home_for_tag(&self, tag: &Tag) -> Name {
        let shared = |other: &Tag| other.key().split('.').zip(tag.key().split('.')).take_while(|(a, b)| a == b).count();
        let home =
            self.declared_tags().max_by_key(|(other, ..)| (other.matches(tag), shared(other))).map(|(.., file)| file);
        let home = home.or_else(|| self.bundle.names(Kind::Tags).next()).cloned();
        home.unwrap_or_else(|| self.free_name(Kind::Tags, "Tags"))
    }

    /// Sets a tag's comment, and declares it if need be.
    pub fn describe_tag(&mut self, tag: &Tag, comment: &str) {
        self.update(self.home_for_tag(tag), |tags: &mut Tags| tags.tags.set(tag.clone(), comment.to_owned()));
    }

    /// Declares a tag, unless it or a descendant is declared.
    pub fn declare_tag(&mut self, tag: &Tag) {
        if !self.declared_tags().any(|(declared, ..)| declared.is_under(tag)) {
            self.describe_tag(tag, "");
        }
    }

    /// Adds an attribute to the first set, unless some set has it.
    pub fn declare_attribute(&mut self, name: &AttributeName, attribute: Attribute) {
        if !self.bundle.attributes().any(|(declared, _)| declared.matches(name)) {
            let first = self.bundle.names(Kind::AttributeSet).next().cloned();
            let set = first.unwrap_or_else(|| self.free_name(Kind::AttributeSet, "Attributes"));
            self.update(set, |set: &mut AttributeSet| set.attributes.set(name.clone(), attribute));
        }
    }

    /// Changes an asset, which is made at the top if it does not exist.
    pub fn update<T: AssetType>(&mut self, name: Name, change: impl FnOnce(&mut T)) {
        let id = AssetId::new(T::KIND, name);
        let mut item = self.item(&id).unwrap_or_else(|| Item::new(id.name, Folder::default(), T::default()));
        let mut asset = T::of(&item.asset).cloned().unwrap_or_default();
        change(&mut asset);
        item.asset = asset.into();
        self.put(item);
    }
}

impl From<Bundle> for Project {
    fn from(bundle: Bundle) -> Self {
        Self { bundle, ..Self::default() }
    }
}

/// Assets stand in this order, so that moving a file never changes an export.
fn sort_key(id: &AssetId) -> (Kind, &str) {
    (id.kind, id.name.key())
}

/// `wanted`, or else it with the lowest number that makes it free.
pub fn free_name(wanted: &str, is_taken: impl Fn(&Name) -> bool) -> Name {
    let stem = wanted.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let numbered = (2_u64..).map(|number| Name::from(format!("{stem}{number}").as_str()));
    std::iter::once(wanted.into()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
