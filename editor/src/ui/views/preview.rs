//! The preview panel: totals, then curves and lanes on one time axis.

use egui::{Align2, Rangef, Rect, RichText, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;

use super::{lanes, plots};
use crate::preview::{Outcome, Pressing, Preview};
use crate::project::Problem;
use crate::report::{Timeline, capitalised, counted, number};
use crate::ui::theme::{self, PADDING, PLOT_GUTTER, ROW, SHORTEST_PLOT};
use crate::ui::widgets::{self, Row};
use crate::ui::{Intent, View};

/// Maps seconds to the screen, the same for every row.
#[derive(Clone, Copy)]
pub struct Axis {
    /// A little before 0, to show the values before anything happens.
    pub start: f64,
    pub end: f64,
    pub screen: Rangef,
    /// Where the names in the gutter start.
    pub gutter_left: f32,
    /// The time under the pointer.
    pub hovered: Option<f64>,
}

impl Axis {
    pub fn x(&self, time: f64) -> f32 {
        self.screen.min + ((time - self.start) / (self.end - self.start)) as f32 * self.screen.span()
    }

    fn time(&self, x: f32) -> f64 {
        self.start + f64::from((x - self.screen.min) / self.screen.span()) * (self.end - self.start)
    }

    /// Round times, far enough apart to be labelled.
    pub fn ticks(&self) -> impl Iterator<Item = f64> + use<> {
        let least = (self.end - self.start) * 64.0 / f64::from(self.screen.span());
        let decade = 10_f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|multiple| multiple * decade)
            .find(|step| *step >= least)
            .unwrap_or(10.0 * decade);
        (0..=(self.end / step + 1e-9) as usize).map(move |index| index as f64 * step)
    }

    pub fn paint_grid(&self, ui: &Ui, rows: Rangef) {
        self.ticks().for_each(|time| _ = ui.painter().vline(self.x(time), rows, (1.0, theme::palette(ui).line)));
    }
}

pub fn show(ui: &mut Ui, view: &View) {
    let Some(preview) = view.preview else {
        return widgets::empty_state(
            ui,
            icon::CHART_LINE,
            "Nothing to preview",
            "Open an effect, an ability, a calculation or a scenario, and its curves appear here.",
            |_| {},
        );
    };
    egui::Frame::NONE.inner_margin(egui::Margin { left: PADDING as i8, right: PADDING as i8, top: 6, bottom: 4 }).show(
        ui,
        |ui| {
            toolbar(ui, view, preview);
            match &preview.outcome {
                Ok(outcome) => {
                    cautions(ui, view, outcome);
                    chart(ui, view, &outcome.timeline, preview.ghost.as_ref());
                }
                Err(errors) => {
                    errors
                        .iter()
                        .take(2)
                        .for_each(|error| super::problems::row(ui, view, &Problem::Field(error.clone())));
                    if let Some(Ok(outcome)) = view.last_working.map(|preview| &preview.outcome) {
                        ui.multiply_opacity(0.3);
                        chart(ui, view, &outcome.timeline, None);
                    }
                }
            }
        },
    );
}

fn toolbar(ui: &mut Ui, view: &View, preview: &Preview) {
    let palette = view.palette;
    ui.horizontal(|ui| {
        let (icon, color) = palette.kind(preview.subject.kind);
        ui.label(RichText::new(icon).color(color));
        widgets::strong(ui, &widgets::shortened(preview.subject.name.as_str(), 32));
        if let Some(setup) = &preview.setup {
            let times = match (preview.subject.kind, setup.pressing) {
                (Kind::Ability, Pressing::Once) => ", once".to_owned(),
                (Kind::Ability, Pressing::Held) => format!(", held for {} s", number(setup.hold)),
                _ if setup.applications > 1 => format!(", ×{} every {} s", setup.applications, number(setup.gap)),
                _ => String::new(),
            };
            widgets::subdued(ui, format!("level {}{times}", number(setup.cast.level)));
        }
        ui.add_space(PADDING);
        let totals = preview.outcome.as_ref().map_or_else(
            |errors| format!("Cannot run: {}", counted(errors.len(), "error")),
            |outcome| outcome.totals.join(",  "),
        );
        ui.add(egui::Label::new(RichText::new(totals).font(theme::strong(theme::TEXT))).truncate());
        if preview.ghost.is_some()
            && view.outcome().is_some_and(|outcome| !outcome.timeline.curves.is_empty())
            && ui.available_width() > 150.0
        {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                widgets::subdued(ui, "before the last edit");
                let (sample, _) = ui.allocate_exact_size(vec2(22.0, ROW), Sense::hover());
                ui.painter().extend(egui::Shape::dashed_line(
                    &[sample.left_center(), sample.right_center()],
                    (1.5, palette.label),
                    5.0,
                    3.0,
                ));
            });
        }
    });
}

fn cautions(ui: &mut Ui, view: &View, outcome: &Outcome) {
    let icon = Some(view.palette.severity(Severity::Warning));
    if outcome.was_cut_short {
        let text = format!("So much happens that the preview stops at {} s.", number(outcome.timeline.end));
        widgets::note(ui, view.palette.severity(Severity::Warning), &text);
    }
    for (site, fault) in outcome.faults.iter().take(2) {
        let (text, detail) = (
            format!("{}: {}.", site.asset.name, capitalised(&fault.to_string())),
            crate::report::field_words(&site.path),
        );
        if (Row { icon, detail: &detail, ..Row::flat(&text) }).show(ui).is_chosen() {
            view.ask(Intent::Reveal(site.asset.clone(), site.path.clone()));
        }
    }
}

fn chart(ui: &mut Ui, view: &View, timeline: &Timeline, ghost: Option<&Timeline>) {
    if timeline.curves.is_empty() && timeline.lanes.is_empty() {
        return widgets::empty_state(
            ui,
            icon::MINUS,
            "Nothing happens",
            "No attribute changes and no effect is applied.",
            |_| {},
        );
    }
    let (area, end) = (ui.available_rect_before_wrap(), timeline.end.max(0.001));
    let screen =
        Rangef::new(area.left() + PLOT_GUTTER.min(area.width() / 2.5), (area.right() - 6.0).max(area.left() + 50.0));
    let mut axis = Axis { start: -0.025 * end, end, screen, gutter_left: area.left(), hovered: None };
    let curves = Rect::from_x_y_ranges(screen, area.y_range());
    axis.hovered = ui
        .ctx()
        .pointer_hover_pos()
        .filter(|_| ui.rect_contains_pointer(curves) && ui.ctx().dragged_id().is_none())
        .map(|pointer| axis.time(pointer.x));

    ui.spacing_mut().item_spacing.y = 0.0;
    let ruler = Rect::from_x_y_ranges(screen, area.bottom() - 18.0..=area.bottom());
    let height = (ruler.top() - area.top()).max(ROW);
    let plot_height = ((height - timeline.lanes.len() as f32 * ROW - 1.0) / timeline.curves.len().max(1) as f32)
        .max(SHORTEST_PLOT)
        .floor();
    egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).max_height(height).show(ui, |ui| {
        for curve in &timeline.curves {
            plots::show(
                ui,
                &axis,
                curve,
                ghost.and_then(|ghost| ghost.curve(&curve.actor, &curve.attribute)),
                plot_height,
            );
        }
        timeline.lanes.iter().for_each(|lane| lanes::show(ui, view, &axis, lane));
        if timeline.curves.is_empty() {
            ui.add_space(PADDING);
            ui.vertical_centered(|ui| widgets::subdued(ui, "No attribute changes, so there is no curve."));
        }
    });
    paint_ruler(ui, &axis, ruler);
    if let Some(time) = axis.hovered {
        ui.painter().vline(axis.x(time), area.top()..=ruler.top(), (1.0, view.palette.label));
    }
}

fn paint_ruler(ui: &Ui, axis: &Axis, ruler: Rect) {
    let palette = theme::palette(ui);
    for time in axis.ticks() {
        let anchor = if axis.x(time) > ruler.right() - 12.0 { Align2::RIGHT_CENTER } else { Align2::CENTER_CENTER };
        ui.painter().text(
            pos2(axis.x(time), ruler.center().y + 1.0),
            anchor,
            format!("{} s", number(time)),
            theme::small(),
            palette.label,
        );
    }
}
