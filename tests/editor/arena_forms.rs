//! Areas, summons, targeting, fans, walkers and crowds, each built in the forms.

use egui::vec2;
use gasworks_core::authoring::*;

use super::window::{Window, unplaced};
use crate::arena_authoring::GAME;

fn opened(asset: &str) -> Window {
    let mut window = Window::new(Some(unplaced(GAME)));
    window.open(asset);
    window
}

#[track_caller]
fn node<'w>(window: &'w Window, ability: &str, node: &str) -> &'w Node {
    window.asset::<Ability>(ability).nodes.find(&node.into()).expect("the node exists")
}

/// As a file would have it.
#[track_caller]
fn written(node: &str) -> Node {
    let ability = Asset::from_ron(Kind::Ability, &format!(r#"(nodes: {{"n": {node}}})"#)).unwrap();
    Ability::of(&ability).unwrap().nodes[0].1.clone()
}

/// Drops a wire from the pin on empty space, and picks from the menu. The new node is selected.
#[track_caller]
fn extend(window: &mut Window, pin: &str, node: &str) {
    window.drag_between(window.place_of(pin), window.place_of(pin) + vec2(60.0, 0.0));
    window.enter(node);
}

fn new_ability(name: &str) -> Window {
    let mut window = Window::new(Some(unplaced(GAME)));
    window.choose("Edit", "New ability…");
    window.enter(name);
    window
}

#[test]
fn an_area_makes_its_effect_last_asks_what_it_gives_and_previews_at_once() {
    let mut window = Window::new(Some(unplaced(GAME)));
    window.ctrl(egui::Key::N);
    window.enter("Blizzard");
    window.choose("Add component", "Area");
    window.enter("Sleet");
    window.fill("Radius", "180");
    window.choose("Around", "The point");
    window.choose("Reaches", "Everyone");
    let (effect, radius) = ("Sleet".into(), 180.0.into());
    let area = EffectArea { effect, radius, at: AreaCentre::Point, side: Side::All, ..EffectArea::default() };
    assert_eq!(
        (&window.effect("Blizzard").duration, &window.effect("Blizzard").area),
        (&Duration::Infinite, &Some(area))
    );
    assert_eq!(window.problems(), [""; 0]);
    window.see("Curve of enemy.Health");

    window.click("Graph");
    window.see("Gives Sleet to everyone within 180 of the point");
}

#[test]
fn an_effects_graph_wires_an_area_and_a_linked_summon() {
    let mut window = opened("Rest");
    window.click("Graph");
    extend(&mut window, "Output 5 of .effect", "Rallied");
    extend(&mut window, "Output 4 of .effect", "Wolf");
    let rest = window.effect("Rest");
    assert_eq!(rest.area.as_ref().unwrap().effect, "Rallied".into());
    assert!(
        matches!(&rest.on_application[..], [Action::Spawn { actor, linked: true, .. }] if actor.as_str() == "Wolf")
    );
    window.right_click(window.place_of("Output 5 of .effect"));
    window.click("Cut the wire");
    assert_eq!(window.effect("Rest").area, None);
}

#[test]
fn a_targets_node_takes_a_cone_and_orders_by_name() {
    let mut window = new_ability("Gaze");
    window.click("Range");
    assert_eq!(window.asset::<Ability>("Gaze").range, Some(500.0.into()));
    extend(&mut window, "Output 0 of .start", "Targets");
    window.choose("Shape", "In a cone");
    window.fill("Degrees", "45");
    window.click("Nobody twice");
    window.fill("Only if", "target.Power > 3");
    let with = |order: &str| {
        written(&format!(
            r#"Targets(shape: Cone(radius: 300, degrees: 45), where: "target.Power > 3", fresh: true, {order})"#
        ))
    };
    for (order, formula, said) in [
        ("Lowest health share", "target.Health / target.MaxHealth", "Lowest health share first"),
        ("Highest", "-target.Threat", "Highest Threat first"),
        ("Lowest", "target.Threat", "Lowest Threat first"),
        ("Random", "random()", "In random order"),
    ] {
        window.choose("Order", order);
        assert_eq!(*node(&window, "Gaze", "targets"), with(&format!("order_by: {formula:?}")));
        window.see(said);
    }
    // On the way this reads as "Lowest Power", and has to stay text.
    window.choose("Order", "By a formula");
    window.fill("Order", "target.Power * 2");
    assert_eq!(*node(&window, "Gaze", "targets"), with(r#"order_by: "target.Power * 2""#));
}

#[test]
fn a_second_projectile_makes_a_fan_and_brings_out_its_options() {
    let mut window = new_ability("Volley");
    extend(&mut window, "Output 0 of .start", "Projectile");
    assert!(!window.shows("Overlap"), "one projectile has no fan");
    window.fill("Count", "5");
    window.click("Overlap");
    window.fill("Bounces", "2");
    window.choose("Starts at", "The target");
    let fan = "Projectile(speed: 1500, range: 1500, count: 5, spread: 30, overlap: false, bounces: 2, from: Target, actions: [])";
    assert_eq!(*node(&window, "Volley", "projectile"), written(fan));
    window.see("5 over 30°");
    window.see("Bounces 2 times");
}

#[test]
fn a_spawn_joins_a_team_in_use_or_a_new_one_and_a_push_starts_with_a_distance() {
    let mut window = new_ability("Howl");
    extend(&mut window, "Output 0 of .start", "Spawn");
    window.pick("Actor", "Wolf");
    window.fill("Count", "3");
    window.choose("Around", "The point");
    window.click("Lasts");
    for (typed, team) in [("re", "Red"), ("Wild", "Wild")] {
        window.pick("Team", typed);
        let spawn = format!(r#"Spawn(actor: "Wolf", at: Point, count: 3, spread: 80, seconds: 10, team: "{team}")"#);
        assert_eq!(*node(&window, "Howl", "spawn"), written(&format!("Do(actions: [{spawn}])")));
    }
    window.see("at the point, for 10 s, on team Wild");
    extend(&mut window, "Output 0 of spawn", "Push");
    assert_eq!(*node(&window, "Howl", "push"), written("Do(actions: [Push(distance: 200, seconds: 0.25)])"));
}

#[test]
fn an_actor_starts_to_walk_at_its_own_speed_and_to_the_range_of_its_rotation() {
    let mut window = opened("Peasant");
    assert!(!window.shows("Count"), "only a scenario has crowds");
    window.click("Walks");
    window.click("Picks a target");
    window.choose("Prefers", "Highest");
    window.click("Switches");
    let peasant: &Actor = window.asset("Peasant");
    let movement = Movement { speed: "self.Speed".into(), approach: Some(100.0.into()), ..Movement::default() };
    let retarget = Retarget { order_by: Some("-target.Threat".into()), always: true, ..Retarget::default() };
    assert_eq!((&peasant.movement, &peasant.retarget), (&Some(movement), &Some(retarget)));

    window.fill("Approach", "400");
    window.click("Stop at 100");
    assert_eq!(window.problems(), [""; 0]);
}

#[test]
fn a_scenario_makes_a_crowd_steers_an_actor_and_renames_a_parameter_everywhere() {
    let mut window = opened("Hunt");
    window.click("Form");
    window.see("Actor prey");
    window.fill("parameter", "herd");
    assert_eq!(window.asset::<Scenario>("Hunt").actors[1].1.spread, "20 * herd".into());
    assert_eq!(window.problems(), [""; 0]);

    window.click("Actor druid");
    assert!(!window.shows("Spread"), "one actor has no circle to stand on");
    window.fill("Count", "4");
    let druid = &window.asset::<Scenario>("Hunt").actors[0].1;
    assert_eq!((&druid.count, &druid.spread), (&4.0.into(), &200.0.into()));
    window.click("Actor druid");

    window.click("Add step");
    window.scroll_to("Walks");
    window.click("Walks");
    window.see("walks along (1, 0)");
    assert_eq!(window.asset::<Scenario>("Hunt").script[1].walk, Some((Number(1.0), Number(0.0))));
}

#[test]
fn the_setup_of_a_preview_takes_bystanders_and_a_distance() {
    let mut window = opened("Ricochet");
    window.click("Form");
    window.command("Setup");
    window.field("Distance").scroll_to_me();
    window.idle();
    window.fill("Distance", "200");
    window.scroll_to("Add ally");
    window.click("Add ally");
    let actors = &window.outcome().scenario.actors;
    assert_eq!(Vec::from_iter(actors.names().map(Name::as_str)), ["target", "source", "enemy", "enemy 2", "ally"]);
    assert_eq!((actors[0].1.position.0, &actors[4].1.team), (Number(200.0), &actors[1].1.team));
    assert_eq!(window.undo_all(), [""; 0]);
}
