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
