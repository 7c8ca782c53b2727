//! Over the tracks: adding a hit or a window, which use is shown, and the unit.

use egui::{Align, Button, Context, Layout, Ui};
use egui_phosphor::regular as icon;
use gasworks_analysis::report::timing::{ClipKey, ClipKind, Track};
use gasworks_core::authoring::*;
use gasworks_project::edit::retiming::{self, Spot};
use widgets::theme::NARROW_LABEL_COLUMN;

use super::Panel;
use super::scale::Sight;
use super::units::{FRAME_RATES, Unit};
use crate::Form;
use crate::reference::Refers;

/// More uses than this are chosen from a list.
const MOST_BUTTONS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Addition {
    Hit,
    Window,
}

impl Panel<'_> {
    pub fn toolbar(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 2.0;
        let ability = self.ability;
        Form::new(self.view, self.id.clone(), NARROW_LABEL_COLUMN).edit(ability, |form, ability| {
            if let Some((effect, spot)) = self.add_button(form, ui, Addition::Hit) {
                let hit = retiming::add_hit(ability, &spot, effect);
                self.show_new_hit(ui.ctx(), ability, &hit);
            }
            if let Some((tag, spot)) = self.add_button(form, ui, Addition::Window) {
                let (node, index) = retiming::add_window(ability, &spot, tag);
                self.select_node(ui.ctx(), Some(&node));
                self.memory.selected = Some(ClipKey { kind: ClipKind::Window, node, index, lap: 0 });
            }
        });
        if self.uses.uses.len() > 1 {
            ui.add_space(10.0);
            self.use_chooser(ui);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let fit = widgets::glyph_button(ui, icon::ARROWS_OUT_LINE_HORIZONTAL, self.view.palette.label);
            let help = "Fits the action, or all with a long cooldown too (F). Ctrl and the wheel zoom; Shift and the wheel pan.";
            if widgets::named(fit, "Fit the clips").on_hover_text(widgets::keys(ui.ctx(), help)).clicked() {
                self.fit();
            }
            let snap = widgets::named(ui.add(Button::selectable(self.settings.snaps, icon::MAGNET)), "Snap");
            let help = "Snaps to frames or round times, other clips and the playhead (S). Shift does the opposite.";
            self.settings.snaps ^= snap.on_hover_text(help).clicked();
            let unit = widgets::named(widgets::drop_down(ui, self.settings.unit.title(), 0.0), "Time unit");
            widgets::menu(&unit.on_hover_text("Seconds, or frames at a frame rate"), |ui| {
                for unit in [Unit::Seconds].into_iter().chain(FRAME_RATES.map(Unit::Frames)) {
                    ui.selectable_value(&mut self.settings.unit, unit, unit.title());
                }
            });
        });
    }

    /// From the action to all of it, and back.
    pub fn fit(&mut self) {
        let [action, whole] = [self.timing.telling_length(), self.timing.whole_length()].map(Sight::fitting);
        let shows_action = self.memory.sight.from == 0.0 && self.memory.sight.length == action.length;
        let goes_wide = shows_action && whole.length > action.length;
        self.memory.sight = if goes_wide { Sight { is_chosen: true, ..whole } } else { action };
    }

    /// Opens the toolbar's picker. Without a time, it goes where the toolbar's own button would put it.
    pub fn ask_to_add(&mut self, ctx: &Context, addition: Addition, time: Option<f64>) {
        (self.memory.opening, self.memory.pointed_time) = (Some(addition), time);
        widgets::hold_keys(ctx);
        ctx.request_repaint();
    }

    fn add_button<T: Refers>(&mut self, form: &mut Form, ui: &mut Ui, addition: Addition) -> Option<(T, Spot)> {
        let (noun, help) = match addition {
            Addition::Hit => {
                ("hit", "Applies an effect to the target, at the playhead (H). Or double-click the Hits track.")
            }
            Addition::Window => {
                ("window", "Gives the owner a tag for a while, from the playhead (W). Or right-click a track.")
            }
        };
        let button = ui.next_auto_id();
        // As for a node's actions, so that the picker offers the ability's own effects first, and new ones.
        let picked = form.at("actions", |form| form.add_reference::<T>(ui, noun));
        if let Some(button) = ui.ctx().read_response(button) {
            if button.clicked() {
                self.memory.pointed_time = None;
            } else if self.memory.opening.take_if(|opening| *opening == addition).is_some() {
                widgets::open_picker(&button);
            }
            button.on_hover_text(help);
        }
        let picked = picked?;
        let time = self.memory.pointed_time.take().unwrap_or_else(|| self.free_time());
        ui.memory_mut(|memory| memory.request_focus(self.focus_id()));
        let spot = self.spot(time);
        if spot.is_none() {
            form.creations.clear();
        }
        Some((picked, spot?))
    }

    fn spot(&mut self, time: f64) -> Option<Spot> {
        self.timing.spot(time).map_err(|reason| self.memory.refusal = Some(reason)).ok()
    }

    /// The playhead if it is in sight, or else the middle of the longest stretch without a hit.
    fn free_time(&self) -> f64 {
        let Sight { from, length, .. } = self.memory.sight;
        if let Some(playhead) = self.playhead().filter(|time| (from..from + length).contains(time)) {
            return playhead;
        }
        let flow = self.timing.clips.iter().filter(|clip| clip.kind().track() == Track::Flow);
        let end = flow.filter_map(|clip| clip.until).fold(0.0, f64::max);
        let times = [vec![0.0], self.timing.hits().into_iter().filter(|hit| *hit < end).collect(), vec![end]].concat();
        let longest = times.windows(2).max_by(|one, other| (one[1] - one[0]).total_cmp(&(other[1] - other[0])));
        let step = self.settings.unit.nudge();
        longest.map_or(0.0, |gap| ((gap[0] + gap[1]) / 2.0 / step).round() * step)
    }

    pub fn add_hit(&mut self, ctx: &Context, effect: EffectName, time: f64) {
        let Some(spot) = self.spot(time) else { return };
        let (mut ability, what) = (self.ability.clone(), format!("add {effect}"));
        let hit = retiming::add_hit(&mut ability, &spot, effect);
        self.show_new_hit(ctx, &ability, &hit);
        self.replace_ability(&what, ability);
    }

    /// Under a `Targets`, the node that acts is the one that has the clip.
    fn show_new_hit(&mut self, ctx: &Context, ability: &Ability, hit: &Name) {
        let acting = if let Some(Node::Targets { each, .. }) = ability.nodes.find(hit) { each.first() } else { None };
        self.select_node(ctx, acting.or(Some(hit)));
    }

    fn use_chooser(&mut self, ui: &mut Ui) {
        let (uses, recording) = (&self.uses.uses, &self.outcome.recording);
        let about = |place: usize| {
            let when = Unit::Seconds.words(uses[place].time.seconds());
            format!("Use {}, by {} at {when}", place + 1, recording.actor(uses[place].actor))
        };
        let mut chosen = None;
        widgets::subdued(ui, "Use").on_hover_text("Each time that it fired in the preview (Page Up, Page Down)");
        ui.add_space(4.0);
        if uses.len() <= MOST_BUTTONS {
            for place in 0..uses.len() {
                let button = ui.add(Button::selectable(place == self.place, (place + 1).to_string()));
                if widgets::named(button, &format!("Use {}", place + 1)).on_hover_text(about(place)).clicked() {
                    chosen = Some(place);
                }
            }
        } else {
            if widgets::icon_button(ui, icon::CARET_LEFT, "Previous use").clicked() {
                chosen = self.place.checked_sub(1);
            }
            let button = widgets::drop_down(ui, format!("{} of {}", self.place + 1, uses.len()), 0.0);
            widgets::menu(&widgets::named(button, "Use shown"), |ui| {
                egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                    for place in 0..uses.len() {
                        if ui.selectable_label(place == self.place, about(place)).clicked() {
                            chosen = Some(place);
                        }
                    }
                });
            });
            if widgets::icon_button(ui, icon::CARET_RIGHT, "Next use").clicked() {
                chosen = Some(self.place + 1);
            }
        }
        if let Some(place) = chosen {
            self.choose_use(place);
            ui.ctx().request_repaint();
        }
    }
}
