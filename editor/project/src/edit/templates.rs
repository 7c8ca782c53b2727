//! What a new asset can start from.

mod damage;
mod fitting;
mod pipeline;
mod recipe;
mod slots;

use gasworks_core::authoring::*;
use strum::VariantArray;

use crate::{Folder, Item, Project, ScenarioTemplate};
pub use fitting::Demonstration;
use fitting::Fitting;
pub use recipe::Recipe;
pub use slots::{Picks, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Template {
    Blank(Kind),
    Recipe(Recipe),
    DamagePipeline,
    Scenario(ScenarioTemplate),
}

impl Template {
    /// The first is the plainest. Most kinds have no other.
    pub fn offered(kind: Kind) -> Vec<Self> {
        if kind == Kind::Scenario {
            return ScenarioTemplate::ALL.map(Self::Scenario).into();
        }
        let mut offered = vec![Self::Blank(kind)];
        offered.extend(Recipe::VARIANTS.iter().copied().map(Self::Recipe));
        offered.push(Self::DamagePipeline);
        offered.retain(|template| template.kind() == kind);
        offered
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Blank(kind) => kind,
            Self::Recipe(recipe) => recipe.kind(),
            Self::DamagePipeline => Kind::Calculation,
            Self::Scenario(_) => Kind::Scenario,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Blank(_) => "Blank",
            Self::Recipe(recipe) => recipe.title(),
            Self::DamagePipeline => "Damage pipeline",
            Self::Scenario(start) => start.title(),
        }
    }

    /// The heading that it is the first under.
    pub fn heading(self) -> Option<&'static str> {
        if let Self::Recipe(recipe) = self { recipe.heading() } else { None }
    }

    /// A name for the new asset that no other has.
    pub fn free_name(self, project: &Project) -> Name {
        let wanted = match self {
            Self::Blank(_) | Self::Scenario(_) => &format!("New{:?}", self.kind()),
            Self::Recipe(recipe) => recipe.name(),
            Self::DamagePipeline => "TakeDamage",
        };
        project.free_name(self.kind(), wanted)
    }

    /// What an ability makes most often, as effects of its own.
    pub const USUAL_EFFECTS: [Self; 6] = [
        Self::Recipe(Recipe::Hit),
        Self::Recipe(Recipe::Burst),
        Self::Recipe(Recipe::DamageOverTime),
        Self::Recipe(Recipe::Slow),
        Self::Recipe(Recipe::Stun),
        Self::Recipe(Recipe::Heal),
    ];

    /// A short title, and what follows the ability's name in that of an effect of its own.
    pub fn as_own_effect(self) -> (String, &'static str) {
        let ending = match self {
            Self::Recipe(Recipe::Slow) => return ("slow".into(), "Slow"),
            Self::Recipe(Recipe::Stun) => return ("stun".into(), "Stun"),
            Self::Recipe(Recipe::DamageOverTime) => "DoT",
            Self::Recipe(Recipe::Heal) => "Heal",
            Self::Recipe(Recipe::Shield) => "Shield",
            Self::Recipe(Recipe::RankedBuff) => "Buff",
            Self::Recipe(Recipe::Haste) => "Haste",
            Self::Recipe(Recipe::StackingDebuff) => "Debuff",
            Self::Recipe(Recipe::Cleanse) => "Cleanse",
            Self::Recipe(Recipe::Thorns) => "Thorns",
            Self::Recipe(Recipe::Proc) => "Proc",
            Self::Recipe(recipe) => recipe.name(),
            Self::Blank(_) | Self::DamagePipeline | Self::Scenario(_) => return ("blank effect".into(), "Effect"),
        };
        (self.title().to_lowercase(), ending)
    }

    /// Whether it can be added with the suggested attributes, and changes no other effect.
    pub fn needs_no_questions(self, project: &Project) -> bool {
        let picks = Picks::default();
        picks.obstacle(project, self).is_none() && picks.direct_hits(project, self).is_empty()
    }

    /// Adds an effect that an ability, or one of its own effects, has just been made to apply.
    pub fn add_as_own(self, project: &mut Project, ability: &AssetId, name: &Name) {
        self.add_to(project, name, project.folder(ability).clone(), &Picks::default());
        // The caster holds an area: a target that has just been defeated holds none (P6).
        if project.bundle.get::<Effect>(name).is_none_or(|effect| effect.area.is_none()) {
            return;
        }
        project.update(ability.name.clone(), |ability: &mut Ability| {
            for (_, node) in ability.nodes.iter_mut() {
                let (Node::Do { actions, .. } | Node::Projectile { actions, .. }) = node else { continue };
                for action in actions {
                    if let Action::ApplyEffect { effect, to, .. } = action
                        && effect.matches(name)
                    {
                        *to = Role::Source;
                    }
                }
            }
        });
    }

    /// The attributes that it asks for.
    pub fn slots(self) -> Vec<Slot> {
        if let Self::Recipe(recipe) = self { recipe.slots() } else { Vec::new() }
    }

    /// Whether it has to hear of a hit before that lands.
    fn intercepts_damage(self) -> bool {
        matches!(self, Self::Recipe(recipe) if recipe.uses_tag(damage::INCOMING))
    }

    /// Adds the asset, with whatever effects, tags, attributes and events it needs and the project lacks.
    pub fn add_to(self, project: &mut Project, name: &Name, folder: Folder, picks: &Picks) {
        let asset = match self {
            Self::Blank(kind) => project.blank(kind),
            Self::Recipe(recipe) => return Fitting::new(recipe, project, name, picks).add_to(project, &folder, picks),
            Self::DamagePipeline => pipeline::damage_pipeline(project, name, &folder).into(),
            Self::Scenario(start) => return start.add_to(project, name, folder),
        };
        project.put_with_tags(Item::new(name.clone(), folder, asset));
    }

    /// A scenario that shows what it does, if it has one. `added` is `project` after [`Self::add_to`], and gets the
    /// effects that only the scenario needs.
    pub fn demonstrate(
        self,
        project: &Project,
        added: &mut Project,
        name: &Name,
        picks: &Picks,
    ) -> Option<Demonstration> {
        let Self::Recipe(recipe) = self else { return None };
        Fitting::new(recipe, project, name, picks).demonstrate(added)
    }
}

/// A tag named after an asset, whose name may have letters that a tag's cannot.
pub(crate) fn tag_for(under: &str, name: &Name) -> Tag {
    format!("{under}.{}", name.as_str().replace(['\'', ','], "").trim()).as_str().into()
}

/// Declares it with its maximum, unless it exists.
pub(crate) fn pool(project: &mut Project, name: &AttributeName) {
    if project.attribute(name).is_none() {
        let most: AttributeName = format!("Max{name}").as_str().into();
        let (min, max) = (Some(0.0.into()), Some(format!("self.{}", quoted(most.as_str())).as_str().into()));
        project.declare_attribute(name, Attribute { min, max, starts_full: true, ..Attribute::default() });
        project.declare_attribute(&most, Attribute { default: Number(100.0), ..Attribute::default() });
    }
}
