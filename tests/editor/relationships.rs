//! The one view of relationships: uses, interactions and activation requirements.

use std::sync::Arc;

use egui::{Key, Modifiers};
use gasworks_core::authoring::{AssetId, Bundle, Kind, Referent, RunOptions, Scenario, Simulation, Tag};
use gasworks_core::{Library, World};
use gasworks_project::refactor::ownership::Ownership;
use gasworks_project::refactor::relationships::{Origin, Relation, Relationships, Verb};
use gasworks_project::refactor::tag_uses::lineage;
use gasworks_project::refactor::usages::usages;
use gasworks_project::{Project, starter};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::window::{Window, unplaced};

const PROJECT: &str = r#"Bundle(
    format: 1,
    tags: {"States": (tags: {"State.Debuff.Stun": "Cannot act"}, redirects: {"Old.Stun": "State.Debuff.Stun"})},
    effects: {
        "Stun": (duration: Seconds(2), granted_tags: ["Old.Stun"], blocked_ability_tags: ["Ability"]),
        "Daze": (parent: "Stun"),
        "Tap": (granted_tags: ["State.Debuff.Stun"], blocked_ability_tags: ["Ability"]),
        "Cleanse": (removes: [(owning_tags: (any: ["State.Debuff"])), ()]),
        "Ward": (duration: Infinite, immunity: [(effect: "Stun"), (effect: "Daze", from: Source)]),
    },
    abilities: {
        "Bolt": (tags: ["Ability.Cast"], block_tags: ["Ability.Cast"], activation: (ignore: ["State.Debuff"])),
        "Dash": (tags: ["Ability.Dash"], cancel_tags: ["Ability"], cost: "Gone"),
        "Finish": (target_tags: (require: ["State.Debuff.Stun"]), activation: (query: "!(Wet && exact(State.Debuff))")),
    },
)"#;

fn project(text: &str) -> Project {
    Project::from(Bundle::from_ron(text).unwrap())
}

fn around(project: &Project, centre: Referent) -> Vec<Relation> {
    Relationships::of(project).around(project, &Ownership::of(project), &centre).relations
}

fn asset(kind: Kind, name: &str) -> Referent {
    Referent::Asset(AssetId::new(kind, name))
}

fn said(relations: &[Relation]) -> Vec<String> {
    let say = |relation: &Relation| format!("{}; {}", relation.sentence(), relation.through_words());
    relations.iter().map(|relation| say(relation).trim_end_matches([';', ' ']).to_owned()).collect()
}

fn window() -> Window {
    let mut window = Window::new(Some(unplaced(PROJECT)));
    window.command("Relationships");
    window
}

#[test]
fn the_overview_has_all_that_interacts_and_a_search_narrows_it() {
    let all = Relationships::of(&project(PROJECT));
    let expected = [
        "Bolt blocks Bolt; Ability.Cast",
        "Daze blocks Bolt and Dash; Ability",
        "Stun blocks Bolt and Dash; Ability",
        "Dash cancels Bolt; Ability",
        "Daze stops Bolt; owner's State.Debuff.Stun",
        "State.Debuff stops Bolt; on its owner",
        "State.Debuff may stop Finish; on its owner",
        "Stun stops Bolt; owner's State.Debuff.Stun",
        "Wet may stop Finish; on its owner",
        "Daze allows Finish; target's State.Debuff.Stun",
        "State.Debuff.Stun allows Finish; on its target",
        "Stun allows Finish; target's State.Debuff.Stun",
        "Cleanse removes Stun and Daze; State.Debuff",
        "Ward is immune to Stun",
        "Ward may be immune to Daze",
    ];
    assert_eq!(said(&all.overview("")), expected);
    let about_dash = ["Daze blocks Dash; Ability", "Stun blocks Dash; Ability", "Dash cancels Bolt; Ability"];
    assert_eq!(said(&all.overview(" DASH")), about_dash);
}

#[test]
fn a_tag_says_who_gives_and_removes_it_and_what_it_stops_or_allows() {
    let expected = [
        "Stun grants Old.Stun",
        "Tap grants State.Debuff.Stun",
        "Cleanse removes State.Debuff.Stun; State.Debuff",
        "State.Debuff contains State.Debuff.Stun",
        "States declares State.Debuff.Stun",
        "States redirects Old.Stun",
        "States redirects State.Debuff.Stun",
        "State.Debuff.Stun stops Bolt; owner's State.Debuff",
        "State.Debuff.Stun allows Finish; on its target",
    ];
    assert_eq!(said(&around(&project(PROJECT), Referent::Tag("State.Debuff.Stun".into()))), expected);
}

#[test]
fn an_ability_says_what_keeps_it_from_starting() {
    let expected = [
        "Stun blocks Bolt; Ability.Cast",
        "Daze blocks Bolt; Ability.Cast",
        "Bolt blocks Bolt; Ability.Cast",
        "Dash cancels Bolt; Ability.Cast",
        "State.Debuff stops Bolt; on its owner",
        "Stun stops Bolt; owner's State.Debuff.Stun",
        "Daze stops Bolt; owner's State.Debuff.Stun",
        "Bolt blocks Ability.Cast",
        "Bolt is labelled Ability.Cast",
    ];
    assert_eq!(said(&around(&project(PROJECT), asset(Kind::Ability, "Bolt"))), expected);
}

#[test]
fn every_use_of_every_name_of_the_starter_has_a_row_that_leads_to_its_field() {
    let project = starter();
    let (all, ownership) = (Relationships::of(&project), Ownership::of(&project));
    let mut tags: Vec<Tag> = project.declared_tags().flat_map(|(tag, ..)| lineage(tag)).collect();
    tags.sort_by(|one, other| one.key().cmp(other.key()));
    tags.dedup();
    let attributes = project.bundle.attributes().map(|(name, _)| Referent::Attribute(name.clone()));
    for name in tags.into_iter().map(Referent::Tag).chain(attributes).chain(project.ids().cloned().map(Referent::Asset))
    {
        let relations = all.around(&project, &ownership, &name).relations;
        for usage in usages(&project, &name) {
            let origin = Some(Origin::Field(usage.asset, usage.path));
            assert!(relations.iter().any(|relation| relation.origin == origin), "{name:?}: {origin:?}");
        }
    }
}

#[test]
fn only_an_edit_that_can_change_them_has_them_worked_out_again() {
    let before = project(PROJECT);
    let is_alike = |old: &str, new: &str| Relationships::are_alike(&before, &project(&PROJECT.replace(old, new)));
    assert!(is_alike("Seconds(2)", "Seconds(3)"));
    for (old, new) in [("Seconds(2)", "Instant"), (", from: Source", ""), ("!(Wet", "(Wet"), ("Gone", "Tap")] {
        assert!(!is_alike(old, new), "{old}");
    }
}

#[test]
fn a_row_of_the_overview_leads_to_its_name_and_to_its_field() {
    let mut window = window();
    window.see("15 interactions");
    window.fill("Search relationships", "ward");
    assert!(!window.shows("Dash cancels Bolt"));
    window.click("Ward is immune to Stun");
    window.see("Remove Immunity");
    window.press(Key::Enter);
    window.see("Centre: effect Ward");
    window.click("Whole project");
    window.click("Dash: Cancel tags › 1");
    assert_eq!(window.harness.state().preview().unwrap().subject.name.as_str(), "Dash");
}

#[test]
fn the_diagram_selects_narrows_and_moves_its_centre() {
    let mut window = window();
    window.pick("Centre on…", "Dash");
    let places = ["Blocked by effect Stun", "Centre: ability Dash", "Uses missing effect Gone"];
    let [left, centre, right] = places.map(|name| window.place_of(name));
    assert!(left.x < centre.x && centre.x < right.x);

    window.click("Group Cancels");
    assert!(window.shows("Dash cancels Bolt") && !window.shows("Stun blocks Dash"));
    window.click("Group Cancels");
    window.see("Stun blocks Dash");

    window.click("Blocked by effect Stun");
    window.tap(Modifiers::SHIFT, Key::F12);
    window.harness.run();
    window.see("Stun allows Finish");
    window.right_click(window.place_of("Grants tag State.Debuff.Stun"));
    window.click("Centre on State.Debuff.Stun");
    window.see("tag, 5 uses in 4 assets");
    window.see("Copy the relationships as a picture");
    window.double_click_at(window.place_of("Removed by effect Cleanse"));
    window.see("Centre: effect Cleanse");
    assert!(!window.document().has_unsaved_work());
}

#[test]
fn it_follows_an_edit_and_its_undoing() {
    let mut window = window();
    window.click("Ward is immune to Stun");
    window.choose("Edit", "Delete…");
    window.click("Delete");
    window.see("13 interactions");
    window.ctrl(Key::Z);
    window.see("15 interactions");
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
    fn a_removal_that_is_sure_agrees_with_the_simulator(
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
        let relations = around(&project(&text), asset(Kind::Effect, "Victim"));
        let found = relations.iter().find(|relation| relation.verb == Verb::Removes);

        let library = Arc::new(Library::from_ron(&text).unwrap());
        let mut world = World::new(library.clone(), 0);
        let [source, target] = ["source", "target"].map(|name| world.spawn("Dummy", name).unwrap());
        for effect in ["Victim", "Purge"] {
            world.apply_effect(library.effect(effect).unwrap(), source, target).unwrap();
        }
        let is_removed = !world.has_tag(target, library.tag("Mark").unwrap()).unwrap();
        match found {
            Some(relation) if !relation.is_sure => prop_assert_eq!(field, "source_tags"),
            found => prop_assert_eq!(is_removed, found.is_some()),
        }
    }

    #[test]
    fn so_does_what_an_effect_surely_stops_or_allows(
        field in prop::sample::select(&["activation", "target_tags"][..]),
        test in requirement(),
        (granted, worn) in (tag_list(), tag_list()),
    ) {
        let starts = |worn: &str| {
            let text = format!(r#"Bundle(format: 1,
                tags: {{"T": (redirects: {{"Old": "A.B"}})}},
                effects: {{"Mark": (duration: Infinite, granted_tags: {granted})}},
                abilities: {{"Try": ({field}: {test})}},
                scenarios: {{"S": (
                    actors: {{"a": (tags: {worn}, effects: ["Mark"], abilities: [(ability: "Try")])}},
                    script: [(do: [Activate(ability: "Try")])],
                    expect: [(that: "count(Failed, a, Try)", is: 0)],
                )}},
            )"#);
            let project = project(&text);
            let scenario = project.bundle.get::<Scenario>(&"S".into()).unwrap();
            let run = Simulation::new(&project.bundle, &"S".into(), scenario).unwrap().run(&RunOptions::default());
            (run.passed(), around(&project, asset(Kind::Effect, "Mark")))
        };
        let ((alone, relations), (with_others, _)) = (starts("[]"), starts(&worn));
        let is_sure = |verb| relations.iter().any(|relation| relation.verb == verb && relation.is_sure);
        prop_assert!(!(is_sure(Verb::Stops) && (alone || with_others)));
        prop_assert!(alone || !is_sure(Verb::Allows));
        let is_said = |verb| relations.iter().any(|relation| relation.verb == verb);
        prop_assert!(!(alone && is_said(Verb::Allows)) || is_sure(Verb::Allows));
    }
}
