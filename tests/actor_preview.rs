//! An actor's attributes by level, and its abilities against an opponent.

use std::sync::Arc;

use gasworks_analysis::actor::*;
use gasworks_core::authoring::Bundle;
use gasworks_project::{Project, starter};

const GAME: &str = r#"Bundle(
    format: 2,
    vitals: (health: "HP"),
    attribute_sets: {
        "Stats": (attributes: {"HP": (default: 500, min: 0), "Mana": (default: 30), "Heat": (), "Luck": ()}),
        "Scenery": (attributes: {"Weight": ()}),
    },
    effects: {
        "Hit": (modifiers: [(attribute: "HP", magnitude: "-10 * level")]),
        "Dice": (modifiers: [(attribute: "HP", magnitude: "-roll(1, 4)")]),
        "Poison": (duration: Events(tag: "Turn.End", count: 3), period: (on: "Turn.End", execute_on_application: false), modifiers: [(attribute: "HP", magnitude: -7)]),
        "Curse": (duration: Infinite, period: (seconds: 10), modifiers: [(attribute: "HP", magnitude: -1)]),
        "Finish": (condition: "target.HP < 10", modifiers: [(attribute: "HP", magnitude: -10)]),
        "Wither": (duration: Infinite, period: (seconds: 1), modifiers: [(attribute: "HP", magnitude: -1)]),
        "Dear": (modifiers: [(attribute: "Mana", magnitude: -50)]),
        "Hot": (modifiers: [(attribute: "Mana", magnitude: "-5 * level"), (attribute: "Heat", magnitude: 10)]),
        "TwoTurns": (duration: Events(tag: "Turn.End", count: 2)),
        "Recharge": (duration: Seconds("9 - level")),
        "Sword": (duration: Infinite, granted_abilities: [(ability: "Cut", level: 3)]),
    },
    abilities: {
        "Cut": (start: ["do"], nodes: {"do": Do(actions: [ApplyEffect(effect: "Hit")])}),
        "Blink": (cost: "Hot", cooldown: "Recharge", charges: "1 + level", recharge: InTurn),
        "Sting": (cooldown: "TwoTurns", start: ["pay"], nodes: {"pay": Commit(then: ["do"]), "do": Do(actions: [ApplyEffect(effect: "Poison")])}),
        "Gamble": (start: ["do"], nodes: {"do": Do(actions: [ApplyEffect(effect: "Dice")])}),
        "Hex": (start: ["do"], nodes: {"do": Do(actions: [ApplyEffect(effect: "Curse")])}),
        "Reap": (start: ["do"], nodes: {"do": Do(actions: [ApplyEffect(effect: "Finish")])}),
        "Nuke": (cost: "Dear", activation: (require: ["State.Angry"])),
        "Poke": (start: ["near"], nodes: {"near": Targets(shape: Circle(radius: 10), each: ["do"]), "do": Do(actions: [ApplyEffect(effect: "Hit")])}),
        "Riposte": (triggers: [Event("Event.Parry")], start: ["do"], nodes: {"do": Do(actions: [ApplyEffect(effect: "Hit")])}),
    },
    actors: {
        "Rogue": (level: 2, attributes: {"Luck": "level + roll(1, 2)"}, effects: ["Sword"], abilities: [
            (ability: "Blink", level: "level"), (ability: "Sting"), (ability: "Gamble"), (ability: "Hex"), (ability: "Reap"),
            (ability: "Nuke"), (ability: "Poke"), (ability: "Riposte"),
        ]),
        "Sick": (effects: ["Wither"]),
        "Squire": (attributes: {"HP": "by_level(100, 150, 220)"}),
        "Knight": (parent: "Squire", attributes: {"Mana": "10 * level"}),
        "Monk": (attributes: {"Mana": "min(level, 10)"}),
        "Rat": (attributes: {"HP": 4}),
        "Rock": (attribute_sets: ["Scenery"]),
        "Broken": (effects: ["Nothing"]),
        "Odd": (attributes: {"Luck": "1 / (level - 3)"}),
    },
)"#;

fn game() -> Project {
    Project::from(Bundle::from_ron(GAME).unwrap())
}

fn previewed(project: Project, actor: &str, setup: ActorSetup) -> ActorPreview {
    preview_actor(&ActorRequest { project: Arc::new(project), actor: actor.into(), setup })
}

fn against(project: Project, actor: &str, opponent: &str) -> AbilityTable {
    previewed(project, actor, ActorSetup { opponent: Some(opponent.into()), ..ActorSetup::default() })
        .abilities
        .unwrap()
}

#[track_caller]
fn words(table: &AbilityTable, ability: &str) -> [String; 4] {
    let row = table.row(ability).unwrap();
    [
        row.cost_words(),
        row.cooldown_words(),
        row.damage.map(|damage| damage.to_string()).unwrap_or_default(),
        row.remarks(),
    ]
}

#[test]
fn attributes_have_the_starting_effects_on_at_every_level() {
    let table = previewed(starter(), "Mage", ActorSetup::default()).attributes.unwrap();
    assert_eq!(table.levels, Vec::from_iter(1..=20));
    // Vitality adds ten times the Vigor of 40, 110 and 200.
    let health = &table.row("MaxHealth").unwrap().values;
    assert_eq!([health[0], health[9], health[19]], [600.0, 1300.0, 2200.0].map(|value| Some(Figure::exact(value))));
    let growing: Vec<&str> =
        table.rows.iter().take_while(|row| !row.is_constant()).map(|row| row.attribute.as_str()).collect();
    assert_eq!(growing, ["Vigor", "MaxHealth", "Health", "MaxMana", "Mana", "Power"]);
    assert!(table.row("Damage").is_none() && !table.is_random());
}

#[test]
fn any_range_of_levels_has_both_its_ends_and_at_most_a_hundred() {
    let table =
        |levels| previewed(starter(), "Hero", ActorSetup { levels, ..ActorSetup::default() }).attributes.unwrap();
    assert_eq!(table((7, 7)).levels, [7]);
    let reversed = table((3, 2));
    assert_eq!(reversed.levels, [2, 3]);
    assert_eq!(reversed.row("MaxHealth").unwrap().values, [350.0, 400.0].map(|value| Some(Figure::exact(value))));
    let long = table((0, u32::MAX)).levels;
    assert!(long.len() <= 100 && (long[0], long[long.len() - 1]) == (0, HIGHEST_LEVEL));
}

#[test]
fn a_narrow_table_shows_the_levels_at_which_something_changes() {
    let shown = |actor, room| {
        let table = previewed(game(), actor, ActorSetup::default()).attributes.unwrap();
        table.telling_places(room).into_iter().map(|place| table.levels[place]).collect::<Vec<_>>()
    };
    assert_eq!(shown("Squire", 8), [1, 2, 3, 20]);
    assert_eq!(shown("Knight", 8), [1, 2, 3, 5, 10, 15, 20]);
    assert_eq!(shown("Monk", 8), [1, 2, 4, 6, 8, 10, 20]);
    assert_eq!((shown("Knight", 0), shown("Squire", 20).len()), (vec![1, 20], 20));
}

#[test]
fn a_rolled_attribute_has_a_mean_and_a_range_and_a_fault_is_told() {
    let table = previewed(game(), "Rogue", ActorSetup::default()).attributes.unwrap();
    let luck = table.row("Luck").unwrap().values[4].unwrap();
    assert!(
        (luck.least, luck.most) == (6.0, 7.0) && (luck.mean - 6.5).abs() < 0.15 && luck.to_string().starts_with("≈ 6.")
    );
    assert!(!table.row("HP").unwrap().values[0].unwrap().is_random());
    let faults = previewed(game(), "Odd", ActorSetup::default()).attributes.unwrap().faults;
    assert!(faults.len() == 1 && faults[0].starts_with("Fault in Odd at level 3"), "{faults:?}");
}

#[test]
fn the_starters_spells_count_their_crits_and_what_they_leave_behind() {
    let table = against(starter(), "Mage", "TrainingDummy");
    assert_eq!(words(&table, "Blight"), ["15 Mana", "12 s", "24", ""]);
    assert_eq!(words(&table, "Mend"), ["30 Mana", "15 s", "0", ""]);
    // 40 and five ticks of 5. At best it is critical, and its status adds a second stack for four of the ticks.
    let fireball = table.row("Fireball").unwrap().damage.unwrap();
    assert_eq!((fireball.least, fireball.most), (65.0, 125.0));
    assert!((fireball.mean - (65.0 + 0.2 * 40.0 + 0.3 * 20.0)).abs() < 5.0, "{fireball:?}");
    assert_eq!(table.row("IceLance").unwrap().damage.unwrap().least, 80.0, "it is fully charged");

    let gunner = against(starter(), "Gunner", "Minion");
    assert_eq!(gunner.row("FireGun").unwrap().damage.unwrap().least, 5.0, "armour halves it");
    assert_eq!(words(&gunner, "Sprint"), ["10 Stamina", "", "0", "Held for up to 5 s; pays 13 times"]);
    assert_eq!(gunner.row("Meteor").unwrap().damage.unwrap().least, 80.0, "MeteorFall counts for it");
}

#[test]
fn costs_and_cooldowns_are_those_of_the_level() {
    let own = against(game(), "Rogue", "Sick");
    assert_eq!(own.level, 2.0);
    assert_eq!(words(&own, "Blink"), ["10 Mana, +10 Heat", "7 s, 3 charges", "0", ""]);
    let higher =
        previewed(game(), "Rogue", ActorSetup { level: Some(4.0), ..ActorSetup::default() }).abilities.unwrap();
    assert_eq!(words(&higher, "Blink"), ["20 Mana, +10 Heat", "5 s, 5 charges", "0", ""]);
    // Only Blink is granted at the actor's level.
    assert_eq!(["Blink", "Sting", "Cut"].map(|ability| higher.row(ability).unwrap().rank), [4.0, 1.0, 3.0]);
}

#[test]
fn damage_is_only_what_the_ability_led_to() {
    // The opponent withers away by itself all the while.
    let table = against(game(), "Rogue", "Sick");
    assert_eq!(words(&table, "Cut"), ["", "", "30", ""], "an effect grants it, at level 3");
    assert_eq!(words(&table, "Sting"), ["", "2 turns", "21", "With Turn.End every second"]);
    assert_eq!(words(&table, "Hex"), ["", "", "4", "It is still going after 30 s"]);
    assert_eq!(words(&table, "Riposte"), ["", "", "10", "Set off by Event.Parry with a value of 20"]);
    assert_eq!(table.row("Gamble").unwrap().damage.unwrap().range(), "1 to 4");
}

#[test]
fn what_fails_or_falls_short_says_why() {
    let table = against(game(), "Rogue", "Sick");
    assert_eq!(
        words(&table, "Nuke"),
        ["", "", "", "Cannot be used: it needs 50 Mana but has 30 and the actor lacks State.Angry"]
    );
    assert_eq!(words(&table, "Reap")[3], "Finish is refused (its condition is false)");
    assert_eq!(words(&table, "Poke")[3], "It misses an opponent 120 away");
    assert_eq!(words(&against(game(), "Rogue", "Rat"), "Cut")[2..], ["30", "It takes all the opponent's health"]);
    assert_eq!(words(&against(game(), "Rogue", "Rock"), "Cut")[2..], ["", "The opponent has no HP"]);
}

#[test]
fn without_vitals_there_is_no_damage_and_a_broken_opponent_spares_the_attributes() {
    let mut unsure = game();
    unsure.bundle.vitals = Default::default();
    let table = against(unsure, "Rogue", "Sick");
    assert!(table.rows.iter().all(|row| row.damage.is_none()));
    assert_eq!(words(&table, "Blink")[1], "7 s, 3 charges");

    let preview = previewed(game(), "Rogue", ActorSetup { opponent: Some("Broken".into()), ..ActorSetup::default() });
    assert!(preview.attributes.is_ok());
    assert_eq!(preview.abilities.unwrap_err()[0].asset.name.as_str(), "Broken");
}
