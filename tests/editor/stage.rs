//! The stage, and the network view.

use egui::{Key, Modifiers, vec2};
use gasworks_core::authoring::*;

use super::window::{Window, unplaced};

const ARENA: &str = r#"Bundle(
    format: 2,
    vitals: (health: "Health"),
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100), "Mana": (default: 50)})},
    effects: {
        "Burn": (duration: Seconds(9), period: (seconds: 9), modifiers: [(attribute: "Health", magnitude: -10)]),
        "Cost": (modifiers: [(attribute: "Mana", magnitude: -20)]),
        "Stun": (duration: Seconds(1), blocked_ability_tags: ["Spell"]),
    },
    abilities: {"Nova": (tags: ["Spell"], cost: "Cost", start: ["pay"], nodes: {
        "pay": Commit(then: ["ring"]),
        "ring": Targets(shape: Circle(radius: 200), each: ["hit"]),
        "hit": Do(actions: [ApplyEffect(effect: "Burn")]),
    })},
    scenarios: {
        "Apart": (duration: 2, actors: {"mage": (abilities: [(ability: "Nova")], target: "foe"), "foe": (position: (275, 0))},
            script: [(at: 1, do: [Activate(ability: "Nova")])]),
        "Late": (duration: 2, actors: {"mage": (abilities: [(ability: "Nova")], target: "foe"), "foe": ()},
            script: [(at: 1, do: [Activate(ability: "Nova")]), (at: 1.05, do: [ApplyEffect(effect: "Stun", to: Source)])]),
    },
)"#;

#[test]
fn a_miss_is_explained_and_dragging_the_target_nearer_mends_it() {
    let mut window = Window::new(Some(unplaced(ARENA)));
    window.open("Apart");
    window.click("Watch on the stage");
    window.see("Nova missed at 1 s");
    window.click("Nova misses foe by 35");
    window.see("misses foe; out of reach: at the nearest, foe was 35 away from it");

    let foe = window.place_of("foe at 275, 0");
    window.drag_between(foe, foe - vec2(60.0, 0.0));
    let (x, y) = window.asset::<Scenario>("Apart").actors[1].1.position;
    assert!((100.0..240.0).contains(&x.0) && y == Number(0.0), "{x:?}, {y:?}");
    window.see("foe's health is 90 of 100");
    window.see("On foe: Burn from mage");
    window.see("Health −10");
    assert_eq!(window.undo_all(), ["move foe in Apart"]);
}

#[test]
fn a_selected_node_shows_its_reach_and_its_shape_is_edited_on_it() {
    let mut window = Window::new(Some(unplaced(ARENA)));
    window.open("Nova");
    window.click("Watch on the stage");
    window.click_at(window.place_of("Node ring"));
    window.see("Nova's radius 200");
    window.choose("Shape", "In a sweep");
    window.fill("Length", "20");
    window.see("Nova's length 20");
    window.see("Nova misses target by 10");
    let Node::Targets { shape, .. } = &window.asset::<Ability>("Nova").nodes[1].1 else { panic!() };
    assert_eq!(*shape, Shape::Sweep { length: 20.0.into(), radius: 50.0.into() });
}

const CAMP: &str = r#"Bundle(
    format: 2,
    vitals: (health: "Health"),
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100)})},
    effects: {
        "Hit": (modifiers: [(attribute: "Health", magnitude: -10)]),
        "Warm": (duration: Infinite),
        "Aura": (duration: Infinite, area: (effect: "Warm", radius: "100 + 50 * level", side: Allies)),
        "Campfire": (parent: "Aura"),
    },
    abilities: {"Breath": (start: ["find"], nodes: {
        "find": Targets(shape: Cone(radius: 300, degrees: 60), each: ["hit"]),
        "hit": Do(actions: [ApplyEffect(effect: "Hit")]),
    })},
    actors: {
        "Drake": (abilities: [(ability: "Breath")], effects: ["Campfire"]),
        "DireWolf": (movement: (speed: 100)),
    },
    scenarios: {
        "Camp": (duration: 2, parameters: {"pack": 8}, actors: {
            "drake": (parent: "Drake", team: "Blue", target: "foe"),
            "foe": (team: "Red", position: (400, 0)),
            "scout": (parent: "DireWolf", team: "Red", position: (0, -400), target: "drake"),
            "rats": (team: "Red", position: (-600, 0), count: "pack", spread: 120, radius: 20),
        }, script: [(at: 1, do: [Activate(ability: "Breath")])], expect: [(that: "foe.Health", is: 100)]),
        "Empty": (),
    },
)"#;

fn on_stage(scenario: &str) -> Window {
    let mut window = Window::new(Some(unplaced(CAMP)));
    window.open(scenario);
    window.command("Watch on the stage");
    window
}

fn actor(window: &Window, name: &str) -> Actor {
    window.asset::<Scenario>("Camp").actors.find(&name.into()).expect("it is in the scenario").clone()
}

/// Where a place of the camp is on the screen, going by two actors that stay where they are.
fn point(window: &Window, x: f32, y: f32) -> egui::Pos2 {
    let (origin, foe) = (window.place_of("drake at 0, 0"), window.place_of("foe at 400, 0"));
    origin + vec2(x, -y) * (foe.x - origin.x) / 400.0
}

#[test]
fn an_actor_that_is_dropped_joins_its_kind_and_aims_at_the_nearest_enemy() {
    let mut window = on_stage("Camp");
    window.drag_between(window.place_of("actor DireWolf"), point(&window, 100.0, 150.0));
    let wolf = actor(&window, "dire_wolf");
    assert_eq!((wolf.parent, wolf.position), (Some("DireWolf".into()), (Number(100.0), Number(150.0))));
    assert_eq!((wolf.team, wolf.target), (Some("Red".into()), Some("drake".into())));
    assert_eq!(window.value("Name of the actor"), "dire_wolf");
    assert_eq!(window.undo_all(), ["add dire_wolf to Camp"]);
}

#[test]
fn a_fight_is_made_from_nothing_with_the_keys() {
    let mut window = Window::new(Some(unplaced(CAMP)));
    window.open("Empty");
    window.command("Stage");
    window.pick("Add an actor…", "DireWolf");
    window.click_at(window.place_of("The stage") + vec2(150.0, 0.0));
    window.press(Key::A);
    window.enter("Drake");
    window.press(Key::ArrowRight);
    window.press(Key::G);
    window.enter("Lizards");
    window.press(Key::F2);
    window.enter("wyrm");
    window.ctrl(Key::D);
    window.press(Key::T);
    window.enter("wyrm");
    let written = |actor: &Option<Name>| actor.as_ref().map(Name::to_string).unwrap_or_default();
    let cast = window.asset::<Scenario>("Empty").actors.iter();
    let cast: Vec<_> =
        cast.map(|(name, own)| format!("{name} {} {}", written(&own.team), written(&own.target))).collect();
    assert_eq!(cast, ["dire_wolf Blue wyrm", "wyrm Lizards dire_wolf", "wyrm2 Lizards wyrm"]);
    window.press(Key::Delete);
    assert_eq!(window.asset::<Scenario>("Empty").actors.len(), 2);
    assert_eq!(window.undo_all().len(), 8);
}

#[test]
fn the_nose_is_dragged_onto_a_new_target() {
    let mut window = on_stage("Camp");
    window.click("drake at 0, 0");
    window.drag_between(window.place_of("Turn drake"), point(&window, 200.0, -200.0));
    assert_eq!(window.document().undo_label(), None);
    window.drag_between(window.place_of("Turn drake"), point(&window, -720.0, 0.0));
    assert_eq!(actor(&window, "drake").target, Some("rats".into()));
    assert_eq!(window.undo_all(), ["change the target of drake in Camp"]);
}

#[test]
fn the_edges_of_a_cone_change_its_ability_and_the_stage_stays_in_front() {
    let mut window = on_stage("Camp");
    window.click("drake at 0, 0");
    window.drag_between(window.place_of("Breath's radius 300"), point(&window, 380.0, 0.0));
    window.see("foe's health is 90 of 100");
    window.drag_between(window.place_of("Breath's degrees 60°"), point(&window, 200.0, 200.0));
    let Node::Targets { shape, .. } = &window.asset::<Ability>("Breath").nodes[0].1 else { panic!() };
    assert_eq!(*shape, Shape::Cone { radius: 380.0.into(), degrees: 90.0.into() });
    assert_eq!(window.undo_all(), ["change degrees in Breath", "change radius in Breath"]);
    window.see("Breath's radius 300");
}

#[test]
fn an_area_that_is_a_formula_is_scaled_in_the_effect_that_writes_it() {
    let mut window = on_stage("Camp");
    window.drag_between(point(&window, 0.0, 150.0), point(&window, 0.0, 300.0));
    assert_eq!(window.effect("Aura").area.as_ref().unwrap().radius, "2 * (100 + 50 * level)".into());
    assert_eq!(window.effect("Campfire").area, None);
    window.see("The area of drake's Campfire, of radius 300");

    window.click("drake at 0, 0");
    window.click("Ranges");
    window.click("radius of Campfire is a formula");
    assert!(!window.shows("The stage"));
    assert_eq!(window.undo_all(), ["change radius in Aura"]);
}

#[test]
fn an_approach_that_is_unset_starts_where_the_two_touch() {
    let mut window = on_stage("Camp");
    window.click("scout at 0, -400");
    window.see("scout's approach 80");
    window.click("Ranges");
    window.fill("approach of scout", "250");
    window.fill("retreat of scout", "120");
    window.see("scout's retreat 120");
    let movement = window.asset::<Actor>("DireWolf").movement.clone().unwrap();
    assert_eq!((movement.approach, movement.retreat), (Some(250.0.into()), 120.0.into()));
}

#[test]
fn a_count_is_dragged_and_goes_to_the_parameter_if_it_is_one() {
    let mut window = on_stage("Camp");
    window.click_at(point(&window, -480.0, 0.0));
    let count = window.place_of("rats's count 8");
    window.drag_between(count, count + vec2(28.0, 0.0));
    assert_eq!(
        (&actor(&window, "rats").count, window.asset::<Scenario>("Camp").parameters[0].1),
        (&"pack".into(), Number(16.0))
    );
    window.see("rats: 16 of 16 stand");
    window.drag_between(window.place_of("rats's spread 120"), point(&window, -600.0, 200.0));
    assert_eq!(actor(&window, "rats").spread, 200.0.into());

    window.click("scout at 0, -400");
    let count = window.place_of("scout's count 1");
    window.drag_between(count, count + vec2(48.0, 0.0));
    assert_eq!((actor(&window, "scout").count, actor(&window, "scout").spread), (9.0.into(), 140.0.into()));
    assert_eq!(window.undo_all(), ["change count in Camp", "change spread in Camp", "change count in Camp"]);
}

#[test]
fn several_move_as_one_and_a_deletion_takes_what_named_them() {
    let mut window = on_stage("Camp");
    window.click("drake at 0, 0");
    window.ctrl(Key::A);
    window.drag_between(point(&window, 0.0, 0.0), point(&window, 50.0, 100.0));
    assert_eq!(actor(&window, "rats").position, (Number(-550.0), Number(100.0)));
    window.tap(Modifiers::NONE, Key::Escape);
    window.right_click(window.place_of("foe at 450, 100"));
    window.click("Delete the actor");
    window.see("Deleted foe, with 1 expectation");
    assert_eq!(actor(&window, "drake").target, Some("scout".into()));
    assert!(window.harness.state().preview().unwrap().outcome.is_ok());
    assert_eq!(window.undo_all(), ["delete foe from Camp", "move 4 actors in Camp"]);
}

#[test]
fn a_taken_name_is_refused_and_an_emptied_stage_still_takes_a_drop() {
    let mut window = on_stage("Camp");
    window.click("drake at 0, 0");
    window.fill("Name of the actor", "foe");
    assert_eq!(window.document().undo_label(), None);
    window.click("drake at 0, 0");
    window.ctrl(Key::A);
    window.press(Key::Delete);
    window.see("Drag an actor here from the asset list.");
    window.drag_between(window.place_of("actor Drake"), window.place_of("The stage"));
    window.see("drake at 0, 0");
    assert_eq!(window.undo_all(), ["add drake to Camp", "delete 4 actors from Camp"]);
}

#[test]
fn the_camera_follows_a_walker_and_looking_edits_nothing() {
    let mut window = on_stage("Camp");
    window.click("scout at 0, -400");
    window.press(Key::C);
    window.press(Key::Plus);
    window.press(Key::Home);
    window.press(Key::Period);
    assert!(window.place_of("scout at 0, -300").distance(window.place_of("The stage")) < 1.0);
    window.press(Key::End);
    window.see("scout at 0, -400");
    window.press(Key::F);
    assert!(!window.shows("Following scout"));
    assert_eq!(window.document().undo_label(), None);
}

#[test]
fn a_rollback_has_a_marker_that_why_explains() {
    let mut window = Window::new(Some(unplaced(ARENA)));
    window.open("Late");
    window.choose("Network view", "mage's client");
    window.press(egui::Key::Escape);
    window.see("Client's lane of Nova on mage");
    window.click("Nova rolled back at 1.2 s");
    window.see("rolls back Nova: the server refused Nova at 1.1 s");
    window.click("Show the working");
    window.see("Stun from mage");

    window.click("Network view");
    window.fill("Latency", "20");
    window.see("Burn on foe is hidden from the client");
    assert!(!window.shows("Nova rolled back"));
}

#[test]
fn a_fight_with_walkers_opens_on_its_stage_where_details_has_the_selected_actor() {
    let mut window = Window::new(Some(unplaced(CAMP)));
    window.open("Camp");
    window.click_at(window.place_of("foe at 400, 0"));
    assert_eq!(window.value("Name"), "foe");
    window.fill("Radius", "55");
    assert_eq!(actor(&window, "foe").radius, Number(55.0));
    window.click_at(point(&window, 200.0, -300.0));
    window.idle();
    assert!(!window.shows("Radius"));
    window.see("The run");
}

#[test]
fn escape_closes_the_menu_and_keeps_the_selection() {
    let mut window = on_stage("Camp");
    window.right_click(window.place_of("foe at 400, 0"));
    window.see("Follow the actor");
    window.press(Key::Escape);
    window.see("Name of the actor");
    window.press(Key::Escape);
    assert!(!window.shows("Name of the actor"));
}

#[test]
fn the_edge_of_a_swing_is_dragged_round_its_middle() {
    let swing = CAMP.replace(
        "Targets(shape: Cone(radius: 300, degrees: 60),",
        "WeaponTrace(seconds: 0.2, reach: 300, from: 30, until: -30,",
    );
    let mut window = Window::new(Some(unplaced(&swing)));
    window.open("Camp");
    window.click_at(window.place_of("drake at 0, 0"));
    window.drag_between(window.place_of("Breath's swing 60°"), point(&window, 0.0, 225.0));
    let Node::WeaponTrace { from, until, .. } = window.asset::<Ability>("Breath").nodes[0].1 else { panic!() };
    assert!((from.0 - 90.0).abs() <= 1.0 && until.0 == -from.0, "{from:?} {until:?}");
}

#[test]
fn a_step_is_aimed_at_one_of_a_crowd_by_its_number() {
    let mut window = on_stage("Camp");
    window.click("Form");
    window.choose("Target of the step", "rats#2");
    window.fill("Number of the target", "7");
    assert_eq!(window.asset::<Scenario>("Camp").script[0].target, Some("rats#7".into()));
}

#[test]
fn a_fight_of_many_starts_with_the_health_of_each_team() {
    let melee = CAMP.replace(r#""Empty": (),"#, r#""Melee": (duration: 2, actors: {
        "drake": (parent: "Drake", team: "Blue", target: "a"), "a": (team: "Red", position: (100, 0)),
        "b": (team: "Red", position: (150, 0)), "c": (team: "Red", position: (200, 0)), "d": (team: "Red", position: (250, 0)),
        "far": (team: "Red", position: (900, 0)),
    }, script: [(at: 1, do: [Activate(ability: "Breath")])]),"#);
    let mut window = Window::new(Some(unplaced(&melee)));
    window.open("Melee");
    window.see("Curve of Red.Team health %: 100 → 92");
    window.see("Curve of Blue.Team health %: 100 → 100");
}

#[test]
fn filling_the_window_keeps_the_stage_and_its_transport() {
    let mut window = on_stage("Camp");
    window.ctrl(Key::M);
    assert!(!window.shows("Search assets"));
    window.see("drake at 0, 0");
    window.see("Play or pause");
}
