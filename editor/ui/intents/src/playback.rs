//! The playhead that all views share, and what is being asked and shown there.

use std::collections::HashMap;

use egui::{Context, Id, Key};
use gasworks_analysis::balance::Variation;
use gasworks_analysis::preview::Live;
use gasworks_analysis::report::why::Question;
use gasworks_analysis::report::{Category, Filter};
use gasworks_core::authoring::{AssetId, Name, Vector};

pub const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
/// Those of the hotbar's first slots.
pub const SLOT_KEYS: [Key; 10] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9, Key::Num0];
/// Seconds that each `PlayLonger` adds.
const OVERTIME: f64 = 30.0;
/// Seconds that the timeline shows at a time of a fight that is played.
const SIGHT_IN_PLAY: f64 = 20.0;

/// What the pointer does on the stage in one frame, while an actor is played.
#[derive(Clone, Debug, Default)]
pub struct Pointer {
    /// `None` unless it is over the floor.
    pub place: Option<Vector>,
    /// The slots of the hotbar that it holds down.
    pub slots: Vec<usize>,
}

/// The stage says in each frame which actor is selected there, so that the key for playing takes that one.
pub fn note_chosen_player(ctx: &Context, actor: Option<Name>) {
    let pass = ctx.cumulative_pass_nr();
    ctx.data_mut(|data| data.insert_temp(Id::new("chosen player"), (pass, actor)));
}

pub fn chosen_player(ctx: &Context) -> Option<Name> {
    let (pass, actor) = ctx.data(|data| data.get_temp::<(u64, Option<Name>)>(Id::new("chosen player")))?;
    actor.filter(|_| pass == ctx.cumulative_pass_nr())
}

fn claim_id() -> Id {
    Id::new("a part of a fight has the keyboard")
}

/// Says, in each frame in which it is so, that a shortcut such as Ctrl+D is meant for selected actors or a step.
pub fn claim_shortcuts(ctx: &Context) {
    let pass = ctx.cumulative_pass_nr();
    ctx.data_mut(|data| data.insert_temp(claim_id(), pass));
}

pub fn are_shortcuts_claimed(ctx: &Context) -> bool {
    ctx.data(|data| data.get_temp::<u64>(claim_id())).is_some_and(|pass| pass + 1 >= ctx.cumulative_pass_nr())
}

/// What is selected in a fight: in its roster, on its stage and on its timeline alike.
#[derive(Clone, Debug, PartialEq)]
pub enum Selection {
    Nothing,
    /// A crowd goes by its first member. Some may have gone since, by a rename or an undo.
    Actors(Vec<Name>),
    /// Its place in the script.
    Step(usize),
}

impl Selection {
    pub fn of_actors(actors: Vec<Name>) -> Self {
        if actors.is_empty() { Self::Nothing } else { Self::Actors(actors) }
    }

    pub fn actors(&self) -> &[Name] {
        if let Self::Actors(actors) = self { actors } else { &[] }
    }
}

#[derive(Clone, Debug)]
pub struct Playback {
    /// Of the run. It is 0 unless a game began to record later.
    pub start: f64,
    /// `None` stays at the end of the run, however long that is.
    pub time: Option<f64>,
    pub is_playing: bool,
    pub speed: f64,
    /// The seconds in sight. `None` is all of them.
    pub window: Option<(f64, f64)>,
    /// The latest is the one on show.
    pub questions: Vec<Question>,
    /// For each of those, where the playhead was before it was asked.
    earlier_times: Vec<Option<f64>>,
    pub lanes: Filter,
    pub log: Filter,
    pub plots: Vec<String>,
    pub live: Option<Live>,
    pub pointer: Pointer,
    /// A scenario that stays in the preview, whatever is in front.
    pub pinned: Option<AssetId>,
    /// The fight that was picked from a batch or a sweep.
    pub variation: Option<Variation>,
    pub shows_bands: bool,
    /// Along the axis, if the run has any.
    pub counts_turns: bool,
    /// The actor whose client is drawn against the server, and its one-way latency in seconds.
    pub client: Option<(Name, f64)>,
    /// For each scenario, or subject of a quick preview, that has something selected.
    selections: HashMap<AssetId, Selection>,
}

impl Default for Playback {
    fn default() -> Self {
        let (time, is_playing, window, questions, plots, live, pinned, variation, shows_bands) = Default::default();
        let (lanes, log) = (Filter::hiding(&[Category::Tags, Category::Cues]), Filter::hiding(&[Category::Steps]));
        Self {
            start: 0.0,
            time,
            is_playing,
            speed: 1.0,
            window,
            questions,
            earlier_times: Vec::new(),
            lanes,
            log,
            plots,
            live,
            pointer: Pointer::default(),
            pinned,
            variation,
            shows_bands,
            counts_turns: true,
            client: None,
            selections: HashMap::new(),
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
    Point(Pointer),
    /// Goes on past the scenario's duration.
    PlayLonger,
    StopPlaying,
    Client(Option<(Name, f64)>),
    /// Goes back to the scenario as it is written.
    Unvary,
    Select(AssetId, Selection),
}

impl Playback {
    pub fn time(&self, end: f64) -> f64 {
        self.time.map_or(end, |time| time.max(self.start).min(end))
    }

    pub fn selection(&self, subject: &AssetId) -> &Selection {
        self.selections.get(subject).unwrap_or(&Selection::Nothing)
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
            selections: std::mem::take(&mut self.selections),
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
                if self.questions.last() != Some(&question) {
                    self.questions.push(question);
                    self.earlier_times.push(self.time);
                }
                (self.time, self.is_playing) = (time.or(self.time), false);
            }
            Control::AskAgain => {
                self.questions.pop();
                self.time = self.earlier_times.pop().unwrap_or(self.time);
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
                (self.live, self.time, self.is_playing) = (Some(Live::new(actor)), Some(0.0), true);
                self.window = Some((0.0, SIGHT_IN_PLAY));
            }
            // Two stages may be in sight, and only one has the pointer.
            Control::Point(Pointer { place, slots }) => {
                self.pointer.place = self.pointer.place.or(place);
                self.pointer.slots.extend(slots);
            }
            Control::PlayLonger => {
                if let Some(live) = &mut self.live {
                    (live.overtime, self.is_playing) = (live.overtime + OVERTIME, true);
                }
            }
            Control::Client(client) => self.client = client,
            Control::Select(subject, Selection::Nothing) => _ = self.selections.remove(&subject),
            Control::Select(subject, selection) => _ = self.selections.insert(subject, selection),
            Control::Unvary => self.variation = None,
            Control::StopPlaying => (self.live, self.is_playing, self.window) = (None, false, None),
        }
        // What has not been played yet cannot be looked at.
        if let Some(live) = &self.live {
            self.time = Some(self.time(live.now));
        }
    }

    pub fn toggle(&mut self, end: f64) {
        self.is_playing ^= true;
        if self.is_playing && self.live.is_none() && self.time(end) >= end {
            self.time = Some(self.start);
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
        self.within((about - (about - from) / factor, about + (until - about) / factor), end)
    }

    /// With a little at both ends, to show the values before and after all that happens.
    pub fn sight(&self, end: f64) -> (f64, f64) {
        let length = (end - self.start).max(0.001);
        let whole = (self.start - 0.025 * length, self.start + 1.012 * length);
        self.window.and_then(|window| self.within(window, end)).unwrap_or(whole)
    }

    pub fn within(&self, (from, until): (f64, f64), end: f64) -> Option<(f64, f64)> {
        let span = until - from;
        let from = from.min(end - 0.988 * span).max(self.start - 0.025 * span);
        (span < end - self.start).then_some((from, from + span))
    }
}
