//! The observer that makes a trace. It alone knows what caused what.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::*;
use crate::library::code::{Code, Label};
use crate::library::*;
use crate::sim::clock::Time;
use crate::sim::ids::Age;
use crate::sim::values::Context;

/// A runaway loop over long formulas would otherwise fill the memory before the run's limit.
const MAX_INPUTS: usize = 5_000_000;

/// Something that goes on later, as a result of what made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    OfAge(Age),
    OfRun(u64),
}

/// The event that whatever happens next is a result of, and the action whose own doing that is.
type Lineage = (Option<EventId>, Option<SiteId>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Recorder {
    pub trace: Trace,
    /// How many events it has room for.
    pub room: usize,
    pub(super) pause_after: Option<EventId>,
    /// The world as it was at the pause.
    pub moment: Option<Moment>,
    lineage: Lineage,
    outer_lineages: Vec<Lineage>,
    kept_lineages: FxHashMap<Cause, Lineage>,
    /// Whether reads go into the trace's inputs at the moment.
    is_taking_inputs: bool,
    /// The failed checks whose event is still to come.
    pub(super) unclaimed: Vec<Check>,
    /// A rotation is being tried, whose failures are not recorded (R4).
    pub(super) is_quiet: bool,
    /// The attribute that the latest cost to fail was short of.
    short_of: Option<AttributeId>,
    /// For each rule that is starving, its place in the trace.
    starving: FxHashMap<(ActorId, usize), usize>,
    pub(super) followed_rules: rule_waits::FollowedRules,
    /// Formulas are being evaluated that the run itself did not need.
    pub(super) skips_samples: bool,
    /// Each count of a tag that `RemoveTag` can take back, with the event that gave it.
    pub(super) loose_tags: FxHashMap<ActorId, Vec<(TagId, Option<EventId>)>>,
    /// For each swing and projectile, the nearest that it has come to its flow's target, up to a time.
    pub(super) nearest: FxHashMap<Age, (f64, Time)>,
    /// For each actor, the projectiles that were launched at it. Some may have landed.
    pub(super) aimed_at: FxHashMap<ActorId, Vec<Age>>,
    /// For each projectile, its place among the flights, and for each open area, its place among the zones.
    pub(super) flights: FxHashMap<Age, usize>,
    pub(super) zones: FxHashMap<Age, usize>,
}

impl Recorder {
    pub fn new(room: usize, pause_after: Option<EventId>) -> Self {
        Self { room, pause_after, ..Self::default() }
    }

    /// One that knows where things came from, and has no room for events.
    pub(super) fn fork(&self) -> Self {
        Self { kept_lineages: self.kept_lineages.clone(), loose_tags: self.loose_tags.clone(), ..Self::default() }
    }

    /// Those that have failed since the latest event.
    pub fn take_checks(&mut self) -> Vec<Check> {
        std::mem::take(&mut self.unclaimed)
    }

    pub fn finish(mut self) -> Trace {
        // The tests that a swing skipped were noted late.
        self.trace.spatial.probes.sort_by_key(|probe| {
            let tip = probe.shape.to;
            (probe.time, probe.owner, probe.site, tip.0.to_bits(), tip.1.to_bits())
        });
        self.trace
    }

    /// Gives it its cause and its action.
    #[inline]
    pub(super) fn tell(&mut self, event: Event) -> Option<EventId> {
        self.push(Event { cause: self.lineage.0, action: self.lineage.1, ..event })
    }

    #[inline]
    pub fn push(&mut self, event: Event) -> Option<EventId> {
        let claims = !self.unclaimed.is_empty() && !matches!(event.happening, Happening::Fault { .. });
        if self.trace.events.len() >= self.room {
            self.trace.is_cut_short = true;
            self.unclaimed.clear();
            return None;
        }
        let id = EventId::at(self.trace.events.len());
        self.trace.events.push(event);
        if claims {
            self.trace.checks.push((id, std::mem::take(&mut self.unclaimed)));
        }
        Some(id)
    }

    #[inline(never)]
    pub(super) fn enter(&mut self, cause: Option<EventId>, action: Option<SiteId>) {
        self.outer_lineages.push(std::mem::replace(&mut self.lineage, (cause, action)));
    }

    #[inline(never)]
    pub(super) fn leave(&mut self) {
        self.lineage = self.outer_lineages.pop().unwrap_or_default();
    }

    fn input(&mut self, input: Input) {
        if self.is_taking_inputs && !self.trace.is_cut_short && self.trace.inputs.len() < MAX_INPUTS {
            self.trace.inputs.push(input);
        }
    }
}

/// Causes.
impl Sim<'_> {
    #[inline(always)]
    pub fn recorder(&self) -> Option<&Recorder> {
        self.observer.recorder()
    }

    /// Does nothing without a trace.
    #[inline(always)]
    pub fn record<R: Default>(&mut self, record: impl FnOnce(&mut Recorder) -> R) -> R {
        let Some(recorder) = self.observer.recorder_mut() else { return R::default() };
        // So that an untraced run keeps nothing at hand for it.
        std::hint::cold_path();
        record(recorder)
    }

    #[inline(always)]
    pub fn cause(&self) -> Option<EventId> {
        self.recorder()?.lineage.0
    }

    /// Of all that the chain does from here on.
    #[inline(always)]
    pub fn set_cause(&mut self, cause: Option<EventId>) {
        self.record(|recorder| recorder.lineage = (cause, None));
    }

    #[inline(always)]
    pub(in crate::sim) fn with_cause(&mut self, cause: Option<EventId>, run: impl FnOnce(&mut Self)) {
        self.record(|recorder| recorder.enter(cause, recorder.lineage.1));
        run(self);
        self.record(Recorder::leave);
    }

    /// Marks what `run` tells of directly as this action's doing.
    #[inline(always)]
    pub(in crate::sim) fn doing(&mut self, action: SiteId, run: impl FnOnce(&mut Self)) {
        self.record(|recorder| recorder.enter(recorder.lineage.0, Some(action)));
        run(self);
        self.record(Recorder::leave);
    }

    /// Remembers the current cause, for when this entry, wait or run resumes.
    #[inline(always)]
    pub(in crate::sim) fn keep_cause(&mut self, of: Cause) {
        #[inline(never)]
        fn keep(recorder: &mut Recorder, of: Cause) {
            if recorder.trace.is_cut_short {
                recorder.kept_lineages.remove(&of);
            } else {
                recorder.kept_lineages.insert(of, recorder.lineage);
            }
        }
        self.record(|recorder| keep(recorder, of));
    }

    pub fn kept_cause(&self, of: Cause) -> Option<EventId> {
        self.recorder()?.kept_lineages.get(&of)?.0
    }

    #[inline(always)]
    pub(in crate::sim) fn resume_cause(&mut self, of: Cause) {
        if self.is_traced() {
            self.set_cause(self.kept_cause(of));
        }
    }

    pub(in crate::sim) fn resume_cause_and_action(&mut self, of: Cause) {
        self.record(|recorder| recorder.lineage = recorder.kept_lineages.get(&of).copied().unwrap_or_default());
    }

    /// Under the event that tells of it.
    pub(in crate::sim) fn note_loose_tag(&mut self, actor: ActorId, tag: TagId, add: bool) {
        self.record(|recorder| {
            let held = recorder.loose_tags.entry(actor).or_default();
            if add {
                held.push((tag, recorder.lineage.0));
            } else if let Some(latest) = held.iter().rposition(|(held, _)| *held == tag) {
                held.remove(latest);
            }
        });
    }
}

/// What formulas read and give.
impl Sim<'_> {
    /// Also gives where in the trace the values that `evaluate` read are kept.
    #[inline(always)]
    pub(in crate::sim) fn with_inputs<R>(&mut self, evaluate: impl FnOnce(&mut Self) -> R) -> (R, Range<u32>) {
        let start = self.begin_inputs(true);
        let result = evaluate(self);
        (result, start..self.begin_inputs(false))
    }

    /// Returns where the next will be.
    #[inline(always)]
    pub(super) fn begin_inputs(&mut self, takes_them: bool) -> u32 {
        self.record(|recorder| {
            recorder.is_taking_inputs = takes_them;
            recorder.trace.inputs.len() as u32
        })
    }

    /// Looks at a formula again, to keep what it reads.
    pub(in crate::sim) fn note_inputs_of(&mut self, code: &Code, context: &Context) -> Range<u32> {
        if !self.is_traced() {
            return 0..0;
        }
        self.with_inputs(|this| this.look_at(code, context)).1
    }

    /// For the trace alone. A draw for that has no bearing on the run.
    pub(super) fn look_at(&mut self, code: &Code, context: &Context) -> f64 {
        let is_random = self.tally.is_random;
        let value = self.dry_run(context.spec.source, |this| this.evaluate(code, context));
        self.tally.is_random = is_random;
        value
    }

    /// Tells a trace of the first few of those that `order` has ranked, and returns its events.
    pub(in crate::sim) fn note_picks(
        &mut self,
        ranked: &[(f64, ActorId)],
        limit: u32,
        order: &Code,
        context: &Context,
    ) -> Vec<Option<EventId>> {
        let (among, site, mut picks) = (ranked.len() as u32, order.site, Vec::new());
        for (place, &(value, target)) in (0..if self.is_traced() { limit } else { 0 }).zip(ranked) {
            let inputs = self.note_inputs_of(order, &context.at_target(target));
            picks.push(self.tell(context.spec.source, Happening::Picked { target, place, among, value, site, inputs }));
        }
        picks
    }

    /// Of an evaluation that came to nothing.
    pub(in crate::sim) fn forget_inputs(&mut self, inputs: Range<u32>) {
        self.record(|recorder| recorder.trace.inputs.truncate(inputs.start as usize));
    }

    /// Out of the trace.
    pub(super) fn take_inputs(&mut self, first: u32) -> Vec<Input> {
        self.begin_inputs(false);
        self.record(|recorder| recorder.trace.inputs.split_off(first as usize))
    }

    #[inline]
    pub(in crate::sim) fn note_input(&mut self, label: &Label, value: f64) {
        if label.span.is_some() {
            self.record(|recorder| recorder.input(Input { site: label.site, span: label.span.clone(), value }));
        }
    }

    pub(in crate::sim) fn note_step(&mut self, site: SiteId, value: f64) {
        self.record(|recorder| recorder.input(Input { site, span: None, value }));
    }

    pub(in crate::sim) fn note_sample(&mut self, site: SiteId, value: f64) {
        self.record(|Recorder { trace: Trace { samples, .. }, skips_samples, .. }| {
            if *skips_samples {
                return;
            }
            if samples.len() <= site.index() {
                samples.resize(site.index() + 1, None);
            }
            let range = samples[site.index()].get_or_insert(Samples { least: value, most: value });
            *range = Samples { least: range.least.min(value), most: range.most.max(value) };
        });
    }

    /// Lets the trace show what the effect's `ui` text says.
    #[inline]
    pub(in crate::sim) fn sample_ui_text(&mut self, definition: &EffectDef, context: &Context) {
        if self.is_traced() {
            for placeholder in &definition.placeholders {
                self.look_at(placeholder, context);
            }
        }
    }
}

/// Starving.
impl Sim<'_> {
    pub(in crate::sim) fn note_shortfall(&mut self, attribute: AttributeId) {
        self.record(|recorder| recorder.short_of = Some(attribute));
    }

    /// Of a rotation's rule. It stays as this leaves it until it is next tried.
    #[inline]
    pub(in crate::sim) fn note_try(
        &mut self,
        actor: ActorId,
        rule: usize,
        starves: bool,
        is_thinking: bool,
        next_think: Time,
    ) {
        let now = self.now();
        self.record(|Recorder { trace, starving, short_of, .. }| {
            let short_of = if starves { *short_of } else { None };
            if let Some(&place) = starving.get(&(actor, rule)) {
                let open = &mut trace.starved[place];
                if short_of == Some(open.attribute) {
                    return;
                }
                open.until = Some(if is_thinking && open.from < now { now } else { next_think });
                starving.remove(&(actor, rule));
            }
            if let Some(attribute) = short_of
                && !trace.is_cut_short
            {
                starving.insert((actor, rule), trace.starved.len());
                trace.starved.push(Starvation { actor, attribute, from: now, until: None });
            }
        });
    }
}
