//! The report for a script.

use gasworks_analysis::balance::{Batch, Shift};
use serde::Serialize;
use serde_json::{Value, json};

use super::*;
use crate::sweep::{runs_json, summary_json};

#[derive(Serialize)]
struct DiffJson<'a> {
    project: &'a [FieldChange],
    assets: Vec<Value>,
    renamed: Vec<Value>,
    scenarios: Vec<Value>,
    unchanged: Vec<&'a Name>,
}

impl Diff<'_> {
    pub fn json(&self) -> impl Serialize {
        let asset = |AssetChange { id, status, old_name, fields }: &AssetChange| {
            let mut asset = json!({ "kind": id.kind, "name": id.name, "status": status.word(), "fields": fields });
            if let Some(old) = old_name {
                asset["from"] = json!(old);
            }
            asset
        };
        let rename = |Renaming { what, to, .. }: &Renaming| {
            let kind = RenameKind::of(what).map_or(what.noun().to_owned(), RenameKind::word);
            json!({ "kind": kind, "from": what.name(), "to": to })
        };
        let unchanged = self.comparisons.iter().filter(|comparison| comparison.is_uneventful());
        DiffJson {
            project: &self.project,
            assets: self.assets.iter().map(asset).collect(),
            renamed: self.renamings.iter().map(rename).collect(),
            scenarios: self.scenarios().into_iter().map(scenario).collect(),
            unchanged: unchanged.map(|comparison| &comparison.scenario).collect(),
        }
    }
}

fn scenario(comparison: &Comparison) -> Value {
    let counts = |batch: &Batch| runs_json(batch.tally(), &batch.faults);
    let [before, after] = comparison.batches.each_ref().map(|batch| batch.as_ref().ok().map(counts));
    let metric = |change: &Change| {
        let [before, after] = change.summaries().map(summary_json);
        json!({
            "name": change.metric,
            "before": before,
            "after": after,
            "change": summary_json(change.difference),
            "noise": change.judgement == Judgement::Noise,
            "verdict": <&str>::from(change.judgement),
        })
    };
    let expectation = |Shift { expectation: Expectation { at, that, .. }, passes, .. }: &Shift| {
        let [before, after] = passes.map(|share| share.map(|(passed, runs)| json!({ "passed": passed, "runs": runs })));
        json!({ "at": at.map(|at| at.0), "that": that.to_string(), "before": before, "after": after })
    };
    json!({
        "name": comparison.scenario,
        "before": before,
        "after": after,
        "metrics": comparison.changed_metrics().map(metric).collect::<Value>(),
        "expectations": comparison.expectations.iter().map(expectation).collect::<Value>(),
        "remarks": comparison.remarks(),
    })
}
