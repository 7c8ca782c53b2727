//! The large project: the starter, 400 heroes of 25 assets and 13 tags each, a long graph and a long fight.

use std::path::Path;
use std::{fs, io};

use gasworks_core::authoring::*;
use gasworks_project::{Disk, Folder, Item, Project, starter};

/// An ability of 200 nodes.
pub const LONG_GRAPH: &str = "Onslaught";
/// A scenario whose trace has about 100,000 events.
pub const LONG_FIGHT: &str = "Siege";

const GUILDS: usize = 20;
const HEROES_IN_A_GUILD: usize = 20;
const CLASSES: [&str; 5] = ["Druid", "Ranger", "Templar", "Warlock", "Shaman"];
/// Each with its kind of damage.
const SPELLS: [(&str, &str); 4] = [("Flare", "Fire"), ("Hail", "Frost"), ("Gash", "Physical"), ("Spore", "Poison")];

/// `times` multiplies the heroes.
pub fn project(times: usize) -> Project {
    let starter = starter();
    let mut items: Vec<Item> = starter.ids().filter_map(|id| starter.item(id)).collect();
    items.extend((0..GUILDS * times).flat_map(guild));
    // In this order, each is added at the end.
    items.sort_by_cached_key(|item| (item.asset.kind(), item.name.key().to_owned()));
    let mut project = without_assets();
    items.into_iter().for_each(|item| project.put(item));
    project.put(long_graph());
    project.put(long_fight(&project.bundle));
    project
}

/// With the starter's vitals, which its scenarios need.
fn without_assets() -> Project {
    let mut project = Project::empty("Large");
    project.bundle.vitals = starter().bundle.vitals;
    project
}

/// Unlike a save, this does not wait for each file to reach the disk.
pub fn write(project: &Project, folder: &Path) -> io::Result<()> {
    Disk::create(folder, &without_assets()).map_err(io::Error::other)?;
    for item in project.ids().filter_map(|id| project.item(id)) {
        let file = folder.join(item.file());
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        fs::write(file, item.asset.to_ron())?;
    }
    Ok(())
}

fn item(kind: Kind, name: &str, folder: &str, text: &str) -> Item {
    let asset = Asset::from_ron(kind, text).unwrap_or_else(|error| panic!("{name}: {error}"));
    Item::new(name, Folder::parse(folder).unwrap(), asset)
}

fn hero_name(number: usize) -> String {
    format!("{}{number}", CLASSES[number % CLASSES.len()])
}

/// Heroes, and a file that declares their tags.
fn guild(number: usize) -> Vec<Item> {
    let (name, mut items) = (format!("Guild{number}"), Vec::new());
    for number in number * HEROES_IN_A_GUILD..(number + 1) * HEROES_IN_A_GUILD {
        items.extend(hero(number, &format!("guilds/{name}/{}", hero_name(number))));
    }
    let mut file = Tags::default();
    for (item, reference) in items.iter().flat_map(|item| item.asset.references().into_iter().map(move |to| (item, to)))
    {
        if let Referent::Tag(tag) = reference.to
            && CLASSES.iter().any(|class| tag.as_str().contains(class))
        {
            file.tags.set(tag, format!("Belongs to {}.", item.name));
        }
    }
    items.push(Item::new(name.as_str(), Folder::parse("tags/guilds").unwrap(), file));
    items
}

fn hero(number: usize, folder: &str) -> Vec<Item> {
    let (hero, power) = (hero_name(number), 15 + number % 11);
    let each_spell = |line: &dyn Fn(&str) -> String| SPELLS.map(|(spell, _)| line(spell)).join(", ");
    let abilities = each_spell(&|spell| format!(r#"(ability: "{hero}{spell}", level: "level")"#));
    let rotation = each_spell(&|spell| format!(r#"(ability: "{hero}{spell}")"#));
    let curves = each_spell(&|spell| format!(r#""{spell}": [(1, 1), (10, 2.5), (20, {})]"#, 4 + number % 3));
    let actor = format!(
        r#"(description: "A hero who casts four spells in turn.", parent: "Hero",
        attributes: {{"MaxHealth": 300, "MaxMana": 200, "ManaRegen": 30, "Power": "{power} + 2 * level"}},
        abilities: [{abilities}], rotation: [{rotation}])"#
    );
    let table = format!(r#"(description: "The strength of each spell at each level.", curves: {{{curves}}})"#);
    let calculation = format!(
        r#"(description: "What a lingering spell deals in a tick.", result: "max(1, {power} + source.Power / 10)")"#
    );
    let cue = format!(
        r#"(description: "The flash of a spell that lands.", tag: "GameplayCue.{hero}",
        data: {{"particles": "fx/{hero}", "sound": "audio/{hero}"}})"#
    );
    let scenario = format!(
        r#"(description: "The rotation hurts a dummy.", duration: 10,
        actors: {{"hero": (parent: "{hero}", target: "dummy"), "dummy": (parent: "TrainingDummy")}},
        expect: [(that: "dummy.Health < dummy.MaxHealth")], metrics: {{"damage": "dummy.MaxHealth - dummy.Health"}})"#
    );
    let mut items = vec![
        item(Kind::Actor, &hero, folder, &actor),
        item(Kind::CurveTable, &hero, folder, &table),
        item(Kind::Calculation, &format!("{hero}Tick"), folder, &calculation),
        item(Kind::Cue, &hero, folder, &cue),
        item(Kind::Scenario, &format!("{hero}Rotation"), folder, &scenario),
    ];
    items.extend(SPELLS.into_iter().flat_map(|(name, element)| spell(&hero, name, element, power, folder)));
    items
}

fn spell(hero: &str, spell: &str, element: &str, power: usize, folder: &str) -> [Item; 5] {
    let name = format!("{hero}{spell}");
    let ability = format!(
        r#"(description: "Pays, casts for half a second, and hits the target.",
        tags: ["Ability.{hero}.{spell}"], owned_tags: ["State.Busy.Casting"],
        activation: (ignore: ["State.Busy"]), target_tags: (ignore: ["State.Dead"]),
        cost: "{name}Cost", cooldown: "{name}Cooldown", start: ["pay"],
        nodes: {{
            "pay": Commit(then: ["cast"]),
            "cast": Montage(name: "Cast", seconds: 0.5, then: ["throw"]),
            "throw": Do(actions: [ApplyEffect(effect: "{name}Hit")]),
        }},
        ui: (name: "{spell}", icon: "icons/{name}.png", text: "Hurts an enemy, and goes on hurting it."))"#
    );
    let cost =
        format!(r#"(description: "The mana to cast it.", modifiers: [(attribute: "Mana", magnitude: -{power})])"#);
    let cooldown = format!(
        r#"(description: "The wait between two casts.", duration: Seconds(3), granted_tags: ["Cooldown.{hero}.{spell}"])"#
    );
    let hit = format!(
        r#"(description: "The spell lands, and leaves its mark.",
        executions: [Calculate(calculation: "WeaponHit", inputs: {{"amount": "{power} * curve({hero}.{spell})", "power_ratio": 1}})],
        asset_tags: ["Damage.{element}"], application: (ignore: ["State.Dead", "State.Invulnerable"]),
        on_application: [ApplyEffect(effect: "{name}Mark")], cues: [(tag: "GameplayCue.{hero}", attribute: "Damage")])"#
    );
    let mark = format!(
        r#"(description: "Damage over time, which stacks.", duration: Seconds(4), period: (seconds: 1),
        modifiers: [(attribute: "Damage", magnitude: "calc({hero}Tick) * curve({hero}.{spell})")], stacking: (limit: 3),
        asset_tags: ["Damage.{element}"], granted_tags: ["State.Debuff.{hero}.{spell}"], removal: (require: ["State.Dead"]),
        ui: (name: "{spell}", icon: "icons/{name}.png", text: "Taking damage over time. Stacks: {{stacks}}."))"#
    );
    let effect = |purpose: &str, text: &str| item(Kind::Effect, &format!("{name}{purpose}"), folder, text);
    [
        item(Kind::Ability, &name, folder, &ability),
        effect("Cost", &cost),
        effect("Cooldown", &cooldown),
        effect("Hit", &hit),
        effect("Mark", &mark),
    ]
}

/// Ten chains side by side, so that framing the whole graph fills the canvas.
fn long_graph() -> Item {
    const CHAINS: usize = 10;
    const NODES: usize = 200;
    let node = |index: usize| {
        let then = if index + CHAINS < NODES { format!(r#"["n{}"]"#, index + CHAINS) } else { "[]".into() };
        match index / CHAINS % 3 {
            0 => format!(r#""n{index}": Montage(name: "Swing", seconds: "0.2 + level / 100", then: {then})"#),
            1 => format!(
                r#""n{index}": Do(actions: [ApplyEffect(effect: "{}GashHit")], then: {then})"#,
                hero_name(index)
            ),
            _ => format!(r#""n{index}": WaitInput(edge: Press, timeout: 0.5, then: {then}, timed_out: {then})"#),
        }
    };
    let start = (0..CHAINS).map(|index| format!(r#""n{index}""#)).collect::<Vec<_>>().join(", ");
    let nodes = (0..NODES).map(node).collect::<Vec<_>>().join(", ");
    item(Kind::Ability, LONG_GRAPH, "stress", &format!("(start: [{start}], nodes: {{{nodes}}})"))
}

/// Four heroes against a wall, for as long as it takes to reach the number of events.
fn long_fight(bundle: &Bundle) -> Item {
    const EVENTS: usize = 100_000;
    const TRIAL_SECONDS: usize = 100;
    let heroes =
        [0, 1, 2, 3].map(|number| format!(r#""hero{number}": (parent: "{}", target: "wall")"#, hero_name(number)));
    let wall = r#""wall": (parent: "TrainingDummy", attributes: {"MaxHealth": 1000000})"#;
    let lasting = |seconds: usize| {
        let text = format!("(duration: {seconds}, actors: {{{}, {wall}}})", heroes.join(", "));
        item(Kind::Scenario, LONG_FIGHT, "stress", &text)
    };
    let trial = lasting(TRIAL_SECONDS);
    let simulation = Simulation::new(bundle, &trial.name, Scenario::of(&trial.asset).unwrap()).unwrap();
    let trace = simulation.run(&RunOptions { trace: true, ..RunOptions::default() }).trace.unwrap();
    lasting(TRIAL_SECONDS * EVENTS / trace.events.len())
}
