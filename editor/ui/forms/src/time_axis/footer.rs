//! Under the tracks: the selected clip's times to type, and what a drag would change.

use egui::{Align, Context, Id, Layout, RichText, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::timing::{Clip, ClipKind, Handle, SAME_TIME, Sharing, Track};
use gasworks_analysis::report::{capitalised, counted, listed};
use gasworks_core::authoring::*;
use gasworks_project::edit::retiming;

use super::{Panel, labels, shapes};

const FIELD_WIDTH: f32 = 64.0;
/// A clip's label is left to its bar where the panel is narrower.
const WIDE: f32 = 760.0;

fn line(ui: &mut Ui, text: &str, color: egui::Color32) {
    widgets::one_line(ui, text, widgets::theme::body(), color);
}

impl<'a> Panel<'a> {
    pub fn footer(&mut self, ui: &mut Ui) {
        let typed = self.memory.typed_clip.take().and_then(|key| self.timing.clip(&key));
        let (clip, palette) = (typed.or(self.selected()), self.view.palette);
        ui.add_space(4.0);
        if let Some(clip) = clip {
            self.clip_fields(ui, clip);
        }
        if let Some(reason) = &self.memory.refusal {
            return line(ui, &format!("{} {reason}", icon::WARNING), palette.warning);
        }
        let shared = self.shared(clip);
        let note = match (shared, clip) {
            (Some((node, Sharing { uses, .. })), _) if clip.is_some() => format!("{uses} uses share “{node}”."),
            (Some((node, Sharing { uses, .. })), _) => {
                format!("{uses} uses share “{node}”, so a drag retimes them all.")
            }
            (None, Some(clip)) => {
                let handle = self.memory.drag.as_ref().map_or(Handle::Body, |drag| drag.handle);
                clip.grip(handle).map(labels::grip_words).unwrap_or_default()
            }
            (None, None) => self.summary(),
        };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some((node, Sharing { condition: Some(condition), .. })) = shared {
                self.separate_button(ui, node, condition);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| line(ui, &note, palette.label));
        });
    }

    /// The node that times this clip, or else the first hit, if other uses run it too.
    fn shared(&self, clip: Option<&'a Clip>) -> Option<(&'a Name, &'a Sharing)> {
        let first_on = |track| self.timing.clips.iter().find(|clip| clip.kind().track() == track);
        let node = clip.or(first_on(Track::Hits)).or(first_on(Track::Flow))?.timed_by()?;
        Some((node, self.timing.shared.find(node)?))
    }

    fn separate_button(&mut self, ui: &mut Ui, node: &Name, condition: &Formula) {
        let number = self.place + 1;
        let help =
            format!("Adds a branch that runs a copy of “{node}” while {condition}. Drags here then change the copy.");
        if ui.button(format!("Retime use {number} alone")).on_hover_text(help).clicked() && self.is_current() {
            let mut ability = self.ability.clone();
            let copy = retiming::separate(&mut ability, node, condition.clone(), number);
            self.replace_ability(&format!("separate use {number}"), ability);
            if self.selected().is_some_and(|clip| clip.key.node == *node) {
                self.select_node(ui.ctx(), copy.as_ref());
            }
        }
    }

    /// "Hits at 0.4 s, and ends at 0.8 s."
    fn summary(&self) -> String {
        let (timing, unit, hits) = (self.timing, self.settings.unit, self.timing.hits());
        if timing.clips.is_empty() {
            return "Nothing happens in it yet. Add a hit or a window here, or a node on the canvas.".into();
        }
        let mut parts = Vec::new();
        match hits[..] {
            [] => {}
            [first, _, _, .., last] => {
                parts.push(format!(
                    "lands {} from {} to {}",
                    counted(hits.len(), "hit"),
                    unit.words(first),
                    unit.words(last)
                ));
            }
            _ => parts.push(format!("hits at {}", listed(hits.iter().map(|hit| unit.words(*hit)), "and"))),
        }
        parts.push(match timing.end {
            None => "is still going when the preview ends".into(),
            Some(end) if timing.is_cancelled => format!("is cancelled at {}", unit.words(end)),
            Some(0.0) => "ends at once".into(),
            Some(end) => format!("ends at {}", unit.words(end)),
        });
        let advice = if timing.is_cut_short { "Only its first nodes are shown." } else { "Drag a clip to retime it." };
        // The preview may hasten it to try a live length, and its clips then differ from its nodes' numbers.
        let later = self.view.setup().and_then(|setup| setup.later_words());
        let advice = later.map_or(advice.to_owned(), |words| format!("The preview has {words}; see Setup."));
        format!("{}. {advice}", capitalised(&parts.join(", and ")))
    }

    fn clip_fields(&mut self, ui: &mut Ui, clip: &Clip) {
        let (icon, color) = shapes::look(self.view.palette, clip.kind());
        let is_wide = ui.max_rect().width() >= WIDE;
        ui.label(RichText::new(icon).color(color));
        let fits = widgets::text_width(ui, &clip.label) <= if is_wide { 180.0 } else { 90.0 };
        widgets::strong(ui, if fits && clip.kind() != ClipKind::Notify { &clip.label } else { clip.kind().noun() });
        widgets::subdued(ui, "at");
        self.time_field(ui, clip, Handle::Body);
        if clip.until.is_some() && !clip.is_open {
            widgets::subdued(ui, if clip.kind() == ClipKind::Wait && clip.due.is_some() { "up to" } else { "for" });
            self.time_field(ui, clip, Handle::End);
        }
        if clip.removal.is_some() && widgets::icon_button(ui, icon::TRASH, "Remove the clip").clicked() {
            self.remove(ui.ctx(), clip);
        }
    }

    fn field_id(&self, handle: Handle) -> Id {
        self.focus_id().with(handle)
    }

    /// Of the time that is most its own: a montage's length, and when a hit comes.
    pub fn start_typing(&self, ctx: &Context, clip: &Clip) {
        let is_length = !matches!(clip.kind().track(), Track::Hits | Track::Windows) || clip.kind() == ClipKind::Effect;
        let has_length = !clip.is_open && matches!(clip.grip(Handle::End), Some(Ok(_)));
        let handle = if is_length && has_length { Handle::End } else { Handle::Body };
        if matches!(clip.grip(handle), Some(Ok(_))) {
            widgets::focus_text(ctx, self.field_id(handle), 0..self.field_text(clip, handle).chars().count());
        }
    }

    fn field_text(&self, clip: &Clip, handle: Handle) -> String {
        self.settings.unit.words(if handle == Handle::End { clip.end() - clip.from } else { clip.from })
    }

    /// When it starts, or for its end how long it lasts.
    fn time_field(&mut self, ui: &mut Ui, clip: &Clip, handle: Handle) {
        let (text, id, unit) = (self.field_text(clip, handle), self.field_id(handle), self.settings.unit);
        let Some(grip @ Ok(_)) = clip.grip(handle) else {
            let reason = clip.grip(handle).map(labels::grip_words).unwrap_or_default();
            ui.label(text).on_hover_text(reason);
            return;
        };
        let now = if handle == Handle::End { clip.end() - clip.from } else { clip.from };
        let plan = |typed: &str| {
            let seconds = unit.read(typed)? - now;
            let retiming = self.retiming(clip, handle)?.ok_or(super::dragging::STALE)?;
            match retiming.limits() {
                (least, _) if seconds < least - SAME_TIME => {
                    Err(format!("It has to be {} or more.", unit.words(now + least)))
                }
                (_, most) if seconds > most + SAME_TIME => {
                    Err(format!("It has to be {} or less.", unit.words(now + most)))
                }
                _ => Ok((retiming, seconds)),
            }
        };
        // What was wrong is said once it is entered, and not after each letter.
        let (field, entered) = widgets::entered_field(ui, id, &text, "", FIELD_WIDTH, |_| None);
        let planned = entered.map(|typed| plan(&typed));
        let field = widgets::named(field, if handle == Handle::End { "Clip length" } else { "Clip time" });
        if field.gained_focus() {
            widgets::focus_text(ui.ctx(), id, 0..text.chars().count());
        }
        if field.has_focus() {
            self.memory.typed_clip = Some(clip.key.clone());
        } else if widgets::is_entered(&field) {
            ui.memory_mut(|memory| memory.request_focus(self.focus_id()));
        }
        field.on_hover_text(labels::grip_words(grip).replacen("A drag", "It", 1));
        match planned {
            Some(Ok((retiming, seconds))) => self.retime(clip, handle, retiming, seconds),
            Some(Err(reason)) => self.memory.refusal = Some(reason),
            None => {}
        }
    }
}
