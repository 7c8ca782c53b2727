//! The Tags panel, the tag graph and the interaction grid.

use std::sync::Arc;

use egui::Key;
use gasworks_core::authoring::{Ability, Bundle, Kind, Tags};
use gasworks_core::{Library, World};
use gasworks_project::Project;
use gasworks_project::refactor::interactions::{Interactions, Verb, Verdict};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::window::{Window, name, unplaced};

const PROJECT: &str = r#"Bundle(
    format: 1,
    tags: {
        "Abilities": (tags: {"Ability.Cast": "", "Ability.Dash": ""}),
        "States": (tags: {"State.Debuff.Stun": "Cannot act"}, redirects: {"Old.Stun": "State.Debuff.Stun"}),
    },
    effects: {
        "Stun": (duration: Seconds(2), granted_tags: ["Old.Stun"], blocked_ability_tags: ["Ability"]),
        "Daze": (parent: "Stun"),
        "Tap": (granted_tags: ["State.Debuff.Stun"], blocked_ability_tags: ["Ability"]),
        "Cleanse": (removes: [(owning_tags: (any: ["State.Debuff"])), ()]),
        "Ward": (duration: Infinite, asset_tags: ["State.Warded"], immunity: [(effect: "Stun"), (effect: "Daze", from: Source)]),
    },
    abilities: {
        "Bolt": (tags: ["Ability.Cast"], block_tags: ["Ability.Cast"], activation: (ignore: ["State.Debuff.Stun"])),
        "Dash": (tags: ["Ability.Dash"], cancel_tags: ["Ability"]),
        "Idle": (),
    },
)"#;

impl Window {
    fn with_tags(tab: &str) -> Self {
        let mut window = Self::new(Some(unplaced(PROJECT)));
        window.choose("View", "Tags");
        window.choose("View", tab);
        window
    }

    fn declared_in(&self, file: &str) -> Vec<String> {
        self.asset::<Tags>(file).tags.names().map(ToString::to_string).collect()
    }

    /// Whether a dialog holds this text, in a label or in a field.
    fn proposes(&self, text: &str) -> bool {
        self.shows(text) || self.nodes().any(|node| node.value().is_some_and(|value| value == text))
    }

    fn interactions(&self) -> Vec<String> {
        let is_cell = |name: &String| {
            name.starts_with(char::is_alphabetic)
                && [" blocks ", " cancels ", " removes ", " immune to "].iter().any(|verb| name.contains(verb))
        };
        self.nodes().map(|node| name(&node)).filter(is_cell).collect()
    }
}

#[test]
fn a_tag_lists_its_uses_by_role_and_each_goes_to_its_field() {
    let mut window = Window::with_tags("Tags");
    window.click("State.Debuff.Stun");
    ["Granted: Stun", "Granted: Tap", "Old.Stun → State.Debuff.Stun", "3 uses"]
        .iter()
        .for_each(|text| window.see(text));
    window.click("Ignored: Bolt");
    assert_eq!(window.harness.state().preview().unwrap().subject.name.as_str(), "Bolt");
}

#[test]
fn tags_are_added_declared_and_moved_between_files() {
    let mut window = Window::with_tags("Tags");
    window.see("1 undeclared");
    window.click("Declare all");
    assert!(!window.shows("undeclared"));

    window.right_click(window.place_of("Ability.Cast"));
    window.click("Add child…");
    window.write("Fire");
    window.choose("Tag file", "File States");
    window.click("Add tag");
    assert_eq!(window.declared_in("States"), ["State.Debuff.Stun", "State.Warded", "Ability.Cast.Fire"]);

    window.click("State.Debuff.Stun");
    window.choose("Tag file", "File Abilities");
    assert_eq!(window.declared_in("States"), ["State.Warded", "Ability.Cast.Fire"]);
    assert_eq!(window.asset::<Tags>("Abilities").tags.last().unwrap().1, "Cannot act");
    assert_eq!(window.undo_all().len(), 3);
}

#[test]
fn deleting_says_what_uses_a_tag_and_leaves_requirements_alone() {
    let mut window = Window::with_tags("Tags");
    window.click("State.Debuff.Stun");
    window.press(Key::Delete);
    ["Granted: Stun and Tap", "Ignored: Bolt", "3 uses will be left", "Old.Stun will"]
        .iter()
        .for_each(|text| window.see(text));
    window.click("Also remove 2 uses from plain tag lists");
    window.see("1 use will be left");
    window.click("Delete");
    assert_eq!(window.declared_in("States"), ["State.Debuff"]);
    assert_eq!(window.effect("Stun").granted_tags, []);
    assert_eq!(window.asset::<Ability>("Bolt").activation.ignore.len(), 1);
    assert_eq!(window.undo_all(), ["delete State.Debuff.Stun"]);
}

#[test]
fn dragging_and_wiring_a_tag_ask_to_rename_it() {
    let mut window = Window::with_tags("Tag graph");
    window.drag_between(window.place_of("Ability"), window.place_of("Ability.Dash"));
    assert!(!window.proposes("Ability.Dash.Ability"), "a tag cannot go under itself");
    window.drag_between(window.place_of("Ability.Dash"), window.place_of("State"));
    assert!(window.proposes("State.Dash"));
    window.press(Key::Escape);

    assert!(!window.shows("Node Ability.Cast"));
    window.click("Unfold Ability");
    window.drag_between(window.place_of("Output 0 of State"), window.place_of("Input 0 of Ability.Cast"));
    assert!(window.proposes("State.Cast"));
}

#[test]
fn a_name_typed_at_a_loose_wire_becomes_a_child() {
    let mut window = Window::with_tags("Tag graph");
    for typed in ["Calm", "state.Wet", "Debuff"] {
        let pin = window.place_of("Output 0 of State");
        window.drag_between(pin, pin + egui::vec2(20.0, 170.0));
        window.enter(typed);
    }
    window.see("There is such a tag already.");
    assert_eq!(window.declared_in("States"), ["State.Debuff.Stun", "State.Calm", "state.Wet"]);
    window.see("Node State.Calm");
}

#[test]
fn a_tag_is_renamed_and_merged_and_stays_selected() {
    let mut window = Window::with_tags("Tags");
    window.click("Ability.Dash");
    window.press(Key::F2);
    window.ctrl(Key::A);
    window.enter("Ability.Roll");
    assert_eq!(window.declared_in("Abilities"), ["Ability.Cast", "Ability.Roll"]);
    window.choose("Edit this tag", "Merge into…");
    window.enter("cast");
    window.click("Merge");
    assert_eq!(window.asset::<Ability>("Dash").tags, ["Ability.Cast".into()]);
    window.see("Labels · 2");
}

#[test]
fn the_graph_and_the_tree_share_a_selection() {
    let mut window = Window::with_tags("Tag graph");
    window.click("State.Debuff.Stun");
    window.see("Node State.Debuff.Stun");
    window.click("Frame all");
    window.click_at(window.place_of("Node Ability"));
    window.see("Cancels: Dash");
    window.press(Key::Delete);
    window.see("This also deletes 2 tags below.");
}

#[test]
fn the_grid_shows_only_what_interacts() {
    let mut window = Window::with_tags("Interactions");
    let by_effects = ["Daze blocks Bolt", "Daze blocks Dash", "Stun blocks Bolt", "Stun blocks Dash"];
    let mut cells = window.interactions();
    cells.sort();
    assert_eq!(cells, [&["Bolt blocks Bolt", "Dash cancels Bolt"][..], &by_effects].concat());
    assert!(!window.shows("Column Idle") && !window.shows("Row Tap"));

    window.click("On effects");
    window.fill("Search interactions", "daze");
    assert_eq!(window.interactions(), ["Cleanse removes Daze", "Ward is immune to Daze (depends)"]);
    window.click("Ward is immune to Daze (depends)");
    assert_eq!(window.harness.state().preview().unwrap().subject.name.as_str(), "Ward");
}

fn tag_list() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&["A", "A.B", "A.Bc", "C", "Old"][..]), 0..3)
        .prop_map(|tags| format!("{tags:?}"))
}

fn requirement() -> impl Strategy<Value = String> {
    let query = prop::sample::select(&["", "", "exact(A) || C", "!Old"][..]);
    (prop::sample::select(&["require", "any", "ignore"][..]), tag_list(), query)
        .prop_map(|(field, tags, query)| format!("({field}: {tags}, query: {query:?})"))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_cell_that_is_sure_agrees_with_the_simulator(
        field in prop::sample::select(&["asset_tags", "owning_tags", "source_tags"][..]),
        test in requirement(),
        (own, inherited, granted, dropped, worn) in (tag_list(), tag_list(), tag_list(), tag_list(), tag_list()),
    ) {
        let text = format!(r#"Bundle(format: 1,
            tags: {{"T": (redirects: {{"Old": "A.B"}})}},
            effects: {{
                "Base": (duration: Infinite, asset_tags: {inherited}, granted_tags: ["Mark"]),
                "Victim": (parent: "Base", asset_tags: {own}, granted_tags: {granted}, removed_tags: {dropped}),
                "Purge": (removes: [({field}: {test})]),
            }},
            actors: {{"Dummy": (tags: {worn})}},
        )"#);
        let grid = Interactions::on(&Project::from(Bundle::from_ron(&text).unwrap()), Kind::Effect);
        let victim = grid.targets.iter().position(|target| target.id.name.as_str() == "Victim").unwrap();
        let found = grid.agents.iter().flat_map(|agent| agent.acts_on(victim)).find(|(rule, _)| rule.verb == Verb::Removes);

        let library = Arc::new(Library::from_ron(&text).unwrap());
        let mut world = World::new(library.clone(), 0);
        let [source, target] = ["source", "target"].map(|name| world.spawn("Dummy", name).unwrap());
        for effect in ["Victim", "Purge"] {
            world.apply_effect(library.effect(effect).unwrap(), source, target).unwrap();
        }
        let is_removed = !world.has_tag(target, library.tag("Mark").unwrap()).unwrap();
        match found.map_or(Verdict::Never, |(_, verdict)| verdict) {
            Verdict::Depends => prop_assert_eq!(field, "source_tags"),
            verdict => prop_assert_eq!(is_removed, verdict == Verdict::Always),
        }
    }
}
