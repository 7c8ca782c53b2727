//! Checking, reporting and exporting, each at two sizes: ten times the input should take about ten times as long.
//!
//! Each case runs the program on a bundle, or on a folder with a file for each asset, and discards what it prints.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use criterion::{BatchSize, Criterion, SamplingMode};
use gasworks_core::authoring::Bundle;
use tempfile::TempDir;

use crate::large;

/// How many nodes, steps, parents, problems or curves a case has at 1×.
const SIZE: usize = 2_000;

const CHECK: &[&str] = &["check"];
const CHECK_AS_JSON: &[&str] = &["check", "--format", "json"];
const TEST: &[&str] = &["test"];
const EXPORT: &[&str] = &["export", "--format", "unreal-curves", "--output", "curves.csv"];

#[derive(Clone, Copy)]
enum Layout {
    Bundle,
    OneLine,
    Folder,
}

/// The fields of a bundle of some size.
pub type Fields = fn(usize) -> String;

/// Each with the exit status that it has to end in.
const CASES: &[(&str, Fields, Layout, &[&str], i32)] = &[
    ("nodes", nodes, Layout::Bundle, CHECK, 0),
    ("misspelt wires", misspelt_wires, Layout::Bundle, CHECK, 1),
    ("steps", steps, Layout::Bundle, CHECK, 0),
    ("parents of effects", |count| parents("effects", count), Layout::Bundle, CHECK, 1),
    ("parents of actors", |count| parents("actors", count), Layout::Bundle, CHECK, 1),
    ("problems in one asset", warnings_in_one_asset, Layout::Bundle, CHECK, 0),
    ("problems in one file", misspelt_names, Layout::Bundle, CHECK, 1),
    ("problems in one file, as JSON", misspelt_names, Layout::Bundle, CHECK_AS_JSON, 1),
    ("problems on one line", misspelt_names, Layout::OneLine, CHECK, 1),
    ("problems in many files", misspelt_names, Layout::Folder, CHECK, 1),
    ("failing scenarios", failing_scenarios, Layout::Bundle, TEST, 1),
    ("curves as CSV", curves, Layout::Bundle, EXPORT, 0),
    ("cells as CSV", curves_with_own_levels, Layout::Bundle, EXPORT, 0),
];

pub fn all(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("growth");
    group.sampling_mode(SamplingMode::Flat).sample_size(10).warm_up_time(Duration::from_millis(500));
    for &(name, fields, layout, arguments, status) in CASES {
        for times in [1, 10] {
            let mut prepared = None;
            group.bench_function(format!("{name}/{times}x"), |bencher| {
                let (folder, command) = prepared.get_or_insert_with(|| {
                    let (folder, mut command) = (TempDir::new().unwrap(), Command::new(env!("CARGO_BIN_EXE_gasworks")));
                    let project = write(&fields(SIZE * times), layout, folder.path());
                    command.args(arguments).arg(project).current_dir(&folder);
                    command.stdout(Stdio::null()).stderr(Stdio::null());
                    (folder, command)
                });
                let run = |()| assert_eq!(command.status().unwrap().code(), Some(status));
                bencher.iter_batched(|| outdate_export(folder.path()), run, BatchSize::PerIteration);
            });
        }
    }
}

/// Drops the last curve of the last run's export, so that the next has to recognise the file and replace it.
fn outdate_export(folder: &Path) {
    let file = folder.join("curves.csv");
    if let Ok(text) = fs::read_to_string(&file) {
        fs::write(file, &text[..=text.trim_end().rfind('\n').unwrap()]).unwrap();
    }
}

/// Returns the project's name in the folder.
fn write(fields: &str, layout: Layout, folder: &Path) -> &'static str {
    let text = format!(r#"(format: 1, attribute_sets: {{"Vitals": (attributes: {{"Speed": ()}})}}, {fields})"#);
    let text = match layout {
        Layout::Bundle => text,
        Layout::OneLine => text.replace('\n', " "),
        Layout::Folder => {
            large::write(&Bundle::from_ron(&text).unwrap().into(), &folder.join("project")).unwrap();
            return "project";
        }
    };
    fs::write(folder.join("project.bundle.ron"), text).unwrap();
    "project.bundle.ron"
}

pub fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + ",\n").collect()
}

/// Nodes called `node0` and so on, each wired to the name that `prefix` gives the next.
fn ability(count: usize, prefix: &str) -> String {
    let node =
        |number| format!(r#""node{number}": Delay(seconds: "level", then: ["{prefix}{}"])"#, (number + 1) % count);
    let start = lines(count, |number| format!(r#""node{number}""#));
    format!(r#"abilities: {{"Long": (start: [{start}], nodes: {{{}}})}}"#, lines(count, node))
}

fn nodes(count: usize) -> String {
    ability(count, "node")
}

fn misspelt_wires(count: usize) -> String {
    ability(count, "ndoe")
}

/// Each reads an earlier one, in chains far shorter than the limit.
fn steps(count: usize) -> String {
    let steps = lines(count, |number| format!(r#""step{}": "step{} + 1""#, number + 1, number / 2));
    format!(r#"calculations: {{"Long": (inputs: {{"step0": 1}}, steps: {{{steps}}}, result: "step{count}")}}"#)
}

fn parents(kind: &str, count: usize) -> String {
    let heirs = lines(count, |number| format!(r#""Heir{}": (parent: "Heir{number}")"#, number + 1));
    format!(r#"{kind}: {{"Heir0": (), {heirs}}}"#)
}

/// Each modifier has two warnings with quick fixes.
fn warnings_in_one_asset(count: usize) -> String {
    let modifier = |number| {
        format!(r#"(attribute: "Speed", op: MultiplyCompound, magnitude: 20, target_tags: (ignore: ["Tag{number}"]))"#)
    };
    format!(r#"effects: {{"Long": (modifiers: [{}])}}"#, lines(count / 2, modifier))
}

/// Each error has a suggestion, from among as many names as there are errors.
fn misspelt_names(count: usize) -> String {
    let effect = |number| format!(r#""Effect{number}": (on_application: [ApplyEffect(effect: "Efect{number}")])"#);
    format!("effects: {{{}}}", lines(count, effect))
}

fn failing_scenarios(count: usize) -> String {
    let scenario = |number| format!(r#""Fight{number}": (actors: {{"hero": ()}}, expect: [(that: "hero.Speed > 1")])"#);
    format!("scenarios: {{{}}}", lines(count, scenario))
}

fn curve_table(count: usize, keys: impl Fn(usize) -> String) -> String {
    let curves = lines(count, |number| format!(r#""Curve{number}": [{}]"#, keys(number)));
    format!(r#"curve_tables: {{"Table": (curves: {{{curves}}})}}"#)
}

fn curves(count: usize) -> String {
    curve_table(count, |number| lines(20, |level| format!("({level}, {})", number + level * level)))
}

/// The file has a value for every curve at every level, so here it is the cells that grow with `count`.
fn curves_with_own_levels(count: usize) -> String {
    curve_table((count * 45).isqrt(), |number| format!("(0, 0), ({}, 1)", number + 1))
}
