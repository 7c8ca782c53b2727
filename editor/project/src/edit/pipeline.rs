//! The template for a game's damage pipeline.

use gasworks_core::authoring::*;

use crate::edit::templates::{damage, plain, pool, taking_health};
use crate::{Folder, Item, Project};

const CALCULATION: &str = r#"(
    description: "Where every hit ends up: armour, then shield, then health. The attacker steals a share of the health.",
    inputs: {"amount": 0},
    steps: {
        "past_armor": "amount * 100 / (100 + target.Armor)",
        "absorbed": "min(past_armor, target.Shield)",
        "dealt": "min(past_armor - absorbed, target.Health)",
        "stolen": "dealt * source.Lifesteal",
    },
    actions: [
        Modify(attribute: "Shield", magnitude: "-absorbed", when: "absorbed > 0"),
        Modify(attribute: "Health", magnitude: "-dealt"),
        ApplyEffect(effect: "Death", when: "dealt > 0 && target.Health <= 0"),
        Modify(attribute: "Health", magnitude: "stolen", to: Source, when: "stolen > 0"),
    ],
)"#;

/// Also sends `Damage` through it, unless that already does something of its own.
pub(crate) fn damage_pipeline(project: &mut Project, name: &Name, folder: &Folder) -> Calculation {
    let meta = damage(project);
    pool(project, "Health");
    plain(project, "Armor", 0.0);
    let at_least_0 = Attribute { min: Some(0.0.into()), ..Attribute::default() };
    project.declare_attribute(&"Shield".into(), at_least_0.clone());
    project.declare_attribute(&"Lifesteal".into(), Attribute { max: Some(Formula::ONE), ..at_least_0 });
    if !project.contains(&AssetId::new(Kind::Effect, "Death")) {
        let death = Effect {
            duration: Duration::Infinite,
            granted_tags: vec!["State.Dead".into()],
            blocked_ability_tags: vec!["Ability".into()],
            application: Requirement { ignore: vec!["State.Dead".into()], ..Requirement::default() },
            ..Effect::default()
        };
        project.put_with_tags(Item::new("Death", folder.clone(), death));
    }

    let is_plain = |set: &AttributeSet| {
        set.attributes.find(&meta).is_some_and(|damage| damage.after_execute.last() == Some(&taking_health()))
    };
    let home = project.bundle.all::<AttributeSet>().find(|(_, set)| is_plain(set)).map(|(home, _)| home.clone());
    if let Some(home) = home {
        project.update(home, |set: &mut AttributeSet| {
            for (_, damage) in set.attributes.iter_mut().filter(|(attribute, _)| attribute.matches(&meta)) {
                damage.after_execute.pop();
                damage.after_execute.push(Action::Calculate {
                    calculation: name.clone().into(),
                    inputs: [("amount".into(), "reply".into())].into_iter().collect(),
                    scoped_modifiers: Vec::new(),
                    when: None,
                });
            }
        });
    }
    let read = Asset::from_ron(Kind::Calculation, CALCULATION).ok();
    read.as_ref().and_then(Calculation::of).cloned().expect("every template is tested")
}
