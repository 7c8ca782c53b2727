//! What changed between two versions of a project, and what that did to its scenarios.

mod assets;
mod html;
mod json;
mod markdown;
mod plots;
mod text;

use gasworks_core::authoring::*;

use crate::balance::{Change, Comparison, Judgement};
use crate::report::{counted, listed};
pub use assets::{AssetChange, FieldChange, Status};

const COLUMNS: [&str; 4] = ["Metric", "Before", "After", "Change"];

/// A report, to be written by `text`, `json`, `markdown` or `html`.
pub struct Diff<'a> {
    bundles: [&'a Bundle; 2],
    comparisons: &'a [Comparison],
    /// The project's name and rules.
    pub project: Vec<FieldChange>,
    pub assets: Vec<AssetChange>,
}

impl<'a> Diff<'a> {
    /// `comparisons` are those of `balance::compare` for the same two bundles.
    pub fn new(before: &'a Bundle, after: &'a Bundle, comparisons: &'a [Comparison]) -> Self {
        let bundles = [before, after];
        Self { bundles, comparisons, project: assets::project_changes(bundles), assets: assets::asset_changes(bundles) }
    }

    /// The scenarios with something to tell. Those whose metrics moved come first, and mere noise last.
    fn scenarios(&self) -> Vec<&'a Comparison> {
        let mut changed: Vec<_> = self.comparisons.iter().filter(|comparison| !comparison.is_same()).collect();
        changed.sort_by_key(|comparison| (is_only_noise(comparison), changed_metrics(comparison).next().is_none()));
        changed
    }

    /// "2 assets changed and 1 added. 3 of 44 scenarios moved."
    fn headline(&self) -> String {
        let count = |status| self.assets.iter().filter(|asset| asset.status == status).count();
        let counts = [Status::Changed, Status::Added, Status::Removed].map(|status| (count(status), status.word()));
        let parts = counts.into_iter().filter(|(count, _)| *count > 0).enumerate().map(|(place, (count, word))| {
            format!("{} {word}", if place == 0 { counted(count, "asset") } else { count.to_string() })
        });
        let assets = if self.assets.is_empty() { "No asset changed".to_owned() } else { listed(parts, "and") };
        let scenarios = self.scenarios();
        let noisy = scenarios.iter().filter(|comparison| is_only_noise(comparison)).count();
        let noise = if noisy > 0 { format!(", and {noisy} changed only by noise") } else { String::new() };
        match self.comparisons.len() {
            0 => format!("{assets}. There are no scenarios to run."),
            all => format!("{assets}. {} of {} moved{noise}.", scenarios.len() - noisy, counted(all, "scenario")),
        }
    }

    /// How to read the figures, if any has an interval.
    fn method(&self) -> Option<String> {
        let measured = self.scenarios().into_iter().filter(|comparison| changed_metrics(comparison).next().is_some());
        let runs = measured.flat_map(|comparison| comparison.batches.iter().flatten()).map(|batch| batch.trials.len());
        runs.max().filter(|runs| *runs > 1).map(|runs| {
            format!("Both versions ran on the same {runs} seeds. Each ± is a 95% interval, of the runs that finished.")
        })
    }
}

fn is_only_noise(comparison: &Comparison) -> bool {
    comparison.remarks().is_empty() && comparison.metrics.iter().all(|change| change.judgement() != Judgement::Moved)
}

fn changed_metrics(comparison: &Comparison) -> impl Iterator<Item = &Change> {
    comparison.metrics.iter().filter(|change| change.judgement() != Judgement::Same)
}

/// A metric's row, in words.
struct Figures {
    before: String,
    after: String,
    change: String,
    /// The change as a share of the value before, or that it is only noise.
    note: String,
}

impl Figures {
    fn of(comparison: &Comparison, change: &Change) -> Self {
        let [before, after] = [(change.before, 0), (change.after, 1)].map(|(summary, side)| match summary {
            Some(summary) => summary.to_string(),
            None if comparison.batches[side].as_ref().is_ok_and(|batch| batch.metric(&change.metric).is_some()) => {
                "did not finish".to_owned()
            }
            None => "none".to_owned(),
        });
        let share = change.difference.zip(change.before).map(|(difference, old)| difference.mean / old.mean.abs());
        let note = match share {
            _ if change.judgement() == Judgement::Noise => "only noise".to_owned(),
            Some(share) if (0.0005..100.0).contains(&share.abs()) => format!("{:+.1}%", share * 100.0),
            _ => String::new(),
        };
        let signed = change.difference.map(|by| format!("{}{by}", if by.mean > 0.0 { "+" } else { "" }));
        Self { before, after, change: signed.unwrap_or_default(), note }
    }
}

/// The pieces of a sentence, and whether each stood between backticks.
fn pieces(sentence: &str) -> impl Iterator<Item = (&str, bool)> {
    sentence.split('`').zip([false, true].into_iter().cycle()).filter(|(piece, _)| !piece.is_empty())
}
