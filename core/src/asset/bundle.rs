//! A whole project's assets as one value.

use super::*;

/// The newest format that this build reads. It writes the oldest that can say what a bundle holds.
pub const FORMAT: u32 = 2;

choices! {
    pub enum Rules { Standard, Unreal }
}

record! {
    /// The contents of `gasworks.ron`.
    pub struct Project {
        format: u32,
        name: String = unset(),
        rules: Rules = unset(),
        vitals: Vitals = unset() => since 2,
        exports: Vec<Export> = unset(),
        renamed: Vec<Rename> = unset() => since 2,
    }
}

record! {
    /// What it means in this game to be hurt, and to be out of the fight.
    pub struct Vitals {
        health: Option<AttributeName> = None,
        defeated: Option<Tag> = None,
    }
}

impl Vitals {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The oldest format that can say them.
    pub fn format(&self) -> u32 {
        if self.is_empty() { 1 } else { 2 }
    }
}

record! {
    pub struct Export {
        format: String,
        /// From the project's folder.
        path: String,
        on_save: bool = false,
    }
}

impl Project {
    pub fn from_ron(text: &str) -> Result<Self, ReadError> {
        read_versioned(text, "Project")
    }

    pub fn to_ron(&self) -> String {
        self.to_ron_with(StructNames::Outermost)
    }

    pub fn to_ron_with(&self, names: StructNames) -> String {
        write_ron("Project", self, 2, names)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bundle {
    pub name: String,
    pub rules: Rules,
    pub vitals: Vitals,
    pub renamed: Vec<Rename>,
    pub assets: Assets,
    /// Assets whose names differ from an earlier one's only in case: errors, kept for saving.
    pub repeats: Vec<(AssetId, Asset)>,
}

impl Bundle {
    pub fn from_ron(text: &str) -> Result<Self, ReadError> {
        read_versioned(text, "Bundle").map(Self::from_file)
    }

    pub fn from_json(text: &str) -> Result<Self, ReadError> {
        read_versioned_json(text).map(Self::from_file)
    }

    pub fn to_ron(&self) -> String {
        self.to_ron_with(StructNames::Outermost)
    }

    pub fn to_ron_with(&self, names: StructNames) -> String {
        write_ron("Bundle", &self.to_file(), 4, names)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.to_file() as &dyn erased_serde::Serialize)
            .expect("every map in an asset has text for keys")
            + "\n"
    }

    fn from_file(file: BundleFile) -> Self {
        let (name, vitals, renamed) = (file.name.clone(), file.vitals.clone(), file.renamed.clone());
        let mut bundle = Self { name, rules: file.rules, vitals, renamed, ..Self::default() };
        for (name, asset) in file.assets() {
            let id = AssetId::new(asset.kind(), name);
            if bundle.assets.contains_key(&id) {
                bundle.repeats.push((id, asset));
            } else {
                bundle.assets.insert(id, asset);
            }
        }
        bundle
    }

    fn to_file(&self) -> BundleFile {
        let mut file = BundleFile::default();
        (file.format, file.name) = (self.format(), self.name.clone());
        (file.rules, file.vitals, file.renamed) = (self.rules, self.vitals.clone(), self.renamed.clone());
        for (id, asset) in self.assets.iter().chain(self.repeats.iter().map(|(id, asset)| (id, asset))) {
            file.add(id.name.clone(), asset.clone());
        }
        file
    }

    /// The oldest format that can say all of it.
    pub fn format(&self) -> u32 {
        let mut format = if self.renamed.is_empty() { self.vitals.format() } else { 2 };
        for asset in self.assets.values().chain(self.repeats.iter().map(|(_, asset)| asset)) {
            if format == FORMAT {
                break;
            }
            format = format.max(self.format_of(asset));
        }
        format
    }

    /// The oldest format that can say one of its assets.
    pub fn format_of(&self, asset: &Asset) -> u32 {
        let walker = asset.walked();
        let is_declared = |name: &Name| match asset {
            Asset::Effect(effect) => self.whole_effect(effect).variables.find(name).is_some(),
            Asset::Ability(ability) => ability.variables.find(name).is_some(),
            Asset::Calculation(own) => own.inputs.find(name).is_some() || own.steps.find(name).is_some(),
            Asset::Scenario(scenario) => scenario.parameters.find(name).is_some(),
            _ => false,
        };
        let terms = walker.later_terms.iter().filter(|(name, _)| !is_declared(name));
        let has_such_an_actor = Scenario::of(asset).is_some_and(|own| own.actors.find(&"owner".into()).is_some());
        let of_owner = (walker.names_owner && !has_such_an_actor).then_some(2);
        terms.map(|(_, format)| *format).chain(walker.format).chain(of_owner).max().unwrap_or(1)
    }

    pub fn get<T: AssetType>(&self, name: &Name) -> Option<&T> {
        self.find(name).map(|(_, asset)| asset)
    }

    fn find<T: AssetType>(&self, name: &Name) -> Option<(&AssetId, &T)> {
        let (id, asset) = self.assets.get_key_value(&AssetId::new(T::KIND, name.clone()))?;
        Some((id, T::of(asset)?))
    }

    pub fn all<T: AssetType>(&self) -> impl Iterator<Item = (&Name, &T)> {
        let assets = self.assets.positions(T::KIND).iter().map(|&position| self.assets.at(position));
        assets.filter_map(|(id, asset)| Some((&id.name, T::of(asset)?)))
    }

    pub fn names(&self, kind: Kind) -> impl Iterator<Item = &Name> {
        self.assets.positions(kind).iter().map(|&position| &self.assets.at(position).0.name)
    }

    /// Every attribute of every set, in order.
    pub fn attributes(&self) -> impl Iterator<Item = &(AttributeName, Attribute)> {
        self.all::<AttributeSet>().flat_map(|(_, set)| set.attributes.iter())
    }

    /// Every curve, as `Table.Row`.
    pub fn curve_names(&self) -> impl Iterator<Item = Name> {
        let tables = self.all::<CurveTable>();
        tables.flat_map(|(name, table)| table.curves.names().map(move |row| format!("{name}.{row}").as_str().into()))
    }

    /// The parent of `asset`, then that one's, and so on.
    pub fn ancestors<T: AssetType + Inherits>(&self, asset: &T) -> Ancestors<'_, T> {
        ancestors_of(asset, |name| self.find(name))
    }

    /// The effect with all that it inherits, or as it stands if its ancestry is broken.
    pub fn whole_effect(&self, effect: &Effect) -> Effect {
        with_inherited(effect, self.ancestors(effect), Effect::inheriting)
    }

    /// The actor with all that it inherits, or as it stands if its ancestry is broken.
    pub fn whole_actor(&self, actor: &Actor) -> Actor {
        with_inherited(actor, self.ancestors(actor), Actor::inheriting)
    }

    /// The sets of a whole actor: those that it lists, then those of the attributes that it sets (K5).
    pub fn sets_of(&self, whole: &Actor) -> Vec<(&Name, &AttributeSet)> {
        let Some(listed) = &whole.attribute_sets else { return self.all().collect() };
        with_implied_sets(whole, listed.iter().filter_map(|name| self.find(name)), |attribute| {
            self.all::<AttributeSet>().find(|(_, set)| set.attributes.find(attribute).is_some())
        })
    }
}
