//! A run's faults, with the fields that they come from.

use gasworks_core::authoring::*;

use super::{counted, number};

#[derive(Clone, Debug, PartialEq)]
pub struct FaultReport {
    pub site: Site,
    pub fault: Fault,
    pub first: Time,
    pub count: usize,
    /// Its scenario counts faults in an expectation, so it fails nothing (K6).
    pub is_expected: bool,
}

impl FaultReport {
    pub fn new(
        simulation: &Simulation,
        FaultRecord { fault, site, first, count }: FaultRecord,
        is_expected: bool,
    ) -> Self {
        Self { site: simulation.names().site(site).clone(), fault, first, count, is_expected }
    }

    /// The earliest first.
    pub fn all(simulation: &Simulation, run: &Run) -> Vec<Self> {
        run.faults.iter().map(|record| Self::new(simulation, *record, run.expects_faults)).collect()
    }

    pub fn severity(&self) -> Severity {
        if self.is_expected { Severity::Warning } else { Severity::Error }
    }

    /// Whether the same thing goes wrong at the same field, in whichever run or version.
    pub fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(&self.fault) == std::mem::discriminant(&other.fault)
            && (&self.site.asset, &self.site.path) == (&other.site.asset, &other.site.path)
    }

    /// "at 1 s".
    pub fn at(&self) -> String {
        format!("at {} s", number(self.first.seconds()))
    }

    /// "at 1 s, and 2 more times".
    pub fn when(&self) -> String {
        let at = self.at();
        if self.count == 1 { at } else { format!("{at}, and {}", counted(self.count - 1, "more time")) }
    }

    /// As the window says it, without a full stop. `when` says when and how often it happened.
    pub fn sentence(&self, when: &str) -> String {
        format!("Fault in {} {when}: {}", self.site.asset.name, self.fault)
    }

    pub fn json(&self) -> serde_json::Value {
        let Site { asset, path, .. } = &self.site;
        serde_json::json!({
            "message": self.fault.to_string(),
            "kind": asset.kind,
            "asset": asset.name,
            "field": path.to_string(),
            "time": self.first.seconds(),
            "count": self.count,
            "expected": self.is_expected,
        })
    }
}
