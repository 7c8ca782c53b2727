//! Each time that a calculation ran, and what its nodes came to that time.

use std::ops::Range;

use gasworks_core::authoring::*;
use gasworks_project::edit::calculation_parts::Part;
use gasworks_project::edit::operands::{OperandKind, operands};
use rustc_hash::FxHashMap;

use crate::report::Recording;

/// One run of a calculation.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub time: Time,
    pub target: ActorId,
    /// The event that holds its inputs.
    event: EventId,
    /// In the trace. Those of the calculations that it calls are among them.
    inputs: Range<usize>,
    /// What `calc(…)` gave. With none, it was run by a Calculate action.
    result: Option<f64>,
}

/// What an action did in one hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ActionOutcome {
    /// Its condition was false, or it found nothing to act on.
    Nothing,
    Ran,
    Amount(f64),
}

/// In the order they happened. A `calc(…)` counts where the trace keeps what was read: in a write to an attribute,
/// or in another calculation.
pub fn hits(recording: &Recording, calculation: &AssetId) -> Vec<Hit> {
    let (names, mut hits) = (recording.names(), Vec::new());
    let mut calls: FxHashMap<(SiteId, Range<usize>), bool> = FxHashMap::default();
    for (id, event) in recording.numbered(0..recording.trace.events.len()) {
        let (Happening::Calculated { inputs, .. } | Happening::Wrote { inputs, .. }) = &event.happening else {
            continue;
        };
        let hit = |inputs, result| Hit { time: event.time, target: event.actor, event: id, inputs, result };
        if let Happening::Calculated { calculation: own, .. } = event.happening
            && names.calculation(own).matches(&calculation.name)
        {
            hits.push(hit(inputs.clone(), None));
            continue;
        }
        let mut start = inputs.start;
        for (place, input) in inputs.clone().zip(recording.trace.inputs.get(inputs.clone()).unwrap_or_default()) {
            let Some(span) = &input.span else { continue };
            let text = names.site(input.site).text.as_deref().and_then(|text| text.get(span.clone()));
            let Some(text) = text.filter(|text| text.contains('(')) else { continue };
            if *calls.entry((input.site, span.clone())).or_insert_with(|| is_call(text, &calculation.name)) {
                hits.push(hit(start..place, Some(input.value)));
                start = place + 1;
            }
        }
    }
    hits
}

fn is_call(text: &str, calculation: &Name) -> bool {
    let Ok(Expression { form: Form::Call(Function::Calc, arguments), .. }) = parse(text) else { return false };
    matches!(arguments.first().map(|first| &first.form), Some(Form::Word(name)) if name.matches(calculation))
}

/// The latest hit at a time, or else the first.
pub fn hit_at(hits: &[Hit], time: Option<Time>) -> usize {
    time.map_or(hits.len(), |time| hits.partition_point(|hit| hit.time <= time)).saturating_sub(1)
}

/// What one hit's nodes came to.
#[derive(Debug, Default)]
pub struct HitValues {
    /// By the folded keys of the nodes.
    values: FxHashMap<String, f64>,
    /// By index. `None` for a `calc(…)`, which runs no actions.
    actions: Option<FxHashMap<usize, ActionOutcome>>,
}

impl HitValues {
    pub fn new(recording: &Recording, calculation: &AssetId, hit: &Hit) -> Self {
        let mut values = Self::default();
        values.read(recording, calculation, hit.inputs.clone());
        match hit.result {
            Some(result) => _ = values.values.insert(Part::Result.key(), result),
            None => values.read_actions(recording, calculation, hit),
        }
        values
    }

    /// `None` for what that hit did not read.
    pub fn of(&self, part: &Part) -> Option<f64> {
        self.values.get(&fold(&part.key())).copied()
    }

    pub fn of_action(&self, index: usize) -> Option<ActionOutcome> {
        Some(self.actions.as_ref()?.get(&index).copied().unwrap_or(ActionOutcome::Nothing))
    }

    /// The first reading stands, since an action may change what a later one reads.
    fn read(&mut self, recording: &Recording, calculation: &AssetId, inputs: Range<usize>) {
        for input in recording.trace.inputs.get(inputs).unwrap_or_default() {
            let site = recording.names().site(input.site);
            if site.asset != *calculation {
                continue;
            }
            let mut note = |part: Part| _ = self.values.entry(fold(&part.key())).or_insert(input.value);
            if let (None, [Segment::Field("steps"), Segment::Key(step)]) = (&input.span, &site.path.0[..]) {
                note(Part::Step(step.clone()));
            }
            let whole = site.text.as_deref().unwrap_or_default();
            let text = input.span.clone().map_or(whole, |span| whole.get(span).unwrap_or_default());
            if let [only] = &operands(text)[..]
                && only.span.len() == text.len()
            {
                match &only.kind {
                    OperandKind::Local(name) => note(Part::Input(name.clone())),
                    OperandKind::Read(text) => note(Part::Read(text.clone())),
                    OperandKind::Literal { .. } => {}
                }
            }
        }
    }

    fn read_actions(&mut self, recording: &Recording, calculation: &AssetId, hit: &Hit) {
        let is_delayed =
            |action: &Action| matches!(action, Action::ApplyEffect { delay, .. } if *delay != Formula::default());
        let own = recording.bundle.get::<Calculation>(&calculation.name);
        let has_delays = own.is_some_and(|own| own.actions.iter().any(is_delayed));
        let end = if has_delays { recording.trace.events.len() } else { recording.count_until(hit.time) };
        let mut actions = FxHashMap::default();
        for event in
            recording.trace.events[hit.event.position()..end].iter().filter(|event| event.cause == Some(hit.event))
        {
            let Some(site) = event.action.map(|site| recording.names().site(site)) else { continue };
            let [Segment::Field("actions"), Segment::Index(index), ..] = site.path.0[..] else { continue };
            if site.asset != *calculation {
                continue;
            }
            let outcome = match &event.happening {
                Happening::Wrote { magnitude, inputs, .. } => {
                    self.read(recording, calculation, inputs.clone());
                    ActionOutcome::Amount(*magnitude)
                }
                Happening::Event { value, .. } | Happening::VariableSet { value, .. } => ActionOutcome::Amount(*value),
                _ => ActionOutcome::Ran,
            };
            actions.entry(index).or_insert(outcome);
        }
        self.actions = Some(actions);
    }
}
