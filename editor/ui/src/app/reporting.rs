//! The balance report: worked out on other threads from the project as it was when asked for, and then written.

use std::path::PathBuf;

use egui::Context;
use gasworks_analysis::balance::{Findings, Method, Seeds, Stopped, Study};
use gasworks_core::authoring::{Name, Sweep};
use gasworks_exchange::{Destination, Replace, balance_report};
use intents::lab::Reporting;

use super::App;

const NOT_SAVED: &str = "The report was not saved";

impl App {
    pub(super) fn start_balance_report(&mut self, file: PathBuf, replace: Replace) {
        if let Err(error) =
            (Destination { file: &file, disk: self.document.disk(), replace }).check_for_balance_report()
        {
            return self.fail_to_write(NOT_SAVED, &error);
        }
        self.dialog = None;
        let study = Study {
            scenario: Name::default(),
            seeds: Seeds::new(Sweep::default().runs),
            method: Method::Overview(None),
        };
        let project = self.document.project().clone();
        self.lab.report = Some(Reporting { desk: Default::default(), project, study, file, replace });
    }

    pub(super) fn follow_balance_report(&mut self, ctx: &Context) {
        let Some(Reporting { desk, project, study, .. }) = &mut self.lab.report else { return };
        desk.catch_up(ctx, project, Some(study.clone()), &self.lab.answers, self.simulating.is_patient);
        let Some(Reporting { desk, file, replace, .. }) = self.lab.report.take_if(|it| it.desk.ending.is_some()) else {
            return;
        };
        match (desk.ending, desk.findings) {
            (Some(Ok(())), Some(Findings::Overview(overview))) => {
                let to = Destination { file: &file, disk: self.document.disk(), replace };
                match to.write_balance_report(&balance_report(&overview)) {
                    Err(error) => self.fail(NOT_SAVED, &error),
                    Ok(_) if overview.setbacks().next().is_none() => {
                        self.notify(ctx, format!("Saved {}", file.display()))
                    }
                    Ok(_) => self.warn(ctx, format!("Saved {}, but parts of it could not be run", file.display())),
                }
            }
            (Some(Err(stopped)), _) if stopped != Stopped::Cancelled => self.fail(NOT_SAVED, &stopped),
            _ => {}
        }
    }
}
