//! Errors in assets that load: each is found once, where it was written.

use super::*;

fn shown(errors: &[Diagnostic]) -> Vec<String> {
    errors.iter().map(|error| format!("[{}] {error}", error.code)).collect()
}

/// The bundle must have this one error, given by how it starts, and keep it on saving.
#[track_caller]
fn check_error(fields: &str, expected: &str) {
    let bundle = bundle(fields);
    let found = shown(&errors(&bundle));
    assert!(matches!(&found[..], [only] if only.starts_with(expected)), "{found:#?}");
    assert_eq!(Bundle::from_ron(&bundle.to_ron()), Ok(bundle));
}

#[test]
fn what_is_missing_gets_a_suggestion() {
    check_error(
        r#"effects: {"Burn": ()}, abilities: {"A": (cost: "Bunr")}"#,
        "[missing-asset] ability `A`, cost: there is no effect `Bunr`; did you mean `Burn`?",
    );
    check_error(
        r#"effects: {"E": (modifiers: [(attribute: "Helth", magnitude: 1)])}"#,
        "[missing-attribute] effect `E`, modifiers[0].attribute: there is no attribute `Helth`; did you mean `Health`?",
    );
    check_error(
        r#"curve_tables: {"T": (curves: {"Row": [(0, 0)]})}, effects: {"E": (chance: "curve(T.Rov)")}"#,
        "[missing-curve] effect `E`, chance: there is no curve `T.Rov`; did you mean `T.Row`?",
    );
    check_error(
        r#"abilities: {"A": (start: ["stpo"], nodes: {"stop": End})}"#,
        "[missing-node] ability `A`, start[0]: there is no node `stpo`; did you mean `stop`?",
    );
    check_error(
        r#"scenarios: {"S": (actors: {"hero": (target: "hera")})}"#,
        r#"[missing-actor] scenario `S`, actors["hero"].target: there is no actor `hera`; did you mean `hero`?"#,
    );
    check_error(
        r#"effects: {"E": (chance: "Health")}"#,
        "[unknown-name] effect `E`, chance: nothing here is called `Health`; did you mean `target.Health`?",
    );
}

#[test]
fn an_error_in_a_formula_has_its_bytes() {
    for (formula, culprit) in [("'힘' + ) 2", ")"), ("1 + target.Größe * 2", "target.Größe"), ("2 * mn(1, 2)", "mn")]
    {
        let found = errors(&bundle(&format!(r#"effects: {{"E": (chance: "{formula}")}}"#)));
        assert_eq!(found.iter().map(|error| &formula[error.span.clone().unwrap()]).collect::<Vec<_>>(), [culprit]);
    }
}

#[test]
fn names_are_valid() {
    check_error(r#"effects: {"NUL": ()}"#, "[invalid-name] effect `NUL`: `NUL` cannot be a name: Windows");
    check_error(r#"effects: {"A.B": ()}"#, "[invalid-name] effect `A.B`: `A.B` cannot be a name: only tags");
    check_error(r#"effects: {"E": (asset_tags: ["A..B"])}"#, "[invalid-name] effect `E`, asset_tags[0]:");
    check_error(r#"effects: {"E": (variables: {"Level": 1})}"#, r#"[invalid-name] effect `E`, variables["Level"]:"#);
    check_error(
        r#"tags: {"T": (redirects: {"Old": "New."})}"#,
        r#"[invalid-name] tag file `T`, redirects["Old"]: `Old` is redirected to `New.`, which cannot be a tag"#,
    );
}

#[test]
fn names_differ_by_more_than_case() {
    check_error(r#"effects: {"Burn": (), "BURN": ()}"#, "[repeated-name] effect `BURN`: another effect has this name");
    check_error(r#"abilities: {"A": (nodes: {"n": End, "N": End})}"#, r#"[repeated-name] ability `A`, nodes["N"]:"#);
    check_error(
        r#"attribute_sets: {"A": (attributes: {"X": ()}), "B": (attributes: {"x": ()})}"#,
        r#"[repeated-name] attribute set `B`, attributes["x"]: the set `A` already has"#,
    );
}

#[test]
fn formulas_parse_within_limits() {
    let check_chance = |formula: &str, message: &str| {
        let fields = format!(r#"effects: {{"E": (chance: "{formula}")}}"#);
        check_error(&fields, &format!("[bad-formula] effect `E`, chance: {message}"));
    };
    check_chance("1 +", "expected a number or a name at the end");
    check_chance("clamp(1)", "write it as clamp(x, low, high)");
    check_chance(&"(".repeat(5000), "it is nested deeper than the limit of 64");
    check_chance(&"1+".repeat(5001), "it is longer than the limit of 10,000 characters");
    check_error(r#"effects: {"E": (ongoing: (query: "A &&"))}"#, "[bad-formula] effect `E`, ongoing.query:");
}

#[test]
fn terms_stand_where_they_have_a_meaning() {
    check_error(r#"effects: {"E": (chance: "other.Health")}"#, "[misplaced] effect `E`, chance: `other` has no");
    check_error(r#"abilities: {"A": (condition: "stacks")}"#, "[misplaced] ability `A`, condition: `stacks` has no");
    check_error(r#"actors: {"A": (attributes: {"Score": "self.Health"})}"#, "[misplaced] actor `A`, attributes");
    check_error(
        r#"calculations: {"C": (result: "random()")},
        effects: {"E": (duration: Infinite, modifiers: [(attribute: "Score", magnitude: "calc(C)")])}"#,
        "[misplaced] effect `E`, modifiers[0].magnitude: `random` cannot be read in a lasting modifier",
    );
}

#[test]
fn lengths_and_conditions_are_well_formed() {
    let effect = |fields: &str, expected: &str| check_error(&format!(r#"effects: {{"E": ({fields})}}"#), expected);
    effect("period: ()", "[bad-period] effect `E`, period: a period needs `seconds` or `on`");
    effect(
        r#"period: (seconds: 1, on: "Turn")"#,
        "[bad-period] effect `E`, period: a period has `seconds` or `on`, not both",
    );
    effect(r#"duration: Seconds("2 * live(1)")"#, "[misplaced] effect `E`, duration: `live` goes round the whole of");
    effect(r#"duration: Events(tag: "Turn", count: "live(1)")"#, "[misplaced] effect `E`, duration.count: `live` goes");
    effect(
        r#"duration: Seconds("live(roll(1, 6))")"#,
        "[misplaced] effect `E`, duration: `roll` cannot be read in live",
    );
    effect(r#"while: "elapsed < 1""#, "[misplaced] effect `E`, while: `elapsed` cannot be read in `while`");
    effect(r#"until: "chance(0.5)""#, "[misplaced] effect `E`, until: `chance` cannot be read in `until`");
    effect(r#"exclusive: (group: "", strength: 1)"#, "[invalid-name] effect `E`, exclusive.group");
    effect(r#"chance: "dealt(source)""#, "[misplaced] effect `E`, chance: `dealt` has no meaning");
    check_error(
        r#"actors: {"A": (level: "by_level(1, 2)")}"#,
        "[misplaced] actor `A`, level: `by_level` has no meaning",
    );
}

#[test]
fn nothing_loops() {
    check_error(r#"effects: {"E": (parent: "E")}"#, "[loop] effect `E`, parent: its parents form a loop");
    check_error(r#"calculations: {"C": (steps: {"a": "b", "b": "a"})}"#, r#"[loop] calculation `C`, steps["a"]:"#);
    check_error(
        r#"calculations: {"C": (result: "calc(D)"), "D": (result: "calc(C)")}"#,
        "[loop] calculation `D`, result:",
    );
    check_error(
        r#"calculations: {"C": (actions: [Calculate(calculation: "C")])}"#,
        "[loop] calculation `C`, actions[0].calculation:",
    );
    check_error(
        r#"attribute_sets: {"S": (attributes: {"A": (max: "self.B"), "B": (min: "self.A")})}"#,
        r#"[loop] attribute set `S`, attributes["A"]:"#,
    );
    let found = errors(&bundle(r#"tags: {"T": (redirects: {"A": "B", "B": "A"})}"#));
    assert_eq!(found.iter().map(|error| error.code).collect::<Vec<_>>(), [DiagnosticCode::Loop; 2]);
}

#[test]
fn a_loop_of_bounds_is_found_beside_other_errors() {
    let fields =
        r#"attribute_sets: {"S": (attributes: {"A": (max: "self.A")})}, abilities: {"B": (condition: "self.No")}"#;
    assert!(errors(&bundle(fields)).iter().any(|error| error.code == DiagnosticCode::Loop));
}

#[test]
fn no_chain_is_over_64() {
    let chain = |links: usize, link: &dyn Fn(usize) -> String| (0..links).map(link).collect::<String>();
    let parents = |links| chain(links, &|at| format!(r#""E{at}": (parent: "E{}"),"#, at + 1));
    let steps = |links| chain(links, &|at| format!(r#""s{at}": "s{}","#, at + 1));
    let calls = |links| chain(links, &|at| format!(r#""C{at}": (result: "calc(C{})"),"#, at + 1));
    for (links, is_too_long) in [(63, false), (65, true), (500, true)] {
        for fields in [
            format!(r#"effects: {{{} "E{links}": ()}}"#, parents(links)),
            format!(r#"calculations: {{"C": (steps: {{{} "s{links}": 1}})}}"#, steps(links)),
            format!(r#"calculations: {{{} "C{links}": (result: 1)}}"#, calls(links)),
        ] {
            let found = errors(&bundle(&fields));
            assert_eq!(found.first().map(|error| error.code), is_too_long.then_some(DiagnosticCode::Loop), "{fields}");
        }
    }
}

#[test]
fn each_kind_has_its_own_rules() {
    check_error(r#"curve_tables: {"T": (curves: {"R": []})}"#, r#"[bad-curve] curve table `T`, curves["R"]:"#);
    check_error(r#"curve_tables: {"T": (curves: {"R": [(1, 0), (1, 2)]})}"#, "[bad-curve] curve table `T`");
    check_error(r#"calculations: {"C": ()}, effects: {"E": (chance: "calc(C)")}"#, "[no-result] effect `E`, chance:");
    check_error(
        r#"attribute_sets: {"S": (attributes: {"A": (starts_full: true)})}"#,
        r#"[full-without-max] attribute set `S`, attributes["A"].starts_full:"#,
    );
    check_error(
        r#"abilities: {"A": (instancing: NonInstanced, variables: {"n": 0})}"#,
        "[variables-not-instanced] ability `A`, variables:",
    );
    check_error(
        r#"abilities: {"A": (start: ["n"], nodes: {"n": Montage(seconds: 1, windows: [(from: 1, until: 0, tag: "T")])})}"#,
        r#"[backward-window] ability `A`, nodes["n"].windows[0]:"#,
    );
    check_error(r#"scenarios: {"S": ()}"#, "[no-actor] scenario `S`, actors:");
}

#[test]
fn an_inherited_error_is_reported_only_where_it_was_written() {
    for (parent, child, expected) in [
        (r#"chance: "1 +""#, "", "[bad-formula] effect `P`, chance:"),
        (r#"asset_tags: ["."]"#, r#"asset_tags: ["A"]"#, "[invalid-name] effect `P`, asset_tags[0]:"),
        (r#"parent: "Gone""#, "", "[missing-asset] effect `P`, parent:"),
    ] {
        let fields = format!(
            r#"effects: {{"C": (parent: "P", {child}), "P": ({parent})}},
            scenarios: {{"S": (actors: {{"a": (effects: ["C"])}})}}"#
        );
        check_error(&fields, expected);
        assert_eq!(simulation(&bundle(&fields)).unwrap_err(), errors(&bundle(&fields)));
    }
}

#[test]
fn errors_block_only_the_scenarios_that_reach_them() {
    let runs = |effect| {
        let effects = r#""Fine": (), "Broken": (chance: "1 +"), "Twin": (), "TWIN": (),
            "Caller": (on_application: [ApplyEffect(effect: "Broken")])"#;
        let scenario = format!(r#"(actors: {{"a": (effects: ["{effect}"])}})"#);
        simulation(&bundle(&format!(r#"effects: {{{effects}}}, scenarios: {{"S": {scenario}}}"#))).is_ok()
    };
    assert_eq!(["Fine", "Broken", "Caller", "Twin"].map(runs), [true, false, false, false]);
}

#[test]
fn crowds_and_summons_are_checked_where_they_are_written() {
    check_error(
        r#"actors: {"Rat": (count: 3)}"#,
        "[misplaced] actor `Rat`, count: only a scenario's actor has a `count`",
    );
    check_error(
        r#"scenarios: {"S": (actors: {"a": (), "rats": (count: "a.Score")})}"#,
        r#"[misplaced] scenario `S`, actors["rats"].count: a crowd's `count` can read only the scenario's parameters"#,
    );
    check_error(
        r#"actors: {"Wolf": ()}, effects: {"E": (executions: [Spawn(actor: "Wlof")])}"#,
        "[missing-asset] effect `E`, executions[0].actor: there is no actor `Wlof`; did you mean `Wolf`?",
    );
    check_error(
        r#"scenarios: {"S": (actors: {"rats": ()}, script: [(target: "bats#2", do: [])])}"#,
        "[missing-actor] scenario `S`, script[0].target: there is no actor `bats#2`",
    );
    check_error(
        r#"actors: {"A": (movement: (speed: "time"))}"#,
        "[misplaced] actor `A`, movement.speed: `time` cannot",
    );
    check_error(r#"effects: {"E": (chance: "standing(Red)")}"#, "[misplaced] effect `E`, chance: `standing` has no");
}
