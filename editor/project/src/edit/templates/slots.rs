//! Which of a project's attributes a template uses, and what it makes where the project has none.

use std::collections::BTreeMap;

use gasworks_core::authoring::*;
use strum::VariantArray;

use super::{Template, damage};
use crate::{Project, free_name};

/// A part that an attribute plays in a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum Slot {
    Health,
    MaxHealth,
    Damage,
    Shield,
    Power,
    Haste,
    Speed,
    Save,
    Resource,
}

impl Slot {
    /// What the templates' files call it, which is also the name of a new one.
    pub(super) fn stand_in(self) -> &'static str {
        match self {
            Self::Health => "Health",
            Self::MaxHealth => "MaxHealth",
            Self::Damage => "Damage",
            Self::Shield => "Shield",
            Self::Power => "Power",
            Self::Haste => "Haste",
            Self::Speed => "MoveSpeed",
            Self::Save => "SavingThrow",
            Self::Resource => "Mana",
        }
    }

    pub(super) fn standing_in_as(name: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|slot| slot.stand_in() == name)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Health => "Health",
            Self::MaxHealth => "Full health",
            Self::Damage => "Damage",
            Self::Shield => "Shield",
            Self::Power => "Power",
            Self::Haste => "Haste",
            Self::Speed => "Speed",
            Self::Save => "Save bonus",
            Self::Resource => "Paid in",
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Health => "What damage takes and healing gives back.",
            Self::MaxHealth => "What a share of health is measured against.",
            Self::Damage => {
                "The meta attribute that hits are added to, and that passes them on to health. Choose the health attribute itself to take from that directly."
            }
            Self::Shield => "Shows how much all of an actor's shields can still absorb.",
            Self::Power => {
                "What a hit can scale with. It strengthens only those whose formulas read it, as the Hit template's does."
            }
            Self::Haste => "How fast an actor's time runs. Its default is the usual pace; if that is 0, it is a bonus.",
            Self::Speed => "How fast an actor moves.",
            Self::Save => "What the target adds to its d20.",
            Self::Resource => "What the cost is taken from.",
        }
    }

    /// Names, or parts of names, that games give it. The likeliest is first.
    fn usual_words(self) -> &'static [&'static str] {
        match self {
            Self::Shield => &["shield", "barrier", "absorb"],
            Self::Power => &["power", "strength", "might"],
            Self::Haste => &["haste", "castspeed", "attackspeed"],
            Self::Speed => &["movespeed", "movementspeed", "walkspeed", "runspeed"],
            Self::Save => &["savingthrow", "save"],
            Self::Health | Self::MaxHealth | Self::Damage | Self::Resource => &[],
        }
    }
}

/// What has been chosen by hand. The rest is suggested, and a name that the project lacks is created.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picks {
    pub attributes: BTreeMap<Slot, AttributeName>,
    /// Effects that take health directly stay so, though a new shield then does not stop them.
    pub keeps_direct_hits: bool,
}

pub(super) fn free_attribute(project: &Project, wanted: &str) -> AttributeName {
    free_name(wanted, |name| project.attribute(name).is_some()).into()
}

/// The attribute that bounds a pool, if just one does.
pub(super) fn maximum_of(project: &Project, pool: &Name) -> Option<AttributeName> {
    let max = project.attribute(pool)?.max.as_ref()?;
    let (_, attribute) = parse(&max.to_string()).ok()?.attribute_read()?;
    project.attribute(&attribute).map(|_| attribute.into())
}

impl Picks {
    pub fn attribute(&self, project: &Project, slot: Slot) -> AttributeName {
        let chosen = self.attributes.get(&slot).cloned();
        chosen.or_else(|| self.suggestion(project, slot)).unwrap_or_else(|| self.new_name(project, slot))
    }

    /// For an attribute that is still to be made.
    pub fn new_name(&self, project: &Project, slot: Slot) -> AttributeName {
        match slot {
            Slot::MaxHealth => free_attribute(project, &format!("Max{}", self.attribute(project, Slot::Health))),
            Slot::Damage if project.attribute(&"Damage".into()).is_some() => free_attribute(project, "IncomingDamage"),
            _ => free_attribute(project, slot.stand_in()),
        }
    }

    fn suggestion(&self, project: &Project, slot: Slot) -> Option<AttributeName> {
        let health = || self.attribute(project, Slot::Health);
        let existing = |name: AttributeName| project.attribute(&name).map(|_| name);
        let plain = || project.bundle.attributes().filter(|(_, attribute)| !attribute.meta).map(|(name, _)| name);
        match slot {
            Slot::Health => {
                project.bundle.vitals.health.clone().and_then(existing).or_else(|| project.suggested_vitals().health)
            }
            Slot::MaxHealth => {
                maximum_of(project, &health()).or_else(|| existing(format!("Max{}", health()).as_str().into()))
            }
            Slot::Damage => damage::suggestion(project, &health()),
            Slot::Resource => existing(project.usual_resource()),
            _ => slot.usual_words().iter().find_map(|word| {
                let fits = |name: &&AttributeName| {
                    let letters = name.key().replace([' ', '_'], "");
                    letters.ends_with(word) && !letters.starts_with("max")
                };
                plain().filter(fits).min_by_key(|name| name.key().len()).cloned()
            }),
        }
    }

    /// Whether one of the project's attributes can play this part.
    pub fn fits(&self, project: &Project, template: Template, slot: Slot, name: &Name, attribute: &Attribute) -> bool {
        match slot {
            Slot::Damage if attribute.meta => true,
            Slot::Damage => name.matches(&self.attribute(project, Slot::Health)) && !template.intercepts_damage(),
            _ => !attribute.meta,
        }
    }

    /// Why a template cannot be made with these.
    pub fn obstacle(&self, project: &Project, template: Template) -> Option<String> {
        let picked: Vec<_> = template.slots().into_iter().map(|slot| (slot, self.attribute(project, slot))).collect();
        for (place, (slot, name)) in picked.iter().enumerate() {
            if let Some(flaw) = name.flaw() {
                return Some(format!("“{name}” cannot be an attribute: {flaw}."));
            }
            if project.attribute(name).is_some_and(|known| !self.fits(project, template, *slot, name, known)) {
                return Some(format!("{name} cannot serve as {} here. Choose another.", slot.title()));
            }
            for (earlier, _) in picked[..place].iter().filter(|(_, other)| other.matches(name)) {
                let takes_health = matches!((earlier, slot), (Slot::Health, Slot::Damage | Slot::Resource));
                let pays_in_health = (*earlier, *slot) == (Slot::Damage, Slot::Resource) && name.matches(&picked[0].1);
                if !(takes_health || pays_in_health) || template.intercepts_damage() {
                    return Some(format!("{} and {} cannot both be {name}.", earlier.title(), slot.title()));
                }
            }
        }
        None
    }

    /// The effects that would go past a new shield, unless they are sent through its damage attribute. None are
    /// where that attribute does more than take health, since they would then hit differently.
    pub fn direct_hits(&self, project: &Project, template: Template) -> Vec<Name> {
        if !template.intercepts_damage() {
            return Vec::new();
        }
        let [health, meta] = [Slot::Health, Slot::Damage].map(|slot| self.attribute(project, slot));
        if damage::only_takes_health(project, &meta, &health) {
            damage::direct_hits(project, &health)
        } else {
            Vec::new()
        }
    }
}

/// Adds an attribute to the set that has `health`, which every fighter has.
pub(super) fn declare_beside(project: &mut Project, health: &Name, name: &AttributeName, attribute: Attribute) {
    let mut sets = project.bundle.all::<AttributeSet>();
    let home = sets.find(|(_, set)| set.attributes.find(health).is_some()).map(|(home, _)| home.clone());
    drop(sets);
    match home {
        Some(home) if project.attribute(name).is_none() => {
            project.update(home, |set: &mut AttributeSet| set.attributes.set(name.clone(), attribute));
        }
        _ => project.declare_attribute(name, attribute),
    }
}

/// Makes the attribute for a slot, unless the project has it. Damage is made with its hook, in `damage`.
pub(super) fn create(project: &mut Project, slot: Slot, picked: &BTreeMap<Slot, AttributeName>) {
    let (name, health) = (&picked[&slot], &picked[&Slot::Health]);
    if project.attribute(name).is_some() {
        return;
    }
    let plain = |description: &str, default: f64, min: f64| Attribute {
        description: description.to_owned(),
        default: Number(default),
        min: Some(min.into()),
        ..Attribute::default()
    };
    let attribute = match slot {
        Slot::Health | Slot::Resource => {
            let maximum = match slot {
                Slot::Health => picked[&Slot::MaxHealth].clone(),
                _ => format!("Max{name}").as_str().into(),
            };
            let max = Some(format!("self.{}", quoted(maximum.as_str())).as_str().into());
            let description = if slot == Slot::Health { "Life left." } else { "Pays for abilities." };
            declare_beside(project, health, name, Attribute { max, starts_full: true, ..plain(description, 0.0, 0.0) });
            let most = plain(&format!("The most {name} that an actor can have."), 100.0, 0.0);
            declare_beside(project, health, &maximum, most);
            if slot == Slot::Health {
                project.bundle.vitals.health.get_or_insert_with(|| name.clone());
            }
            return;
        }
        Slot::MaxHealth => {
            let pool = project.attribute(health);
            let full = pool.map(|pool| pool.max.as_ref().and_then(Formula::constant).unwrap_or(pool.default.0));
            plain(&format!("What counts as full {health}."), full.filter(|full| *full > 0.0).unwrap_or(100.0), 0.0)
        }
        Slot::Damage => return,
        Slot::Shield => plain("How much the actor's shields can still absorb.", 0.0, 0.0),
        Slot::Power => plain(
            &format!("Strengthens only the hits whose formulas read source.{}.", quoted(name.as_str())),
            20.0,
            0.0,
        ),
        Slot::Haste => plain("How fast the actor's time runs: 1 is the usual pace, and 2 twice as fast.", 1.0, 0.1),
        Slot::Speed => plain("Distance covered in a second.", 600.0, 0.0),
        Slot::Save => Attribute { min: None, ..plain("Added to the d20 of a saving throw.", 2.0, 0.0) },
    };
    declare_beside(project, health, name, attribute);
}
