//! An ability on a time axis: one of its uses in the preview, as clips that retime its nodes when they are dragged.

mod dragging;
mod footer;
mod keys;
mod labels;
mod pointer;
mod rows;
pub(crate) mod scale;
pub(crate) mod shapes;
mod toolbar;
mod tracks;
mod units;

use egui::{Align, Id, Layout, Rect, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::{Outcome, Preview};
use gasworks_analysis::report::capitalised;
use gasworks_analysis::report::timing::{Clip, ClipKey, SAME_TIME, Timing, Uses};
use gasworks_core::authoring::*;
use gasworks_project::edit::retiming;
use intents::playback::Control;
use intents::{Command, View};
use widgets::theme::{GAP, ROW};
use widgets::{Same, memoised};

use crate::canvas_id;
use dragging::{Drag, Nudge};
use scale::Sight;
use toolbar::Addition;
use units::Settings;

/// What the axis keeps of one ability between frames.
#[derive(Clone, Default)]
struct Memory {
    /// The place of the use that was chosen. An edit may leave fewer for a while.
    chosen_use: usize,
    selected: Option<ClipKey>,
    /// The canvas's selection and the playhead in the last frame, to tell when something else has moved them.
    seen_node: Option<String>,
    seen_playhead: Option<f64>,
    sight: Sight,
    row_height: f32,
    drag: Option<Drag>,
    /// A drag began on the background. In a slow frame, egui finds it there if the pointer has already left the clip.
    is_grabbed_blindly: bool,
    /// Presses of the arrows that wait for the preview to catch up with the last.
    nudge: Option<Nudge>,
    /// The picker to open in the next frame.
    opening: Option<Addition>,
    /// Where the pointer asked for a menu or for something new.
    pointed_time: Option<f64>,
    /// The clip whose time is being typed. What is entered goes to it, even by a click on another.
    typed_clip: Option<ClipKey>,
    /// After a double click. A field that took the keyboard in the same frame would lose it to that click.
    is_about_to_type: bool,
    must_scroll: bool,
    /// Why the last gesture was not carried out.
    refusal: Option<String>,
}

struct Panel<'a> {
    view: &'a View<'a>,
    id: &'a AssetId,
    ability: &'a Ability,
    outcome: &'a Outcome,
    uses: &'a Uses,
    /// Among `uses`, that of the one on show.
    place: usize,
    timing: &'a Timing,
    settings: Settings,
    memory: &'a mut Memory,
}

pub fn show(ui: &mut Ui, view: &View, id: &AssetId) {
    let Some(ability) = view.project.bundle.get::<Ability>(&id.name) else { return };
    let Some(preview) = view.preview else { return };
    let outcome = match &preview.outcome {
        Ok(outcome) => outcome,
        Err(errors) => {
            let first = errors.first().map(|error| capitalised(&widgets::prose(&error.message))).unwrap_or_default();
            let advice = format!("{first}. Its timing is shown once the preview runs again.");
            return nothing_to_show(ui, "An error stops the preview", &advice, |_| {});
        }
    };
    let (recording, memory_id) = (&outcome.recording, Id::new(("time axis", id)));
    let uses = memoised(ui.ctx(), Id::new("uses"), (Same(recording.clone()), id.clone()), || Uses::of(recording, id));
    if uses.uses.is_empty() {
        return explain_absence(ui, view, id, (preview, outcome), &uses);
    }
    widgets::remembering(ui, memory_id, |ui, memory: &mut Memory| {
        follow_playhead(view, &uses, memory);
        let place = memory.chosen_use.min(uses.uses.len() - 1);
        let timing =
            memoised(ui.ctx(), Id::new("timing"), (Same(uses.clone()), place), || uses.timing(recording, place));
        let settings = Settings::load(ui.ctx());
        let mut panel = Panel { view, id, ability, outcome, uses: &uses, place, timing: &timing, settings, memory };
        ui.push_id(memory_id, |ui| panel.show(ui));
        if panel.settings != settings {
            panel.settings.store(ui.ctx());
        }
    });
}

/// Lower than `widgets::empty_state`, for which this panel has no room.
fn nothing_to_show(ui: &mut Ui, title: &str, advice: &str, offer: impl FnOnce(&mut Ui)) {
    ui.add_space((ui.available_height() / 2.0 - 2.0 * ROW).max(0.0));
    widgets::padded(ui, |ui| {
        ui.with_layout(Layout::top_down(Align::Center), |ui| {
            widgets::strong(ui, title);
            ui.weak(advice);
            offer(ui);
        });
    });
}

fn explain_absence(ui: &mut Ui, view: &View, id: &AssetId, (preview, outcome): (&Preview, &Outcome), uses: &Uses) {
    let is_pinned = view.playback.pinned.as_ref().is_some_and(|pinned| pinned != id);
    if preview.subject != *id && !is_pinned && view.playback.live.is_none() {
        // The preview is about to turn to it.
        return;
    }
    let run = if preview.subject == *id { "the preview" } else { preview.subject.name.as_str() };
    let advice = match (uses.failure, &outcome.hint) {
        (_, Some(hint)) if preview.subject == *id => hint.clone(),
        (Some(failure), _) if preview.subject == *id => {
            format!("{}. Give it what it needs under Setup.", outcome.recording.describe(failure))
        }
        (Some(failure), _) => format!("{}.", outcome.recording.describe(failure)),
        (None, _) if preview.subject == *id => {
            "Nothing set it off. Check its triggers, and the presses under Setup.".into()
        }
        (None, _) => "Nobody tries it there.".into(),
    };
    nothing_to_show(ui, &format!("{} did not fire in {run}", id.name), &advice, |ui| {
        if is_pinned {
            if ui.button("Preview it by itself").clicked() {
                view.run(Command::Pin);
            }
        } else if let Some(failure) = uses.failure
            && ui.button(format!("{} Why not?", icon::QUESTION)).clicked()
        {
            view.ask_about(&outcome.recording, failure);
        }
    });
}

/// Turns to the use that the playhead has been moved into, unless it is this panel that moves it.
fn follow_playhead(view: &View, uses: &Uses, memory: &mut Memory) {
    if std::mem::replace(&mut memory.seen_playhead, view.playback.time) == view.playback.time {
        return;
    }
    let Some(time) = view.playback.time else { return };
    let actor = uses.uses[memory.chosen_use.min(uses.uses.len() - 1)].actor;
    if let Some(place) = uses.uses.iter().rposition(|it| it.actor == actor && it.time.seconds() <= time + SAME_TIME) {
        memory.chosen_use = place;
    }
}

impl<'a> Panel<'a> {
    fn show(&mut self, ui: &mut Ui) {
        let whole = ui.available_rect_before_wrap();
        let (toolbar, rest) = whole.split_top_bottom_at_y(whole.top() + ROW + 2.0);
        let (tracks, footer) = rest.split_top_bottom_at_y((rest.bottom() - ROW - 2.0).max(rest.top() + 2.0 * ROW));
        let line = |rect: Rect| {
            UiBuilder::new().max_rect(rect.shrink2(vec2(GAP, 1.0))).layout(Layout::left_to_right(Align::Center))
        };
        if ui.input(|input| input.pointer.any_pressed()) {
            (self.memory.refusal, self.memory.nudge) = (None, None);
        }
        self.follow_canvas(ui);
        if std::mem::take(&mut self.memory.is_about_to_type)
            && let Some(clip) = self.selected()
        {
            self.start_typing(ui.ctx(), clip);
        }
        self.toolbar(&mut ui.new_child(line(toolbar).id_salt("toolbar")));
        self.tracks(&mut ui.new_child(UiBuilder::new().max_rect(tracks).id_salt("tracks")));
        ui.painter().hline(footer.x_range(), footer.top(), (1.0, self.view.palette.line));
        self.footer(&mut ui.new_child(line(footer).id_salt("footer")));
    }

    /// What has the keyboard while the keys are meant for the clips.
    fn focus_id(&self) -> Id {
        Id::new(("time axis keys", self.id))
    }

    fn follow_canvas(&mut self, ui: &Ui) {
        let node = canvas::selected(ui.ctx(), canvas_id(self.id));
        if node != self.memory.seen_node {
            (self.memory.selected, self.memory.seen_node, self.memory.must_scroll) = (None, node, true);
        }
    }

    /// The one that was picked here, or else that of the node that is selected on the canvas.
    fn selected(&self) -> Option<&'a Clip> {
        let picked = self.memory.selected.as_ref().and_then(|key| self.timing.clip(key));
        picked.or_else(|| self.timing.clip_of(&self.memory.seen_node.as_deref()?.into()))
    }

    fn select(&mut self, ctx: &egui::Context, clip: Option<&Clip>) {
        self.select_node(ctx, clip.and_then(|clip| clip.nodes.first()));
        self.memory.selected = clip.map(|clip| clip.key.clone());
    }

    fn select_node(&mut self, ctx: &egui::Context, node: Option<&Name>) {
        let node = node.map(Name::to_string);
        if node.is_some() {
            canvas::reveal(ctx, canvas_id(self.id), node.clone());
        } else {
            canvas::select(ctx, canvas_id(self.id), []);
        }
        (self.memory.selected, self.memory.seen_node, self.memory.must_scroll) = (None, node, true);
        ctx.request_repaint();
    }

    /// Clips name notifies and windows by their places, so none is edited while the preview lags behind the nodes.
    fn is_current(&self) -> bool {
        self.uses.is_of(self.ability)
    }

    fn replace_ability(&self, what: &str, ability: Ability) {
        let id = self.id.clone();
        self.view.edit(format!("{what} in {}", id.name), move |project| project.set(&id, ability.into()));
    }

    fn remove(&mut self, ctx: &egui::Context, clip: &Clip) {
        let Some(removal) = &clip.removal else {
            self.memory.refusal = Some("More depends on this than its clip shows. Delete it on the canvas.".into());
            return;
        };
        if self.is_current() {
            let mut ability = self.ability.clone();
            retiming::remove(&mut ability, removal);
            self.replace_ability(&format!("remove {}", clip.label), ability);
            self.select(ctx, None);
        }
    }

    fn choose_use(&mut self, place: usize) {
        let Some(chosen) = self.uses.uses.get(place) else { return };
        self.memory.chosen_use = place;
        if self.view.playback.time.is_some() {
            self.seek(chosen.time.seconds());
        }
    }

    fn seek(&mut self, time: f64) {
        if self.view.playback.time != Some(time) {
            self.memory.seen_playhead = Some(time);
            self.view.control(Control::Seek(time));
        }
    }

    /// Since the activation. `None` while it is put away.
    fn playhead(&self) -> Option<f64> {
        Some(self.view.playback.time? - self.timing.start)
    }
}
