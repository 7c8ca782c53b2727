use gasworks_analysis::report::{FaultReport, describe_expectation};
use gasworks_core::authoring::*;
use gasworks_project::warnings;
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
    #[command(flatten)]
    limit: Limit,
}

pub fn run(Arguments { paths, format, limit }: &Arguments) -> Outcome {
    let (mut passed, mut failed, mut scenarios) = (0, 0, Vec::new());
    let (mut unreadable, mut warned) = (Vec::new(), Vec::new());
    for path in paths {
        let disk = match open(path) {
            Ok(disk) => disk,
            Err(Refusal::Unreadable(report)) => {
                unreadable.push(*report);
                continue;
            }
            Err(refusal) => return Err(refusal.print()),
        };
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
            if *format == Format::Text {
                let project = if paths.len() > 1 { format!("{}: ", path.display()) } else { String::new() };
                emit(&format!("{} {project}{name}\n", if failures.is_empty() { "ok    " } else { "FAILED" }))?;
                failures.iter().for_each(Report::print);
            }
            let reports: Vec<Value> = failures.iter().map(Report::json).collect();
            scenarios.push(json!({ "path": path.display().to_string(), "name": name, "passed": reports.is_empty(), "failures": reports }));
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
