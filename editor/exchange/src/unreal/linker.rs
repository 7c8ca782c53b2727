//! Gives what Unreal's assets refer to its name in a project, and makes what the project lacks.

use std::collections::{HashMap, HashSet};

use gasworks_analysis::report::listed;
use gasworks_core::authoring::*;
use gasworks_project::edit::origin::{self, CodeFacts, Origin};
use gasworks_project::edit::to_do;
use gasworks_project::{Folder, Item, Project, free_name};

use super::attributes::Held;
use super::classes::{Class, Classes, Family, engine_family};
use super::ingredients::Ingredients;
use super::tree::{ObjectPath, Value};
use super::{cpp, row_name};
use crate::Notes;

const SPARE_SET: &str = "ImportedAttributes";
const SPARE_TAGS: &str = "ImportedTags";

pub struct Linker<'s> {
    pub project: Project,
    pub classes: &'s Classes<'s>,
    /// About the file at hand.
    pub notes: Notes,
    pub(super) ingredients: Ingredients,
    /// The names that origins have, by kind and [`origin_key`].
    names: HashMap<(Kind, String), Name>,
    /// The origins of the assets that are named, whether or not they are made yet.
    origins: HashMap<AssetId, String>,
    /// Every attribute, by its key.
    pub(super) attributes: HashMap<String, Held>,
    /// What those that have been renamed here are called now.
    pub(super) renamed_attributes: HashMap<String, AttributeName>,
    /// The classes among the files that declare each attribute.
    pub(super) declaring_sets: HashMap<String, Vec<ObjectPath>>,
    /// The folded names of all that has been referred to.
    wanted: HashSet<String>,
    /// What to make for an asset that turns out to be missing.
    stand_ins: HashMap<AssetId, (ObjectPath, Asset)>,
    /// The keys of the declared tags. Like the redirects, they are first needed once the tag files are in.
    declared: Option<HashSet<String>>,
    redirects: Option<Redirects>,
}

/// `text`, changed as little as need be to name an asset.
pub fn legal_name(text: &str) -> Name {
    let is_illegal = |letter: char| letter.is_control() || "<>:\"/\\|?*.".contains(letter);
    let text = text.trim().replace(is_illegal, "_");
    let text = text[..text.floor_char_boundary(180)].trim_end();
    Some(Name::from(text))
        .filter(|name| name.asset_flaw().is_none())
        .unwrap_or_else(|| format!("{text}_").as_str().into())
}

pub fn legal_folder<'n>(names: impl IntoIterator<Item = &'n str>) -> Folder {
    let legal =
        |name: &str| if file_name_flaw(name).is_none() { name.to_owned() } else { legal_name(name).to_string() };
    Folder(names.into_iter().map(legal).collect())
}

/// A class in code is the same class in whichever module.
fn origin_key(origin: &str) -> String {
    fold(origin.strip_prefix("/Script/").and_then(|path| path.rsplit_once('.')).map_or(origin, |(_, class)| class))
}

impl<'s> Linker<'s> {
    pub fn new(project: Project, classes: &'s Classes<'s>) -> Self {
        let (mut names, mut origins, mut attributes) = (HashMap::new(), HashMap::new(), HashMap::new());
        for (id, asset) in &project.bundle.assets {
            let Some(Origin { source, .. }) = Origin::of(asset) else { continue };
            // A copy of an imported asset has its origin too, but not its name.
            if ObjectPath(source.to_owned()).name() == id.name.as_str()
                || !names.contains_key(&(id.kind, origin_key(source)))
            {
                names.insert((id.kind, origin_key(source)), id.name.clone());
            }
            origins.insert(id.clone(), source.to_owned());
        }
        let mut renamed_attributes = HashMap::new();
        for (name, set) in project.bundle.all::<AttributeSet>() {
            let class = origins.get(&AssetId::new(Kind::AttributeSet, name.clone())).cloned().map(ObjectPath);
            let held =
                |name: &AttributeName| Held { name: name.clone(), set: class.clone(), is_hearsay: class.is_none() };
            attributes.extend(set.attributes.iter().map(|(name, _)| (name.key().into(), held(name))));
            renamed_attributes.extend(origin::renamed_attributes(set).map(|(old, now)| (old.key().into(), now)));
        }
        Self {
            project,
            classes,
            notes: Notes::default(),
            ingredients: Ingredients::default(),
            names,
            origins,
            attributes,
            renamed_attributes,
            declaring_sets: classes.attribute_sets(),
            wanted: HashSet::new(),
            stand_ins: HashMap::new(),
            declared: None,
            redirects: None,
        }
    }

    pub fn known(&self, kind: Kind, origin: &str) -> Option<AssetId> {
        self.names.get(&(kind, origin_key(origin))).map(|name| AssetId::new(kind, name.clone()))
    }

    pub fn origin_of(&self, id: &AssetId) -> Option<&str> {
        self.origins.get(id).map(String::as_str)
    }

    /// The asset that `origin` is, or is to be. It gets its folder in front if `is_taken` says so.
    pub fn claim(
        &mut self,
        wanted: AssetId,
        origin: &str,
        folder: Option<&str>,
        is_taken: impl Fn(&Self, &AssetId) -> bool,
    ) -> AssetId {
        let id = self.known(wanted.kind, origin).unwrap_or_else(|| {
            if !is_taken(self, &wanted) {
                return wanted;
            }
            let longer = folder.map_or(wanted.name.clone(), |folder| legal_name(&format!("{folder}_{}", wanted.name)));
            let is_used = |name: &Name| {
                let id = AssetId::new(wanted.kind, name.clone());
                self.origins.contains_key(&id) || self.project.name_obstacle(&id).is_some()
            };
            let name = free_name(longer.as_str(), is_used);
            self.notes.renamed(format!("{wanted} is `{name}` here, because another has its name"));
            AssetId::new(wanted.kind, name)
        });
        self.names.insert((id.kind, origin_key(origin)), id.name.clone());
        self.origins.insert(id.clone(), origin.to_owned());
        id
    }

    /// Whether the name belongs to some asset of an Unreal project.
    pub fn is_from_unreal(&self, id: &AssetId) -> bool {
        self.origin_of(id).is_some_and(|origin| origin.starts_with('/'))
    }

    /// The name of the asset at `path`. If the project is still without it in the end, it gets `stand_in`.
    pub fn asset(&mut self, path: &ObjectPath, stand_in: impl Into<Asset>) -> Name {
        let path = &self.classes.resolved(path);
        self.wanted.insert(fold(path.name()));
        let (stand_in, folder) = (stand_in.into(), path.folders().last().copied());
        let wanted = AssetId::new(stand_in.kind(), legal_name(path.name()));
        // Text from the details panel may give a name with no path.
        let id = self.claim(wanted, &path.0, folder, |this, id| path.0.starts_with('/') && this.is_from_unreal(id));
        self.stand_ins.entry(id.clone()).or_insert((path.clone(), stand_in));
        id.name
    }

    pub fn effect(&mut self, path: &ObjectPath) -> EffectName {
        self.asset(path, Effect::default()).into()
    }

    pub fn ability(&mut self, path: &ObjectPath) -> AbilityName {
        self.asset(path, Ability::default()).into()
    }

    /// The values of a montage, which is missed if it is not among the files.
    pub(super) fn wanted_object(&mut self, path: &ObjectPath) -> Option<&'s Value> {
        self.wanted.insert(fold(path.name()));
        self.object(path)
    }

    pub fn is_wanted(&self, name: &str) -> bool {
        self.wanted.contains(&fold(name))
    }

    /// By the files, or else by what an earlier import made of it.
    pub fn family_of(&self, path: &ObjectPath) -> Option<Family> {
        if let Some(class) = self.classes.get(path) {
            return class.family;
        }
        let kinds = [(Kind::Effect, Family::Effect), (Kind::Ability, Family::Ability), (Kind::Cue, Family::Cue)];
        let earlier = kinds.into_iter().find(|(kind, _)| self.known(*kind, &path.0).is_some());
        earlier.map(|(_, family)| family).or_else(|| engine_family(path.name()).filter(|_| path.is_code()))
    }

    /// Notes the lines of the class's constructors that set one of `members` in a way that only running them tells.
    pub fn note_unread(&mut self, class: &Class, members: &[&str]) {
        for unread in class.unread().iter().filter(|unread| members.contains(&&*unread.member)) {
            let cpp::constructor::Unread { member, class, line } = unread;
            self.notes.unknown(format!("what the constructor of `{class}` does to `{member}`, on line {line}"));
        }
    }

    /// Makes the placeholder for a class in code, or renews one that has not been touched.
    pub fn stand_in_for(&mut self, class: &'s Class<'s>, asset: Asset) {
        let (path, ingredients) = (&class.path, self.take_ingredients(Some(class)));
        let id = AssetId::new(asset.kind(), self.asset(path, asset.clone()));
        self.stand_ins.insert(id.clone(), (path.clone(), asset.clone()));
        let (held, tasks) = (self.project.bundle.assets.get(&id), self.notes.tasks());
        let is_stale = |held: &Asset| origin::is_placeholder(held) && origin::unmarked(held.clone()) != asset;
        if held.is_none_or(|held| is_stale(held) && !ingredients.lack_some_of(held)) {
            self.make_placeholder(&id);
            if self.project.contains(&id) {
                let asset = ingredients.noted_in(origin::placeholder(asset, &path.0));
                self.project.set(&id, to_do::with_tasks(asset, &tasks));
            }
        }
        self.make_missing(self.project.bundle.assets.get(&id).map(Walk::references).unwrap_or_default());
    }

    /// From the file of the class, or of its nearest ancestor that says anything.
    fn code_facts(&mut self, path: &ObjectPath) -> CodeFacts {
        let classes = self.classes;
        let ancestry = classes.get(path).into_iter().flat_map(|class| classes.ancestry(class));
        let sources =
            ancestry.filter(|class| class.path.is_code()).filter_map(|class| classes.implementation(class.path.name()));
        let facts = sources
            .map(|source| cpp::facts(source, &classes.symbols))
            .find(|facts| !facts.is_empty())
            .unwrap_or_default();
        let role = |is_targets| if is_targets { Role::Target } else { Role::Source };
        CodeFacts {
            captured: facts
                .captured
                .iter()
                .map(|(name, is_targets)| (role(*is_targets), self.attribute_of(None, name)))
                .collect(),
            modified: facts.modified.iter().map(|name| self.attribute_of(None, name)).collect(),
            set_by_caller: facts.set_by_caller.iter().filter_map(|name| self.tag(name)).collect(),
        }
    }

    /// `result` is what its placeholder gives, if it is asked for a number.
    pub fn calculation(&mut self, path: &ObjectPath, result: Option<f64>) -> CalculationName {
        let description = format!("Stands in for {}, which is code in Unreal.", self.classes.resolved(path).0);
        let (data, result) = (self.code_facts(path).data(), result.map(Formula::from));
        let stand_in =
            Calculation { description, data: data.clone(), placeholder: true, result, ..Calculation::default() };
        let name = self.asset(path, stand_in);
        if !data.is_empty() && self.project.bundle.get::<Calculation>(&name).is_some_and(|held| held.placeholder) {
            self.project.update(name.clone(), |held: &mut Calculation| {
                data.iter().cloned().for_each(|(key, list)| held.data.set(key, list))
            });
        }
        name.into()
    }

    /// The `Table.Row` of a row handle, if it has one. Unreal does without a row that its table lacks.
    pub fn curve(&mut self, handle: &Value) -> Option<String> {
        let (path, row) = (handle.get("CurveTable").object()?, Name::from(handle.get("RowName").name()?));
        let id = AssetId::new(Kind::CurveTable, self.asset(&path, CurveTable::default()));
        let table = self.project.bundle.assets.get(&id).filter(|table| !origin::is_placeholder(table));
        let found = table.and_then(CurveTable::of).map_or(Some(&row), |table| row_name::find(table, &row));
        let Some(found) = found.filter(|found| !found.as_str().trim().is_empty()) else {
            self.notes.left_out(format!("the curve `{row}`, which is not in the table `{}`", id.name));
            return None;
        };
        Some(format!("{}.{found}", id.name))
    }

    /// As it is called now, which is also how Unreal loads it.
    pub fn tag(&mut self, name: &str) -> Option<Tag> {
        let tag = Tag::from(name);
        if let Some(flaw) = tag.flaw() {
            self.notes.left_out(format!("the tag `{name}`: {flaw}"));
            return None;
        }
        Some(self.redirects().resolve(&tag).unwrap_or(tag))
    }

    fn redirects(&mut self) -> &Redirects {
        self.redirects.get_or_insert_with(|| Redirects::of(&self.project.bundle))
    }

    /// For what has a name in Unreal, and needs a tag here.
    pub(super) fn made_up_tag(&mut self, parent: &str, name: &str) -> Option<Tag> {
        let leaf: String = name.chars().filter(|letter| letter.is_alphanumeric() || *letter == '_').collect();
        self.tag(&format!("{parent}.{leaf}"))
    }

    pub fn tags(&mut self, container: &Value) -> Vec<Tag> {
        container.tag_names().filter_map(|name| self.tag(name)).collect()
    }

    /// Makes the attributes, tags and placeholders that `references` need.
    pub fn make_missing(&mut self, references: Vec<Reference>) {
        let (mut tags, mut attributes) = (Vec::new(), Vec::new());
        for reference in references {
            match reference.to {
                Referent::Tag(tag) => tags.push(tag),
                Referent::Attribute(name) => attributes.extend(self.make_attribute(&name).then(|| format!("`{name}`"))),
                Referent::Asset(id) => self.make_placeholder(&id),
                Referent::Curve(curve) => self.make_curve(&curve),
            }
        }
        if !attributes.is_empty() {
            let noun = if attributes.len() > 1 { "attributes" } else { "attribute" };
            self.notes.created(format!("the {noun} {}", listed(attributes, "and")));
        }
        self.declare(&tags);
    }

    fn make_attribute(&mut self, name: &AttributeName) -> bool {
        let Some(class) = self.attributes.get(name.key()).map(|held| held.set.clone()) else { return false };
        if self.project.attribute(name).is_some() {
            return false;
        }
        let known = class.as_ref().and_then(|class| self.known(Kind::AttributeSet, &class.0));
        let wanted = class.as_ref().map_or(SPARE_SET.into(), |class| legal_name(class.name()));
        let id = known.unwrap_or_else(|| self.writable(Kind::AttributeSet, wanted));
        if let Some(class) = class.filter(|_| !self.project.contains(&id)) {
            self.project.put(Item::new(
                id.name.clone(),
                Folder::default(),
                origin::marked(AttributeSet::default().into(), &class.0),
            ));
        }
        self.project
            .update(id.name, |set: &mut AttributeSet| set.attributes.push((name.clone(), Attribute::default())));
        true
    }

    /// `wanted`, unless a file that did not load has that name.
    fn writable(&self, kind: Kind, wanted: Name) -> AssetId {
        let is_broken = |name: &Name| self.project.unreadable_file(&AssetId::new(kind, name.clone())).is_some();
        AssetId::new(kind, free_name(wanted.as_str(), is_broken))
    }

    fn make_placeholder(&mut self, id: &AssetId) {
        let Some((path, asset)) = self.stand_ins.get(id).filter(|_| self.project.name_obstacle(id).is_none()) else {
            return;
        };
        let why = match id.kind {
            Kind::Calculation => "is code in Unreal",
            _ if path.is_code() => "is code in Unreal",
            _ => "is not among these files",
        };
        self.notes.created(format!("a placeholder for the {id}, which {why}"));
        let folder = if path.is_code() { legal_folder(["Placeholders"]) } else { legal_folder(path.folders()) };
        self.project.put(Item::new(id.name.clone(), folder, origin::placeholder(asset.clone(), &path.0)));
    }

    /// A placeholder's curves are 1 at every level, so that they leave a magnitude as it is.
    fn make_curve(&mut self, curve: &Name) {
        let Some((table, row)) = curve.as_str().split_once('.') else { return };
        let id = AssetId::new(Kind::CurveTable, table);
        self.make_placeholder(&id);
        let Some(asset) = self.project.bundle.assets.get(&id).filter(|asset| origin::is_placeholder(asset)) else {
            return;
        };
        if let (Some(mut table), Some(origin)) = (CurveTable::of(asset).cloned(), Origin::of(asset))
            && table.curves.find(&row.into()).is_none()
        {
            table.curves.push((row.into(), vec![CurveKey::new(1.0, 1.0)]));
            self.project.set(&id, origin::placeholder(table.into(), origin.source));
        }
    }

    /// In a file of their own, so that the imported ones stay as their sources are.
    fn declare(&mut self, tags: &[Tag]) {
        let with_ancestors =
            |tag: &Tag| std::iter::successors(Some(tag.clone()), Tag::parent).map(|tag| tag.key().to_owned());
        let resolved: Vec<Tag> = tags.iter().filter_map(|tag| self.redirects().resolve(tag)).collect();
        let declared = self
            .declared
            .get_or_insert_with(|| self.project.declared_tags().flat_map(|(tag, ..)| with_ancestors(tag)).collect());
        let missing: Vec<Tag> = resolved.into_iter().filter(|tag| declared.insert(tag.key().to_owned())).collect();
        if missing.is_empty() {
            return;
        }
        let (noun, names) =
            (if missing.len() > 1 { "tags" } else { "tag" }, missing.iter().map(|tag| format!("`{tag}`")));
        self.notes.created(format!("the {noun} {}", listed(names, "and")));
        self.project.update(self.writable(Kind::Tags, SPARE_TAGS.into()).name, |file: &mut Tags| {
            file.tags.extend(missing.into_iter().map(|tag| (tag, String::new())));
            file.tags.sort_by(|left, right| left.0.key().cmp(right.0.key()));
        });
    }
}
