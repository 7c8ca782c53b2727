//! Asks for a new name, and shows all that it would change while it is typed.

use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat, TextWrapping};
use egui::{Id, Sense, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;
use forms::own_effects::ownership;
use forms::problem_text;
use gasworks_analysis::report::field_words;
use gasworks_core::authoring::{FieldPath, Name, Referent, Rewritten, Severity, is_name_character};
use gasworks_project::Project;
use gasworks_project::refactor::rename::{Change, Refusal, Renamed, Renaming};
use intents::{Intent, View};
use widgets::theme::{self, INDENT, RADIUS, ROW};

use super::controls::{Answer, buttons, error, labelled, some_names};

const PREVIEW_HEIGHT: f32 = 13.0 * ROW;
const CHANGE_HEIGHT: f32 = 40.0;
/// Letters of a formula that are shown before the first that changes.
const LEAD: usize = 16;
const MOST_WARNINGS: usize = 3;

pub struct RenameDialog {
    what: Referent,
    name: String,
    takes_focus: bool,
    with_own: bool,
    /// Worked out once, since for a tag that reads the whole project.
    is_published: Option<bool>,
    preview: Option<Box<Preview>>,
}

struct Preview {
    of: Arc<Project>,
    renaming: Renaming,
    outcome: Result<Renamed, Refusal>,
    summary: String,
}

impl Preview {
    /// Of a merge, if a plain rename would meet another tag.
    fn new(project: &Arc<Project>, mut renaming: Renaming) -> Self {
        let mut outcome = renaming.apply(project);
        if outcome.as_ref().is_err_and(Refusal::calls_for_a_merge) {
            renaming.merges = true;
            outcome = renaming.apply(project);
        }
        let summary = outcome.as_ref().map_or(String::new(), Renamed::summary);
        Self { of: project.clone(), renaming, outcome, summary }
    }
}

impl RenameDialog {
    pub fn new(what: Referent, to: Option<Name>) -> Self {
        Self {
            name: to.as_ref().unwrap_or(what.name()).to_string(),
            what,
            takes_focus: true,
            with_own: true,
            is_published: None,
            preview: None,
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &View) -> Answer {
        super::controls::title(ui, &format!("Rename {} {}", self.what.noun(), self.what.name()));
        self.name_field(ui);
        let (project, to) = (view.document.project(), Name::from(self.name.trim()));
        let has_own = self.what.asset().is_some_and(|id| !ownership(ui.ctx(), project).effects(&id).is_empty());
        if has_own {
            widgets::checkbox(ui, &mut self.with_own, "Rename its own effects and tags to match");
        }
        let with_own = has_own && self.with_own;
        self.preview.take_if(|preview| {
            let Preview { of, renaming, .. } = &**preview;
            !Arc::ptr_eq(of, project) || renaming.to != to || renaming.with_own != with_own
        });
        let renaming = Renaming { with_own, ..Renaming::new(self.what.clone(), to) };
        let preview = self.preview.get_or_insert_with(|| Preview::new(project, renaming).into());
        // The height is fixed, so that the field does not move while it is typed in.
        let size = vec2(ui.available_width(), PREVIEW_HEIGHT.min(ui.ctx().content_rect().height() * 0.5));
        ui.allocate_ui(size, |ui| {
            ui.set_min_size(size);
            show_preview(ui, view, preview);
        });
        ui.weak(match (*self.is_published.get_or_insert_with(|| view.document.is_published(&self.what)), &self.what) {
            (true, Referent::Tag(_)) => "Saves and games will follow: the old name is redirected.",
            (true, _) => "Saves and games will follow: the project remembers the old name.",
            (false, _) => "This name was never saved or exported, so no game has it.",
        });
        let (is_sound, merges) = (preview.outcome.is_ok(), preview.renaming.merges);
        // A merge has a button of its own, so that Enter after a slip does not make one.
        match buttons(ui, "Rename", is_sound && !merges, (is_sound && merges).then_some("Merge")) {
            Answer::Accepted | Answer::Other => {
                view.ask(Intent::RenameNow(preview.renaming.clone()));
                Answer::Accepted
            }
            answer => answer,
        }
    }

    fn name_field(&mut self, ui: &mut Ui) {
        let id = Id::new("new name");
        let field = labelled(ui, "New name", |ui| {
            widgets::named(ui.add(widgets::text_field(&mut self.name, "", ui.available_width()).id(id)), "New name")
        });
        let is_refused = self.preview.as_ref().is_some_and(|preview| preview.outcome.is_err());
        if is_refused && widgets::is_entered(&field) {
            field.request_focus();
        }
        if self.takes_focus && !ui.is_sizing_pass() {
            let kept = match self.what {
                Referent::Curve(_) => self.name.find('.'),
                _ => self.name.rfind('.'),
            };
            let start = kept.map_or(0, |dot| self.name[..=dot].chars().count());
            widgets::focus_text(ui.ctx(), id, start..self.name.chars().count());
            self.takes_focus = false;
        }
    }
}

fn show_preview(ui: &mut Ui, view: &View, Preview { renaming, outcome, summary, .. }: &Preview) {
    let warn = |ui: &mut Ui, text: &str| widgets::note(ui, view.palette.severity(Severity::Warning), text);
    let renamed = match outcome {
        Ok(renamed) => renamed,
        Err(Refusal::Unchanged) => {
            let advice = "Every field that will change is listed here first.";
            return widgets::empty_state(ui, icon::PENCIL_SIMPLE, "Type a new name", advice, |_| {});
        }
        Err(refusal) => return error(ui, &problem_text(&refusal.to_string(), None)),
    };
    if renaming.merges {
        let (old, new) = (renaming.what.name(), &renaming.to);
        warn(
            ui,
            &format!(
                "The tag “{new}” already exists. Merge makes “{old}” one with it, which can change how assets behave."
            ),
        );
    }
    let (what, new) = (&renaming.what, &renaming.to);
    if let Some(other) = renaming.displaced(&view.project.bundle) {
        warn(
            ui,
            &format!(
                "“{new}” is the old name of “{other}”. Saves that still have it will get this {} instead.",
                what.noun()
            ),
        );
    }
    if let [_, along @ ..] = &renamed.renamings[..]
        && !along.is_empty()
    {
        ui.label(format!("With it: {}.", some_names(along.iter().map(|renaming| &renaming.to))));
    }
    for (what, refusal) in renamed.left_behind.iter().take(MOST_WARNINGS) {
        warn(ui, &problem_text(&format!("`{}` keeps its name: {refusal}", what.name()), None));
    }
    ui.weak(summary);
    egui::Frame::NONE.fill(view.palette.chrome).corner_radius(RADIUS).inner_margin(6.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        area.show_rows(ui, CHANGE_HEIGHT, renamed.changes.len() + renamed.settings.len(), |ui, rows| {
            for row in rows {
                if let Some(Change { asset, path, old, new }) = renamed.changes.get(row) {
                    show_change(ui, view, (asset.name.as_str(), view.palette.kind(asset.kind)), path, [old, new]);
                } else {
                    let Rewritten { path, old, new } = &renamed.settings[row - renamed.changes.len()];
                    show_change(ui, view, ("Project settings", (icon::GEAR, view.palette.label)), path, [old, new]);
                }
            }
        });
    });
}

/// Where it is, and under that the text, with what goes struck out beside what comes.
fn show_change(
    ui: &mut Ui,
    view: &View,
    (place, (glyph, hue)): (&str, (&str, egui::Color32)),
    path: &FieldPath,
    [old, new]: [&str; 2],
) {
    let (palette, field) = (view.palette, if path.is_empty() { "Name".to_owned() } else { field_words(path) });
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), CHANGE_HEIGHT), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("{place}, {field}: {old} → {new}")));
    let start = rect.left_top() + vec2(INDENT + 8.0, 10.0);
    widgets::paint_line(ui, rect.left_top() + vec2(2.0, 10.0), ROW, glyph, theme::body(), hue);
    let width = rect.right() - start.x;
    let left = widgets::paint_line(ui, start, width, place, theme::body(), palette.text) + 10.0;
    widgets::paint_line(ui, egui::pos2(left, start.y), rect.right() - left, &field, theme::small(), palette.label);

    let [before, gone, come, after] = difference(old, new);
    let lead = before.char_indices().rev().nth(LEAD).map_or(before.to_owned(), |(at, _)| format!("…{}", &before[at..]));
    let mut job =
        LayoutJob { wrap: TextWrapping::truncate_at_width(width), break_on_newline: false, ..Default::default() };
    let inked = |color| TextFormat::simple(theme::code(), color);
    job.append(&lead, 0.0, inked(palette.label));
    let struck = TextFormat { strikethrough: (1.0, palette.error).into(), ..inked(palette.error) };
    let shown = widgets::shortened(gone, 26);
    job.append(&shown, 0.0, struck);
    job.append(come, 6.0, inked(palette.good));
    job.append(after, 0.0, inked(palette.label));
    let galley = ui.painter().layout_job(job);
    if galley.elided || lead != before || shown != gone {
        response.on_hover_text(format!("{old}\n{new}"));
    }
    ui.painter().galley(start + vec2(0.0, 9.0), galley, palette.text);
}

/// What both start with, the rest of each, and what both end with. Words are not cut.
fn difference<'t>(old: &'t str, new: &'t str) -> [&'t str; 4] {
    let is_word = |letter: char| letter != '.' && is_name_character(letter);
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(one, other)| one == other).map(|(letter, _)| letter.len_utf8()).sum()
    };
    let before = old[..shared(&mut old.chars().zip(new.chars()))].trim_end_matches(is_word);
    let (old, new) = (&old[before.len()..], &new[before.len()..]);
    let after = old[old.len() - shared(&mut old.chars().rev().zip(new.chars().rev()))..].trim_start_matches(is_word);
    [before, &old[..old.len() - after.len()], &new[..new.len() - after.len()], after]
}
