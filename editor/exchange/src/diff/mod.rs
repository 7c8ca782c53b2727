//! What changed between two versions of a project, and what that did to its scenarios.

mod assets;
mod html;
mod json;
mod markdown;
mod plots;
mod text;

use gasworks_analysis::balance::{Change, Comparison, Figures, Judgement};
use gasworks_analysis::report::{counted, listed};
use gasworks_core::authoring::*;
use gasworks_project::refactor::rename::{Aligned, Renaming, with_names_of};

pub use assets::{AssetChange, FieldChange, Status};

const COLUMNS: [&str; 4] = ["Metric", "Before", "After", "Change"];

/// A report, to be written by `text`, `json`, `markdown` or `html`.
pub struct Diff<'a> {
    /// With the names of the one after.
    before: Bundle,
    after: &'a Bundle,
    renamings: Vec<Renaming>,
    comparisons: &'a [Comparison],
    /// The project's name and rules.
    pub project: Vec<FieldChange>,
    pub assets: Vec<AssetChange>,
}

impl<'a> Diff<'a> {
    /// `comparisons` are those of `balance::compare` for the same two bundles.
    pub fn new(before: &'a Bundle, after: &'a Bundle, comparisons: &'a [Comparison]) -> Self {
        let Aligned { bundle: before, renamings } = with_names_of(before, after);
        let bundles = [&before, after];
        let (project, assets) = (assets::project_changes(bundles), assets::asset_changes(bundles, &renamings));
        Self { before, after, renamings, comparisons, project, assets }
    }

    fn bundles(&self) -> [&Bundle; 2] {
        [&self.before, self.after]
    }

    /// Those of attributes, curves and tags, which are not among the assets.
    fn other_renamings(&self) -> impl Iterator<Item = &Renaming> {
        self.renamings.iter().filter(|renaming| !matches!(renaming.what, Referent::Asset(_)))
    }

    fn scenarios(&self) -> Vec<&'a Comparison> {
        Comparison::worth_telling(self.comparisons)
    }

    /// "2 assets changed and 1 added. 3 of 44 scenarios moved."
    fn headline(&self) -> String {
        let count = |status| self.assets.iter().filter(|asset| asset.status == status).count();
        let counts = [Status::Changed, Status::Renamed, Status::Added, Status::Removed]
            .map(|status| (count(status), status.word()));
        let parts = counts.into_iter().filter(|(count, _)| *count > 0).enumerate().map(|(place, (count, word))| {
            format!("{} {word}", if place == 0 { counted(count, "asset") } else { count.to_string() })
        });
        let mut assets = if self.assets.is_empty() { "No asset changed".to_owned() } else { listed(parts, "and") };
        let mut others = Vec::new();
        for noun in ["attribute", "curve", "tag"] {
            if let count @ 1.. = self.other_renamings().filter(|renaming| renaming.what.noun() == noun).count() {
                others.push(counted(count, noun));
            }
        }
        if !others.is_empty() {
            assets += &format!(". {} renamed", listed(others, "and"));
        }
        if self.comparisons.is_empty() {
            return format!("{assets}. There are no scenarios to run.");
        }
        let judged = |judgement| self.comparisons.iter().filter(|one| one.judgement() == judgement).count();
        let all = counted(self.comparisons.len(), "scenario");
        let mut headline = format!("{assets}. {} of {all} moved", judged(Judgement::Moved));
        if let noisy @ 1.. = judged(Judgement::Noise) {
            headline += &format!(", and {noisy} changed only by noise");
        }
        if let unknown @ 1.. = judged(Judgement::Unknown) {
            headline += &format!(". For {unknown} it is not known, since some runs did not finish");
        }
        if let failed @ 1.. = self.comparisons.iter().filter(|one| one.has_failed()).count() {
            headline += &format!(". {failed} failed with a fault");
        }
        headline + "."
    }

    /// How to read the figures, if any has an interval.
    fn method(&self) -> Option<String> {
        let measured = self.scenarios().into_iter().filter(|comparison| comparison.changed_metrics().next().is_some());
        let runs = measured.flat_map(|comparison| comparison.batches.iter().flatten()).map(|batch| batch.trials.len());
        runs.max()
            .filter(|runs| *runs > 1)
            .map(|runs| format!("Both versions ran on the same {runs} seeds. Each ± is a 95% interval."))
    }
}

/// The pieces of a sentence, and whether each stood between backticks.
fn pieces(sentence: &str) -> impl Iterator<Item = (&str, bool)> {
    sentence.split('`').zip([false, true].into_iter().cycle()).filter(|(piece, _)| !piece.is_empty())
}
