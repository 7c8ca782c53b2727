//! `sweep` and `diff`, through the binary.

use serde_json::{Value, json};

use crate::cli::{Sandbox, assert_has};

/// `Hit` takes 10 health, or 20 in one run of four. `Race` ends when a burn of 10 a second has killed.
const ARENA: &str = r#"Bundle(
    format: 1,
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100)})},
    effects: {
        "Burn": (duration: Seconds(100), period: (seconds: 1), modifiers: [(attribute: "Health", magnitude: -10)]),
        "Hit": (modifiers: [(attribute: "Health", magnitude: "-10 * (1 + chance(0.25))")]),
    },
    abilities: {"Jab": (tags: ["A", "B", "C"], layout: {})},
    actors: {"Imp": (attributes: {"Health": 30}), "Ogre": (attributes: {"Health": 500})},
    scenarios: {
        "Crit": (
            parameters: {"hits": 1},
            actors: {"foe": ()},
            script: [(at: 0, every: 0.1, times: "hits", do: [ApplyEffect(effect: "Hit")])],
            metrics: {"damage": "100 - foe.Health"},
        ),
        "Race": (
            duration: 20,
            stop_when: "foe.Health <= 0",
            parameters: {"delay": 0},
            actors: {"foe": ()},
            script: [(at: "delay", do: [ApplyEffect(effect: "Burn")])],
            expect: [(that: "time", at_least: 8)],
            metrics: {"ttk": "time"},
            sweeps: {"Late": (vary: [Parameter(name: "delay", values: "0,2,4")], target: (10, 12))},
        ),
    },
)
"#;

fn arena() -> Sandbox {
    Sandbox::new().with("a.ron", ARENA)
}

/// With `b.ron`, in which each text is replaced.
fn edited(edits: &[(&str, &str)]) -> Sandbox {
    let edit = |text: String, (old, new): &(&str, &str)| {
        assert_has(&text, old);
        text.replace(old, new)
    };
    arena().with("b.ron", edits.iter().fold(ARENA.to_owned(), edit))
}

fn means(sweep: &Value, metric: &str) -> Value {
    sweep["cells"].as_array().unwrap().iter().map(|cell| cell["metrics"][metric]["mean"].clone()).collect()
}

#[test]
fn a_sweep_has_a_row_for_each_cell_and_no_figures_where_no_run_finished() {
    let output = arena().run("sweep a.ron Race --vary foe=imp,Ogre --vary delay=0..0.5:0.5 --format csv", 0);
    assert_eq!(
        output.out,
        "foe,delay,runs,finished,ttk_mean,ttk_ci95,ttk_min,ttk_p5,ttk_p50,ttk_p95,ttk_max,cut_short,faulted,ttk_at_least\n\
         Imp,0,1,1,2,0,2,2,2,2,2,0,0,\nImp,0.5,1,1,2.5,0,2.5,2.5,2.5,2.5,2.5,0,0,\n\
         Ogre,0,1,0,,,,,,,,0,0,\nOgre,0.5,1,0,,,,,,,,0,0,\n"
    );
    assert_eq!(output.err, "", "no progress bar off a terminal");
    assert_has(&arena().run("sweep a.ron Race --vary foe=Ogre", 0).out, "Ogre  0/1       did not finish");
}

#[test]
fn a_sweep_varies_a_number_in_an_asset_under_set_parameters() {
    let sweep = arena().json("sweep a.ron Race --vary burn.modifiers[0].magnitude=-20,-50 --set delay=1", 0);
    assert_eq!(means(&sweep, "ttk"), json!([5.0, 2.0]));
    assert_eq!(sweep["cells"][0]["values"], json!({"Burn.modifiers[0].magnitude": -20.0}));
}

#[test]
fn a_saved_sweep_runs_with_its_target() {
    let text = arena().run("sweep a.ron Race --saved late", 0).out;
    assert_has(&text, "0      1/1       9    below\n2      1/1       11   within\n4      1/1       13   above\n");
}

#[test]
fn a_batch_has_the_mean_of_its_odds_and_splits_by_seed() {
    let sandbox = arena();
    let batch = |flags: &str| sandbox.json(&format!("sweep a.ron Crit {flags}"), 0)["cells"][0].clone();
    let figure = |cell: &Value, name: &str| cell["metrics"]["damage"][name].as_f64().unwrap();
    assert_eq!(batch("--seed 0")["runs"], 100);
    let many = batch("--runs 4000");
    assert!((figure(&many, "mean") - 12.5).abs() < 2.0 * figure(&many, "ci95"), "{many}");

    let [whole, first, second] = ["--seed 7 --runs 40", "--seed 7 --runs 20", "--seed 27 --runs 20"]
        .map(|seeds| batch(&format!("--set hits=30 {seeds}")));
    assert_ne!(first, second);
    assert!((figure(&whole, "mean") * 2.0 - figure(&first, "mean") - figure(&second, "mean")).abs() < 1e-9);
    assert_eq!(figure(&whole, "min"), figure(&first, "min").min(figure(&second, "min")));
    assert_eq!(figure(&whole, "max"), figure(&first, "max").max(figure(&second, "max")));
    let alone = sandbox.json("sim a.ron Crit --set hits=30 --seed 27", 0);
    assert_eq!(alone["metrics"]["damage"], figure(&batch("--set hits=30 --seed 27 --runs 1"), "mean"));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let sandbox = edited(&[("0.25", "0.5")]);
    for line in ["sweep a.ron Crit --vary hits=1..6 --runs 300 --format csv", "diff a.ron b.ron --format json"] {
        let [one, four] =
            ["1", "4"].map(|count| sandbox.command(line).env("RAYON_NUM_THREADS", count).output().unwrap());
        assert!(one.status.success() && !one.stdout.is_empty());
        assert_eq!(one, four);
    }
}

#[test]
fn a_sweep_that_makes_no_sense_is_refused_with_the_reason() {
    let sandbox = arena();
    for (flags, reason) in [
        ("--vary delay", "NAME=VALUES"),
        ("--vary delya=1", "did you mean `delay`?"),
        ("--vary delay=", "is not a number"),
        ("--vary delay=1..nan", "is not a number"),
        ("--vary delay=0..1:0", "a step of 0"),
        ("--vary delay=0..1e12", "limit of 10,000 values"),
        ("--vary delay=1..9999 --runs 2000", "limit of 10 million runs"),
        ("--runs 99999999999", "limit of 10 million runs"),
        ("--runs 0", "from 1"),
        ("--vary foe=Ogr", "did you mean `Ogre`?"),
        ("--vary foe=", "choose the actors"),
        ("--vary Brun.duration=1", "did you mean `Burn`?"),
        ("--vary Burn.duraton=1", "did you mean `duration`?"),
        ("--vary delay=1 --vary DELAY=2", "varied twice"),
        ("--vary delay=1 --vary foe=Imp --vary Burn.duration=1 --vary Burn.period.seconds=1", "at most three"),
        ("--vary delay=1 --set delay=2", "both set and varied"),
        ("--saved Lat", "did you mean `Late`?"),
        ("--saved Late --vary delay=1", "cannot be used with"),
    ] {
        let output = sandbox.run(&format!("sweep a.ron Race {flags}"), 2);
        assert_has(&output.err, reason);
        assert_eq!(output.out, "");
    }
}

#[test]
fn a_name_that_two_things_share_takes_a_prefix() {
    let sandbox = edited(&[("\"Burn\"", "\"Race\""), ("delay", "foe")]);
    let refusal = |flag: &str| sandbox.run(&format!("sweep b.ron Race --vary {flag}"), 2).err;
    assert_has(&refusal("Race.duration=5"), "write `effect:Race.duration` or `scenario:Race.duration`");
    assert_has(&refusal("foe=1"), "write `parameter:foe` or `role:foe`");
    let times = |flag: &str| means(&sandbox.json(&format!("sweep b.ron Race --vary {flag}"), 0), "ttk");
    assert_eq!(times("effect:Race.duration=5,50"), json!([null, 9.0]));
    assert_eq!(times("Race.period.seconds=1..=2"), json!([9.0, 18.0]));
    assert_eq!(times("role:foe=Imp"), json!([2.0]));
}

#[test]
fn a_run_that_reaches_the_limit_fails_both_commands() {
    for line in ["sweep a.ron Race --max-events 3", "diff a.ron a.ron --max-events 3"] {
        assert_has(&arena().run(line, 1).err, "1 run of `Race` reached the limit of 3 units of work");
    }
}

#[test]
fn names_that_a_spreadsheet_would_run_stay_text() {
    let sandbox = edited(&[("\"ttk\"", "\"=1+1\""), ("\"Imp\"", "\"@Imp\"")]);
    let csv = sandbox.run("sweep b.ron Race --vary foe=@Imp --vary delay=-1 --format csv", 0).out;
    assert_has(&csv, "finished,'=1+1_mean,");
    assert_has(&csv, "\n'@Imp,-1,");
}

#[test]
fn a_diff_gives_the_fields_then_the_metrics_and_expectations_that_moved() {
    let sandbox = edited(&[("magnitude: -10", "magnitude: -20"), ("\"Imp\"", "\"Elf\"")]);
    assert_eq!(
        sandbox.run("diff a.ron b.ron", 0).out,
        "changed effect Burn\n  modifiers[0].magnitude: -10 -> -20\nadded actor Elf\nremoved actor Imp\n\n\
         Race\n  ttk  9  ->  4  -5  -55.6%\n  `at the end, time is at least 8` no longer holds: it is 4.\n\n\
         1 asset changed, 1 added and 1 removed. 1 of 2 scenarios moved.\n"
    );
    let diff = sandbox.json("diff a.ron b.ron", 0);
    assert_eq!(diff["unchanged"], json!(["Crit"]));
    assert_eq!(diff["scenarios"][0]["metrics"][0]["change"]["mean"], -5.0);
    assert_eq!(diff["scenarios"][0]["expectations"][0]["after"], json!({"passed": 0, "runs": 1}));

    sandbox.run("diff a.ron b.ron -o report.md", 0);
    assert_has(&sandbox.read("report.md"), "| `ttk` | 9 | 4 | **-5** (-55.6%) |");
    sandbox.run("diff a.ron b.ron -o report.html", 0);
    assert_has(&sandbox.read("report.html"), "foe.</span>Health</figcaption><svg");
}

#[test]
fn each_edit_is_one_change() {
    let fields = |old, new| edited(&[(old, new)]).json("diff a.ron b.ron --runs 1", 0)["assets"][0]["fields"].clone();
    let change = |field, before: Value, after: Value| json!({"field": field, "before": before, "after": after});
    let tags = r#""A", "B", "C""#;
    assert_eq!(fields(tags, r#""Z", "A", "B", "C""#), json!([change("tags[0]", json!(null), json!("\"Z\""))]));
    assert_eq!(fields(tags, r#""A", "C""#), json!([change("tags[1]", json!("\"B\""), json!(null))]));
    assert_eq!(
        fields(tags, r#""C", "A", "B""#),
        json!([change("tags[2]", json!("\"C\""), json!(null)), change("tags[0]", json!(null), json!("\"C\""))])
    );
    assert_eq!(fields("duration: 20,", ""), json!([change("duration", json!("20"), json!("10"))]));
    assert_eq!(fields(": 30}", ": 35}"), json!([change("attributes[\"Health\"]", json!("30"), json!("35"))]));
    assert_eq!(fields("layout: {}", r#"layout: {"start": (5, 5)}"#), json!(null));
    let rules = edited(&[("format: 1,", "format: 1, rules: Unreal,")]).json("diff a.ron b.ron", 0);
    assert_eq!(rules["project"], json!([change("rules", json!("Standard"), json!("Unreal"))]));
}

#[test]
fn a_change_within_its_interval_is_only_noise() {
    let sandbox = edited(&[("chance(0.25)", "!chance(0.75)")]);
    let text = sandbox.run("diff a.ron b.ron --runs 400", 0).out;
    assert_has(&text, "only noise\n");
    assert_has(&text, "0 of 2 scenarios moved, and 1 changed only by noise.");
}

#[test]
fn a_folder_does_not_differ_from_its_export() {
    let sandbox = Sandbox::new();
    sandbox.run("new game", 0);
    sandbox.run("export game -o game.json --with-scenarios", 0);
    assert_has(&sandbox.run("diff game game.json --runs 2", 0).out, "No asset changed. 0 of ");
    assert_has(&sandbox.run("diff game game.json -o game.json", 2).err, "part of a project");
    assert_has(&sandbox.run("diff game nowhere", 2).err, "nowhere");
}

#[test]
fn a_diff_fails_if_the_new_version_is_broken_and_passes_if_it_mends_the_old() {
    let sandbox = edited(&[("effect: \"Burn\"", "effect: \"Brun\"")]);
    let output = sandbox.run("diff a.ron b.ron", 1);
    assert_has(&output.out, "It no longer runs");
    assert_has(&output.err, "missing-asset");
    assert_has(&sandbox.run("diff b.ron a.ron", 0).out, "It runs now");

    let sandbox =
        sandbox.with("p/X.effect.ron", "()").with("q/gasworks.ron", "(format: 1)").with("q/X.effect.ron", "(");
    let output = sandbox.run("diff p q", 1);
    assert_has(&output.err, "unreadable-file");
    assert_has(&output.out, "No asset changed.");
}

#[test]
fn a_project_s_text_stays_text_in_html_and_markdown() {
    let sandbox = edited(&[
        ("format: 1,", r#"format: 1, name: "</title><script>","#),
        ("\"ttk\"", r#""<script>|`a`""#),
        ("duration: 20,", r#"description: "<script>\n# a\\|<b>", duration: 20,"#),
        ("magnitude: -10", "magnitude: -20"),
    ]);
    let html = sandbox.run("diff a.ron b.ron --format html", 0).out;
    assert!(!html.contains("<script") && !html.contains("<b>"), "{html}");
    assert_has(&html, "<th>&lt;script&gt;|`a`</th>");
    let markdown = sandbox.run("diff a.ron b.ron --format markdown", 0).out;
    assert_has(&markdown, r"| `` <script>\|`a` `` | none | 4 |");
    assert_has(&markdown, r#"| \"\<script\>\\n\# a\\\\\|\<b\>\" |"#);
}
