//! What each released format saved, in `released/<format>/`. Those files never change.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use gasworks_core::authoring::{Bundle, FORMAT, RenameKind};
use gasworks_core::{ActorHandle, Library, World};
use gasworks_exchange::Exporter;
use gasworks_project::{Document, ExportFormat};
use serde_json::Value;

use crate::cli::Sandbox;

fn folder(format: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(format.to_string())
}

/// The latest format that a release has written.
const RELEASED: u32 = 1;

fn releases() -> impl Iterator<Item = PathBuf> {
    (1..=RELEASED).map(folder)
}

fn read(file: PathBuf) -> String {
    fs::read_to_string(file).unwrap()
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn every_saved_value_is_read_again() {
    for release in releases() {
        // Plain JSON, which no later reader has had a hand in.
        let saved = parsed(&read(release.join("saved.bundle.json")));
        for name in ["project", "saved.bundle.ron", "saved.bundle.json"] {
            let document = Document::open(&release.join(name)).unwrap();
            assert_eq!(document.project().unreadable, []);
            assert!(!document.has_unsaved_work(), "{name}");
            assert_eq!(parsed(&document.project().bundle.to_json()), saved, "{name}");
        }
        let exports = Document::open(&release.join("project")).unwrap().project().exports.clone();
        let listed: Vec<_> = exports.iter().map(|export| (&*export.format, &*export.path, export.on_save)).collect();
        assert_eq!(listed, [("ron", "../game.bundle.ron", true), ("rust", "../names.rs", false)]);
    }
}

#[test]
fn its_scenarios_come_to_the_same_numbers() {
    for release in releases() {
        let done = Sandbox::new().command("test").arg(release.join("project")).output().unwrap();
        assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
        assert!(String::from_utf8_lossy(&done.stdout).contains("1 passed, 0 failed"));
    }
}

#[test]
fn every_generated_constant_is_still_generated() {
    for release in releases() {
        let document = Document::open(&release.join("project")).unwrap();
        let now = Exporter::of(document.project()).unwrap().text(ExportFormat::Rust, false, None);
        for line in read(release.join("names.rs")).lines().filter(|line| line.contains("pub ")) {
            assert!(now.contains(line), "{line}");
        }
    }
}

/// The world that `world.save` holds: Bolt is under way, with a swing, a projectile and a burn.
fn mid_fight(library: Arc<Library>) -> (World, [ActorHandle; 2]) {
    let mut world = World::new(library.clone(), 7);
    let actors @ [hero, foe] = [world.spawn("Mage", "hero").unwrap(), world.spawn("傀儡", "foe").unwrap()];
    assert!(world.activate(hero, library.ability("Bolt").unwrap(), Some(foe)).unwrap().is_empty());
    world.advance(Duration::from_millis(650));
    assert_eq!(world.projectiles().count(), 1);
    (world, actors)
}

#[test]
fn a_game_loads_the_exported_bundle_and_carries_on_from_its_save() {
    for release in releases() {
        let library = Arc::new(Library::from_ron(&read(release.join("game.bundle.ron"))).unwrap());
        let (fresh, actors) = mid_fight(library.clone());
        let restored = World::restore(library.clone(), &fs::read(release.join("world.save")).unwrap()).unwrap();
        let [fresh, restored] = [fresh, restored].map(|mut world| {
            world.advance(Duration::from_secs(10));
            actors.map(|actor| world.value(actor, library.attribute("Health").unwrap()).unwrap())
        });
        assert_eq!(restored, fresh);
        assert!(restored[1] < 2000.0);
    }
}

/// The Apprentice's Mana brings its set (K5), so Focus is numbered before Gold. In the save it comes after.
#[test]
fn a_save_is_matched_by_name_where_the_same_bundle_is_now_numbered_otherwise() {
    let library = Arc::new(Library::from_ron(&read(folder(1).join("renumbered.bundle.ron"))).unwrap());
    let merchant = World::new(library.clone(), 0).spawn("Merchant", "merchant").unwrap();
    let world = World::restore(library.clone(), &fs::read(folder(1).join("renumbered.save")).unwrap()).unwrap();
    let values = ["Gold", "Debt", "Focus"].map(|name| world.value(merchant, library.attribute(name).unwrap()).unwrap());
    assert_eq!(values, [500.0, 20.0, 0.0]);
}

/// Collects the places in the schema, as JSON pointers, that `value` uses.
fn visit(value: &Value, at: &str, schema: &Value, used: &mut BTreeSet<String>) {
    let here = schema.pointer(at).unwrap();
    let holds =
        |inner: &Value| here["properties"].as_object().into_iter().flatten().all(|(key, _)| inner.get(key).is_some());
    if here.get("const").is_some_and(|word| word != value)
        || (at.contains("/oneOf/") && at.rsplit('/').nth(1) == Some("oneOf") && !holds(value))
    {
        return;
    }
    used.insert(at.to_owned());
    if let Some(target) = here["$ref"].as_str() {
        visit(value, &target[1..], schema, used);
    }
    for (index, _) in here["oneOf"].as_array().into_iter().flatten().enumerate() {
        visit(value, &format!("{at}/oneOf/{index}"), schema, used);
    }
    if let Some(index) = here["enum"].as_array().and_then(|words| words.iter().position(|word| word == value)) {
        used.insert(format!("{at}/enum/{index}"));
    }
    for item in value.as_array().into_iter().flatten().filter(|_| here.get("items").is_some()) {
        visit(item, &format!("{at}/items"), schema, used);
    }
    for (key, inner) in value.as_object().into_iter().flatten() {
        if here["properties"].get(key).is_some() {
            visit(inner, &format!("{at}/properties/{key}"), schema, used);
        } else if here["additionalProperties"].is_object() {
            visit(inner, &format!("{at}/additionalProperties"), schema, used);
        }
    }
}

/// The fields and variants under `at`. A first variant is the default, which is not written.
fn declared(here: &Value, at: &str) -> Vec<String> {
    let mut places: Vec<_> =
        (1..here["enum"].as_array().map_or(0, Vec::len)).map(|index| format!("{at}/enum/{index}")).collect();
    for group in ["$defs", "properties"] {
        for (key, inner) in here[group].as_object().into_iter().flatten() {
            let at = format!("{at}/{group}/{key}");
            places.extend(declared(inner, &at).into_iter().chain([at]));
        }
    }
    for (index, inner) in here["oneOf"].as_array().into_iter().flatten().enumerate() {
        let at = format!("{at}/oneOf/{index}");
        places
            .extend(declared(inner, &at).into_iter().chain((index > 0 && inner.get("const").is_some()).then_some(at)));
    }
    places
}

/// Each alone, as a bundle's fields.
const ADDITIONS: &[&str] = &[
    r#"vitals: (health: "Health")"#,
    r#"vitals: (defeated: "Dead")"#,
    r#"curve_tables: {"T": (curves: {"R": [(1, 1, (interpolation: Cubic))]})}"#,
    r#"curve_tables: {"T": (curves: {"R": [(1, 1, (arrive: 0))]})}"#,
    r#"curve_tables: {"T": (curves: {"R": [(1, 1, (leave: 0))]})}"#,
    r#"effects: {"E": (executions: [Calculate(calculation: "C", scoped_modifiers: [
        (attribute: "A", magnitude: 1, source_tags: (require: ["T"])),
    ])])}"#,
    r#"effects: {"E": (executions: [Calculate(calculation: "C", scoped_modifiers: [
        (attribute: "A", magnitude: 1, target_tags: (require: ["T"])),
    ])])}"#,
    r#"effects: {"E": (duration: Events(tag: "Turn", count: 1))}"#,
    r#"effects: {"E": (period: (on: "Turn"))}"#,
    r#"effects: {"E": (period: (seconds: 1, partial: true))}"#,
    r#"effects: {"E": (stacking: (duration: Longest))}"#,
    r#"effects: {"E": (stacking: (duration: Separate))}"#,
    r#"effects: {"E": (while: 1)}"#,
    r#"effects: {"E": (until: 1)}"#,
    r#"effects: {"E": (exclusive: (group: "G", strength: 1, weaker: Refuse))}"#,
    r#"effects: {"E": (parent: "P", until: None)}"#,
    r#"effects: {"E": (without: ["while"])}"#,
    r#"effects: {"E": (without: ["until"])}"#,
    r#"effects: {"E": (without: ["exclusive"])}"#,
    r#"effects: {"E": (on_application: [ApplyEffect(effect: "E", linked: true)])}"#,
    r#"effects: {"E": (duration: Seconds("live(1)"))}"#,
    r#"effects: {"E": (chance: "1 + max(0, by_level(1))")}"#,
    r#"effects: {"E": (chance: "roll(1, 2)")}"#,
    r#"effects: {"E": (chance: "!same(source, target)")}"#,
    r#"effects: {"E": (ui: (text: "{-Elapsed}"))}"#,
    r#"abilities: {"A": (recharge: InTurn)}"#,
    r#"abilities: {"A": (buffer: 1)}"#,
    r#"abilities: {"A": (comment_boxes: [(text: "T", position: (0, 0), size: (1, 1))])}"#,
    r#"calculations: {"C": (comment_boxes: [(position: (0, 0), size: (1, 1))])}"#,
    r#"actors: {"A": (grows: true)}"#,
    r#"scenarios: {"S": (actors: {"a": (grows: true)})}"#,
    r#"scenarios: {"S": (metrics: {"m": "dealt(a)"})}"#,
    r#"scenarios: {"S": (metrics: {"m": "healed(a)"})}"#,
    r#"scenarios: {"S": (metrics: {"m": "taken(a)"})}"#,
    r#"scenarios: {"S": (stop_when: "count(Refused, a, E, Weaker)")}"#,
    r#"effects: {"E": (area: (effect: "E", radius: 1, at: Point, side: All, tags: (require: ["T"])))}"#,
    r#"effects: {"E": (without: ["area"])}"#,
    r#"effects: {"E": (chance: "owner.Luck")}"#,
    r#"effects: {"E": (variables: {"owner": "level_of(Owner)"})}"#,
    r#"effects: {"E": (executions: [Push(distance: 1, seconds: 1, to: Source, when: 1)])}"#,
    r#"effects: {"E": (executions: [Despawn(to: Target, when: 1)])}"#,
    r#"effects: {"E": (executions: [SetTarget(when: 1)])}"#,
    r#"effects: {"E": (executions: [
        Spawn(actor: "A", at: Point, count: 2, spread: 1, seconds: 1, level: 2, team: "T", linked: true, when: 1),
    ])}"#,
    r#"effects: {"E": (on_event: [(tag: "T", actions: [Spawn(actor: "A", at: Other)])])}"#,
    r#"abilities: {"A": (range: 1)}"#,
    r#"abilities: {"A": (nodes: {"n": Targets(shape: Cone(radius: 1, degrees: 1))})}"#,
    r#"abilities: {"A": (nodes: {"n": Targets(shape: Circle(radius: 1, around: Point))})}"#,
    r#"abilities: {"A": (nodes: {"n": Targets(where: 1)})}"#,
    r#"abilities: {"A": (nodes: {"n": Targets(order_by: 1)})}"#,
    r#"abilities: {"A": (nodes: {"n": Targets(fresh: true)})}"#,
    r#"abilities: {"A": (nodes: {"n": Projectile(speed: 1, range: 1, actions: [], count: 2)})}"#,
    r#"abilities: {"A": (nodes: {"n": Projectile(speed: 1, range: 1, actions: [], spread: 1)})}"#,
    r#"abilities: {"A": (nodes: {"n": Projectile(speed: 1, range: 1, actions: [], overlap: false)})}"#,
    r#"abilities: {"A": (nodes: {"n": Projectile(speed: 1, range: 1, actions: [], pierce: 1)})}"#,
    r#"abilities: {"A": (nodes: {"n": Projectile(speed: 1, range: 1, actions: [], bounces: 1)})}"#,
    r#"abilities: {"A": (nodes: {"n": Projectile(speed: 1, range: 1, actions: [], homing: true)})}"#,
    r#"abilities: {"A": (nodes: {"n": Projectile(speed: 1, range: 1, actions: [], from: Target)})}"#,
    r#"actors: {"A": (retarget: (side: All, tags: (require: ["T"]), order_by: 1, always: true))}"#,
    r#"actors: {"A": (movement: (speed: 1, approach: 2, retreat: 1))}"#,
    r#"scenarios: {"S": (actors: {"a": (count: 2)})}"#,
    r#"scenarios: {"S": (actors: {"a": (spread: 2)})}"#,
    r#"scenarios: {"S": (script: [(walk: (1, 0), do: [])])}"#,
    r#"scenarios: {"S": (script: [(aim: (1, 0), do: [])])}"#,
    r#"scenarios: {"S": (matchups: {"M": (roles: ("a", "b"), actors: ["A"], runs: 1)})}"#,
    r#"scenarios: {"S": (searches: {"B": (
        role: "a", slots: {"s": (effects: ["E"], pick: 2)}, prices: {"E": 1}, budget: 1, metric: "m", best: Lowest, runs: 1,
    )})}"#,
    r#"scenarios: {"S": (stop_when: "standing(Red)")}"#,
    r#"scenarios: {"S": (stop_when: "count(Spawned, a, A)")}"#,
    r#"scenarios: {"S": (stop_when: "count(Failed, a, A, Range)")}"#,
];

fn bundle_of(fields: &str) -> Bundle {
    Bundle::from_ron(&format!("(format: 1, {fields})")).unwrap()
}

/// So a new field fails here until it is marked with the format that adds it.
#[test]
fn every_field_and_variant_is_in_a_released_file_or_raises_the_format() {
    let (schema, mut used) = (parsed(&Bundle::json_schema()), BTreeSet::new());
    visit(&parsed(&read(folder(RELEASED).join("saved.bundle.json"))), "", &schema, &mut used);
    let renames = RenameKind::all().map(|kind| format!(r#"renamed: [(kind: "{}", from: "A", to: "B")]"#, kind.word()));
    for addition in ADDITIONS.iter().map(|addition| addition.to_string()).chain(renames) {
        let saved = parsed(&bundle_of(&addition).to_json());
        assert_eq!(saved["format"], FORMAT, "{addition}");
        visit(&saved, "", &schema, &mut used);
    }
    let (kept, unused): (Vec<_>, Vec<_>) = declared(&schema, "").into_iter().partition(|place| used.contains(place));
    assert_eq!(unused, [""; 0]);
    assert!(kept.len() > 300, "{}", kept.len());
}

#[test]
fn a_name_that_a_later_format_made_a_term_is_still_the_projects_own() {
    let fields = r#"
        calculations: {"C": (inputs: {"dealt": 1}, steps: {"elapsed": "dealt", "live": "elapsed"}, result: "live")},
        effects: {"P": (variables: {"elapsed": 1, "roll": 2}), "E": (parent: "P", chance: "elapsed + roll")},
        abilities: {"A": (variables: {"elapsed": 1, "same": 2}, condition: "elapsed + same")},
        scenarios: {"S": (parameters: {"elapsed": 1}, actors: {"a": ()}, metrics: {"m": "elapsed"})}"#;
    assert_eq!(gasworks_core::authoring::errors(&bundle_of(fields)), []);
    assert_eq!(bundle_of(fields).format(), 1);
}
