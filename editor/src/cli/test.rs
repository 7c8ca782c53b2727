use std::collections::HashMap;

use gasworks_analysis::report::{FaultReport, describe_expectation};
use gasworks_core::authoring::*;
use gasworks_project::edit::expectations::{self, NewValue};
use gasworks_project::{Overwrite, Project, warnings};
use serde_json::{Value, json};

use super::diagnostics::Reporter;
use super::*;

#[derive(clap::Args)]
pub struct Arguments {
    /// Project folders or bundles
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Set failed `is` expectations to their new values, in the files. Bounds and conditions stay
    #[arg(long)]
    accept: bool,
    #[command(flatten)]
    limit: Limit,
}

pub fn run(Arguments { paths, format, accept, limit }: &Arguments) -> Outcome {
    let (mut passed, mut failed, mut scenarios) = (0, 0, Vec::new());
    let (mut unreadable, mut warned) = (Vec::new(), Vec::new());
    for path in paths {
        let mut disk = match open(path) {
            Ok(disk) => disk,
            Err(Refusal::Unreadable(report)) => {
                unreadable.push(*report);
                continue;
            }
            Err(refusal) => return Err(refusal.print()),
        };
        let accepted = if *accept { accept_new_values(&mut disk, limit)? } else { HashMap::new() };
        let mut reporter = Reporter::new(&disk);
        // An expectation may hold only because of what they point at, such as a misspelt tag.
        warned.extend(reporter.all(warnings(&disk.saved).into_iter().map(Problem::Field)));
        let mut unloaded = Vec::new();
        for file in &disk.saved.unreadable {
            let reports = reporter.all([Problem::File(file.clone())]);
            match file.asset().filter(|id| id.kind == Kind::Scenario) {
                Some(id) => unloaded.push((id.name, reports)),
                // It may hold what the scenarios depend on, so their passing is not enough.
                None => unreadable.extend(reports),
            }
        }
        let loaded = disk.saved.bundle.all::<Scenario>();
        let results =
            loaded.map(|(name, scenario)| (name.clone(), failures(&disk, &mut reporter, name, scenario, limit)));
        for (name, failures) in results.chain(unloaded) {
            *if failures.is_empty() { &mut passed } else { &mut failed } += 1;
            let values = accepted.get(&name).map_or(&[][..], Vec::as_slice);
            if *format == Format::Text {
                let project = if paths.len() > 1 { format!("{}: ", path.display()) } else { String::new() };
                for (that, NewValue { index, old, new }) in values {
                    emit(&format!("accepted {project}{name}, expect[{index}]: {that} is {old} → {new}\n"))?;
                }
                emit(&format!("{} {project}{name}\n", if failures.is_empty() { "ok    " } else { "FAILED" }))?;
                failures.iter().for_each(Report::print);
            }
            let reports: Vec<Value> = failures.iter().map(Report::json).collect();
            let mut result = json!({ "path": path.display().to_string(), "name": name, "passed": reports.is_empty(), "failures": reports });
            if *accept {
                let field = |value: &NewValue| FieldPath::of("expect").join(value.index).to_string();
                let change = |value| json!({ "field": field(value), "before": value.old, "after": value.new });
                result["accepted"] = values.iter().map(|(_, value)| change(value)).collect();
            }
            scenarios.push(result);
        }
    }
    match format {
        Format::Text => {
            warned.iter().chain(&unreadable).for_each(Report::print);
            emit(&format!("{passed} passed, {failed} failed\n"))?;
        }
        Format::Json => {
            let diagnostics: Vec<Value> = unreadable.iter().chain(&warned).map(Report::json).collect();
            emit_json(
                &json!({ "passed": passed, "failed": failed, "scenarios": scenarios, "diagnostics": diagnostics }),
            )?;
        }
    }
    succeed_if(failed == 0 && unreadable.is_empty())
}

/// Writes them, wholly or not at all, and gives each with the formula that it is the value of.
fn accept_new_values(disk: &mut Disk, limit: &Limit) -> Result<HashMap<Name, Vec<(Formula, NewValue)>>, Failure> {
    let (mut project, mut accepted) = (Project::clone(&disk.saved), HashMap::new());
    if let Some(refusal) = expectations::refusal(&project) {
        Report::error(refusal.into()).print();
        return Ok(accepted);
    }
    for (name, scenario) in disk.saved.bundle.all::<Scenario>() {
        let Ok(simulation) = Simulation::new(&disk.saved.bundle, name, scenario) else { continue };
        let run = simulation.run(&RunOptions { max_work: limit.max_events, ..RunOptions::default() });
        let values = expectations::new_values(scenario, &run);
        if !values.is_empty() {
            expectations::accept(&mut project, name, &values);
            let with_formula = |value: NewValue| (scenario.expect[value.index].that.clone(), value);
            accepted.insert(name.clone(), values.into_iter().map(with_formula).collect());
        }
    }
    let errors = if accepted.is_empty() { Vec::new() } else { disk.save(&project, Overwrite::Never) };
    for error in &errors {
        Report::error(error.to_string()).print();
    }
    if errors.is_empty() { Ok(accepted) } else { Err(Failure::Usage("nothing was accepted".into())) }
}

fn failures(disk: &Disk, reporter: &mut Reporter, name: &Name, scenario: &Scenario, limit: &Limit) -> Vec<Report> {
    match Simulation::new(&disk.saved.bundle, name, scenario) {
        Ok(simulation) => {
            let run = simulation.run(&RunOptions { max_work: limit.max_events, ..RunOptions::default() });
            run_failures(&mut reporter.locator, &simulation, &run, limit)
        }
        Err(errors) => reporter.all(errors.into_iter().map(Problem::Field)),
    }
}

/// Empty if the run passed.
pub(super) fn run_failures(locator: &mut Locator, simulation: &Simulation, run: &Run, limit: &Limit) -> Vec<Report> {
    let (id, mut reports) = (simulation.id(), Vec::new());
    if run.has_unexpected_faults() {
        for fault in FaultReport::all(simulation, run) {
            reports.push(Report::of_fault(locator, &fault, &fault.when()));
        }
    }
    if run.ending == Ending::Limit {
        let message = format!("at {} s, {}", run.end.seconds(), limit.message());
        reports.push(Report { source: locator.field(&id, &FieldPath::default(), None), ..Report::error(message) });
        return reports;
    }
    for (index, (expected, verdict)) in simulation.scenario().expect.iter().zip(&run.expectations).enumerate() {
        let instead = match verdict.actual {
            _ if verdict.passed => continue,
            Actual::NotReached => format!("the run ended at {} s", run.end.seconds()),
            Actual::NotFinite => "it is no finite number".into(),
            Actual::Value(actual) => format!("it is {actual}"),
        };
        let message = format!("expected that {}, but {instead}", describe_expectation(expected));
        let source = locator.field(&id, &FieldPath::of("expect").join(index), None);
        reports.push(Report { source, ..Report::error(message) });
    }
    reports
}
