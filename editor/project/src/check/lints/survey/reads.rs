//! What a live formula follows (V4).

use super::*;

/// A base or a snapshot, which no lasting modifier changes.
pub fn is_frozen(read: &Reference) -> bool {
    read.within.iter().any(|function| matches!(function, Function::Base | Function::Snapshot))
}

impl Survey<'_> {
    /// All that it names and is not frozen, in the calculations that it calls too.
    pub fn live_reads(&self, formula: &Formula) -> Vec<Reference> {
        let own = formula.references();
        let (mut pending, mut reads, mut called) = (Vec::from_iter(&own), Vec::new(), HashSet::new());
        while let Some(reference) = pending.pop() {
            match &reference.to {
                Referent::Asset(id) if id.kind == Kind::Calculation => {
                    if called.insert(id) {
                        let is_value = |inner: &&Reference| inner.path.0.first() != Some(&Segment::Field("actions"));
                        pending.extend(self.subject(id).into_iter().flat_map(Surveyed::references).filter(is_value));
                    }
                }
                _ if is_frozen(reference) => {}
                _ => reads.push(reference.clone()),
            }
        }
        reads
    }
}
