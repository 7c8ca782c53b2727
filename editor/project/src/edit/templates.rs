//! What a new effect or ability can start from.

use gasworks_core::authoring::*;

use crate::edit::ability_templates::AbilityTemplate;
use crate::{Folder, Item, Project};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Template {
    #[default]
    Blank,
    Damage,
    Heal,
    DamageOverTime,
    Buff,
    StackingDebuff,
    Slow,
    AbsorbShield,
    Stun,
    Immunity,
    Cleanse,
    Cost,
    Cooldown,
    BlankCalculation,
    DamagePipeline,
    Ability(AbilityTemplate),
}

pub(crate) const DAMAGE_EVENT: &str = "Event.Damage";

impl Template {
    /// The first is blank. Most kinds have none.
    pub fn offered(kind: Kind) -> Vec<Self> {
        use Template::*;
        match kind {
            Kind::Effect => vec![
                Blank,
                Damage,
                Heal,
                DamageOverTime,
                Buff,
                StackingDebuff,
                Slow,
                AbsorbShield,
                Stun,
                Immunity,
                Cleanse,
                Cost,
                Cooldown,
            ],
            Kind::Ability => <AbilityTemplate as strum::VariantArray>::VARIANTS.iter().copied().map(Ability).collect(),
            Kind::Calculation => vec![BlankCalculation, DamagePipeline],
            _ => Vec::new(),
        }
    }

    /// Its title, a name for a new asset, and what it does.
    pub fn texts(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Blank => ("Blank", "NewEffect", "Nothing yet"),
            Self::Damage => ("Damage", "Damage", "One hit"),
            Self::Heal => ("Heal", "Heal", "Restores health at once"),
            Self::DamageOverTime => ("Damage over time", "DamageOverTime", "Ticks every second"),
            Self::Buff => ("Buff", "Buff", "Raises an attribute for a while"),
            Self::StackingDebuff => ("Stacking debuff", "Debuff", "Worse with each application"),
            Self::Slow => ("Slow", "Slow", "Only the strongest counts"),
            Self::BlankCalculation => ("Blank", "NewCalculation", "An empty graph"),
            Self::DamagePipeline => ("Damage pipeline", "TakeDamage", "Armour, shield, lifesteal, death"),
            Self::AbsorbShield => ("Absorb shield", "Shield", "Soaks up damage until it breaks"),
            Self::Stun => ("Stun", "Stun", "Blocks abilities briefly"),
            Self::Immunity => ("Immunity", "Immunity", "Refuses new debuffs"),
            Self::Cleanse => ("Cleanse", "Cleanse", "Removes every debuff"),
            Self::Cost => ("Cost", "Cost", "What an ability spends"),
            Self::Cooldown => ("Cooldown", "Cooldown", "How long an ability waits"),
            Self::Ability(template) => template.texts(),
        }
    }

    /// Adds the asset, with whatever effects, tags and attributes it needs and the project lacks.
    pub fn add_to(self, project: &mut Project, name: &Name, folder: Folder) {
        let asset = self.asset(project, name, &folder);
        project.put_with_tags(Item::new(name.clone(), folder, asset));
    }

    fn asset(self, project: &mut Project, name: &Name, folder: &Folder) -> Asset {
        let own_tag = |under: &str| vec![tag_for(under, name)];
        let debuffs = || {
            vec![Query {
                owning_tags: Requirement { any: vec!["State.Debuff".into()], ..Requirement::default() },
                ..Query::default()
            }]
        };
        let lasting = |seconds: f64| Effect { duration: Duration::Seconds(seconds.into()), ..Effect::default() };
        let instant = |modifier| Effect { modifiers: vec![modifier], ..Effect::default() };
        let effect = match self {
            Self::Ability(template) => return template.ability(project, name, folder).into(),
            Self::BlankCalculation => return Asset::blank(Kind::Calculation),
            Self::DamagePipeline => return crate::edit::pipeline::damage_pipeline(project, name, folder).into(),
            Self::Blank => Effect::default(),
            Self::Slow => Effect {
                modifiers: vec![Modifier {
                    group: Some("Slow".into()),
                    ..modifier(plain(project, "MoveSpeed", 600.0), Op::MultiplyCompound, 0.7)
                }],
                granted_tags: vec!["State.Debuff.Slow".into()],
                ..lasting(3.0)
            },
            Self::Damage => instant(modifier(damage(project), Op::Add, 25.0)),
            Self::Heal => instant(modifier(pool(project, "Health"), Op::Add, 30.0)),
            Self::DamageOverTime => Effect {
                period: Some(Period { seconds: Formula::ONE, ..Period::default() }),
                modifiers: vec![modifier(damage(project), Op::Add, 5.0)],
                granted_tags: own_tag("State.Debuff"),
                ..lasting(5.0)
            },
            Self::Buff => Effect {
                modifiers: vec![modifier(plain(project, "MoveSpeed", 600.0), Op::MultiplyAdditive, 1.25)],
                granted_tags: own_tag("State.Buff"),
                ..lasting(6.0)
            },
            Self::StackingDebuff => Effect {
                modifiers: vec![modifier(plain(project, "MoveSpeed", 600.0), Op::MultiplyAdditive, 0.9)],
                stacking: Some(Stacking { limit: Some(3.0.into()), ..Stacking::default() }),
                granted_tags: own_tag("State.Debuff"),
                ..lasting(4.0)
            },
            Self::AbsorbShield => {
                damage(project);
                let actions = vec![
                    Action::Reply { value: "max(value - left, 0)".into(), when: None },
                    Action::Set { variable: "left".into(), value: "left - value".into(), when: None },
                    Action::RemoveSelf { when: Some("left <= 0".into()) },
                ];
                Effect {
                    variables: [("left".into(), 50.0.into())].into_iter().collect(),
                    on_event: vec![EventHandler { tag: DAMAGE_EVENT.into(), priority: 0, actions }],
                    granted_tags: own_tag("State.Buff"),
                    ..lasting(8.0)
                }
            }
            Self::Stun => Effect {
                granted_tags: vec!["State.Debuff.Stun".into()],
                blocked_ability_tags: vec!["Ability".into()],
                ..lasting(2.0)
            },
            Self::Immunity => Effect { immunity: debuffs(), granted_tags: own_tag("State.Buff"), ..lasting(5.0) },
            Self::Cleanse => Effect { removes: debuffs(), ..Effect::default() },
            Self::Cost => instant(modifier(pool(project, "Mana"), Op::Add, -20.0)),
            Self::Cooldown => Effect { granted_tags: own_tag("Cooldown"), ..lasting(6.0) },
        };
        effect.into()
    }
}

/// A tag named after an asset, whose name may have letters that a tag's cannot.
pub(crate) fn tag_for(under: &str, name: &Name) -> Tag {
    format!("{under}.{}", name.as_str().replace(['\'', ','], "").trim()).as_str().into()
}

pub(crate) fn modifier(attribute: AttributeName, op: Op, magnitude: f64) -> Modifier {
    Modifier { attribute, op, magnitude: magnitude.into(), ..Modifier::default() }
}

fn declared(project: &mut Project, name: &str, attribute: Attribute) -> AttributeName {
    project.declare_attribute(&name.into(), attribute);
    name.into()
}

pub(crate) fn plain(project: &mut Project, name: &str, default: f64) -> AttributeName {
    declared(project, name, Attribute { default: Number(default), ..Attribute::default() })
}

pub(crate) fn pool(project: &mut Project, name: &str) -> AttributeName {
    if !project.bundle.attributes().any(|(declared, _)| declared.matches(&name.into())) {
        let (min, max) = (Some(0.0.into()), Some(format!("self.Max{name}").as_str().into()));
        declared(project, name, Attribute { min, max, starts_full: true, ..Attribute::default() });
        plain(project, &format!("Max{name}"), 100.0);
    }
    name.into()
}

/// How a new `Damage` attribute ends.
pub(crate) fn taking_health() -> Action {
    Action::Modify { attribute: "Health".into(), op: Op::Add, magnitude: "-reply".into(), to: Role::Target, when: None }
}

/// A meta attribute that announces each hit, so that shields can lessen it, and takes the rest from health.
pub(crate) fn damage(project: &mut Project) -> AttributeName {
    let announcing =
        Action::SendEvent { tag: DAMAGE_EVENT.into(), value: "value".into(), to: Role::Target, when: None };
    let after_execute = vec![announcing, taking_health()];
    if !project.bundle.attributes().any(|(name, _)| name.key() == "damage") {
        pool(project, "Health");
        project.declare_tag(&DAMAGE_EVENT.into());
    }
    declared(project, "Damage", Attribute { meta: true, after_execute, ..Attribute::default() })
}
