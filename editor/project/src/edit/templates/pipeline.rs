//! The template for a game's damage pipeline.

use gasworks_core::authoring::*;

use super::{Picks, Slot, damage, pool};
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
pub(super) fn damage_pipeline(project: &mut Project, name: &Name, folder: &Folder) -> Calculation {
    let (meta, health) = (AttributeName::from("Damage"), Picks::default().attribute(project, Slot::Health));
    if project.attribute(&health).is_none() {
        pool(project, &health);
        project.bundle.vitals.health.get_or_insert(health.clone());
    }
    let taking_health = damage::adding(&health, "-reply");
    if project.attribute(&meta).is_none() {
        // It announces each hit, so that shields can lessen it.
        let after_execute = vec![damage::announcing(damage::INCOMING.into()), taking_health.clone()];
        project.declare_tag(&damage::INCOMING.into());
        project.declare_attribute(&meta, Attribute { meta: true, after_execute, ..Attribute::default() });
    }
    project.declare_attribute(&"Armor".into(), Attribute::default());
    let at_least_0 = Attribute { min: Some(0.0.into()), ..Attribute::default() };
    project.declare_attribute(&"Shield".into(), at_least_0.clone());
    project.declare_attribute(&"Lifesteal".into(), Attribute { max: Some(Formula::ONE), ..at_least_0 });
    if !project.contains(&AssetId::new(Kind::Effect, "Death")) {
        let dead = project.bundle.vitals.defeated.clone().unwrap_or("State.Dead".into());
        let death = Effect {
            duration: Duration::Infinite,
            granted_tags: vec![dead.clone()],
            blocked_ability_tags: vec!["Ability".into()],
            application: Requirement { ignore: vec![dead], ..Requirement::default() },
            ..Effect::default()
        };
        project.put_with_tags(Item::new("Death", folder.clone(), death));
    }

    let is_plain = |set: &AttributeSet| {
        set.attributes.find(&meta).is_some_and(|damage| damage.after_execute.last() == Some(&taking_health))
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
    let mut calculation = read.as_ref().and_then(Calculation::of).cloned().expect("every template is tested");
    let is_stand_in = |referent: &Referent| matches!(referent, Referent::Attribute(read) if read.as_str() == "Health");
    calculation.rewrite(&mut Rewriter::new(&|referent| is_stand_in(referent).then(|| health.0.clone())));
    calculation
}
