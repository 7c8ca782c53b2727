//! The state at the playhead, and the answer to the question that has been asked there.

use std::sync::Arc;

use gasworks_core::authoring::*;

use crate::report::Recording;
use crate::report::why::{Explanation, Question, explain};

#[derive(Clone, Debug)]
pub struct Inquiry {
    pub recording: Arc<Recording>,
    pub time: Time,
    pub question: Option<Question>,
}

impl PartialEq for Inquiry {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.recording, &other.recording) && (self.time, &self.question) == (other.time, &other.question)
    }
}

pub struct Inspection {
    /// The run that its ids belong to, which for a moment after an edit is not the preview's.
    pub recording: Arc<Recording>,
    pub moment: Moment,
    pub explanation: Option<Explanation>,
}

/// Follows a playhead that moves forward through a large run, without starting that over for each moment.
#[derive(Default)]
pub struct Inspector(Playthrough);

impl Inspector {
    pub fn inspect(&mut self, inquiry: &Inquiry) -> Inspection {
        let Inquiry { recording, time, .. } = inquiry;
        if !recording.is_large() {
            *self = Self::default();
            return inspect(inquiry);
        }
        inspect_with(inquiry, || self.0.moment(&recording.simulation, &recording.options, *time))
    }
}

pub fn inspect(inquiry: &Inquiry) -> Inspection {
    inspect_with(inquiry, || None)
}

fn inspect_with(
    Inquiry { recording, time, question }: &Inquiry,
    resume: impl FnOnce() -> Option<Moment>,
) -> Inspection {
    let is_past_the_trace =
        recording.trace.is_cut_short && recording.count_until(*time) == recording.trace.events.len();
    let last_event = EventId::from_position(recording.trace.events.len().saturating_sub(1));
    let moment = if is_past_the_trace {
        recording.moment(Pause::After(last_event))
    } else {
        resume().unwrap_or_else(|| recording.moment(Pause::At(*time)))
    };
    let explanation = question.as_ref().map(|question| {
        // A value may change again in the same instant.
        let event = if let Question::Event(key) = question { recording.find(key) } else { None };
        let change = event.filter(|event| matches!(recording.trace.event(*event).happening, Happening::Changed { .. }));
        explain(
            recording,
            change.map(|change| recording.moment(Pause::After(change))).as_ref().unwrap_or(&moment),
            question,
        )
    });
    Inspection { recording: recording.clone(), moment, explanation }
}
