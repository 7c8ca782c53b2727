//! Turns a recipe's file into assets of one project: its names, its attributes and its ways.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use gasworks_core::authoring::*;
use strum::VariantArray;

use super::recipe::THIS;
use super::slots::{self};
use super::{Picks, Recipe, Slot, damage, tag_for};
use crate::edit::ranks::negated;
use crate::{Folder, Item, Project, free_name};

const TURN: &str = "Turn.End";
/// Of the name that companions' names start with, in letters. With their endings they then fit in a file name.
const LONGEST_STEM: usize = 45;

/// What a template's preview runs.
pub struct Demonstration {
    /// Its script is about a `source` and a `target`, which are still to be added. Any actors that it has only say
    /// who stands where, on which team, and who can walk.
    pub scenario: Scenario,
    /// The attributes to watch, and the pools among them with their maximums.
    pub attributes: Vec<AttributeName>,
    pub pools: Vec<(AttributeName, Option<AttributeName>)>,
}

pub(super) struct Fitting {
    recipe: Recipe,
    name: Name,
    attributes: BTreeMap<Slot, AttributeName>,
    /// Each name of the file, with the project's for it.
    assets: Vec<(AssetId, Name)>,
    tags: Vec<(Tag, Tag)>,
    /// The haste attribute's default.
    usual_haste: f64,
    /// The modifier group of the project's own slows.
    slow_group: Option<Name>,
    defeated: Option<Tag>,
}

fn free_tag(project: &Project, wanted: &Tag) -> Tag {
    free_name(wanted.as_str(), |name| project.declares_tag(&Tag(name.clone()))).into()
}

fn slow_group(project: &Project, speed: &Name) -> Option<Name> {
    let mut modifiers = project.bundle.all::<Effect>().flat_map(|(_, effect)| &effect.modifiers);
    modifiers.find_map(|modifier| {
        let slows = modifier.op == Op::MultiplyCompound && modifier.magnitude.constant().is_some_and(|by| by < 1.0);
        if slows && modifier.channel == 0 && modifier.attribute.matches(speed) { modifier.group.clone() } else { None }
    })
}

impl Fitting {
    /// Decides every name, and changes nothing.
    pub(super) fn new(recipe: Recipe, project: &Project, name: &Name, picks: &Picks) -> Self {
        let mut attributes: BTreeMap<_, _> =
            Slot::VARIANTS.iter().map(|&slot| (slot, picks.attribute(project, slot))).collect();
        if !recipe.slots().contains(&Slot::Damage) && damage::needs_hook(project, &attributes[&Slot::Damage]) {
            // Only the preview deals damage, which is no reason to give the project a pipeline.
            attributes.insert(Slot::Damage, attributes[&Slot::Health].clone());
        }
        let mut fitting = Self {
            recipe,
            name: name.clone(),
            assets: vec![(AssetId::new(recipe.kind(), THIS), name.clone())],
            tags: Vec::new(),
            usual_haste: project.attribute(&attributes[&Slot::Haste]).map_or(1.0, |haste| haste.default.0),
            slow_group: slow_group(project, &attributes[&Slot::Speed]),
            defeated: project.bundle.vitals.defeated.clone(),
            attributes,
        };
        fitting.name_assets(project);
        fitting.name_tags(project);
        fitting
    }

    fn name_assets(&mut self, project: &Project) {
        let stem: String = self.name.as_str().chars().take(LONGEST_STEM).collect();
        let is_companion = |id: &&AssetId| id.kind != Kind::Scenario && id.name.as_str() != THIS;
        for companion in self.recipe.bundle().assets.keys().filter(is_companion) {
            let is_taken = |name: &Name| {
                let id = AssetId::new(companion.kind, name.clone());
                let is_given = |(old, new): &(AssetId, Name)| old.kind == id.kind && new.matches(name);
                project.contains(&id) || project.unreadable_file(&id).is_some() || self.assets.iter().any(is_given)
            };
            let free = free_name(&companion.name.as_str().replacen(THIS, &stem, 1), is_taken);
            self.assets.push((companion.clone(), free));
        }
    }

    fn name_tags(&mut self, project: &Project) {
        let (health, meta) = (&self.attributes[&Slot::Health], &self.attributes[&Slot::Damage]);
        let events = [
            (damage::INCOMING, damage::incoming_event(project, meta)),
            (damage::LOST, damage::loss_event(project, health, Role::Target)),
            (damage::DEALT, damage::loss_event(project, health, Role::Source)),
        ];
        for (stand_in, own) in events {
            self.tags.push((stand_in.into(), own.unwrap_or_else(|| free_tag(project, &stand_in.into()))));
        }
        self.tags.push((TURN.into(), project.turn_tag()));
        for parent in ["Ability", "Cooldown", "State.Buff", "State.Debuff"] {
            let mut own = tag_for(parent, &self.name);
            if own.flaw().is_some() {
                own = tag_for(parent, &self.recipe.name().into());
            }
            self.tags.push((tag_for(parent, &THIS.into()), free_tag(project, &own)));
        }
    }

    fn new_name(&self, referent: &Referent) -> Option<Name> {
        match referent {
            Referent::Asset(id) => self.assets.iter().find(|(old, _)| old == id).map(|(_, new)| new.clone()),
            Referent::Attribute(name) => Some(self.attributes[&Slot::standing_in_as(name.as_str())?].0.clone()),
            Referent::Tag(tag) => self.tags.iter().find(|(old, _)| old == tag).map(|(_, new)| new.0.clone()),
            Referent::Curve(_) => None,
        }
    }

    fn tag(&self, stand_in: &str) -> Tag {
        self.new_name(&Referent::Tag(stand_in.into())).map_or_else(|| stand_in.into(), Tag)
    }

    /// With the project's name for each that is in braces.
    fn text(&self, text: &str) -> String {
        let mut filled = String::new();
        for (index, part) in text.split(['{', '}']).enumerate() {
            if index % 2 == 0 {
                filled += part;
                continue;
            }
            let asset = self.assets.iter().find(|(old, _)| old.name.as_str() == part).map(|(_, new)| new.clone());
            let attribute = || self.new_name(&Referent::Attribute(part.into()));
            filled += asset.or_else(attribute).unwrap_or_else(|| self.tag(part).0).as_str();
        }
        filled
    }

    fn fitted(&self, asset: &Asset) -> Asset {
        let mut asset = match asset {
            Asset::Effect(effect) => self.fitted_effect(Effect::clone(effect)).into(),
            Asset::Ability(ability) => {
                Ability { description: self.text(&ability.description), ..Ability::clone(ability) }.into()
            }
            Asset::Actor(actor) => Actor { description: self.text(&actor.description), ..Actor::clone(actor) }.into(),
            Asset::Scenario(scenario) => {
                Scenario { description: self.text(&scenario.description), ..Scenario::clone(scenario) }.into()
            }
            other => Asset::clone(other),
        };
        self.fit_haste(&mut asset);
        asset.rewrite(&mut Rewriter::new(&|referent| self.new_name(referent)));
        asset
    }

    /// The files take haste for a factor, with 1 as the usual pace.
    fn fit_haste(&self, asset: &mut Asset) {
        if self.usual_haste == 1.0 {
            return;
        }
        visit_numbers(asset, &mut |_, number| {
            let Numeric::Formula(formula) = number else { return };
            let text = formula.to_string();
            for read in ["source.Haste", "target.Haste", "self.Haste"].into_iter().filter(|read| text.contains(read)) {
                let factor = match self.usual_haste {
                    usual if usual > 0.0 => format!("{read} / {usual}"),
                    _ => format!("1 + {read}"),
                };
                let has_brackets = text.contains(&format!("({read})"));
                *formula =
                    text.replace(read, &if has_brackets { factor } else { format!("({factor})") }).as_str().into();
            }
        });
    }

    fn fitted_effect(&self, mut effect: Effect) -> Effect {
        effect.description = self.text(&effect.description);
        if let Some(exclusive) = effect.exclusive.as_mut().filter(|exclusive| exclusive.group.as_str() == THIS) {
            exclusive.group = self.name.clone();
        }
        let mut changes_health = false;
        for modifier in &mut effect.modifiers {
            let slot = Slot::standing_in_as(modifier.attribute.as_str());
            changes_health |= matches!(slot, Some(Slot::Damage | Slot::Health));
            match slot {
                Some(Slot::Damage) if self.is_direct() => modifier.magnitude = negated(&modifier.magnitude),
                Some(Slot::Haste) if self.usual_haste <= 0.0 => {
                    let factor = modifier.magnitude.constant().unwrap_or(1.0);
                    (modifier.op, modifier.magnitude) = (Op::Add, (factor - 1.0).into());
                }
                Some(Slot::Speed) if self.recipe == Recipe::Slow => modifier.group.clone_from(&self.slow_group),
                _ => {}
            }
        }
        // The defeated are neither hurt nor healed, and answer nothing.
        match effect.duration {
            Duration::Instant if changes_health => effect.application.ignore.extend(self.defeated.clone()),
            Duration::Infinite if !effect.on_event.is_empty() => effect.ongoing.ignore.extend(self.defeated.clone()),
            _ if changes_health => effect.removal.require.extend(self.defeated.clone()),
            _ => {}
        }
        effect
    }

    fn is_direct(&self) -> bool {
        self.attributes[&Slot::Damage].matches(&self.attributes[&Slot::Health])
    }

    fn declare(&self, project: &mut Project, stand_in: &Tag) {
        static COMMENTS: LazyLock<Tags> = LazyLock::new(|| {
            let read = Asset::from_ron(Kind::Tags, include_str!("../../../templates/tags.ron")).ok();
            read.as_ref().and_then(Tags::of).cloned().expect("every template is tested")
        });
        let tag = project.meant_tag(&self.tag(stand_in.as_str()));
        if !project.declares_tag(&tag) {
            project.describe_tag(&tag, &self.text(COMMENTS.tags.find(stand_in).map_or("", String::as_str)));
        }
    }

    /// Has the project's damage pass through the attributes and events that the recipe relies on.
    fn connect_damage(&self, project: &mut Project, picks: &Picks) {
        let (health, meta) = (&self.attributes[&Slot::Health], &self.attributes[&Slot::Damage]);
        let (incoming, intercepts) = (self.tag(damage::INCOMING), self.recipe.uses_tag(damage::INCOMING));
        if intercepts && !picks.keeps_direct_hits && damage::only_takes_health(project, meta, health) {
            damage::reroute_direct_hits(project, health, meta);
        }
        if !self.is_direct() && self.recipe.slots().contains(&Slot::Damage) && damage::needs_hook(project, meta) {
            damage::connect(project, meta, health, &incoming);
            self.declare(project, &damage::INCOMING.into());
        } else if intercepts && damage::incoming_event(project, meta).is_none() {
            damage::announce_incoming(project, meta, &incoming);
        }
        for (event, whom) in [(damage::LOST, Role::Target), (damage::DEALT, Role::Source)] {
            if self.recipe.uses_tag(event) && damage::loss_event(project, health, whom).is_none() {
                damage::announce_losses(project, health, &self.tag(event), whom);
            }
        }
    }

    fn put(&self, project: &mut Project, id: &AssetId, asset: &Asset, folder: Folder) {
        let name = self.new_name(&Referent::Asset(id.clone())).unwrap_or_else(|| id.name.clone());
        project.put(Item::new(name, folder, self.fitted(asset)));
    }

    pub(super) fn add_to(&self, project: &mut Project, folder: &Folder, picks: &Picks) {
        for slot in self.recipe.slots() {
            slots::create(project, slot, &self.attributes);
        }
        self.connect_damage(project, picks);
        let mut tags = Vec::new();
        for (id, asset) in self.recipe.own_assets() {
            self.put(project, id, asset, folder.clone());
            for reference in asset.references() {
                if let Referent::Tag(tag) = reference.to {
                    tags.push(tag);
                }
            }
        }
        // A parent first, which would otherwise count as declared by its child and get no comment.
        tags.sort_by_key(|tag| tag.as_str().len());
        for tag in &tags {
            self.declare(project, tag);
        }
    }

    /// Adds what only the preview needs, to a project that has the template.
    pub(super) fn demonstrate(&self, project: &mut Project) -> Option<Demonstration> {
        let mut scenario = None;
        for (id, asset) in self.recipe.bundle().assets.iter().filter(|(id, _)| !id.name.as_str().starts_with(THIS)) {
            match id.kind {
                Kind::Scenario => scenario = Scenario::of(&self.fitted(asset)).cloned(),
                _ => self.put(project, id, asset, Folder::default()),
            }
        }
        let (mut attributes, mut pools) = (Vec::new(), Vec::new());
        for slot in self.recipe.slots() {
            let attribute = &self.attributes[&slot];
            attributes.push(attribute.clone());
            if matches!(slot, Slot::Health | Slot::Resource) {
                pools.push((attribute.clone(), slots::maximum_of(project, attribute)));
            }
        }
        Some(Demonstration { scenario: scenario?, attributes, pools })
    }
}
