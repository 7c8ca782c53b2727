//! What a game asks of a library.

use super::*;
use crate::Error;
use crate::asset::{Ability, Cue, Effect, Kind, Map, Ui};

/// What an effect, an ability or a cue says of itself for the game's own use.
#[derive(Clone, Debug)]
pub struct Details {
    name: Name,
    ui: Ui,
    data: Map<Name, String>,
}

impl Details {
    /// The asset's name.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }

    /// The name to show to players, which is the asset's unless its `ui` has one.
    pub fn title(&self) -> &str {
        if self.ui.name.is_empty() { self.name() } else { &self.ui.name }
    }

    /// The icon that its `ui` names. It is empty if there is none.
    pub fn icon(&self) -> &str {
        &self.ui.icon
    }

    /// One entry of its `data`.
    pub fn data(&self, key: &str) -> Option<&str> {
        self.data.find(&key.into()).map(String::as_str)
    }

    pub(crate) fn has_ui(&self) -> bool {
        self.ui != Ui::default()
    }

    pub(crate) fn text(&self) -> &str {
        &self.ui.text.0
    }
}

/// Names are looked up in any letter case. An old name finds what has been renamed, and gives the key of its new one.
impl Library {
    /// Loads the text of a bundle exported as RON.
    pub fn from_ron(text: &str) -> Result<Self, Error> {
        Self::from_bundle(&Bundle::from_ron(text).map_err(Error::unreadable)?, text)
    }

    /// Loads the text of a bundle exported as JSON.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let library = Self::from_bundle(&Bundle::from_json(text).map_err(Error::unreadable)?, text)?;
        Ok(Self { is_json: true, ..library })
    }

    fn from_bundle(bundle: &Bundle, text: &str) -> Result<Self, Error> {
        let invalid =
            |errors: Vec<Diagnostic>| Error::Invalid { messages: errors.iter().map(ToString::to_string).collect() };
        Self::compile(bundle).map_err(invalid)?.catalogued(bundle, text)
    }

    /// All but its scenarios. It runs once it is [`catalogued`](Self::catalogued).
    pub(crate) fn compile(bundle: &Bundle) -> Result<Self, Vec<Diagnostic>> {
        let tracked = TrackedBundle::for_one_use(bundle);
        let mut compiler = Compiler::new(&tracked);
        compiler.all_but_scenarios();
        let mut library = compiler.finish()?;
        library.link();
        Ok(library)
    }

    pub(crate) fn catalogued(self, bundle: &Bundle, text: &str) -> Result<Self, Error> {
        let mut library = Self { text: text.into(), ..self };
        library.catalogue = Catalogue::new(&library, bundle, text)?;
        let mut add = |kind, name: &Name, ui, data| {
            library.details.insert(AssetId::new(kind, name.clone()), Details { name: name.clone(), ui, data });
        };
        for (name, effect) in bundle.all::<Effect>() {
            let Effect { ui, data, .. } = bundle.whole_effect(effect);
            add(Kind::Effect, name, ui, data);
        }
        bundle
            .all::<Ability>()
            .for_each(|(name, ability)| add(Kind::Ability, name, ability.ui.clone(), ability.data.clone()));
        bundle.all::<Cue>().for_each(|(name, cue)| add(Kind::Cue, name, Ui::default(), cue.data.clone()));
        Ok(library)
    }

    /// The attribute with this name.
    pub fn attribute(&self, name: &str) -> Result<AttributeKey, Error> {
        let found = self.catalogue.attribute(AttributeKey(NameHash::of(&name.into())));
        found.map(|attribute| self.catalogue[attribute]).map_err(|_| Error::unknown("attribute", name))
    }

    /// The effect with this name.
    pub fn effect(&self, name: &str) -> Result<EffectKey, Error> {
        let found = self.catalogue.effect(EffectKey(NameHash::of(&name.into())));
        found.map(|effect| self.catalogue[effect]).map_err(|_| Error::unknown("effect", name))
    }

    /// The ability with this name.
    pub fn ability(&self, name: &str) -> Result<AbilityKey, Error> {
        let found = self.catalogue.ability(AbilityKey(NameHash::of(&name.into())));
        found.map(|ability| self.catalogue[ability]).map_err(|_| Error::unknown("ability", name))
    }

    /// The tag with this name, which some asset declares or uses. Redirects are followed.
    pub fn tag(&self, name: &str) -> Result<TagKey, Error> {
        self.tags.find(&name.into()).map(|tag| self.catalogue[tag]).ok_or_else(|| Error::unknown("tag", name))
    }

    /// An attribute's name, as it is spelt where it is declared.
    pub fn attribute_name(&self, attribute: AttributeKey) -> Result<&str, Error> {
        Ok(self.attributes[self.catalogue.attribute(attribute)?].name.as_str())
    }

    /// A tag's name in full, such as `State.Stun`.
    pub fn tag_name(&self, tag: TagKey) -> Result<&str, Error> {
        Ok(self.tags.name(self.catalogue.tag(tag)?).as_str())
    }

    /// An effect's name, title, icon and data.
    pub fn effect_details(&self, effect: EffectKey) -> Result<&Details, Error> {
        Ok(&self.details[&self.effect_ids[self.catalogue.effect(effect)?.index()]])
    }

    /// An ability's name, title, icon and data.
    pub fn ability_details(&self, ability: AbilityKey) -> Result<&Details, Error> {
        Ok(&self.details[&self.ability_ids[self.catalogue.ability(ability)?.index()]])
    }

    /// The `Cue` asset that handles a cue: the one with its tag, else with its nearest ancestor.
    pub fn cue_details(&self, tag: TagKey) -> Option<&Details> {
        self.details.get(&AssetId::new(Kind::Cue, self.cue_for(self.catalogue.tag(tag).ok()?)?.clone()))
    }
}
