//! What has to do with what, as sentences: "Stun blocks Fireball", "State.Busy stops Roll", "Mage uses Fireball".

mod around;
mod overview;
mod requirements;
mod rules;
mod verb;

use gasworks_core::authoring::*;

use crate::Project;
use crate::edit::whole_asset;
use crate::words::listed;
pub use around::{Group, Neighbourhood};
use requirements::{Gate, Giver};
use rules::Rules;
pub use verb::Verb;

/// Whose tags an activation requirement tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Whose {
    Owner,
    Target,
}

/// Where a relation is written.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Field(AssetId, FieldPath),
    Setting(FieldPath),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Relation {
    /// `None` for the project's settings.
    pub subject: Option<Referent>,
    pub verb: Verb,
    /// Or else it holds only in some runs.
    pub is_sure: bool,
    /// One, except in the overview, which has the first few.
    pub objects: Vec<Referent>,
    /// How many further objects there are.
    pub more: usize,
    /// The tags that connect the two.
    pub through: Vec<Tag>,
    pub whose: Option<Whose>,
    /// `None` if no one field says it.
    pub origin: Option<Origin>,
}

impl Relation {
    fn new(subject: Referent, verb: Verb, object: Referent) -> Self {
        let (more, through, whose, origin) = Default::default();
        Self { subject: Some(subject), verb, is_sure: true, objects: vec![object], more, through, whose, origin }
    }

    /// Said by one of the subject's own fields.
    fn written(asset: &AssetId, path: &FieldPath, verb: Verb, object: Referent) -> Self {
        let origin = Some(Origin::Field(asset.clone(), path.clone()));
        Self { origin, ..Self::new(Referent::Asset(asset.clone()), verb, object) }
    }

    pub fn subject_words(&self) -> &str {
        self.subject.as_ref().map_or("Project settings", |subject| subject.name().as_str())
    }

    /// "Bolt, Dash and 3 more".
    pub fn object_words(&self) -> String {
        let more = (self.more > 0).then(|| format!("{} more", self.more));
        listed(self.objects.iter().map(|object| object.name().to_string()).chain(more), "and")
    }

    /// "owner's State.Busy". Whose it is comes first, since a narrow column shows only the start.
    pub fn through_words(&self) -> String {
        let tags = listed(&self.through, "and");
        match self.whose.map(|whose| if whose == Whose::Owner { "owner" } else { "target" }) {
            None => tags,
            Some(whose) if tags.is_empty() => format!("on its {whose}"),
            Some(whose) => format!("{whose}'s {tags}"),
        }
    }

    pub fn sentence(&self) -> String {
        format!("{} {} {}", self.subject_words(), self.verb.active(self.is_sure), self.object_words())
    }
}

/// All that acts on something else through tags and queries, ready to be asked about.
pub struct Relationships {
    redirects: Redirects,
    on_abilities: Rules,
    on_effects: Rules,
    gates: Vec<Gate>,
    givers: Vec<Giver>,
}

impl Relationships {
    pub fn of(project: &Project) -> Self {
        let (bundle, redirects) = (&project.bundle, Redirects::of(&project.bundle));
        let whole = |(id, asset): (&AssetId, &Asset)| match asset {
            Asset::Effect(effect) if effect.parent.is_some() => (id.clone(), bundle.whole_effect(effect).into()),
            Asset::Actor(actor) if actor.parent.is_some() => (id.clone(), bundle.whole_actor(actor).into()),
            _ => (id.clone(), asset.clone()),
        };
        let assets: Vec<(AssetId, Asset)> = bundle.assets.iter().map(whole).collect();
        let (mut gates, mut givers) = (Vec::new(), Vec::new());
        for (id, asset) in &assets {
            givers.extend(Giver::new(id, asset, &redirects));
            if let Asset::Ability(ability) = asset {
                gates.extend(requirements::gates(id, ability, &redirects));
            }
        }
        let [on_abilities, on_effects] = [Kind::Ability, Kind::Effect].map(|kind| Rules::on(kind, &assets, &redirects));
        Self { redirects, on_abilities, on_effects, gates, givers }
    }

    /// Whether two versions of a project have the same, found without looking at what did not change.
    pub fn are_alike(one: &Project, other: &Project) -> bool {
        let told = |project: &Project, id: &AssetId| {
            let whole = whole_asset(&project.bundle, id)?;
            let written = super::usages::references(&project.bundle.assets[id]);
            let inherited: Vec<Referent> = whole.references().into_iter().map(|reference| reference.to).collect();
            let is_instant = Effect::of(&whole).map(|effect| effect.duration == Duration::Instant);
            let asks = Ability::of(&whole).map(|ability| [ability.activation.clone(), ability.target_tags.clone()]);
            Some((written, inherited, is_instant, asks, rules::claims(&whole)))
        };
        let changed = one.bundle.assets.changes_since(&other.bundle.assets).ids;
        one.has_same_ids(other)
            && one.bundle.vitals == other.bundle.vitals
            && changed.iter().all(|id| told(one, id) == told(other, id))
    }
}
