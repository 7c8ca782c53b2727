//! Step curves. Each attribute has a scale of its own, so that none flattens another.

use egui::{Align2, Color32, Rect, Response, Sense, Ui, UiBuilder, pos2, vec2};
use egui_phosphor::regular as icon;
use egui_plot::{FilledArea, Line, LineStyle, Plot, PlotBounds};
use gasworks_analysis::balance::Findings;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::{
    AttributeCurve, Point, Recording, TEAM_HEALTH, Timeline, Topic, capitalised, expecting, extent, number, on_scale,
    padded, rounded, thinned,
};
use gasworks_core::authoring::*;
use intents::View;
use intents::playback::Control;
use widgets::theme::{self, ROW};

use super::axis::{Axis, tooltip};
use super::{lanes, row_menu, script};

/// Actors whose curves share a plot.
pub const MOST_ON_ONE: usize = 3;
pub const LEGEND_LINE: f32 = 16.0;
/// Of the gutter, for the scale's numbers.
const SCALE_WIDTH: f32 = 46.0;
/// How near a click has to be to a change to mean it.
const REACH: f32 = 5.0;

/// Another version of the run, which is drawn dashed.
#[derive(Clone, Copy)]
pub enum Ghost<'a> {
    Before(&'a Timeline),
    Played(&'a Timeline),
    Client(&'a Timeline),
}

impl<'a> Ghost<'a> {
    pub fn words(self) -> &'static str {
        match self {
            Self::Before(_) => "before the last edit",
            Self::Played(_) => "as played",
            Self::Client(_) => "on the client",
        }
    }

    pub fn timeline(self) -> &'a Timeline {
        let (Self::Before(timeline) | Self::Played(timeline) | Self::Client(timeline)) = self;
        timeline
    }

    fn curve(self, of: &AttributeCurve) -> Option<(&'a AttributeCurve, Self)> {
        self.timeline()
            .curve(&of.actor, &of.attribute)
            .filter(|ghost| ghost.points != of.points)
            .map(|curve| (curve, self))
    }
}

struct Drawn<'a> {
    curve: &'a AttributeCurve,
    ghost: Option<(&'a AttributeCurve, Ghost<'a>)>,
    /// Times, each with the 5th and 95th percentile.
    band: &'a [[f64; 3]],
    color: Color32,
    /// While its actor is there.
    presence: (f64, f64),
}

const ALWAYS: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

fn presence(recording: &Recording, actor: &Name) -> (f64, f64) {
    let Some(actor) = recording.actor_called(actor) else { return ALWAYS };
    let Member { spawned, despawned, .. } = recording.member(actor);
    (if recording.arrives(actor) { spawned.seconds() } else { ALWAYS.0 }, despawned.map_or(ALWAYS.1, Time::seconds))
}

/// A curve that was pointed at, and when.
type Spot<'a> = (&'a AttributeCurve, f64);

pub fn attribute(
    ui: &mut Ui,
    view: &View,
    axis: &Axis,
    outcome: &Outcome,
    curves: &[&AttributeCurve],
    ghost: Option<Ghost>,
    height: f32,
) {
    let (name, palette) = (&curves[0].attribute, view.palette);
    let Some((row, response)) = axis.row(ui, view, height, || format!("Plot of {name}")) else { return };
    let hue = palette.attribute(name);
    let shades = [hue, hue.lerp_to_gamma(palette.text, 0.85), hue.lerp_to_gamma(palette.label, 0.6)];
    let bands = if let Some(Findings::Bands(bands, _)) = &view.lab.bands.findings { &bands[..] } else { &[] };
    let band = |actor: &Name| bands.iter().find(|band| (&band.actor, &band.attribute) == (actor, name));
    let drawn: Vec<Drawn> = curves
        .iter()
        .zip(shades)
        .map(|(&curve, color)| Drawn {
            curve,
            color,
            band: band(&curve.actor).map_or(&[], |band| &band.points),
            ghost: ghost.and_then(|ghost| ghost.curve(curve)),
            presence: presence(&outcome.recording, &curve.actor),
        })
        .collect();
    legend(ui, view, axis, row, hue, &drawn);
    let Some((curve, time)) = plot(ui, view, axis, row, &response, &drawn) else { return };
    if response.clicked() {
        view.ask_about_topic(&curve.actor, Topic::Attribute(name.clone()), Some(time));
    }
    script::take_drop(ui, view, axis, outcome, &response, &curve.actor);
    // A click near a change means that change.
    let expected = |_| expecting::of_curve(&outcome.recording, curve, Some(Time::from_seconds(time.max(0.0))));
    row_menu::show(ui, view, axis, &response, Some(&curve.actor), Some(&expected));
}

/// In the colours that the teams have on the stage.
pub fn teams(ui: &mut Ui, view: &View, axis: &Axis, outcome: &Outcome, ghost: Option<Ghost>, height: f32) {
    let curves = &outcome.timeline.teams;
    let height = height.max(LEGEND_LINE * (curves.len() as f32 + 1.25));
    let Some((row, response)) = axis.row(ui, view, height, || format!("Plot of {TEAM_HEALTH}")) else { return };
    let sides = &outcome.recording.stage().sides;
    let (colors, mut drawn) = (forms::scenario::side_colors(view.palette, sides), Vec::new());
    for curve in curves {
        let side = sides.iter().position(|team| team.as_ref().is_some_and(|team| team.matches(&curve.actor)));
        let ghost = ghost.and_then(|ghost| {
            let other = ghost.timeline().teams.iter().find(|other| other.actor.matches(&curve.actor))?;
            (other.points != curve.points).then_some((other, ghost))
        });
        drawn.push(Drawn { curve, ghost, band: &[], color: colors[side.unwrap_or(0)], presence: ALWAYS });
    }
    legend(ui, view, axis, row, view.palette.text, &drawn);
    row_menu::show(ui, view, axis, &response, None, None);
    if let Some((_, time)) = plot(ui, view, axis, row, &response, &drawn).filter(|_| response.clicked()) {
        view.control(Control::Seek(time));
    }
}

pub fn formulas(ui: &mut Ui, view: &View, axis: &Axis, outcome: &Outcome, height: f32) {
    for (index, (formula, curve)) in outcome.plots.iter().enumerate() {
        let Some((row, response)) =
            axis.row(ui, view, if curve.is_ok() { height } else { ROW }, || format!("Plot of {formula}"))
        else {
            continue;
        };
        let cross = Rect::from_center_size(
            pos2(axis.gutter_left + 8.0, row.center().y - if curve.is_ok() { 8.0 } else { 0.0 }),
            vec2(ROW, ROW),
        );
        if widgets::icon_button(
            &mut ui.new_child(UiBuilder::new().max_rect(cross)),
            icon::X,
            &format!("Remove the plot of {formula}"),
        )
        .clicked()
        {
            view.control(Control::Plots(
                view.playback.plots.iter().filter(|other| *other != formula).cloned().collect(),
            ));
        }
        let axis = &Axis { gutter_left: axis.gutter_left + 22.0, ..*axis };
        match curve {
            Ok(curve) => {
                let color = view.palette.hues[(6 + index) % 8];
                let drawn = [Drawn { curve, ghost: None, band: &[], color, presence: ALWAYS }];
                legend(ui, view, axis, row, color, &drawn);
                if let Some(spot) = plot(ui, view, axis, row, &response, &drawn) {
                    response.clicked().then(|| view.control(Control::Seek(spot.1)));
                    let expected = |time| expecting::of_plot(&outcome.recording, curve, time);
                    row_menu::show(ui, view, axis, &response, None, Some(&expected));
                }
            }
            Err(error) => {
                let text = format!("{formula}: {}", forms::problem_text(error, None));
                ui.put(
                    row.with_min_x(axis.gutter_left),
                    egui::Label::new(egui::RichText::new(text).color(view.palette.error)).truncate(),
                );
            }
        }
    }
}

fn legend(ui: &Ui, view: &View, axis: &Axis, row: Rect, title_color: Color32, drawn: &[Drawn]) {
    let (palette, left) = (view.palette, axis.gutter_left);
    let width = axis.screen.min - left - SCALE_WIDTH;
    let mut y = row.center().y - LEGEND_LINE / 2.0 * drawn.len() as f32;
    let end = widgets::paint_line(
        ui,
        pos2(left, y),
        width,
        drawn[0].curve.attribute.as_str(),
        theme::strong(theme::TEXT),
        title_color,
    );
    if let [only] = drawn {
        let whose = [only.curve.actor.to_string()];
        lanes::paint_fullest(ui, pos2(end + 6.0, y + 0.5), left + width - end - 6.0, whose, palette.label);
    }
    for Drawn { curve, color, presence, .. } in drawn {
        y += LEGEND_LINE;
        let span = format!("{} → {}", number(curve.points[0].current), number(curve.at(axis.known).current));
        let entry = ui.interact(
            Rect::from_min_size(pos2(left, y - 8.0), vec2(width, 16.0)),
            ui.id().with((&curve.actor, &curve.attribute)),
            Sense::hover(),
        );
        entry.widget_info(|| {
            egui::WidgetInfo::labeled(
                egui::WidgetType::Image,
                true,
                format!("Curve of {}.{}: {span}", curve.actor, curve.attribute),
            )
        });
        let (text, ink) = match view.playback.time.or(axis.hovered) {
            Some(time) if !(presence.0..=presence.1).contains(&time) => ("not there".to_owned(), palette.label),
            Some(time) => (value_text(curve.at(time), rounded), palette.text),
            None if curve.base_differs() && drawn.len() == 1 => ("base is dotted".to_owned(), palette.label),
            None => {
                (format!("{} → {}", rounded(curve.points[0].current), rounded(curve.last().current)), palette.label)
            }
        };
        let mut x = left;
        if drawn.len() > 1 {
            ui.painter().hline(left..=left + 10.0, y, (2.0, *color));
            x = widgets::paint_line(
                ui,
                pos2(left + 15.0, y),
                width / 2.0,
                curve.actor.as_str(),
                theme::small(),
                palette.text,
            ) + 6.0;
        }
        // With little room, the value alone.
        let value = rounded(curve.at(view.playback.time.or(axis.hovered).unwrap_or(f64::INFINITY)).current);
        lanes::paint_fullest(ui, pos2(x, y), left + width - x + 12.0, [text, value], ink);
    }
}

/// Returns what the pointer is nearest to. While a menu is open there, that is anything.
fn plot<'a>(
    ui: &mut Ui,
    view: &View,
    axis: &Axis,
    row: Rect,
    response: &Response,
    drawn: &[Drawn<'a>],
) -> Option<Spot<'a>> {
    let (palette, frame, until) =
        (view.palette, axis.field(row), if view.playback.live.is_some() { axis.end.min(axis.known) } else { axis.end });
    let mut lines = Vec::new();
    for Drawn { curve, ghost, color, presence, .. } in drawn {
        let (from, until) = (axis.start.max(presence.0), until.max(axis.start).min(presence.1));
        if from > until {
            continue;
        }
        let steps = |curve: &AttributeCurve, value: fn(&Point) -> f64| {
            thinned(&curve.steps(from, until, value), axis.seconds(1.0))
        };
        lines.extend(ghost.map(|(ghost, kind)| {
            let color = match (kind, drawn.len() > 1) {
                (Ghost::Client(_), true) => *color,
                (Ghost::Client(_), false) => palette.text,
                (Ghost::Before(_) | Ghost::Played(_), true) => color.gamma_multiply(0.6),
                (Ghost::Before(_) | Ghost::Played(_), false) => palette.label,
            };
            (steps(ghost, |point| point.current), color, 1.5, LineStyle::Dashed { length: 5.0 })
        }));
        lines.extend(
            curve
                .base_differs()
                .then(|| (steps(curve, |point| point.base), *color, 1.0, LineStyle::Dotted { spacing: 4.0 })),
        );
        lines.push((steps(curve, |point| point.current), *color, 2.0, LineStyle::Solid));
    }
    let values = lines.iter().flat_map(|(corners, ..)| corners).map(|[_, value]| *value);
    let in_sight = |band: &'a [[f64; 3]]| {
        let after = |time: f64| band.partition_point(|point| point[0] <= time);
        &band[after(axis.start).saturating_sub(1)..(after(axis.end) + 1).min(band.len())]
    };
    let values =
        values.chain(drawn.iter().flat_map(|drawn| in_sight(drawn.band)).flat_map(|[_, low, high]| [*low, *high]));
    let (low, high) = extent(values);
    // A formula may have no value anywhere in sight.
    let (bottom, top) = padded(if low <= high { (low, high) } else { (0.0, 0.0) });
    ui.painter().hline(row.x_range(), row.bottom() - 0.5, (1.0, palette.line));
    let plot = Plot::new(response.id.with("plot"))
        .show_axes(false)
        .show_grid(false)
        .show_background(false)
        .show_x(false)
        .show_y(false);
    let plot = plot
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_boxed_zoom(false)
        .show_crosshair(false)
        .sense(Sense::hover());
    let shown = plot.min_size(vec2(1.0, 1.0)).show(&mut ui.new_child(UiBuilder::new().max_rect(frame)), |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max([axis.start, bottom], [axis.end, top]));
        for Drawn { band, color, .. } in drawn.iter().filter(|drawn| drawn.band.len() > 1) {
            let [times, lows, highs] =
                [0, 1, 2].map(|part| in_sight(band).iter().map(|point| point[part]).collect::<Vec<_>>());
            plot.add(
                FilledArea::new("", &times, &lows, &highs).fill_color(color.gamma_multiply(0.2)).allow_hover(false),
            );
        }
        for (mut corners, color, width, style) in lines {
            corners.iter_mut().for_each(|[_, value]| *value = value.clamp(bottom, top));
            for stretch in corners.split(|[_, value]| value.is_nan()).filter(|stretch| !stretch.is_empty()) {
                let line = Line::new("", stretch.to_vec()).color(color).width(width).style(style).allow_hover(false);
                plot.line(if style == LineStyle::Solid && matches!(drawn, [only] if only.band.is_empty()) {
                    line.fill(bottom as f32).fill_alpha(0.07)
                } else {
                    line
                });
            }
        }
    });
    let y = |value: f64| shown.transform.position_from_point_y(value.clamp(bottom, top));
    for value in [high, low].into_iter().filter(|value| value.is_finite()).take(if low == high { 1 } else { 2 }) {
        let at = pos2(frame.left() - 6.0, y(value).clamp(row.top() + 7.0, row.bottom() - 7.0));
        ui.painter().text(at, Align2::RIGHT_CENTER, on_scale(value), theme::small(), palette.label);
    }

    let pointer = ui.ctx().pointer_interact_pos().filter(|_| response.contains_pointer() || response.clicked());
    let Some(pointer) = pointer else { return response.context_menu_opened().then_some((drawn[0].curve, 0.0)) };
    let time =
        if pointer.x < frame.left() { view.playback.time(axis.known) } else { axis.time(pointer.x).min(axis.known) };
    let distance = |drawn: &&Drawn| {
        [-REACH, REACH]
            .map(|aside| y(drawn.curve.at(time + axis.seconds(aside)).current))
            .into_iter()
            .map(|y| (y - pointer.y).abs())
            .fold(f32::MAX, f32::min)
    };
    let Drawn { curve, ghost, band, color, .. } =
        drawn.iter().min_by(|one, other| distance(one).total_cmp(&distance(other)))?;
    if pointer.x < frame.left() {
        return Some((curve, time));
    }
    let time = curve
        .largest_change(time - axis.seconds(REACH), (time + axis.seconds(REACH)).min(axis.known))
        .unwrap_or(axis.round_time(pointer.x).min(axis.known));
    if axis.hovered.is_some() {
        if !curve.at(time).current.is_nan() {
            ui.painter().circle_filled(pos2(axis.x(time), y(curve.at(time).current)), 3.5, *color);
        }
        let before = ghost
            .map(|(ghost, kind)| format!("\n{}: {}", capitalised(kind.words()), value_text(ghost.at(time), number)))
            .unwrap_or_default();
        let spread = band
            .iter()
            .rfind(|point| point[0] <= time)
            .map(|[_, low, high]| format!("\nIn 9 runs of 10: {} to {}", rounded(*low), rounded(*high)))
            .unwrap_or_default();
        let whose = if curve.actor.is_empty() { String::new() } else { format!("{}'s ", curve.actor) };
        tooltip(
            response,
            format!(
                "At {} s, {whose}{} is {}{before}{spread}",
                rounded(time),
                curve.attribute,
                value_text(curve.at(time), number)
            ),
        );
    }
    Some((curve, time))
}

fn value_text(point: Point, number: fn(f64) -> String) -> String {
    if point.base == point.current || point.current.is_nan() {
        number(point.current)
    } else {
        format!("{} (base {})", number(point.current), number(point.base))
    }
}
