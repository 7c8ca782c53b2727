//! The report for a terminal.

use super::*;
use crate::columns::{aligned, printable};

impl Diff<'_> {
    pub fn text(&self) -> String {
        let project = (!self.project.is_empty()).then(|| format!("changed the project\n{}", fields(&self.project)));
        let assets = self.assets.iter().map(|AssetChange { id, status, old_name, fields: changes }| {
            let name = old_name.as_ref().map_or(id.name.to_string(), |old| format!("{old} -> {}", id.name));
            format!("{} {} {}\n{}", status.word(), id.kind.noun(), printable(&name), fields(changes))
        });
        let others = self.other_renamings().map(|Renaming { what, to, .. }| {
            printable(&format!("renamed {} {} -> {to}", what.noun(), what.name())) + "\n"
        });
        let changes: String = project.into_iter().chain(others).chain(assets).collect();
        let ending = self.method().into_iter().chain([self.headline()]).map(|line| line + "\n").collect();
        let sections = [changes].into_iter().chain(self.scenarios().into_iter().map(scenario)).chain([ending]);
        sections.filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

fn fields(changes: &[FieldChange]) -> String {
    let line = |FieldChange { field, before, after }: &FieldChange| {
        let [before, after] = [before, after].map(|value| value.as_deref().unwrap_or("not set"));
        printable(&format!("  {field}: {before} -> {after}")) + "\n"
    };
    changes.iter().map(line).collect()
}

fn scenario(comparison: &Comparison) -> String {
    let row = |metric: &Change| {
        let Figures { before, after, change, note } = metric.figures();
        vec![metric.metric.to_string(), before, "->".into(), after, change, note]
    };
    let metrics = aligned("  ", &comparison.changed_metrics().map(row).collect::<Vec<_>>());
    let remarks: String = comparison.remarks().iter().map(|remark| format!("  {}\n", printable(remark))).collect();
    format!("{}\n{metrics}{remarks}", printable(comparison.scenario.as_str()))
}
