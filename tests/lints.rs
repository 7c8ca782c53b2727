//! Each lint: where it fires, where it stays quiet, and what its fix writes.

use gasworks_core::authoring::{Bundle, Diagnostic, DiagnosticCode, Severity};
use gasworks_project::{Fix, Problem, Project, problems, starter};
use strum::VariantArray;

const SHARED: &str = r#"
    tags: {"Tags": (tags: {"State.Stun.Hard": "", "Data.X": "", "Event.Hurt": "", "Cue.Fire.Big": ""}, redirects: {"Old": "State.Stun"})},
    curve_tables: {"Table": (curves: {"Row": [(1, 20), (9, 40)]})},
    attribute_sets: {"Stats": (attributes: {
        "Speed": (default: 100), "MaxHealth": (default: 100), "Health": (max: "self.MaxHealth", starts_full: true),
        "Mana": (default: 50), "Heat": (max: 100), "Shield": (min: 0),
        "Damage": (meta: true, after_execute: [SendEvent(tag: "Event.Hurt"), Modify(attribute: "Shield", magnitude: "-value")]),
    })},"#;

/// A project's effects, and any other fields of its bundle after a `|`.
fn project(text: &str) -> Project {
    let (effects, more) = text.split_once(" | ").unwrap_or((text, ""));
    let bundle = Bundle::from_ron(&format!("(format: 1, {SHARED} effects: {{{effects}}}, {more})"));
    bundle.unwrap_or_else(|error| panic!("{text}: {error}")).into()
}

fn found(project: &Project, code: &str) -> Vec<Diagnostic> {
    let all = problems(project);
    assert_eq!(all.iter().find(|problem| problem.severity() == Severity::Error), None);
    all.iter().filter_map(Problem::diagnostic).filter(|found| found.code.to_string() == code).cloned().collect()
}

enum Case<'a> {
    Quiet(&'a str),
    /// At these places, with no fix.
    Fires(&'a str, &'a str),
    /// At these places. The first one's fix ends them all, and leaves this text in the project.
    Fixed(&'a str, &'a str, &'a str),
}
use Case::*;

struct Lint(&'static str);

impl Lint {
    #[track_caller]
    fn check(self, cases: &[Case]) {
        let Self(code) = self;
        assert!(
            cases.iter().any(|case| matches!(case, Quiet(_))) && cases.iter().any(|case| !matches!(case, Quiet(_)))
        );
        for case in cases {
            let (text, places, written) = match *case {
                Quiet(text) => (text, "", None),
                Fires(text, places) => (text, places, None),
                Fixed(text, places, written) => (text, places, Some(written)),
            };
            let mut project = project(text);
            let warnings = found(&project, code);
            let at: Vec<String> = warnings.iter().map(|found| format!("{} {}", found.asset.name, found.path)).collect();
            assert_eq!(at.join(", "), places, "{text}");
            let Some(first) = warnings.first() else { continue };

            let mut silenced = project.clone();
            warnings.iter().for_each(|warning| Fix::silencing(warning).unwrap().apply(&mut silenced));
            assert_eq!(found(&silenced, code), [], "{text}");

            let fix = Fix::of(&project, first);
            assert_eq!(fix.is_some(), written.is_some(), "{text}");
            if let Some((fix, written)) = fix.zip(written) {
                fix.apply(&mut project);
                assert_eq!(found(&project, code), [], "{text}");
                let after: String = project.bundle.to_ron().split_whitespace().collect();
                assert!(after.replace(",)", ")").replace(",]", "]").contains(&written.replace(' ', "")), "{after}");
                // The window can offer a fix for a moment after its warning has gone.
                Fix::of(&project, first).into_iter().for_each(|stale| stale.apply(&mut Project::default()));
            }
        }
    }
}

/// An effect with one modifier, and `more` fields.
fn modifying(name: &str, attribute: &str, op: &str, magnitude: &str, more: &str) -> String {
    format!(r#""{name}": (modifiers: [(attribute: "{attribute}", op: {op}, magnitude: {magnitude})], {more}),"#)
}

const TIMED: &str = "duration: Seconds(5),";
const ENDLESS: &str = "duration: Infinite,";
const TICKING: &str = "duration: Seconds(5), period: (seconds: 1),";

#[test]
fn the_starter_is_clean() {
    assert_eq!(problems(&starter()), []);
}

#[test]
fn every_warning_has_an_entry_in_the_manual_and_can_be_allowed() {
    for code in DiagnosticCode::VARIANTS.iter().filter(|code| code.severity() == Severity::Warning) {
        assert!(include_str!("../docs/lints.md").contains(&format!("### `{code}`")), "{code}");
        assert_eq!(found(&project(&format!(r#""A": (allow: ["{code}"])"#)), "unknown-allow"), []);
    }
}

#[test]
fn silencing_a_child_keeps_what_it_inherits_allowed() {
    let mut project =
        project(r#""A": (allow: ["undeclared-tag"]), "B": (parent: "A", asset_tags: ["New"], stacking: ())"#);
    let [Problem::Field(warning)] = &problems(&project)[..] else { panic!() };
    Fix::silencing(warning).unwrap().apply(&mut project);
    assert_eq!(problems(&project), []);
}

#[test]
fn undeclared_tag() {
    Lint("undeclared-tag").check(&[
        Fixed(r#""A": (chance: "has_tag(target, Old.New)")"#, "A chance", r#""State.Stun.New": """#),
        Quiet(r#""A": (asset_tags: ["state", "Old.Hard"])"#),
    ]);
}

#[test]
fn tag_never_granted() {
    let needs = r#""A": (application: (require: ["Old"])),"#;
    Lint("tag-never-granted").check(&[
            Fires(needs, "A application.require[0]"),
            Fires(&format!(r#"{needs} "B": (granted_tags: ["State.Stun"])"#), "A application.require[0]"),
            Fires(&format!(r#"{needs} | actors: {{"X": (tags: ["State"])}}"#), "A application.require[0]"),
            Fires(r#""A": (application: (query: "!(Data.X || !State)"))"#, "A application.query"),
            Fires(r#" | abilities: {"X": (triggers: [TagAdded("State"), Event("Data.X")])}"#, "X triggers[0]"),
            Quiet(&format!(r#"{needs} "B": ({TIMED} granted_tags: ["State.Stun.Hard"])"#)),
            Quiet(&format!(r#"{needs} "B": (on_application: [AddTag(tag: "Old")])"#)),
            Quiet(r#""A": (application: (ignore: ["State"]), removes: [(owning_tags: (any: ["State"]))])"#),
            Quiet(
                r#""A": (asset_tags: ["Data.X"], modifiers: [(attribute: "Speed", magnitude: 1, source_tags: (any: ["Data"]))])"#,
            ),
        ]);
}

#[test]
fn impossible_requirement() {
    Lint("impossible-requirement").check(&[
        Fires(r#""A": (application: (require: ["Old.Hard"], ignore: ["State"])), "B": (parent: "A")"#, "A application"),
        Fires(r#""A": (removes: [(asset_tags: (any: ["X.A", "Y"], query: "!X && !Y"))])"#, "A removes[0].asset_tags"),
        Fires(r#""A": (application: (require: ["Old"]), removal: (any: ["State", "X"]))"#, "A removal"),
        Quiet(r#""A": (application: (require: ["State"], ignore: ["State.Stun"]))"#),
        Quiet(r#""A": (application: (any: ["X", "Y"], ignore: ["X"]), removal: (require: ["Y.Z"]))"#),
        Quiet(r#""A": (application: (query: "State && !exact(State)"))"#),
    ]);
}

#[test]
fn self_inhibiting() {
    let granting = |more: &str| format!(r#""A": ({TIMED} granted_tags: ["Old.Hard"], {more}),"#);
    let needy = granting(r#"ongoing: (require: ["State"])"#);
    Lint("self-inhibiting").check(&[
        Fires(&granting(r#"removal: (require: ["State"])"#), "A removal"),
        Fires(&needy, "A ongoing"),
        Quiet(&format!(r#"{needy} | actors: {{"X": (tags: ["State.Stun"])}}"#)),
        Quiet(&granting(r#"ongoing: (ignore: ["State"])"#)),
        Quiet(&granting(r#"removal: (require: ["State", "Data.X"])"#)),
    ]);
}

#[test]
fn lasting_field_on_instant() {
    Lint("lasting-field-on-instant").check(&[
            Fixed(r#""A": (period: (seconds: 1), chance: 1), "B": (parent: "A")"#, "A period", r#""A": (chance: 1)"#),
            Fires(r#""A": (granted_tags: ["State"])"#, "A granted_tags"),
            Quiet(r#""A": (removal: (require: ["State"]))"#),
            Quiet(
                r#""A": (granted_tags: ["State"], stacking: ()), "B": (parent: "A", duration: Infinite, granted_tags: ["X"])"#,
            ),
            Quiet(&format!(r#""A": ({TICKING}), "B": (parent: "A", duration: Instant)"#)),
        ]);
}

#[test]
fn execution_without_period() {
    let executing = |more: &str| format!(r#""A": (executions: [RemoveSelf()], {more}),"#);
    Lint("execution-without-period").check(&[
        Fixed(&executing(TIMED), "A executions", "Seconds(5), on_application: [RemoveSelf()]"),
        Fires(&executing("duration: Infinite, stacking: ()"), "A executions"),
        Fires(&(executing(TIMED) + " | rules: Unreal"), "A executions"),
        Quiet(&executing("")),
        Quiet(&executing(TICKING)),
        Quiet(&(executing(TIMED) + r#""B": (parent: "A", period: (seconds: 1))"#)),
    ]);
}

#[test]
fn dead_stacking_option() {
    let stacking = |more: &str, options: &str| format!(r#""A": ({more} stacking: ({options})),"#);
    let clearing = stacking(TIMED, "limit: 2, overflow: (clear: true)");
    Lint("dead-stacking-option").check(&[
        Fixed(&stacking(ENDLESS, "limit: 2, duration: Extend"), "A stacking.duration", "stacking: (limit: 2)"),
        Fixed(&stacking(ENDLESS, "max_duration: 2"), "A stacking.max_duration", "stacking: ()"),
        Fixed(&stacking(TIMED, "period: Reset"), "A stacking.period", "stacking: ()"),
        Fixed(&stacking(TIMED, "suppress_cues: true"), "A stacking.suppress_cues", "stacking: ()"),
        Fixed(&stacking(TIMED, "overflow: (deny: true)"), "A stacking.overflow", "stacking: ()"),
        Fixed(&stacking(TIMED, "limit: 1, expiration: RemoveOne"), "A stacking.expiration", "stacking: (limit: 1)"),
        Fixed(&stacking(TIMED, "limit: 1, on_change: [RemoveSelf()]"), "A stacking.on_change", "stacking: (limit: 1)"),
        Fixed(&format!("{clearing} | rules: Unreal"), "A stacking.overflow.clear", "stacking: (limit: 2)"),
        Quiet(&clearing),
        Quiet(&stacking(TICKING, "limit: 1, duration: Extend, period: Reset, expiration: Refresh")),
        Quiet(&(stacking(TIMED, "period: Reset") + r#""B": (parent: "A", period: (seconds: 1))"#)),
    ]);
}

#[test]
fn max_duration_too_short() {
    let capped =
        |seconds: &str, cap: &str| format!(r#""A": (duration: Seconds({seconds}), stacking: (max_duration: {cap})),"#);
    let place = "A stacking.max_duration";
    Lint("max-duration-too-short").check(&[
        Fixed(&capped("10", r#""130%""#), place, "max_duration: 13"),
        Fixed(&capped(r#""4 + level""#, r#""130%""#), place, r#""130% * (4 + level)""#),
        Fixed(&(capped("10", "3") + r#""B": (parent: "A")"#), place, "max_duration: 10"),
        Fixed(
            &(capped("2", "3") + r#""B": (parent: "A", duration: Seconds(9))"#),
            "B stacking.max_duration",
            "max_duration: 9",
        ),
        Quiet(&capped("10", "10")),
        Quiet(&capped(r#""level""#, "3")),
        Quiet(&capped("10", r#""source.Speed / 50""#)),
        Quiet(&capped("10", "3, limit: 1, overflow: (deny: true)")),
    ]);
}

#[test]
fn chance_over_one() {
    Lint("chance-over-one").check(&[
        Fixed(r#""A": (chance: 25), "B": (parent: "A")"#, "A chance", "chance: 0.25"),
        Fixed(r#""A": (chance: 1.1)"#, "A chance", "chance: 0.011)"),
        Fixed(r#""A": (chance: "150%")"#, "A chance", "chance: 1)"),
        Fixed(r#""A": (chance: 250)"#, "A chance", "chance: 1)"),
        Fixed(r#""A": (chance: "curve(Table.Row)")"#, "A chance", "(curve(Table.Row)) / 100"),
        Fixed(
            r#""A": (executions: [RemoveSelf(when: "level > 2 && !chance(30)")])"#,
            "A executions[0].when",
            "level > 2 && !chance(0.3)",
        ),
        Quiet(r#""A": (chance: 1, condition: "chance(25%)")"#),
        Quiet(r#""A": (chance: "0.5 * level"), "B": (chance: "2 * source.Speed")"#),
    ]);
}

#[test]
fn effect_loop() {
    let looping = |action: &str, effect: &str| {
        format!(
            r#""A": (on_application: [ApplyEffect(effect: "B", {action})]), "B": (executions: [ApplyEffect(effect: "A")], {effect})"#
        )
    };
    let thorns = |more: &str| {
        let handler = format!(r#"(tag: "Event", actions: [ApplyEffect(effect: "B", {more})])"#);
        format!(r#""A": ({ENDLESS} on_event: [{handler}]), {}"#, modifying("B", "Damage", "Add", "1", ""))
    };
    Lint("effect-loop").check(&[
            Fires(&looping("", ""), "A on_application[0]"),
            Fires(&looping("", TICKING), "A on_application[0]"),
            Fires(&thorns("to: Other"), "A on_event[0].actions[0]"),
            Fires(
                r#""A": (executions: [Calculate(calculation: "C")]) | calculations: {"C": (actions: [ApplyEffect(effect: "A")])}"#,
                "C actions[0]",
            ),
            Quiet(&looping("delay: 1", "")),
            Quiet(&looping(r#"when: "level < 3""#, "")),
            Quiet(&looping("", "chance: 0.5")),
            Quiet(&looping("", "duration: Infinite, period: (seconds: 1, execute_on_application: false)")),
            Quiet(&thorns("to: Source")),
        ]);
}

#[test]
fn caller_never_set() {
    let reads = r#""A": (duration: Seconds("caller(Old)")),"#;
    let ability = |name: &str, own: &str, action: &str| {
        format!(r#""{name}": ({own} on_end: [ApplyEffect(effect: "A", {action})]),"#)
    };
    let sets = r#"set_by_caller: {"State.Stun": 1},"#;
    let (good, bad) = (ability("X", sets, "") + &ability("Y", "", sets), ability("Z", "", ""));
    let through = r#""P": (chance: "calc(C)"), "A": (parent: "P") | calculations: {"C": (result: "caller(Old)")},"#;
    Lint("caller-never-set").check(&[
        Fires(reads, "A duration"),
        Fires(
            &format!("{reads} | abilities: {{{}}}", ability("X", r#"set_by_caller: {"Old.Hard": 1},"#, "")),
            "A duration",
        ),
        Fires(&format!("{reads} | abilities: {{{good} {bad}}}"), "Z on_end[0].effect"),
        Fires(&format!("{through} abilities: {{{good} {bad}}}"), "Z on_end[0].effect"),
        Quiet(&format!("{reads} | abilities: {{{good}}}")),
        Quiet(r#""A": (on_application: [Modify(attribute: "Speed", magnitude: "caller(Old , 1)")])"#),
        Quiet(&format!(r#""A": (chance: "if(level > 1, caller(Old), 1)") | abilities: {{{good} {bad}}}"#)),
    ]);
}

#[test]
fn cue_without_handler() {
    let burning = r#""A": (duration: Infinite, cues: [(tag: "Cue.Fire")])"#;
    Lint("cue-without-handler").check(&[
        Fixed(burning, "A cues[0].tag", r#""Fire": (tag: "Cue.Fire", kind: Looping)"#),
        Fixed(
            r#""A": (executions: [PlayCue(tag: "Cue.Fire")]) | cues: {"Fire": (tag: "Cue.Fire.Big")}"#,
            "A executions[0].tag",
            r#""Fire2": (tag: "Cue.Fire")"#,
        ),
        Quiet(&format!(r#"{burning} | cues: {{"Any": (tag: "Cue")}}"#)),
        Quiet(r#""A": (cues: [(tag: "State.Stun.Hard")]) | cues: {"Stars": (tag: "Old")}"#),
    ]);
}

#[test]
fn percent_as_multiplier() {
    let times = |magnitude| modifying("A", "Speed", "MultiplyAdditive", magnitude, TIMED);
    let place = "A modifiers[0].magnitude";
    Lint("percent-as-multiplier").check(&[
        Fixed(&(times("20") + r#""B": (parent: "A")"#), place, "magnitude: 1.2)"),
        Fixed(&times("-30"), place, "magnitude: 0.7)"),
        Fixed(&times("-0.7"), place, "magnitude: 0.3)"),
        Fires(&times(r#""curve(Table.Row)""#), place),
        Fires(
            &(times(r#""calc(C, 10)""#)
                + r#" | calculations: {"C": (inputs: {"x": 0}, steps: {"y": "x * 2"}, result: "y")}"#),
            place,
        ),
        Quiet(&times("3")),
        Quiet(&times("-1")),
        Quiet(&times(r#""1 + curve(Table.Row) / 100""#)),
        Quiet(&modifying("A", "Speed", "Add", "20", TIMED)),
    ]);
}

#[test]
fn multipliers_reach_zero() {
    let slow = |name: &str, magnitude: &str, more: &str| modifying(name, "Speed", "MultiplyAdditive", magnitude, more);
    let limited = |limit: &str| format!("{TIMED} stacking: (limit: {limit})");
    let pair = |one: &str, other: &str| slow("A", one, ENDLESS) + &slow("B", other, ENDLESS);
    let (place, compound) = ("A modifiers[0].op", "op: MultiplyCompound");
    Lint("multipliers-reach-zero").check(&[
        Fixed(&pair("0.5", r#""50%""#), "A modifiers[0].op, B modifiers[0].op", compound),
        Fixed(&slow("A", "0.5", TIMED), place, compound),
        Fixed(&slow("A", "0.9", &limited("10")), place, compound),
        Quiet(&slow("A", "0.9", &limited("9"))),
        Quiet(&slow("A", "0.5", &limited("5, scale: false"))),
        Quiet(&slow("A", "0.5", &format!(r#"{TIMED} granted_tags: ["Old"], application: (ignore: ["State"])"#))),
        Quiet(&pair("0.5", "0.6")),
        Quiet(&pair("0", "0.5")),
        Quiet(&pair("0.5", "0.5, channel: 1")),
        Quiet(&pair(r#"0.5, group: "Slows""#, r#"0.4, group: "slows""#)),
    ]);
}

#[test]
fn override_conflict() {
    let setting =
        |name, magnitude, more: &str| modifying(name, "Speed", "Override", magnitude, &format!("{TIMED} {more}"));
    let root = setting("A", "0", r#"granted_tags: ["Old"]"#);
    let stance = r#"asset_tags: ["Stance"], removes: [(asset_tags: (require: ["Stance"]))]"#;
    Lint("override-conflict").check(&[
        Fires(&(root.clone() + &setting("B", "900", "")), "A modifiers[0].op, B modifiers[0].op"),
        Quiet(&(root.clone() + &setting("B", r#""0""#, ""))),
        Quiet(&(root.clone() + &setting("B", "900, channel: 1", ""))),
        Quiet(&(root.clone() + &setting("B", "900", r#"ongoing: (ignore: ["State"])"#))),
        Quiet(&(root.clone() + &modifying("B", "Speed", "Override", "900", ""))),
        Quiet(&(setting("A", "1", stance) + &setting("B", "2", stance))),
    ]);
}

#[test]
fn lasting_modifier_on_meta() {
    let hurting = |more| modifying("A", "Damage", "Add", "5", more);
    Lint("lasting-modifier-on-meta").check(&[
        Fires(&hurting(TIMED), "A modifiers[0].attribute"),
        Fires(&(hurting(TICKING) + r#""B": (parent: "A", without: ["period"])"#), "B modifiers[0].attribute"),
        Quiet(&hurting("")),
        Quiet(&(hurting(TIMED) + r#""B": (parent: "A", period: (seconds: 1))"#)),
    ]);
}

#[test]
fn lasting_modifier_on_pool() {
    let place = "A modifiers[0].attribute";
    Lint("lasting-modifier-on-pool").check(&[
        Fixed(&modifying("A", "Health", "Add", "50", TIMED), place, r#"attribute: "MaxHealth", magnitude: 50"#),
        Fires(&modifying("A", "Shield", "Add", "50", TIMED), place),
        Quiet(&modifying("A", "Health", "Add", "50", TICKING)),
        Quiet(&modifying("A", "Health", "Add", "-20", TIMED)),
        Quiet(&modifying("A", "Health", "Override", "100", TIMED)),
        Quiet(&(modifying("A", "Speed", "Add", "50", TIMED) + &modifying("B", "Speed", "Add", "-1", ""))),
    ]);
}

#[test]
fn periodic_multiplier() {
    let halving = |attribute, more| modifying("A", attribute, "MultiplyCompound", "0.5", more);
    Lint("periodic-multiplier").check(&[
        Fires(&halving("Speed", TICKING), "A modifiers[0].op"),
        Fires(&(halving("Speed", TIMED) + r#""B": (parent: "A", period: (seconds: 1))"#), "B modifiers[0].op"),
        Quiet(&halving("Speed", TIMED)),
        Quiet(&halving("Health", TICKING)),
        Quiet(&halving("Heat", "duration: Infinite, period: (seconds: 1)")),
    ]);
}

#[test]
fn live_loop() {
    let following = |magnitude| modifying("A", "Speed", "Add", magnitude, TIMED);
    let place = "A modifiers[0].magnitude";
    Lint("live-loop").check(&[
        Fixed(
            &(following(r#""target.Speed / max(1, target.Speed)""#) + r#""B": (parent: "A")"#),
            place,
            "base(target.Speed) / max(1, base(target.Speed))",
        ),
        Fires(&(following(r#""calc(C)""#) + r#" | calculations: {"C": (result: "target.Speed")}"#), place),
        Quiet(&following(r#""snapshot(target.Speed)""#)),
    ]);
}

#[test]
fn cooldown_not_timed() {
    let cooling =
        |fields: &str, others: &str| format!(r#""A": ({fields}), {others} | abilities: {{"X": (cooldown: "A")}}"#);
    let once = r#"duration: Infinite, granted_tags: ["Old"]"#;
    Lint("cooldown-not-timed").check(&[
        Fires(&cooling("", ""), "X cooldown"),
        Fires(&cooling("duration: Seconds(0)", ""), "X cooldown"),
        Fires(&cooling(once, ""), "X cooldown"),
        Quiet(&cooling(r#"parent: "B""#, r#""B": (duration: Seconds("source.Speed"))"#)),
        Quiet(&cooling(once, r#""Rest": (removes: [(owning_tags: (require: ["State"]))])"#)),
    ]);
}

#[test]
fn cost_gives() {
    let paying = r#" | abilities: {"X": (cost: "A")}"#;
    let cost = |attribute, magnitude| modifying("A", attribute, "Add", magnitude, "") + paying;
    let inherited = modifying("P", "Mana", "Add", "5", "") + r#""A": (parent: "P"),"#;
    let place = "A modifiers[0].magnitude";
    Lint("cost-gives").check(&[
        Fixed(&cost("Mana", "20"), place, "magnitude: -20"),
        Fixed(&cost("Mana", r#""2 * curve(Table.Row)""#), place, "-2 * curve"),
        Fixed(&cost("Mana", r#""5 + level""#), place, "-(5 + level)"),
        Fixed(&format!("{inherited}{paying}"), "P modifiers[0].magnitude", "magnitude: -5"),
        Fixed(&format!(r#"{inherited} "Gift": (parent: "P"){paying}"#), place, r#"parent: "P", modifiers"#),
        Quiet(&cost("Mana", "-20")),
        Quiet(&cost("Damage", "20")),
        Quiet(&cost("Heat", "20")),
        Quiet(&cost("Mana", r#"20), (attribute: "Health", magnitude: -5"#)),
        Quiet(&modifying("A", "Mana", "Add", "20", "")),
    ]);
}

#[test]
fn never_commits() {
    let ability = |graph: &str| format!(r#""A": () | abilities: {{"X": (cost: "A", cooldown: "A", {graph})}}"#);
    let only = |node: &str| ability(&format!(r#"start: ["n"], nodes: {{"n": {node}}}"#));
    Lint("never-commits").check(&[
        Fixed(&only("End"), "X cost, X cooldown", r#""commit": Commit(then: ["n"])"#),
        Fixed(&only("Commit(only: Cost)"), "X cooldown", r#"Commit(only: Cooldown, then: ["n"])"#),
        Quiet(&only("Commit()")),
        Quiet(&ability("")),
    ]);
}

#[test]
fn unreachable_node() {
    let starting = |start: &str| {
        format!(r#" | abilities: {{"X": (start: ["{start}"], nodes: {{"a": Commit(then: ["b"]), "b": End}})}}"#)
    };
    Lint("unreachable-node")
        .check(&[Fixed(&starting("b"), r#"X nodes["a"]"#, r#"nodes: {"b": End"#), Quiet(&starting("a"))]);
}

#[test]
fn what_is_wrong_in_an_unreachable_node_is_a_warning_at_its_field() {
    let ability = |start: &str| {
        let nodes =
            r#""a": End, "new": Do(actions: [ApplyEffect(effect: "")], then: ["next"]), "next": WaitEvent(tag: "")"#;
        project(&format!(r#" | abilities: {{"X": (start: ["{start}"], nodes: {{{nodes}}})}}"#))
    };
    let places = |project: &Project, severity| -> Vec<String> {
        let all = problems(project);
        let found = all.iter().filter(|problem| problem.severity() == severity).filter_map(Problem::diagnostic);
        found.map(|found| found.path.to_string()).filter(|path| path.contains('.')).collect()
    };
    let (unwired, wired) = (ability("a"), ability("new"));
    let fields = [r#"nodes["new"].actions[0].effect"#, r#"nodes["next"].tag"#];
    assert_eq!(places(&unwired, Severity::Warning), fields);
    assert_eq!(gasworks_project::export_blockers(&unwired), []);
    assert!(gasworks_core::Library::from_ron(&unwired.bundle.to_ron()).is_ok());
    assert_eq!(places(&wired, Severity::Error), fields);
    assert!(gasworks_core::Library::from_ron(&wired.bundle.to_ron()).is_err());
}

#[test]
fn ability_never_granted() {
    let cast = |effects: &str, brute: &str, role: &str| {
        format!(
            r#"{effects} | abilities: {{"Bash": ()}}, actors: {{"Other": (abilities: [(ability: "Bash")]), "Brute": ({brute})}},
            scenarios: {{"S": (actors: {{"a": (parent: "Brute", {role})}})}}"#
        )
    };
    let (bashing, able) = (r#"rotation: [(ability: "Bash")],"#, r#"abilities: [(ability: "bash")],"#);
    let granting = |more| format!(r#""A": ({more} granted_abilities: [(ability: "Bash")])"#);
    let granted = r#"abilities: [(ability: "Bash")], rotation"#;
    Lint("ability-never-granted").check(&[
        Fixed(&cast("", bashing, ""), "Brute rotation[0].ability", granted),
        Fixed(&cast("", "", bashing), r#"S actors["a"].rotation[0].ability"#, granted),
        Fixed(&cast(&granting(""), bashing, ""), "Brute rotation[0].ability", granted),
        Fixed(&cast("", bashing, &format!("{able} rotation: []")), "Brute rotation[0].ability", granted),
        Quiet(&cast("", able, bashing)),
        Quiet(&cast("", bashing, able)),
        Quiet(&cast(&granting(TIMED), bashing, "")),
    ]);
}

#[test]
fn step_after_end() {
    let stepping = |at: &str| {
        format!(
            r#" | scenarios: {{"S": (duration: 5, parameters: {{"P": 9}}, actors: {{"a": ()}}, script: [(at: {at}, do: [])])}}"#
        )
    };
    Lint("step-after-end").check(&[
        Fixed(&stepping("8"), "S script[0].at", "duration: 8"),
        Fixed(&stepping(r#""2 * 3""#), "S script[0].at", "duration: 6"),
        Quiet(&stepping("5")),
        Quiet(&stepping(r#""P""#)),
    ]);
}

#[test]
fn five_silent_mistakes_give_five_warnings() {
    let project: Project = Bundle::from_ron(include_str!("faults/silent-mistakes.bundle.ron")).unwrap().into();
    let all = problems(&project);
    let found = all.iter().filter_map(Problem::diagnostic).map(|found| format!("{} {}", found.code, found.path));
    let expected = [
        "undeclared-tag expect[0].that",
        "max-duration-too-short stacking.max_duration",
        "chance-over-one chance",
        "ability-never-granted rotation[0].ability",
        "step-after-end script[1].at",
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn placeholder() {
    Lint("placeholder").check(&[
        Fixed(r#" | calculations: {"C": (result: 1, placeholder: true)}"#, "C placeholder", "(result: 1)"),
        Quiet(r#" | calculations: {"C": (result: 1)}"#),
    ]);
}

#[test]
fn unknown_allow() {
    Lint("unknown-allow").check(&[
        Fixed(r#""A": (allow: ["live_loop"])"#, "A allow[0]", r#"allow: ["live-loop"]"#),
        Fixed(r#""A": (allow: ["cost-gives", "missing-asset"])"#, "A allow[1]", r#"allow: ["cost-gives"]"#),
        Quiet(r#""A": (allow: ["Live-Loop"])"#),
    ]);
}

#[test]
fn dead_option() {
    let linking = r#"[ApplyEffect(effect: "B", linked: true)]"#;
    let effect = |fields: &str| format!(r#""A": ({}), "B": (duration: Infinite)"#, fields.replace('@', linking));
    let with = |more: &str| format!(r#""B": (duration: Seconds(1)) | {}"#, more.replace('@', linking));
    Lint("dead-option").check(&[
        Fixed(
            &effect("duration: Infinite, period: (seconds: 1, partial: true)"),
            "A period.partial",
            "period: (seconds: 1)",
        ),
        Fixed(
            &effect(r#"duration: Seconds(1), period: (on: "Event", partial: true)"#),
            "A period.partial",
            r#"(on: "Event")"#,
        ),
        Quiet(&effect("duration: Seconds(1), period: (seconds: 1, partial: true)")),
        Fires(&effect("on_application: @"), "A on_application[0].linked"),
        Fires(&effect("duration: Infinite, on_expiry: (always: @)"), "A on_expiry.always[0].linked"),
        Quiet(&effect("duration: Infinite, on_application: @")),
        Fires(&with(r#"abilities: {"A": (on_end: @)}"#), "A on_end[0].linked"),
        Fires(
            &with(r#"abilities: {"A": (nodes: {"n": Projectile(speed: 1, range: 1, actions: @)})}"#),
            r#"A nodes["n"].actions[0].linked"#,
        ),
        Quiet(&with(r#"abilities: {"A": (nodes: {"n": Do(actions: @)})}, calculations: {"C": (actions: @)}"#)),
        Fixed(&with(r#"abilities: {"A": (cooldown: "B", recharge: InTurn)}"#), "A recharge", r#"(cooldown: "B")"#),
        Quiet(&with(r#"abilities: {"A": (cooldown: "B", charges: "by_level(1, 2)", recharge: InTurn)}"#)),
        Fixed(&with(r#"actors: {"A": (grows: true, attributes: {"Speed": 5})}"#), "A grows", r#""A": (attributes"#),
        Quiet(&with(r#"actors: {"A": (grows: true, attributes: {"Speed": "level"})}"#)),
        Quiet(&with(r#"actors: {"A": (grows: true), "B": (parent: "A", attributes: {"Speed": "level"})}"#)),
    ]);
}

#[test]
fn a_while_that_reads_what_its_effect_changes() {
    let speeding = |condition: &str| {
        modifying(
            "A",
            "Speed",
            "Add",
            "5",
            &format!(r#"{ENDLESS} granted_tags: ["State.Stun.Hard"], while: "{condition}""#),
        )
    };
    Lint("self-inhibiting").check(&[
        Fires(&speeding("target.Speed < 102"), "A while"),
        Fires(&speeding("!has_tag(target, Old)"), "A while"),
        Fires(
            &format!(r#"{} | calculations: {{"C": (result: "target.Speed")}}"#, speeding("calc(C) < 102")),
            "A while",
        ),
        Quiet(&speeding("base(target.Speed) < 102 && target.Health < 50 && !effect_tag(State)")),
        Quiet(&modifying("A", "Health", "Add", "5", &format!(r#"{TICKING} while: "target.Health < 50""#))),
    ]);
}

#[test]
fn the_other_lints_know_of_turns_ranks_and_groups() {
    const TURNS: &str = r#"duration: Events(tag: "Event", count: 3),"#;
    let cooling = |fields: &str| format!(r#""C": ({fields}) | abilities: {{"A": (cooldown: "C")}}"#);
    Lint("cooldown-not-timed").check(&[
        Quiet(&cooling(TURNS)),
        Quiet(&cooling(r#"duration: Infinite, until: "target.Mana > 90""#)),
        Fires(&cooling(&TURNS.replace('3', "0.2")), "A cooldown"),
        Fires(&cooling(r#"duration: Seconds("live(0)")"#), "A cooldown"),
    ]);
    Lint("max-duration-too-short").check(&[
        Fixed(&format!(r#""A": ({TURNS} stacking: (max_duration: 2))"#), "A stacking.max_duration", "max_duration: 3"),
        Fixed(
            r#""A": (duration: Seconds("live(4)"), stacking: (max_duration: "150%"))"#,
            "A stacking.max_duration",
            "max_duration: 6",
        ),
        Quiet(&format!(r#""A": ({TURNS} stacking: (max_duration: 3))"#)),
    ]);
    let slowing =
        |more: &str| modifying("A", "Speed", "MultiplyAdditive", r#""by_level(0.5, 0.4)""#, &format!("{TURNS} {more}"));
    Lint("multipliers-reach-zero").check(&[
        Fixed(&slowing(""), "A modifiers[0].op", "MultiplyCompound"),
        Quiet(&slowing(r#"exclusive: (group: "Slow", strength: "level")"#)),
    ]);
    Lint("dead-stacking-option").check(&[
        Fixed(
            &format!(r#""A": ({TIMED} stacking: (duration: Separate, expiration: RemoveOne))"#),
            "A stacking.expiration",
            "(duration: Separate)",
        ),
        Quiet(&format!(r#""A": ({TURNS} stacking: (duration: Longest, expiration: RemoveOne))"#)),
    ]);
    Lint("lasting-field-on-instant")
        .check(&[Fixed(r#""A": (while: 1)"#, "A while", r#""A": ()"#), Quiet(r#""A": (until: 1)"#)]);
    let passing = |more: &str| {
        format!(r#""A": ({TURNS} period: (on: "Event"), executions: [SendEvent(tag: "Event.Hurt"{more})])"#)
    };
    Lint("effect-loop").check(&[Fires(&passing(""), "A executions[0]"), Quiet(&passing(", to: Source"))]);
}

#[test]
fn the_other_lints_know_of_areas_spawns_and_owners() {
    let aura = |area: &str, gift: &str, more: &str| {
        format!(r#""A": ({ENDLESS} area: (effect: "B", radius: 9, {area})), "B": ({gift}) | {more}"#)
    };
    Lint("lasting-field-on-instant").check(&[
        Fixed(r#""A": (area: (effect: "B", radius: 9)), "B": ()"#, "A area", r#""A": ()"#),
        Quiet(&aura("", "", "")),
    ]);
    let stunning = format!(r#"{ENDLESS} granted_tags: ["State.Stun.Hard"]"#);
    Lint("self-inhibiting").check(&[
        Fires(&aura(r#"tags: (ignore: ["Old"])"#, &stunning, ""), "A area.tags"),
        Fires(&aura(r#"tags: (query: "!State")"#, &stunning, ""), "A area.tags"),
        Quiet(&aura(r#"tags: (ignore: ["Data"])"#, &stunning, "")),
        Quiet(&format!(r#""A": ({stunning}, while: "has_tag(owner, State)")"#)),
    ]);
    Lint("tag-never-granted").check(&[
        Fires(&aura(r#"tags: (require: ["State"])"#, "", ""), "A area.tags.require[0]"),
        Fires(r#" | actors: {"X": (retarget: (tags: (any: ["State"])))}"#, "X retarget.tags.any[0]"),
        Quiet(&aura(r#"tags: (require: ["State"])"#, &stunning, "")),
    ]);
    let applying = |values: &str| {
        let setter = r#""Y": (set_by_caller: {"Data.X": 1})"#;
        let abilities = format!(r#"abilities: {{"X": (on_end: [ApplyEffect(effect: "A", {values})]), {setter}}}"#);
        aura("", r#"chance: "caller(Data.X)""#, &abilities)
    };
    Lint("caller-never-set")
        .check(&[Fires(&applying(""), "X on_end[0].effect"), Quiet(&applying(r#"set_by_caller: {"Data.X": 1}"#))]);
    let following = |formula: &str| modifying("A", "Speed", "Override", &format!("{formula:?}"), ENDLESS);
    Lint("live-loop").check(&[
        Quiet(&following("50% * owner.Speed")),
        Quiet(&format!(r#"{} | calculations: {{"C": (result: "owner.Speed")}}"#, following("calc(C)"))),
        Fixed(&following("50% * source.Speed"), "A modifiers[0].magnitude", "base(source.Speed)"),
    ]);
}

#[test]
fn loops_through_areas_and_spawns() {
    let spreading = |more: &str| format!(r#""A": ({TIMED} area: (effect: "A", radius: 9), {more})"#);
    let splitting = |first: &str, spawn: &str, actor: &str| {
        let nodes = format!(r#"{{"first": {first}, "do": Do(actions: [Spawn(actor: "Slime", {spawn})])}}"#);
        format!(
            r#" | abilities: {{"Split": (start: ["first"], nodes: {nodes})}}, actors: {{"Slime": (abilities: [(ability: "Split")], {actor})}}"#
        )
    };
    let (commit, rotation) = (r#"Commit(then: ["do"])"#, r#"rotation: [(ability: "Split")]"#);
    Lint("effect-loop").check(&[
        Fires(&spreading(""), "A area.effect"),
        Quiet(&spreading("stacking: (limit: 1)")),
        Fires(r#""A": (on_application: [Spawn(actor: "X")]) | actors: {"X": (effects: ["A"])}"#, "A on_application[0]"),
        Quiet(r#""A": (on_application: [Spawn(actor: "Y")]) | actors: {"X": (effects: ["A"]), "Y": ()}"#),
        Fires(&splitting(commit, "", rotation), r#"Split nodes["do"].actions[0]"#),
        Quiet(&splitting(commit, "", "")),
        Quiet(&splitting(commit, r#"when: "level > 1", level: "level - 1""#, rotation)),
        Quiet(&splitting(r#"Delay(seconds: 1, then: ["do"])"#, "", rotation)),
    ]);
}

#[test]
fn dead_options_of_fans_spawns_and_steps() {
    let shooting = |more: &str| {
        format!(
            r#" | abilities: {{"A": (start: ["p"], nodes: {{"p": Projectile(speed: 1, range: 1, actions: [], {more})}})}}"#
        )
    };
    let stepping = |actor: &str, step: &str| {
        format!(r#" | scenarios: {{"S": (actors: {{"a": ({actor})}}, script: [({step}), (walk: (0, 0), do: [])])}}"#)
    };
    let walker = "movement: (speed: 9)";
    Lint("dead-option").check(&[
        Fixed(
            &shooting("spread: 30, overlap: false"),
            r#"A nodes["p"].spread, A nodes["p"].overlap"#,
            "range: 1, actions",
        ),
        Quiet(&shooting(r#"spread: 30, overlap: false, count: "by_level(1, 3)""#)),
        Fires(r#""A": (executions: [Spawn(actor: "X", linked: true)]) | actors: {"X": ()}"#, "A executions[0].linked"),
        Fires(&stepping("", "walk: (1, 0), do: []"), "S script[0].walk"),
        Fixed(&stepping(walker, "aim: (1, 0), do: []"), "S script[0].aim", "script: [(do: [])"),
        Quiet(&stepping(walker, r#"aim: (1, 0), do: [Press(input: "Data.X")]"#)),
    ]);
}

#[test]
fn bad_stopping_distance() {
    let walking = |movement: &str, rules: &str, more: &str| {
        let abilities = r#"abilities: {"Bite": (range: 100), "Spit": (range: "by_level(200, 300)"), "Roar": ()}"#;
        format!(
            r#" | {abilities}, actors: {{"X": (movement: (speed: 9, {movement}), rotation: [{rules}]), "Y": (parent: "X")}}, {more}"#
        )
    };
    let (bite, both) = (r#"(ability: "Bite")"#, r#"(ability: "Bite"), (ability: "Spit")"#);
    let giant = r#"scenarios: {"S": (actors: {"a": (parent: "X", target: "b"), "b": (radius: 90)})}"#;
    Lint("bad-stopping-distance").check(&[
        Fixed(&walking("approach: 200, retreat: 300", "", ""), "X movement.retreat", "approach: 300, retreat: 300"),
        Fixed(&walking("retreat: 300", "", ""), "X movement.retreat", "approach: 300"),
        Quiet(&walking("approach: 300, retreat: 300", both, "")),
        Fixed(&walking("approach: 400, retreat: 350", both, ""), "X movement.approach", "approach: 300, retreat: 300"),
        Quiet(&walking("approach: 400", r#"(ability: "Bite"), (ability: "Roar")"#, "")),
        Quiet(&walking(r#"approach: "self.Speed""#, bite, "")),
        Quiet(&walking("", bite, "")),
        Fixed(&walking("", bite, giant), r#"S actors["a"].movement"#, "approach: 100"),
    ]);
}

#[test]
fn empty_team() {
    let counting = |team: &str| {
        format!(
            r#""A": (executions: [Spawn(actor: "X", team: "Adds")]) | actors: {{"X": (team: "Blue"), "Y": (team: "Green")}},
            scenarios: {{"S": (actors: {{"a": (parent: "X")}}, script: [(do: [Spawn(actor: "X", team: "Wave")])], stop_when: "standing({team}) == 0")}}"#
        )
    };
    let [inherited, scripted, spawned] = ["blue", "Wave", "Adds"].map(counting);
    Lint("empty-team").check(&[
        Quiet(&inherited),
        Quiet(&scripted),
        Quiet(&spawned),
        Fires(&counting("Green"), "S stop_when"),
    ]);
    assert_eq!(found(&project(&counting("Blu")), "empty-team")[0].suggestion.as_deref(), Some("Blue"));
}
