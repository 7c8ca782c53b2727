//! Runs exports: one that is asked for, or those that a project lists.

use std::path::Path;

use gasworks_core::authoring::{Bundle, Export};
use gasworks_project::disk::exports;
use gasworks_project::{Disk, ExportFormat, Problem, Project, SettingFlaw, export_blockers, read_text, rewrite};

use super::output::{Destination, OutputError, Replace, Written};
use super::unreal::{curve_csv, tag_ini_merge};
use super::{bevy_tags, bundle, rust, workbook};

/// A project that has been found free of errors.
pub struct Exporter<'p>(&'p Project);

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("{}", .0.message)]
    Entry(SettingFlaw),
    /// The format cannot hold what the project has.
    #[error("{0}")]
    Unfit(String),
    #[error(transparent)]
    Output(#[from] OutputError),
}

impl<'p> Exporter<'p> {
    /// A project with errors is refused, with those errors.
    pub fn of(project: &'p Project) -> Result<Self, Vec<Problem>> {
        let errors = export_blockers(project);
        if errors.is_empty() { Ok(Self(project)) } else { Err(errors) }
    }

    /// Refuses an export that its reader would not take whole.
    pub fn check(&self, format: ExportFormat, file: Option<&Path>) -> Result<(), ExportError> {
        let flaw = if format == ExportFormat::UnrealCurves { curve_csv::lost_row(&self.0.bundle, file) } else { None };
        flaw.map_or(Ok(()), |flaw| Err(ExportError::Unfit(flaw)))
    }

    /// `file` is where it will go, whose name may pick a curve table.
    pub fn bytes(
        &self,
        format: ExportFormat,
        with_scenarios: bool,
        file: Option<&Path>,
    ) -> Result<Vec<u8>, ExportError> {
        let bundle = bundle::for_a_game(&self.0.bundle, with_scenarios && format.is_bundle());
        let text = match format {
            ExportFormat::Ron => bundle.to_ron(),
            ExportFormat::Json => bundle.to_json(),
            ExportFormat::Schema => Bundle::json_schema(),
            ExportFormat::Rust => rust::constants(&bundle),
            ExportFormat::BevyTags => bevy_tags::table(&bundle),
            ExportFormat::UnrealTags => tag_ini_merge::fresh(&bundle),
            ExportFormat::UnrealCurves => {
                curve_csv::write(&bundle, file).expect("rows of one length are written to memory")
            }
            ExportFormat::Workbook => return workbook::writing::write(self.0).map_err(ExportError::Unfit),
        };
        Ok(text.into_bytes())
    }

    /// The same for a format that [is text](ExportFormat::is_text), none of which can fail.
    pub fn text(&self, format: ExportFormat, with_scenarios: bool, file: Option<&Path>) -> String {
        String::from_utf8_lossy(&self.bytes(format, with_scenarios, file).unwrap_or_default()).into_owned()
    }

    pub fn write(&self, format: ExportFormat, with_scenarios: bool, to: &Destination) -> Result<Written, ExportError> {
        self.check(format, Some(to.file))?;
        if !format.is_text() {
            let bytes = self.bytes(format, with_scenarios, Some(to.file))?;
            return Ok(to.write_bytes(&bytes, || workbook::writing::objection(to.file))?);
        }
        if format == ExportFormat::UnrealTags
            && let Ok(old) = read_text(to.file)
            && !old.contains('\0')
            && (format.suits(to.file) || tag_ini_merge::is_about_tags(&old))
        {
            to.check_not_own()?;
            let merged = tag_ini_merge::merged(&old, &bundle::for_a_game(&self.0.bundle, false));
            return Ok(if merged == old { Written::AlreadyThere } else { to.outcome(rewrite(to.file, &merged))? });
        }
        let text = self.text(format, with_scenarios, Some(to.file));
        Ok(to.write(&text, |old| self.objection(format, with_scenarios, to.file, old))?)
    }

    /// Why `old` may not be replaced.
    fn objection(&self, format: ExportFormat, with_scenarios: bool, file: &Path, old: &str) -> Option<String> {
        let bundle = &self.0.bundle;
        let is_earlier = match format {
            ExportFormat::Ron | ExportFormat::Json => match bundle::earlier_export(old, format) {
                Some(old) if bundle::loses_scenarios(&old, bundle, with_scenarios) => {
                    return Some("it holds scenarios that this export does not".into());
                }
                old => old.is_some(),
            },
            ExportFormat::Schema => bundle::is_schema(old),
            ExportFormat::Rust => old.starts_with(rust::HEADER),
            ExportFormat::BevyTags => bevy_tags::is_earlier_export(old),
            // Any ini that is text has been merged with, and no workbook is text.
            ExportFormat::UnrealTags | ExportFormat::Workbook => false,
            ExportFormat::UnrealCurves => match curve_csv::earlier_export(old) {
                Some(old) => return curve_csv::objection(&old, bundle, file),
                None => false,
            },
        };
        (!is_earlier).then(|| format!("it is not an earlier `{}` export", format.about().name))
    }

    /// Runs the project's own exports. One that fails does not stop the others. The list may be a stranger's, so
    /// it never forces.
    pub fn run_listed(
        &self,
        disk: &Disk,
        is_wanted: impl Fn(&Export) -> bool,
    ) -> Vec<(&'p Export, Result<Written, ExportError>)> {
        let run = |entry: &Export, format: Result<ExportFormat, SettingFlaw>| {
            let file = disk.path.join(exports::file_of(entry));
            let to = Destination { file: &file, disk: Some(disk), replace: Replace::EarlierOutput };
            let format = format.map_err(ExportError::Entry)?;
            // Only someone who names a file themselves may start a section of tags in it.
            if format == ExportFormat::UnrealTags
                && read_text(&file).is_ok_and(|old| !old.trim().is_empty() && !tag_ini_merge::is_about_tags(&old))
            {
                return Err(OutputError::InTheWay { file, reason: "it has no section of tags".into() }.into());
            }
            self.write(format, false, &to)
        };
        let entries = self.0.exports.iter().zip(exports::check(&self.0.exports));
        entries.filter(|(entry, _)| is_wanted(entry)).map(|(entry, format)| (entry, run(entry, format))).collect()
    }
}
