//! A montage's notifies and windows: a small timeline to drag them on, and their fields.

use egui::{CursorIcon, Rect, Sense, Ui, pos2, vec2};
use gasworks_analysis::report::number;
use gasworks_analysis::report::timing::ClipKind;
use gasworks_core::authoring::{Notify, Number, Window};
use widgets::theme::{self, RADIUS};

use crate::time_axis::scale::Scale;
use crate::time_axis::shapes;
use crate::{Field, Form};

const TRACK: f32 = 16.0;
/// Room at both ends for a handle.
const INSET: f32 = 6.0;

/// Turns drags into times, in steps of a hundredth of a second.
struct Ruler(Scale);

impl Ruler {
    fn x(&self, time: f64) -> f32 {
        self.0.screen.clamp(self.0.x(time))
    }

    /// While the handle is dragged, the time to which it has taken `time`.
    fn dragged(&self, ui: &Ui, rect: Rect, name: &str, time: f64, tooltip: String) -> Option<f64> {
        let id = ui.id().with(name);
        let response = ui
            .interact(rect, id, Sense::drag())
            .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal)
            .on_hover_text(tooltip);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Slider, true, name));
        let exact = ui.data(|data| data.get_temp::<f64>(id)).filter(|_| !response.drag_started()).unwrap_or(time);
        let exact = response.dragged().then(|| exact + self.0.seconds(response.drag_delta().x))?;
        ui.data_mut(|data| data.insert_temp(id, exact));
        (response.drag_delta().x != 0.0).then(|| hundredths(exact.clamp(0.0, self.0.until)))
    }
}

fn hundredths(time: f64) -> f64 {
    (time * 100.0).round() / 100.0
}

impl Form<'_> {
    pub fn montage_timeline(
        &mut self,
        ui: &mut Ui,
        length: Option<f64>,
        notifies: &mut [Notify],
        windows: &mut [Window],
    ) {
        let palette = self.view.palette;
        let last = || {
            notifies
                .iter()
                .map(|notify| notify.at.0)
                .chain(windows.iter().map(|window| window.until.0))
                .fold(1.0, f64::max)
        };
        let length = length.filter(|length| *length > 0.0).unwrap_or_else(last);
        let (area, _) = ui
            .allocate_exact_size(vec2(ui.max_rect().width(), TRACK * (1 + windows.len()) as f32 + 4.0), Sense::hover());
        let line = area.shrink2(vec2(INSET, 2.0));
        let ruler = Ruler(Scale { from: 0.0, until: length, screen: line.x_range() });
        let track = |row: usize| line.top() + TRACK * (row as f32 + 0.5);
        ui.painter().rect_filled(area, RADIUS, palette.chrome);
        ui.painter().hline(line.x_range(), track(0), (1.0, palette.label));
        for (index, Window { from, until, tag }) in windows.iter_mut().enumerate() {
            let bar = Rect::from_x_y_ranges(
                ruler.x(from.0)..=ruler.x(until.0).max(ruler.x(from.0) + 2.0),
                track(index + 1) - 7.0..=track(index + 1) + 7.0,
            );
            shapes::bar(ui.painter(), palette, bar, shapes::look(palette, ClipKind::Window).1);
            widgets::paint_line(
                ui,
                bar.left_center() + vec2(4.0, 0.0),
                bar.width() - 6.0,
                tag.leaf(),
                theme::small(),
                palette.text,
            );
            let (about, before) =
                (format!("{tag}, from {} s to {} s", number(from.0), number(until.0)), (*from, *until));
            let handle = |x: f32| Rect::from_center_size(pos2(x, bar.center().y), vec2(8.0, TRACK));
            if let Some(start) = ruler.dragged(ui, bar, &format!("Window {index}"), from.0, about.clone()) {
                let start = hundredths(start.min((length - (until.0 - from.0)).max(0.0)));
                (*from, *until) = (Number(start), Number(hundredths(start + until.0 - from.0)));
            }
            from.0 = ruler
                .dragged(ui, handle(bar.left()), &format!("Start of window {index}"), from.0, about.clone())
                .map_or(from.0, |start| start.min(until.0));
            until.0 = ruler
                .dragged(ui, handle(bar.right()), &format!("End of window {index}"), until.0, about)
                .map_or(until.0, |end| end.max(from.0));
            if (*from, *until) != before {
                self.did("move a window");
            }
        }
        for (index, Notify { at, tag, then: _ }) in notifies.iter_mut().enumerate() {
            let centre = pos2(ruler.x(at.0), track(0));
            shapes::diamond(ui.painter(), palette, centre, at.0 <= length);
            let about = format!("{} at {} s", tag.as_ref().map_or("A notify", |tag| tag.as_str()), number(at.0));
            if let Some(time) = ruler.dragged(
                ui,
                Rect::from_center_size(centre, vec2(14.0, TRACK)),
                &format!("Notify {index}"),
                at.0,
                about,
            ) {
                self.did("move a notify");
                at.0 = time;
            }
        }
    }

    pub fn montage_marks(&mut self, ui: &mut Ui, length: f64, notifies: &mut Vec<Notify>, windows: &mut Vec<Window>) {
        let share = |part: f64| Number(hundredths(length * part));
        let add = |form: &mut Self, ui: &mut Ui, notifies: &mut Vec<Notify>| {
            notifies.extend(form.add_button(ui, "notify").then(|| Notify { at: share(0.5), ..Notify::default() }))
        };
        let help = "Moments at which it sends an event to its owner, and runs a pin.";
        self.listing(ui, Field("notifies", "Notifies", help), notifies, add, |form, ui, notifies| {
            form.cards(ui, notifies, "notify", |form, ui, Notify { at, tag, then: _ }| {
                let lead = |form: &mut Self, ui: &mut Ui| {
                    form.inline(ui, "at", "Notify time", at, Self::number);
                    widgets::subdued(ui, "s");
                };
                form.short_item(ui, lead, |form, ui| {
                    form.inline(ui, "tag", "Notify event", tag, Self::optional_reference("No event"))
                })
            });
        });
        let add = Self::adding("window", |tag| Window { from: share(0.25), until: share(0.75), tag });
        self.listing(
            ui,
            Field("windows", "Windows", "Stretches during which its owner has a tag."),
            windows,
            add,
            |form, ui, windows| {
                form.cards(ui, windows, "window", |form, ui, Window { from, until, tag }| {
                    let lead = |form: &mut Self, ui: &mut Ui| {
                        form.inline(ui, "tag", "Window tag", tag, Self::leading_reference)
                    };
                    form.widened(ui, |form, ui| {
                        form.short_item(ui, lead, |form, ui| {
                            form.inline(ui, "from", "Window start", from, Self::number);
                            widgets::subdued(ui, "to");
                            form.inline(ui, "until", "Window end", until, Self::number);
                        })
                    })
                });
            },
        );
    }
}
