//! A layout for each job.

use egui::{Event, Key, Modifiers, vec2};

use super::window::{Window, name};

const SIZES: [[f32; 2]; 4] = [[1280.0, 720.0], [1440.0, 900.0], [1600.0, 1000.0], [1920.0, 1080.0]];

fn has(window: &Window, control: &str) -> bool {
    window.nodes().any(|node| name(&node) == control)
}

#[test]
fn each_job_opens_with_its_own_panels() {
    let mut window = Window::sized([1920.0, 1080.0], None);
    let panels = |window: &Window| {
        let all = ["Preview", "Details", "Timing", "Formulas", "What varies", "Why"];
        all.into_iter().filter(|panel| has(window, &format!("Tab of {panel}"))).collect::<Vec<_>>()
    };
    assert_eq!(panels(&window), ["Preview"]);
    for (asset, expected) in [
        ("Slash", &["Preview", "Details", "Timing", "Why"][..]),
        ("WeaponHit", &["Preview", "Details", "Formulas", "Why"]),
        ("Duel", &["Preview", "Details", "Why"]),
    ] {
        window.open(asset);
        assert_eq!(panels(&window), expected, "{asset}");
    }
    window.ctrl(Key::B);
    assert_eq!(panels(&window), ["Preview", "What varies", "Why"]);
    assert_eq!(window.harness.state().preview().unwrap().subject.name.as_str(), "Duel");
    window.command("Tables");
    assert_eq!(panels(&window), ["Details"]);
}

#[test]
fn a_canvas_has_three_fifths_of_any_window() {
    for size in SIZES {
        let mut window = Window::sized(size, None);
        for asset in ["Slash", "WeaponHit"] {
            window.open(asset);
            let canvas = window.rect_of("Middle");
            assert!(canvas.area() >= 0.6 * size[0] * size[1], "{asset} in {size:?}: {canvas:?}");
        }
    }
}

#[test]
fn a_workspace_remembers_its_own_docking_until_it_is_reset() {
    let mut window = Window::sized([1600.0, 1000.0], None);
    let form = window.rect_of("Middle");
    window.open("Duel");
    let stage = window.rect_of("Middle");
    window.drag_between(stage.center_bottom() + vec2(0.0, 0.5), stage.center_bottom() + vec2(0.0, 120.5));
    let dragged = window.rect_of("Middle");
    assert!((dragged.height() - stage.height() - 120.0).abs() < 2.0, "{stage:?} became {dragged:?}");

    window.open("Burn");
    assert_eq!(window.rect_of("Middle"), form);
    window.open("TimeToKill");
    assert_eq!(window.rect_of("Middle"), dragged);
    window.command("Reset this workspace");
    assert_eq!(window.rect_of("Middle"), stage);
}

#[test]
fn setup_is_one_line_until_it_is_unfolded() {
    let mut window = Window::small();
    assert!(!has(&window, "Applications"));
    window.click("Setup");
    window.fill("Applications", "2");
    window.see_health(100.0, 40.0);
    window.click("Setup");
    assert!(!has(&window, "Applications"));
}

#[test]
fn beside_a_graph_the_asset_list_is_a_drawer_that_stays_under_the_pointer() {
    let mut window = Window::small();
    let row = window.place_of("calculation Toll");
    for pressed in [true, false] {
        let button = egui::PointerButton::Primary;
        window.frame([
            Event::PointerMoved(row),
            Event::PointerButton { pos: row, button, pressed, modifiers: Modifiers::NONE },
        ]);
    }
    window.harness.run();
    assert_eq!((window.front().as_str(), window.place_of("calculation Toll")), ("Toll", row));
    let canvas = window.rect_of("Middle");
    window.frame([Event::PointerMoved(canvas.center())]);
    window.harness.run();
    assert!(!has(&window, "Search assets"));
    assert_eq!(window.rect_of("Middle"), canvas, "nothing moves when it shuts");

    window.click("Assets");
    assert!(has(&window, "Search assets"));
    window.press(Key::Escape);
    assert!(!has(&window, "Search assets"));

    window.click("Dock the sidebar");
    window.click_at(canvas.center_bottom() - vec2(0.0, 60.0));
    assert!(has(&window, "Search assets") && window.rect_of("Middle").left() > row.x);
}

#[test]
fn tabs_that_overflow_are_listed() {
    let mut window = Window::sized(SIZES[0], None);
    let assets = [
        "Bleed",
        "Poison",
        "LivingBomb",
        "HeavyStrike",
        "Regeneration",
        "Unstoppable",
        "SwiftBoots",
        "FireWard",
        "Barrier",
        "Berserk",
    ];
    for asset in assets {
        window.open(asset);
        window.double_click_at(window.place_of(&format!("Tab of {asset}")));
    }
    assert!(!has(&window, "Tab of Bleed"));
    assert!(window.nodes().all(|node| !name(&node).starts_with("Tab of ") || node.rect().right() < SIZES[0][0]));
    window.choose("All tabs", "Bleed");
    assert_eq!(window.front(), "Bleed");

    window
        .drag_between(window.place_of("Tab of Bleed"), window.rect_of("Tab of Poison").right_center() - vec2(2.0, 0.0));
    assert!(window.place_of("Tab of Poison").x < window.place_of("Tab of Bleed").x);
    window.right_click(window.place_of("Tab of Poison"));
    window.click("Close the others");
    assert!(window.front() == "Poison" && !has(&window, "All tabs") && !has(&window, "Tab of Bleed"));
}

#[test]
fn panels_that_overflow_are_listed() {
    let mut window = Window::sized(SIZES[0], None);
    window.open("Duel");
    for panel in ["Setup", "Balance, in a panel"] {
        window.command(panel);
    }
    window.choose("More panels", "Setup");
    let (tab, list) = (window.rect_of("Tab of Setup"), window.rect_of("More panels"));
    assert!(tab.right() <= list.left(), "{tab:?} is under {list:?}");
}

#[test]
fn a_list_stays_in_sight_in_the_workspace_that_it_leads_to() {
    let mut window = Window::new(Some(super::window::unplaced(SPARRING)));
    window.command("Tests");
    window.click("Expected that at the end, foe.Health is 80, but it is 90");
    assert_eq!(window.front(), "Sparring");
    window.see("0 passed, 1 failed");
}

const SPARRING: &str = r#"Bundle(
    format: 1,
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100)})},
    effects: {"Hit": (modifiers: [(attribute: "Health", magnitude: -10)])},
    scenarios: {"Sparring": (
        duration: 2,
        actors: {"foe": ()},
        script: [(at: 1, do: [ApplyEffect(effect: "Hit")])],
        expect: [(that: "foe.Health", is: 80), (that: "foe.Health", at_least: 85)],
    )},
)"#;

#[test]
fn new_results_are_accepted_as_one_step_and_bounds_stay() {
    let mut window = Window::new(Some(super::window::unplaced(SPARRING)));
    let expected = |window: &Window| {
        let expect = &window.asset::<gasworks_core::authoring::Scenario>("Sparring").expect;
        (expect[0].is.unwrap().0, expect[1].at_least.unwrap().0)
    };
    window.command("Tests");
    window.click("Accept in Sparring");
    assert_eq!(expected(&window), (90.0, 85.0));
    window.see("1 passed, 0 failed");

    window.fill("Magnitude", "-30");
    window.click("Accept 1 new value");
    assert_eq!(expected(&window), (70.0, 85.0));
    window.see("0 passed, 1 failed");
    assert!(!window.shows("Accept 1"));
    assert_eq!(window.undo_all(), ["accept 1 new value", "change Magnitude in Hit", "accept 1 new value"]);
}

#[derive(Default)]
struct Settings(std::collections::HashMap<String, String>);

impl eframe::Storage for Settings {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.to_owned(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}

#[test]
fn plots_places_and_docking_outlast_a_tab_another_project_and_the_window() {
    let folder = tempfile::TempDir::new().unwrap();
    gasworks_project::Document::unplaced(gasworks_project::starter()).save_as(folder.path()).unwrap();
    let mut window = Window::on(&folder);
    window.click("Plot");
    window.write("target.Power * 2");
    window.press(Key::Enter);
    window.click("Graph");
    // From one node to another, at whatever zoom.
    let places = |window: &Window| {
        let mut nodes: Vec<_> = window.nodes().filter(|node| name(node).starts_with("Node ")).collect();
        nodes.sort_by_key(name);
        ((nodes[1].rect().min - nodes[0].rect().min) / nodes[0].rect().width() * 10.0).round()
    };
    let arranged = places(&window);
    let node = window.nodes().map(|node| name(&node)).find(|name| name.starts_with("Node ")).unwrap();
    let grip = window.rect_of(&node).center_top() + vec2(0.0, 8.0);
    window.drag_between(grip, grip + vec2(0.0, 150.0));
    window.click("Dock the sidebar");
    let moved = places(&window);
    assert!(moved != arranged && !window.document().has_unsaved_work());
    let is_as_left = |window: &mut Window| {
        window.open("Burn");
        window.click("Graph");
        assert_eq!((places(window), window.outcome().plots.len()), (moved, 1));
        assert!(has(window, "Fold the sidebar away"));
    };

    window.ctrl(Key::W);
    is_as_left(&mut window);

    window.command("Open the starter");
    assert!(window.outcome().plots.is_empty(), "the starter has a Burn of its own");
    let mut settings = Settings::default();
    eframe::App::save(window.harness.state_mut(), &mut settings);
    let document = gasworks_project::Document::open(folder.path()).unwrap();
    is_as_left(&mut Window::with_settings([1600.0, 1400.0], Some(&settings), Some(document)));
}

#[test]
fn no_result_is_accepted_while_a_file_does_not_load() {
    let folder = tempfile::TempDir::new().unwrap();
    super::window::unplaced(SPARRING).save_as(folder.path()).unwrap();
    std::fs::write(folder.path().join("Armor.attributes.ron"), "AttributeSet(").unwrap();
    let mut window = Window::on(&folder);
    window.command("Tests");
    window.click("Accept in Sparring");
    window.see("Nothing is accepted while a file does not load");
    assert_eq!(window.document().undo_label(), None);
}
