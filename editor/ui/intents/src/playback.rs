//! The playhead that all views share, and what is being asked and shown there.

use gasworks_analysis::balance::Variation;
use gasworks_analysis::preview::Live;
use gasworks_analysis::report::why::Question;
use gasworks_analysis::report::{Category, Filter};
use gasworks_core::authoring::{AssetId, Name, Tag};

pub const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

#[derive(Clone, Debug)]
pub struct Playback {
    /// `None` stays at the end of the run, however long that is.
    pub time: Option<f64>,
    pub is_playing: bool,
    pub speed: f64,
    /// The seconds in sight. `None` is all of them.
    pub window: Option<(f64, f64)>,
    /// The latest is the one on show.
    pub questions: Vec<Question>,
    pub lanes: Filter,
    pub log: Filter,
    pub plots: Vec<String>,
    pub live: Option<Live>,
    /// A scenario that stays in the preview, whatever is in front.
    pub pinned: Option<AssetId>,
    /// The fight that was picked from a batch or a sweep.
    pub variation: Option<Variation>,
    pub shows_bands: bool,
    /// Along the axis, if the run has any.
    pub counts_turns: bool,
    /// The actor whose client is drawn against the server, and its one-way latency in seconds.
    pub client: Option<(Name, f64)>,
}

impl Default for Playback {
    fn default() -> Self {
        let (time, is_playing, window, questions, plots, live, pinned, variation, shows_bands) = Default::default();
        let (lanes, log) = (Filter::hiding(&[Category::Tags, Category::Cues]), Filter::hiding(&[Category::Steps]));
        Self {
            time,
            is_playing,
            speed: 1.0,
            window,
            questions,
            lanes,
            log,
            plots,
            live,
            pinned,
            variation,
            shows_bands,
            counts_turns: true,
            client: None,
        }
    }
}

pub enum Control {
    Seek(f64),
    /// Puts the playhead away, so that the stage shows the whole run at once.
    Summarise,
    /// Also moves the playhead, if it has a time.
    Ask(Question, Option<f64>),
    AskAgain,
    Speed(f64),
    Window(Option<(f64, f64)>),
    FilterLanes(Filter),
    FilterLog(Filter),
    Plots(Vec<String>),
    PlayAs(Name),
    Hold(Tag, bool),
    StopPlaying,
    Client(Option<(Name, f64)>),
    /// Goes back to the scenario as it is written.
    Unvary,
}

impl Playback {
    pub fn time(&self, end: f64) -> f64 {
        self.time.map_or(end, |time| time.clamp(0.0, end))
    }

    /// Forgets what belonged to another run.
    pub fn start_over(&mut self) {
        *self = Self {
            speed: self.speed,
            lanes: self.lanes.clone(),
            log: self.log.clone(),
            pinned: self.pinned.take(),
            variation: self.variation.take(),
            shows_bands: self.shows_bands,
            client: self.client.take(),
            ..Self::default()
        };
    }

    pub fn control(&mut self, control: Control) {
        match control {
            // What has been played cannot be played over.
            Control::Seek(_) | Control::Ask(..) if self.live.is_some() && self.is_playing => {}
            Control::Summarise => (self.time, self.is_playing) = (None, false),
            Control::Seek(time) => (self.time, self.is_playing) = (Some(time.max(0.0)), false),
            Control::Ask(question, time) => {
                (self.time, self.is_playing) = (time.or(self.time), false);
                self.questions.pop_if(|last| *last == question);
                self.questions.push(question);
            }
            Control::AskAgain => {
                self.questions.pop();
                if let Some(Question::Event(key)) = self.questions.last() {
                    self.time = Some(key.time.seconds());
                }
            }
            Control::Speed(speed) => self.speed = speed,
            Control::Window(window) => self.window = window,
            Control::FilterLanes(filter) => self.lanes = filter,
            Control::FilterLog(filter) => self.log = filter,
            Control::Plots(plots) => self.plots = plots,
            Control::PlayAs(actor) => {
                (self.live, self.time, self.window, self.is_playing) = (Some(Live::new(actor)), Some(0.0), None, true)
            }
            Control::Hold(input, is_down) => {
                self.live.iter_mut().for_each(|live| live.set(&input, is_down, self.time.unwrap_or(0.0)))
            }
            Control::Client(client) => self.client = client,
            Control::Unvary => self.variation = None,
            Control::StopPlaying => (self.live, self.is_playing) = (None, false),
        }
    }

    pub fn toggle(&mut self, end: f64) {
        self.is_playing ^= true;
        let played =
            self.live.as_ref().map(|live| live.steps.last().and_then(|step| step.at.constant()).unwrap_or(0.0));
        if let Some(played) = played.filter(|_| self.is_playing) {
            self.time = Some(self.time(end).max(played));
        } else if self.is_playing && self.time(end) >= end {
            self.time = Some(0.0);
        }
    }

    pub fn advance(&mut self, seconds: f64, end: f64) {
        let time = self.time(end) + seconds * self.speed;
        (self.time, self.is_playing) = (Some(time.min(end)), time < end);
        self.keep_in_sight(end);
    }

    pub fn keep_in_sight(&mut self, end: f64) {
        let time = self.time(end);
        if let Some((from, until)) = self.window.filter(|(from, until)| time < *from || time > *until) {
            let start = time - (until - from) * 0.1;
            self.window = Some((start, start + until - from));
        }
    }

    /// `about` stays where it is on the screen.
    pub fn zoomed(&self, factor: f64, about: f64, end: f64) -> Option<(f64, f64)> {
        let (from, until) = self.sight(end);
        let factor = factor.min((until - from) / 0.01);
        Self::within((about - (about - from) / factor, about + (until - about) / factor), end)
    }

    /// With a little at both ends, to show the values before and after all that happens.
    pub fn sight(&self, end: f64) -> (f64, f64) {
        self.window.and_then(|window| Self::within(window, end)).unwrap_or((-0.025 * end, 1.012 * end))
    }

    pub fn within((from, until): (f64, f64), end: f64) -> Option<(f64, f64)> {
        let span = until - from;
        let from = from.min(end - 0.988 * span).max(-0.025 * span);
        (span < end).then_some((from, from + span))
    }
}
