use gasworks_analysis::report::counted;
use gasworks_core::authoring::Severity;
use gasworks_project::problems;
use serde_json::json;

use super::*;

#[derive(clap::Args)]
pub struct Arguments {
    /// A project folder or a bundle
    path: PathBuf,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

pub fn run(Arguments { path, deny_warnings, format }: &Arguments) -> Outcome {
    let (assets, reports) = match open(path) {
        Ok(disk) => (disk.saved.ids().count(), Report::all(&disk, problems(&disk.saved))),
        Err(Refusal::Unreadable(report)) => (0, vec![*report]),
        Err(refusal) => return Err(refusal.print()),
    };
    let errors = reports.iter().filter(|report| report.severity == Severity::Error).count();
    let warnings = reports.len() - errors;
    match format {
        Format::Text => {
            reports.iter().for_each(Report::print);
            emit(&format!(
                "{}: {}, {}\n",
                counted(assets, "asset"),
                counted(errors, "error"),
                counted(warnings, "warning")
            ))?;
        }
        Format::Json => {
            let diagnostics: Vec<_> = reports.iter().map(Report::json).collect();
            emit_json(
                &json!({ "assets": assets, "errors": errors, "warnings": warnings, "diagnostics": diagnostics }),
            )?;
        }
    }
    succeed_if(errors == 0 && !(*deny_warnings && warnings > 0))
}
