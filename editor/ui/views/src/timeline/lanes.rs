//! A lane's bars and marks, and what pointing at them says.

use egui::{Align2, Color32, Painter, Rangef, Rect, Response, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use gasworks_analysis::preview::Outcome;
use gasworks_analysis::report::{
    Bar, Category, Lane, Mark, MarkKind, Recording, Topic, Viewpoint, capitalised, counted, describe_event,
    events_words, expecting, number, rounded,
};
use gasworks_core::authoring::*;
use intents::{Intent, View};
use widgets::theme::{self, Palette, ROW};

use super::axis::{Axis, tooltip};
use super::slivers::Slivers;
use super::{marks, network, row_menu, script, waits};

/// How near the pointer has to be to a mark to ask about it.
const REACH: f32 = 7.0;
/// A bar no wider than this has square corners and no label.
const SLIVER: f32 = 8.0;

/// Of those in sight, at most one for each point of the screen.
pub fn spaced<'a, T>(items: &'a [T], axis: &Axis, span: impl Fn(&T) -> (f64, f64) + 'a) -> impl Iterator<Item = &'a T> {
    let (step, last, mut from) = (axis.seconds(1.0), axis.end.min(axis.known), axis.start);
    let mut rest = items;
    std::iter::from_fn(move || {
        let (item, later) =
            rest[gallop(rest, |item| span(item).1 < from)..].split_first().filter(|(item, _)| span(item).0 <= last)?;
        // A few more of one instant are let through, since they may be of other kinds.
        let is_crowded = later.get(3).is_some_and(|next| span(next).1 < span(item).1 + step);
        (rest, from) = (later, span(item).1 + if is_crowded { step } else { 0.0 });
        Some(item)
    })
}

/// As `partition_point`, but quick when the point is near the start.
fn gallop<T>(items: &[T], is_before: impl Fn(&T) -> bool) -> usize {
    let (mut start, mut end) = (0, 1);
    while items.get(end - 1).is_some_and(&is_before) {
        (start, end) = (end, end * 2);
    }
    start + items[start..(end - 1).min(items.len())].partition_point(is_before)
}

fn extent(bar: &Bar) -> (f64, f64) {
    (bar.from, bar.until.unwrap_or(f64::INFINITY))
}

fn bar_rect(axis: &Axis, bar: &Bar, heights: Rangef) -> Rect {
    let (left, right) = (axis.x(bar.from).max(axis.screen.min), axis.x(extent(bar).1.min(axis.known).min(axis.end)));
    Rect::from_x_y_ranges(left..=(right - 1.0).max(left + 1.5), heights)
}

/// An actor's abilities share one strip while it is folded, so each has a hue of its own.
pub fn ability_color(palette: &Palette, ability: &gasworks_core::authoring::Name, outcome: &Outcome) -> Color32 {
    palette.hues[[0, 5, 2, 4, 7, 3, 6, 1][outcome.timeline.abilities.get_index_of(ability).unwrap_or(0) % 8]]
}

pub fn color(palette: &Palette, lane: &Lane, outcome: &Outcome) -> Color32 {
    match &lane.topic {
        Topic::Ability(name) => ability_color(palette, name, outcome),
        Topic::Presence | Topic::Target | Topic::Pushes => palette.kind(Kind::Actor).1,
        Topic::Effect(_) | Topic::Area(_) => palette.kind(Kind::Effect).1,
        Topic::Tag(_) => palette.kind(Kind::Tags).1,
        Topic::Cue(_) => palette.kind(Kind::Cue).1,
        Topic::Faults | Topic::Attribute(_) => palette.warning,
    }
}

/// `indent` is for a lane under its actor's heading. Any other says whose it is.
pub fn show(ui: &mut Ui, view: &View, axis: &Axis, outcome: &Outcome, lane: &Lane, indent: Option<f32>) {
    show_own(ui, view, axis, outcome, lane, indent);
    network::twin_row(ui, view, axis, outcome, lane, indent.unwrap_or(0.0));
}

fn show_own(ui: &mut Ui, view: &View, axis: &Axis, outcome: &Outcome, lane: &Lane, indent: Option<f32>) {
    let Some((row, response)) = axis.row(ui, view, ROW, || format!("Lane of {} on {}", lane.topic.title(), lane.actor))
    else {
        return;
    };
    let (palette, color, middle) = (view.palette, color(view.palette, lane, outcome), row.center().y);
    let glyph = match lane.topic {
        Topic::Ability(_) => icon::LIGHTNING,
        Topic::Effect(_) => icon::SPARKLE,
        Topic::Tag(_) => icon::TAG,
        Topic::Cue(_) => icon::SPEAKER_HIGH,
        Topic::Area(_) => icon::CIRCLE_DASHED,
        Topic::Presence => icon::USER,
        Topic::Target => icon::CROSSHAIR_SIMPLE,
        Topic::Pushes => icon::ARROW_FAT_LINE_RIGHT,
        Topic::Faults | Topic::Attribute(_) => icon::WARNING,
    };
    let left = ui
        .painter()
        .text(pos2(axis.gutter_left + indent.unwrap_or(0.0), middle), Align2::LEFT_CENTER, glyph, theme::body(), color)
        .right()
        + 5.0;
    let end = widgets::paint_line(
        ui,
        pos2(left, middle),
        axis.screen.min - left - 8.0,
        &lane.topic.title(),
        theme::body(),
        palette.text,
    ) + 6.0;
    if indent.is_none() {
        let whose = [format!("on {}", lane.actor), lane.actor.to_string()];
        paint_fullest(ui, pos2(end, middle + 0.5), axis.screen.min - end - 8.0, whose, palette.label);
    }
    network::mark_if_unseen(ui, view, axis, outcome, lane, row);
    paint(ui, view, axis, &outcome.recording, lane, color, row);
    script::take_drop(ui, view, axis, outcome, &response, &lane.actor);
    let expected = |time| expecting::of_lane(&outcome.recording, lane, time);
    row_menu::show(ui, view, axis, &response, Some(&lane.actor), Some(&expected));
    if response.hover_pos().is_some_and(|pointer| pointer.x < axis.screen.min - REACH) {
        tooltip(&response, format!("{} on {}. Click to ask about it at the playhead.", lane.topic.title(), lane.actor));
    }
    if !point_at(view, axis, &outcome.recording, lane, &response) && response.clicked() {
        let time = response
            .interact_pointer_pos()
            .filter(|pointer| pointer.x >= axis.screen.min)
            .map(|pointer| axis.round_time(pointer.x));
        view.ask_about_topic(&lane.actor, lane.topic.clone(), time);
    }
    if let Some(asset) = lane.topic.asset().filter(|_| response.double_clicked()) {
        view.ask(Intent::Trace(asset, FieldPath::default()));
    }
}

/// "2 turns left".
fn countdown(recording: &Recording, bar: &Bar) -> Option<String> {
    let (effect, left) = bar.events_left?;
    Some(format!("{} left", events_words(recording, Some(effect), left)))
}

/// Writes the first of these that fits whole, if any does, and returns where it ends.
pub fn paint_fullest(
    ui: &Ui,
    left: egui::Pos2,
    width: f32,
    texts: impl IntoIterator<Item = String>,
    color: Color32,
) -> f32 {
    let mut galleys = texts.into_iter().map(|text| ui.painter().layout_no_wrap(text, theme::small(), color));
    let Some(galley) = galleys.find(|galley| galley.size().x <= width) else { return left.x };
    let size = galley.size();
    ui.painter().galley(left - vec2(0.0, size.y / 2.0), galley, color);
    left.x + size.x
}

/// Writes the fullest of the labels that fits in a bar, clear of the marks at its ends.
fn label_bar(
    painter: &Painter,
    palette: &Palette,
    rect: Rect,
    labels: impl IntoIterator<Item = String>,
    backing: Option<Color32>,
) {
    let galleys = labels.into_iter().map(|label| painter.layout_no_wrap(label, theme::small(), palette.text));
    let Some(galley) = galleys.into_iter().find(|galley| galley.size().x + 18.0 <= rect.width()) else { return };
    let place = Rect::from_center_size(rect.center(), galley.size());
    if let Some(backing) = backing {
        painter.rect_filled(place.expand2(vec2(3.0, 0.0)), 2.0, backing);
    }
    painter.galley(place.min, galley, palette.text);
}

pub fn paint(ui: &Ui, view: &View, axis: &Axis, recording: &Recording, lane: &Lane, color: Color32, row: Rect) {
    let (painter, palette, middle) = (axis.painter(ui, row), view.palette, row.center().y);
    waits::paint(ui, view, axis, recording, lane, row);
    let is_stacked = spaced(&lane.bars, axis, extent).any(|bar| bar.stacks > 1);
    for bar in spaced(&lane.cooldowns, axis, extent) {
        let rect = bar_rect(axis, bar, Rangef::new(middle - 3.0, middle + 3.0));
        painter.rect(rect, 2.0, palette.tint(color), (1.0, color.gamma_multiply(0.5)), egui::StrokeKind::Inside);
        if rect.width() <= SLIVER {
            continue;
        }
        if let Some((words, (_, left))) = countdown(recording, bar).zip(bar.events_left) {
            label_bar(&painter, palette, rect, [words, left.to_string()], Some(palette.panel));
        } else if lane.has_charges {
            let labels = [format!("{} spent", bar.stacks), bar.stacks.to_string()];
            label_bar(&painter, palette, rect, labels, Some(palette.panel));
        }
    }
    paint_bars(&painter, palette, axis, lane, color, row, &[]);
    for bar in spaced(&lane.bars, axis, extent).filter(|bar| !bar.is_inhibited) {
        if let Some((words, (_, left))) = countdown(recording, bar).zip(bar.events_left) {
            // Its stacks stand at its left.
            let rect = bar_rect(axis, bar, row.y_range());
            let rect = rect.with_min_x(rect.left() + if is_stacked { 22.0 } else { 0.0 });
            label_bar(&painter, palette, rect, [words, left.to_string()], None);
        } else if let Some(target) = bar.target {
            let rect = bar_rect(axis, bar, row.y_range());
            if rect.width() > 3.0 * SLIVER {
                label_bar(&painter, palette, rect, [recording.actor(target).to_string()], None);
            }
        }
    }
    for bar in spaced(&lane.waits, axis, extent) {
        let rect = bar_rect(axis, bar, Rangef::point(row.top() + 4.0));
        painter.extend(egui::Shape::dashed_line(&[rect.left_top(), rect.right_top()], (1.5, palette.text), 3.0, 2.0));
    }
    for bar in spaced(&lane.windows, axis, extent) {
        painter.rect_filled(
            bar_rect(axis, bar, Rangef::new(row.bottom() - 8.0, row.bottom() - 3.0)),
            1.0,
            palette.text,
        );
    }
    paint_marks(ui, view, axis, lane, color, row, |_| true);
}

/// Explains the mark or bar under the pointer, and says whether there is one.
pub fn point_at(view: &View, axis: &Axis, recording: &Recording, lane: &Lane, response: &Response) -> bool {
    let pointer = response.hover_pos().or(response.interact_pointer_pos().filter(|_| response.clicked()));
    let Some(time) = pointer.filter(|pointer| pointer.x >= axis.screen.min - REACH).map(|pointer| axis.time(pointer.x))
    else {
        return false;
    };
    let reach = axis.seconds(REACH);
    let near = lane.marks[lane.marks.partition_point(|mark| mark.time < time - reach)..]
        .iter()
        .take_while(|mark| mark.time <= (time + reach).min(axis.known));
    // In a long fight a mark's reach is seconds, which it must not take from the wait that follows it.
    let is_waiting = waits::at(lane, time).is_some();
    let near = near.filter(|mark| !is_waiting || mark.kind.is_alarming() || (mark.time - time).abs() <= reach / 2.0);
    // A refusal is what one comes to ask about.
    let mark =
        near.take(200).min_by_key(|mark| (!mark.kind.is_alarming(), ((mark.time - time).abs() / reach * 100.0) as u32));
    let under = |bars: &[Bar]| {
        bars.get(bars.partition_point(|bar| extent(bar).1 <= time))
            .filter(|bar| bar.from <= time && time <= axis.known)
            .copied()
    };
    let said = |event: EventId| capitalised(&describe_event(recording, lane.viewpoint, event, number));
    let stretch = |bar: Bar, what: String| {
        format!(
            "From {} s {}: {what}",
            rounded(bar.from),
            bar.until.map_or("on".to_owned(), |until| format!("to {} s", rounded(until)))
        )
    };
    let bar = under(&lane.bars).map(|bar| match &lane.topic {
        Topic::Effect(_) => {
            let inhibition = bar.is_inhibited.then(|| "inhibited".to_owned());
            let parts = [Some(counted(bar.stacks as usize, "stack")), inhibition, countdown(recording, &bar)];
            stretch(bar, parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
        }
        Topic::Ability(name) => stretch(bar, format!("{name} runs")),
        Topic::Presence => stretch(bar, format!("{} is there", lane.actor)),
        Topic::Area(name) if bar.stacks > 1 => stretch(bar, format!("in {} areas of {name}", bar.stacks)),
        Topic::Area(name) => stretch(bar, format!("in the area of {name}")),
        // The bar of the target that it started with has the event that ended that.
        Topic::Target if recording.trace_of(lane.viewpoint).event(bar.event).time.seconds() != bar.from => stretch(
            bar,
            format!("{}, its first target", bar.target.map_or("", |target| recording.actor(target).as_str())),
        ),
        _ => stretch(bar, said(bar.event)),
    });
    let lines = [
        mark.map(|mark| format!("At {} s: {}", rounded(mark.time), said(mark.event))),
        bar,
        under(&lane.windows).map(|bar| stretch(bar, said(bar.event))),
        under(&lane.bars).filter(|bar| bar.is_inhibited).and_then(|bar| {
            let happening = &recording.trace_of(lane.viewpoint).event(bar.event).happening;
            matches!(happening, Happening::Inhibited { .. }).then(|| said(bar.event))
        }),
        under(&lane.waits).map(|bar| stretch(bar, "a press waits".into())),
        waits::at(lane, time)
            .filter(|span| time <= axis.known && !waits::has_cooldown_bar(lane, span))
            .map(|span| waits::words(recording, span)),
        under(&lane.cooldowns).map(|bar| match countdown(recording, &bar) {
            Some(left) => stretch(bar, format!("cooldown, {left}")),
            None if lane.has_charges => {
                stretch(bar, format!("{} to come back", counted(bar.stacks as usize, "charge")))
            }
            None => stretch(bar, "cooldown".into()),
        }),
    ];
    if lines.iter().all(Option::is_none) {
        return false;
    }
    tooltip(response, lines.into_iter().flatten().collect::<Vec<_>>().join("\n"));
    // Why knows only the server's events.
    let asked = mark.filter(|_| response.clicked()).and_then(|mark| match lane.viewpoint {
        Viewpoint::Server => Some(mark.event),
        Viewpoint::Client => recording.rollback(mark.event),
    });
    match asked {
        Some(event) => view.ask_about(recording, event),
        None if response.clicked() => {
            view.ask_about_topic(&lane.actor, lane.topic.clone(), pointer.map(|pointer| axis.round_time(pointer.x)))
        }
        None => {}
    }
    true
}

/// The stretch of a bar on the screen, from its start, that no other ability of its strip covers.
fn uncovered(axis: &Axis, lane: &Lane, bar: &Bar, strip: &[&Lane]) -> Rangef {
    /// Half the width of a mark.
    const MARK: f32 = 6.0;
    let mut room = Rangef::new(axis.x(bar.from), f32::INFINITY);
    for other in strip.iter().filter(|other| matches!(other.topic, Topic::Ability(_)) && other.topic != lane.topic) {
        let place = other.bars.partition_point(|own| own.from < bar.from);
        if let Some(earlier) = other.bars[..place].last().filter(|earlier| extent(earlier).1 < extent(bar).1) {
            room.min = room.min.max(axis.x(extent(earlier).1));
        }
        if let Some(later) = other.bars.get(place) {
            room.max = room.max.min(axis.x(later.from));
        }
        let marks = &other.marks[other.marks.partition_point(|mark| mark.time < bar.from - axis.seconds(MARK))..];
        for mark in marks.iter().take(8).filter(|mark| mark.kind == MarkKind::Hit) {
            if mark.time <= bar.from {
                room.min = room.min.max(axis.x(mark.time) + MARK);
            } else {
                room.max = room.max.min(axis.x(mark.time) - MARK);
            }
        }
    }
    room
}

/// On a `strip` that it shares with other lanes, its bars have its name.
pub fn paint_bars(
    painter: &Painter,
    palette: &Palette,
    axis: &Axis,
    lane: &Lane,
    color: Color32,
    row: Rect,
    strip: &[&Lane],
) {
    let name = if strip.is_empty() { "" } else { lane.topic.name() };
    let bars: Vec<&Bar> = spaced(&lane.bars, axis, extent).collect();
    let most = bars.iter().map(|bar| bar.stacks).max().unwrap_or(1);
    let heights = row.y_range().shrink(3.0);
    let mut slivers = Slivers::new(painter, heights);
    for bar in bars {
        let rect = bar_rect(axis, bar, heights);
        let fill = palette.panel.lerp_to_gamma(color, 0.18 + 0.2 * bar.stacks as f32 / most as f32);
        if rect.width() <= SLIVER && !bar.is_inhibited {
            slivers.add(rect.x_range(), fill);
            continue;
        }
        let corner = if rect.width() > SLIVER { 3.0 } else { 0.0 };
        if bar.is_inhibited {
            let painter = painter.with_clip_rect(rect);
            painter.rect_filled(rect, corner, palette.raised);
            for x in (0..((rect.width() + rect.height()) / 7.0) as usize).map(|step| rect.left() + step as f32 * 7.0) {
                painter.line_segment(
                    [pos2(x - rect.height(), rect.bottom()), pos2(x, rect.top())],
                    (1.0, palette.label.gamma_multiply(0.5)),
                );
            }
        } else {
            painter.rect_filled(rect, corner, fill);
        }
        if rect.width() < 9.0 {
            continue;
        }
        let rect = rect.intersect(Rect::from_x_y_ranges(uncovered(axis, lane, bar, strip), heights));
        let label = match name {
            _ if bar.is_inhibited => {
                bar.level.map_or("inhibited".to_owned(), |level| format!("level {}, inhibited", number(level)))
            }
            "" if most > 1 => format!("×{}", bar.stacks),
            "" => match bar.level {
                Some(level) => format!("level {}", number(level)),
                None => continue,
            },
            name => name.to_owned(),
        };
        let galley = painter.layout_no_wrap(label, theme::small(), palette.text);
        let place = Align2::LEFT_CENTER
            .anchor_size(rect.left_center() + vec2(if name.is_empty() { 8.0 } else { 2.0 }, 0.0), galley.size());
        if place.right() < rect.right() {
            if bar.is_inhibited {
                painter.rect_filled(place.expand2(vec2(3.0, 0.0)), 2.0, palette.raised);
            }
            painter.galley(place.min, galley, palette.text);
        }
    }
    slivers.paint();
}

pub fn paint_marks(
    ui: &Ui,
    view: &View,
    axis: &Axis,
    lane: &Lane,
    color: Color32,
    row: Rect,
    is_wanted: impl Fn(MarkKind) -> bool,
) {
    let (painter, mut last) = (axis.painter(ui, row), None::<(f32, MarkKind)>);
    let shows_refusals = view.playback.lanes.shows(Category::Refusals);
    let is_wanted = |mark: &&Mark| is_wanted(mark.kind) && (shows_refusals || !mark.kind.is_setback());
    let mut shown: Vec<_> = spaced(&lane.marks, axis, |mark| (mark.time, mark.time)).filter(is_wanted).collect();
    // So that nothing covers a setback.
    shown.sort_by_key(|mark| mark.kind.is_setback());
    for mark in shown {
        let centre = pos2(axis.x(mark.time), row.center().y);
        if last.is_none_or(|(x, kind)| kind != mark.kind || centre.x - x >= 4.0) {
            last = Some((centre.x, mark.kind));
            marks::paint(&painter, view.palette, color, mark.kind, centre);
            if let Some(fate) = marks::fate(mark.kind) {
                let named = ui.interact(
                    Rect::from_center_size(centre, vec2(14.0, 14.0)),
                    ui.id().with((mark.event, row.top() as i32)),
                    egui::Sense::hover(),
                );
                named.widget_info(|| {
                    egui::WidgetInfo::labeled(
                        egui::WidgetType::Image,
                        true,
                        format!("{} {fate} at {} s", lane.topic.name(), number(mark.time)),
                    )
                });
            }
        }
    }
}
