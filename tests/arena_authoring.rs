//! Areas, summons, fans and walkers in previews, tables, renames and exports.

use std::sync::Arc;

use gasworks_analysis::actor::{ActorRequest, ActorSetup, preview_actor};
use gasworks_analysis::preview::{Choices, Outcome, Request, preview};
use gasworks_core::authoring::*;
use gasworks_exchange::modifiers;
use gasworks_project::edit::ranks::RankTable;
use gasworks_project::edit::script::{rename_actor, rename_parameter};
use gasworks_project::edit::stage::without;
use gasworks_project::edit::table::{Column, Edit, Table, Value};
use gasworks_project::refactor::rename::Renaming;
use gasworks_project::refactor::usages::{dependencies, usages};
use gasworks_project::{Example, Project, problems};

pub const GAME: &str = r#"Bundle(
    format: 2,
    vitals: (health: "Health"),
    tags: {"Tags": (tags: {"State.Hidden": ""})},
    attribute_sets: {"Stats": (attributes: {
        "Health": (min: 0, max: "self.MaxHealth", starts_full: true), "MaxHealth": (default: 200),
        "Power": (default: 10), "Speed": (default: 250), "Threat": (),
    })},
    effects: {
        "Hit": (modifiers: [(attribute: "Health", magnitude: "-source.Power")]),
        "Rest": (duration: Seconds(1)),
        "Rallied": (duration: Infinite, modifiers: [(attribute: "Power", magnitude: "by_level(5, 8)")]),
        "Banner": (duration: Seconds(9), area: (effect: "Rallied", radius: "by_level(260, 300)", side: Allies, tags: (ignore: ["State.Hidden"]))),
        "Sleet": (duration: Infinite, period: (seconds: 1, execute_on_application: false), modifiers: [(attribute: "Health", magnitude: -10)]),
        "Storm": (duration: Seconds(5.5), area: (effect: "Sleet", radius: 210, at: Point)),
        "Chill": (duration: Seconds(3.5), area: (effect: "Sleet", radius: 60)),
        "Bond": (duration: Infinite, modifiers: [(attribute: "Power", op: Override, magnitude: "50% * owner.Power")]),
    },
    abilities: {
        "Bite": (cooldown: "Rest", range: 100, start: ["pay"], nodes: {"pay": Commit(then: ["hit"]), "hit": Do(actions: [ApplyEffect(effect: "Hit")])}),
        "Rally": (range: "by_level(500, 600)", start: ["do"], nodes: {"do": Do(actions: [ApplyEffect(effect: "Banner", to: Source)])}),
        "CallStorm": (start: ["do"], nodes: {"do": Do(actions: [ApplyEffect(effect: "Storm", to: Source)])}),
        "CallWolves": (start: ["do"], nodes: {"do": Do(actions: [Spawn(actor: "Wolf", at: Target, count: "by_level(2, 3)", spread: 80, seconds: 2.5)])}),
        "Mend": (start: ["find"], nodes: {
            "find": Targets(side: Allies, order_by: "target.Health / target.MaxHealth", limit: 1, each: ["heal"]),
            "heal": Do(actions: [Modify(attribute: "Health", magnitude: 40)]),
        }),
        "Breath": (start: ["find"], nodes: {"find": Targets(shape: Cone(radius: 300, degrees: 60), each: ["hit"]), "hit": Do(actions: [ApplyEffect(effect: "Hit")])}),
        "Fan": (start: ["shoot"], nodes: {"shoot": Projectile(speed: 1000, range: 900, count: 3, spread: 30, actions: [ApplyEffect(effect: "Hit")])}),
        "Lance": (start: ["shoot"], nodes: {"shoot": Projectile(speed: 1000, range: 900, pierce: 2, actions: [ApplyEffect(effect: "Hit")])}),
        "Ricochet": (start: ["shoot"], nodes: {"shoot": Projectile(speed: 1000, range: 500, bounces: "1 + level", actions: [ApplyEffect(effect: "Hit")])}),
        "Shove": (start: ["do"], nodes: {"do": Do(actions: [Push(distance: 150, seconds: 0.2)])}),
    },
    actors: {
        "Wolf": (effects: ["Bond"], abilities: [(ability: "Bite")], rotation: [(ability: "Bite")], movement: (speed: "self.Speed"), retarget: (order_by: "-target.Threat")),
        "Druid": (movement: (speed: 300, approach: 600, retreat: 500), abilities: [
            (ability: "Bite"), (ability: "Rally"), (ability: "CallStorm"), (ability: "CallWolves"), (ability: "Mend"), (ability: "Fan"), (ability: "Shove"),
        ]),
        "Peasant": (abilities: [(ability: "Bite")], rotation: [(ability: "Bite")]),
    },
    scenarios: {"Hunt": (
        duration: 4, parameters: {"pack": 3},
        actors: {
            "druid": (parent: "Druid", team: "Blue", target: "prey"),
            "prey": (team: "Red", position: (550, 0), count: "pack", spread: "20 * pack", retarget: (order_by: "distance(druid, target)")),
        },
        script: [(do: [Activate(ability: "CallWolves"), Spawn(actor: "Wolf", count: "pack - 2", when: "druid.Health > 0")])],
        expect: [(that: "count(Spawned, druid, Wolf)", is: 3), (that: "standing(Red) == pack")],
        sweeps: {"Packs": (vary: [Parameter(name: "pack", values: "3, 4"), Role(name: "druid", actors: ["Druid"])])},
    )},
)"#;

fn game() -> Project {
    Bundle::from_ron(GAME).unwrap().into()
}

fn request(kind: Kind, name: &str) -> Request {
    Request::new(Arc::new(game()), AssetId::new(kind, name))
}

#[track_caller]
fn previewed(kind: Kind, name: &str) -> Outcome {
    preview(&request(kind, name)).outcome.unwrap()
}

/// What each actor's health moved by, in the order of the actors' names.
fn changes(outcome: &Outcome) -> Vec<(&str, f64)> {
    let curves = outcome.timeline.curves.iter().filter(|curve| curve.attribute.key() == "health");
    let mut changes: Vec<_> =
        curves.map(|curve| (curve.actor.as_str(), curve.last().current - curve.points[0].current)).collect();
    changes.sort_by_key(|(actor, _)| *actor);
    changes
}

#[test]
fn the_game_has_no_warning() {
    assert_eq!(problems(&game()), []);
}

#[test]
fn an_aura_is_put_on_its_source_and_an_ally_walks_out_of_it() {
    for (kind, name) in [(Kind::Effect, "Banner"), (Kind::Ability, "Rally")] {
        let outcome = previewed(kind, name);
        let power = |actor: &str| outcome.timeline.curve(&actor.into(), &"Power".into());
        let (source, ally) = (power("source").unwrap(), power("ally").unwrap());
        assert_eq!(
            [1.0, 4.0].map(|time| (source.at(time).current, ally.at(time).current)),
            [(15.0, 15.0), (15.0, 10.0)]
        );
        assert!(power("target").is_none() && outcome.totals.contains(&"2 in its area".to_owned()));
        assert!(!outcome.totals.iter().any(|total| total.contains("removed")), "leaving an area is no removal");
    }
}

#[test]
fn a_zone_holds_the_target_and_a_small_aura_has_it_brought_near() {
    assert_eq!(changes(&previewed(Kind::Effect, "Storm")), [("enemy", -20.0), ("target", -50.0)]);
    assert_eq!(changes(&previewed(Kind::Ability, "CallStorm")), [("enemy", -20.0), ("target", -50.0)]);
    assert_eq!(changes(&previewed(Kind::Effect, "Chill")), [("enemy", -10.0), ("target", -30.0)]);
}

#[test]
fn what_summons_do_is_shown_until_they_go() {
    let outcome = previewed(Kind::Ability, "CallWolves");
    // Two wolves bite at 0, 1 and 2 s, with half of their owner's 10 Power.
    assert!(changes(&outcome).contains(&("target", -30.0)), "{:?}", changes(&outcome));
    assert!((2.5..6.0).contains(&outcome.timeline.end));
    assert_eq!(outcome.totals, ["1 activation", "2 × Wolf", "Health −30"]);
}

#[test]
fn a_short_range_brings_the_target_nearer_unless_it_was_placed_by_hand() {
    assert_eq!(changes(&previewed(Kind::Ability, "Bite")), [("target", -10.0)]);
    let places = [("target".into(), (Number(400.0), Number(0.0)))].into_iter().collect();
    let choices = Choices { places: Some(places), ..Choices::default() };
    let outcome = preview(&Request { choices, ..request(Kind::Ability, "Bite") }).outcome.unwrap();
    assert!(outcome.hint.unwrap().starts_with("The target is 400 away, beyond the range of 100"));
}

#[test]
fn a_healer_is_given_two_hurt_allies_and_picks_the_worse() {
    assert_eq!(changes(&previewed(Kind::Ability, "Mend")), [("ally 2", 40.0)]);
}

#[test]
fn fans_bounces_pierces_and_cones_are_given_someone_else_to_hit() {
    for name in ["Fan", "Lance", "Ricochet"] {
        let outcome = previewed(Kind::Ability, name);
        assert_eq!(changes(&outcome), [("enemy", -10.0), ("enemy 2", -10.0), ("target", -10.0)], "{name}");
    }
    // The second stands just beside the cone.
    assert_eq!(changes(&previewed(Kind::Ability, "Breath")), [("enemy", -10.0), ("target", -10.0)]);
}

#[test]
fn a_cast_that_would_walk_and_choose_targets_stays_as_it_is_put() {
    let mut request = request(Kind::Ability, "Fan");
    (request.cast.source, request.cast.target) = (Some("Druid".into()), Some("Wolf".into()));
    let (bundle, outcome) = (&request.project.bundle, preview(&request).outcome.unwrap());
    assert_eq!(outcome.scenario.actors.len(), 4);
    for (name, actor) in outcome.scenario.actors.iter() {
        let whole = bundle.whole_actor(actor);
        assert!(whole.movement.is_none() && whole.retarget.is_none(), "{name}");
    }
}

#[test]
fn an_actors_preview_counts_areas_and_summons_and_says_how_each_was_used() {
    let request = ActorRequest { project: Arc::new(game()), actor: "Druid".into(), setup: ActorSetup::default() };
    let table = preview_actor(&request).abilities.unwrap();
    for (ability, damage, remarks) in [
        ("Bite", 10.0, "From 90 away"),
        ("Rally", 0.0, "Its area gives Rallied"),
        ("CallStorm", 50.0, "Its area gives Sleet"),
        ("CallWolves", 30.0, "Spawns 2 × Wolf"),
        ("Mend", 0.0, "Heals a badly hurt ally for 40"),
        ("Fan", 30.0, "Its projectile: 3 over 30°; only what hits the opponent counts"),
        ("Shove", 0.0, "Pushes by 150"),
    ] {
        let row = table.row(ability).unwrap();
        assert_eq!((row.damage.map(|damage| damage.mean), row.remarks().as_str()), (Some(damage), remarks));
    }
}

#[test]
fn usages_and_renames_follow_spawns_areas_and_owners() {
    let asset = |kind, name: &str| Referent::Asset(AssetId::new(kind, name));
    for (what, new, places) in [
        (
            asset(Kind::Actor, "Wolf"),
            "Hound",
            "CallWolves nodes[\"do\"].actions[0].actor, Hunt script[0].do[1].actor, Hunt expect[0].that",
        ),
        (asset(Kind::Effect, "Sleet"), "Hail", "Storm area.effect, Chill area.effect"),
        (Referent::Attribute("Threat".into()), "Aggro", "Stats attributes[\"Threat\"], Wolf retarget.order_by"),
        (
            Referent::Tag("State.Hidden".into()),
            "State.Unseen",
            "Tags tags[\"State.Hidden\"], Banner area.tags.ignore[0]",
        ),
    ] {
        let found: Vec<_> = usages(&game(), &what).iter().map(|it| format!("{} {}", it.asset.name, it.path)).collect();
        assert_eq!(found.join(", "), places);
        let renamed = Renaming::new(what.clone(), new).apply(&game()).unwrap().project;
        assert_eq!((problems(&renamed), usages(&renamed, &what)), (vec![], vec![]));
        assert_eq!(usages(&renamed, &what.called(new.into())).len(), found.len());
    }
    let renamed = Renaming::new(Referent::Attribute("Power".into()), "Might").apply(&game()).unwrap().project;
    assert_eq!(
        renamed.bundle.get::<Effect>(&"Bond".into()).unwrap().modifiers[0].magnitude,
        "50% * owner.Might".into()
    );
    for (user, used) in
        [((Kind::Ability, "CallWolves"), (Kind::Actor, "Wolf")), ((Kind::Effect, "Storm"), (Kind::Effect, "Sleet"))]
    {
        assert!(dependencies(&game(), &AssetId::new(user.0, user.1)).contains_key(&AssetId::new(used.0, used.1)));
    }
}

#[test]
fn a_scenarios_actor_and_parameter_are_renamed_in_every_field() {
    let hunt = |text: &str| Bundle::from_ron(text).unwrap().get::<Scenario>(&"Hunt".into()).unwrap().clone();
    let mut scenario = hunt(GAME);
    (scenario.actors[0].0, scenario.parameters[0].0) = ("shaman".into(), "herd".into());
    rename_actor(&mut scenario, &"druid".into(), &"shaman".into());
    rename_parameter(&mut scenario, &"pack".into(), &"herd".into());
    assert_eq!(scenario, hunt(&GAME.replace("druid", "shaman").replace("pack", "herd")));
}

#[test]
fn a_rank_table_follows_an_area_to_what_it_gives() {
    let rows = |ability: &str| -> Vec<String> {
        let table = RankTable::of(&game().bundle, &ability.into());
        table.rows().map(|(group, row)| format!("{} {} {}", group.title, row.title(), row.cells.join("/"))).collect()
    };
    assert_eq!(rows("Rally"), ["Rally Range 500/600", "Banner Area radius 260/300", "Rallied Power 5/8"]);
    assert_eq!(rows("CallWolves"), ["CallWolves Wolf count 2/3"]);
}

#[test]
fn ranges_and_areas_are_edited_in_the_tables() {
    let edited = |kind, name: &str, column, value| -> Result<Asset, String> {
        let (project, table) = (game(), Table::of(&game(), kind, false));
        let row = table.rows.iter().position(|row| row.id.name.as_str() == name).unwrap();
        let mut edited = table.edit(&project, &[Edit { row, column: table.position(&column).unwrap(), value }]);
        edited.skipped.pop().map_or_else(|| Ok(edited.items.remove(0).asset), |(_, reason)| Err(reason))
    };
    let text = |text: &str| Value::Text(text.into());
    let area =
        |name, column, value| edited(Kind::Effect, name, column, value).map(|it| Effect::of(&it).unwrap().area.clone());
    let bite = edited(Kind::Ability, "Bite", Column::Range, Value::Times(1.5)).unwrap();
    assert_eq!(Ability::of(&bite).unwrap().range, Some(150.0.into()));
    assert_eq!(
        area("Banner", Column::AreaRadius, Value::Times(2.0)).unwrap().unwrap().radius,
        "by_level(520, 600)".into()
    );
    assert_eq!(area("Rest", Column::AreaEffect, text("sleet")).unwrap().unwrap().effect, "Sleet".into());
    assert_eq!(area("Storm", Column::AreaEffect, text("")), Ok(None));
    assert_eq!(area("Rest", Column::AreaRadius, text("5")), Err("it has no area".into()));
    assert_eq!(area("Hit", Column::AreaEffect, text("Sleet")), Err("it is instant".into()));
    assert!(area("Storm", Column::AreaRadius, text("target.Powr")).unwrap_err().contains("did you mean"));
}

#[test]
fn copying_for_unreal_says_that_it_has_no_owner() {
    let bundle = game().bundle;
    let copied = modifiers::copy(&bundle, &bundle.get::<Effect>(&"Bond".into()).unwrap().modifiers);
    assert_eq!(copied.count, 0);
    assert!(copied.notes.iter().any(|(_, note)| note.contains("reads `owner`")));
}

#[test]
fn a_summon_that_is_written_to_and_fails_is_previewed_like_any_other() {
    let clumsy = GAME.replace(r#"effects: ["Bond"]"#, r#"effects: ["Bond", "Hit", "Fumble"]"#).replace(
        r#""Rest": ("#,
        r#""Fumble": (executions: [Activate(ability: "Shove"), Modify(attribute: "Health", magnitude: 0)]), "Rest": ("#,
    );
    let project = Arc::new(Project::from(Bundle::from_ron(&clumsy).unwrap()));
    let shown = preview(&Request::new(project, AssetId::new(Kind::Ability, "CallWolves")));
    assert_eq!(shown.setup.unwrap().source_abilities, []);
    assert_eq!(shown.outcome.unwrap().totals, ["1 activation", "2 × Wolf", "Health −30"]);
}

#[test]
fn every_ability_and_area_of_the_examples_has_something_to_show() {
    for example in Example::ALL {
        let project = Arc::new(example.project());
        for (id, asset) in &project.bundle.assets {
            if id.kind == Kind::Ability || Effect::of(asset).is_some_and(|effect| effect.area.is_some()) {
                let outcome = preview(&Request::new(project.clone(), id.clone())).outcome.unwrap();
                assert!(!outcome.was_cut_short && !outcome.timeline.lanes.is_empty(), "{id}");
            } else if id.kind == Kind::Actor {
                let (project, actor, setup) = (project.clone(), id.name.clone().into(), ActorSetup::default());
                let rows = preview_actor(&ActorRequest { project, actor, setup }).abilities.unwrap().rows;
                let table: String = rows.iter().map(|row| row.remarks()).collect();
                // An ability of rank 0 may have a condition that is false, but nothing is for the preview to mend.
                assert!(!["it needs", "range", "Fault"].iter().any(|trouble| table.contains(trouble)), "{table}");
            }
        }
    }
}

#[test]
fn a_step_that_aims_at_one_of_a_crowd_or_at_a_summon_follows_its_name() {
    let steps = r#"script: [(target: "prey#2", do: []), (at: 1, target: "Wolf#3", do: []), "#;
    let project = Project::from(Bundle::from_ron(&GAME.replace("script: [", steps)).unwrap());
    let renaming = Renaming::new(Referent::Asset(AssetId::new(Kind::Actor, "Wolf")), "Hound");
    let renamed = renaming.apply(&project).unwrap();
    assert!(problems(&renamed.project).is_empty() && renamed.changes.iter().any(|change| change.new == "Hound#3"));
    let mut scenario = renamed.project.bundle.get::<Scenario>(&"Hunt".into()).unwrap().clone();
    rename_actor(&mut scenario, &"prey".into(), &"deer".into());
    assert_eq!([0, 1].map(|row| scenario.script[row].target.clone()), [Some("deer#2".into()), Some("Hound#3".into())]);
}

#[test]
fn a_cost_in_what_only_a_fight_supplies_is_given_to_the_source() {
    let costly = GAME
        .replace(r#""Rest": ("#, r#""Toll": (modifiers: [(attribute: "Threat", magnitude: -3)]), "Rest": ("#)
        .replace(r#""Bite": ("#, r#""Bite": (cost: "Toll", "#);
    let project = Arc::new(Project::from(Bundle::from_ron(&costly).unwrap()));
    let outcome = preview(&Request::new(project, AssetId::new(Kind::Ability, "Bite"))).outcome.unwrap();
    assert_eq!(outcome.totals, ["1 activation", "source's Threat −3", "Health −10"]);
}

#[test]
fn a_step_that_aims_at_a_summon_uses_its_asset_and_goes_with_its_crowd() {
    let steps = r#"script: [(target: "prey#2", do: []), (at: 1, target: "Peasant#1", do: []), "#;
    let project = Project::from(Bundle::from_ron(&GAME.replace("script: [", steps)).unwrap());
    let found = usages(&project, &Referent::Asset(AssetId::new(Kind::Actor, "Peasant")));
    assert_eq!(found.iter().map(|usage| usage.path.to_string()).collect::<Vec<_>>(), ["script[1].target"]);
    let (left, _) = without(&project.bundle, project.bundle.get(&"Hunt".into()).unwrap(), &["prey".into()]);
    assert_eq!(
        left.script.iter().map(|step| step.target.clone()).collect::<Vec<_>>(),
        [Some("Peasant#1".into()), None]
    );
}

#[test]
fn a_sweep_of_an_actors_number_follows_its_name_and_goes_with_it() {
    let (project, asset) = (game(), AssetId::new(Kind::Scenario, "Hunt"));
    let vary = |field: &str| Vary::Field { asset: asset.clone(), field: field.into(), values: "1, 2".into() };
    let mut scenario = project.bundle.get::<Scenario>(&"Hunt".into()).unwrap().clone();
    scenario.sweeps[0].1.vary = vec![vary("actors[Prey].level"), vary(r#"actors["druid"].level"#)];
    assert!(without(&project.bundle, &scenario, &["prey".into()]).0.sweeps.is_empty());
    rename_actor(&mut scenario, &"prey".into(), &"deer".into());
    assert_eq!(scenario.sweeps[0].1.vary, [vary(r#"actors["deer"].level"#), vary(r#"actors["druid"].level"#)]);
}

#[test]
fn a_blast_that_asks_for_a_tag_hits_the_target_of_its_preview() {
    let request = Request::new(Arc::new(Example::Tactics.project()), AssetId::new(Kind::Ability, "Wildfire"));
    let Outcome { timeline, recording, .. } = preview(&request).outcome.unwrap();
    assert!(timeline.curve(&"target".into(), &"Health".into()).is_some());
    assert!(
        !recording
            .trace
            .events
            .iter()
            .any(|event| matches!(event.happening, Happening::Missed { miss: Miss::Tags, .. }))
    );
}
