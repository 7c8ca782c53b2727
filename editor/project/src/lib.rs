//! A project as one value, its files, its history and its problems.

mod check;
pub mod crash;
mod differences;
pub mod disk;
pub mod edit;
mod examples;
mod item;
pub mod refactor;
mod starter;
pub mod words;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gasworks_core::authoring::*;

pub use check::checker::Checker;
pub use check::lints::{Fix, Fixes, too_late, warnings};
pub use check::problems::{Locator, Problem, SettingFlaw, Source, export_blockers, problems, span_of_error, spans_in};
pub use check::vitals::likely_health;
pub use disk::conflicts::Conflict;
pub use disk::exports::ExportFormat;
pub use disk::files::{read_lossily, read_text, resolved, rewrite, write_atomically};
pub use disk::opening::{Disk, OpenError};
pub use disk::outside::TakenIn;
pub use disk::saving::{Overwrite, SaveError};
pub use disk::sheet_watcher::SheetWatcher;
pub use disk::three_way::{Choices, Clash, Side};
pub use disk::watcher::FileWatcher;
pub use edit::document::Document;
pub use edit::history::Part;
pub use edit::scenario_templates::ScenarioTemplate;
pub use edit::templates::{Demonstration, Picks, Recipe, Slot, Template};
pub use examples::{Example, StartWith};
pub use item::{Folder, Item};
pub use starter::starter;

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
    /// As far as it is text. `None` if it cannot be read at all.
    pub text: Option<Arc<str>>,
}

impl Unreadable {
    /// The asset that the file is named for.
    pub fn asset(&self) -> Option<AssetId> {
        disk::files::asset_in(&self.file)
    }
}

/// What `gasworks.ron` holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub name: String,
    pub rules: Rules,
    pub vitals: Vitals,
    pub exports: Vec<Export>,
    pub renamed: Vec<Rename>,
}

impl From<gasworks_core::authoring::Project> for Settings {
    fn from(file: gasworks_core::authoring::Project) -> Self {
        let gasworks_core::authoring::Project { format: _, name, rules, vitals, exports, renamed } = file;
        Self { name, rules, vitals, exports, renamed }
    }
}

impl From<Settings> for gasworks_core::authoring::Project {
    /// With the format that they need by themselves.
    fn from(Settings { name, rules, vitals, exports, renamed }: Settings) -> Self {
        Self { format: if renamed.is_empty() { vitals.format() } else { 2 }, name, rules, vitals, exports, renamed }
    }
}

impl Project {
    pub fn empty(name: &str) -> Self {
        Self::from(Bundle { name: name.to_owned(), ..Bundle::default() })
    }

    /// A new project, named after the folder that it is for.
    pub fn new_in(folder: &Path, start: StartWith) -> Self {
        let mut project = start.project();
        let folder = folder.canonicalize().or_else(|_| std::path::absolute(folder)).unwrap_or_default();
        project.bundle.name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        project
    }

    /// A new asset. An actor lists its sets, so that a set added later does not change it.
    pub fn blank(&self, kind: Kind) -> Asset {
        match kind {
            Kind::Actor => Actor { attribute_sets: Some(self.attribute_sets()), ..Actor::default() }.into(),
            Kind::Scenario => ScenarioTemplate::default().build(self).into(),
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
        let position = self.bundle.assets.partition_point(|held| sort_key(held) < sort_key(&id));
        self.bundle.assets.insert_at(position, id.clone(), item.asset);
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

    /// Replaces an asset's contents, and leaves its name and folder.
    pub fn set(&mut self, id: &AssetId, asset: Asset) {
        self.bundle.assets.replace(id, asset);
    }

    pub fn remove(&mut self, id: &AssetId) {
        self.bundle.assets.remove(id);
        self.set_source(id, None);
        self.set_folder(id.clone(), Folder::default());
    }

    pub fn settings(&self) -> Settings {
        let Bundle { name, rules, vitals, renamed, .. } = &self.bundle;
        Settings {
            name: name.clone(),
            rules: *rules,
            vitals: vitals.clone(),
            exports: self.exports.clone(),
            renamed: renamed.clone(),
        }
    }

    pub fn set_settings(&mut self, settings: Settings) {
        Settings {
            name: self.bundle.name,
            rules: self.bundle.rules,
            vitals: self.bundle.vitals,
            exports: self.exports,
            renamed: self.bundle.renamed,
        } = settings;
    }

    /// Whether some file did not load, and so may hold whatever seems to be missing.
    pub fn is_partial(&self) -> bool {
        !self.unreadable.is_empty()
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
