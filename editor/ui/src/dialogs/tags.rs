//! Adding and deleting tags, and choosing where one is moved or merged to.

use std::collections::{BTreeMap, HashSet};

use egui::{Id, Ui, vec2};
use forms::tag_tree::AllTags;
use gasworks_analysis::report::{counted, listed};
use gasworks_core::authoring::*;
use gasworks_project::edit::tag_edits::moved_under;
use gasworks_project::refactor::tag_uses::TagUse;
use intents::{TagRequest, View};
use views::tag_actions;
use widgets::Row;
use widgets::theme::ROW;

use super::controls::{Answer, buttons, error, labelled, some_of};

pub struct TagDialog {
    task: Task,
    /// The name of a new tag, or a search for an old one.
    typed: String,
    has_opened: bool,
}

enum Task {
    Add { comment: String, file: Option<Name> },
    Send { tag: Tag, is_merge: bool, highlighted: usize },
    Delete { tags: Vec<Tag>, drops_uses: bool },
}

impl TagDialog {
    pub fn new(request: TagRequest) -> Self {
        let (task, typed) = match request {
            TagRequest::Add(typed) => (Task::Add { comment: String::new(), file: None }, typed),
            TagRequest::MoveUnder(tag) => (Task::Send { tag, is_merge: false, highlighted: 0 }, String::new()),
            TagRequest::Merge(tag) => (Task::Send { tag, is_merge: true, highlighted: 0 }, String::new()),
            TagRequest::Delete(tags) => (Task::Delete { tags, drops_uses: false }, String::new()),
        };
        Self { task, typed, has_opened: false }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &View) -> Answer {
        let all = AllTags::of(ui.ctx(), view);
        if !self.has_opened && !matches!(self.task, Task::Delete { .. }) {
            let end = self.typed.chars().count();
            widgets::focus_text(ui.ctx(), field_id(), end..end);
            self.has_opened = !ui.is_sizing_pass();
        }
        match &mut self.task {
            Task::Add { comment, file } => add(ui, view, &all, &mut self.typed, comment, file),
            Task::Send { tag, is_merge, highlighted } => {
                send(ui, view, &all, tag, *is_merge, &mut self.typed, highlighted)
            }
            Task::Delete { tags, drops_uses } => delete(ui, view, &all, tags, drops_uses),
        }
    }
}

fn field_id() -> Id {
    Id::new("tag dialog field")
}

fn add(
    ui: &mut Ui,
    view: &View,
    all: &AllTags,
    typed: &mut String,
    comment: &mut String,
    file: &mut Option<Name>,
) -> Answer {
    ui.heading("New tag");
    labelled(ui, "Name", |ui| {
        let field = widgets::text_field(typed, "State.Debuff.Stun", ui.available_width()).id(field_id());
        widgets::named(ui.add(field), "Tag name")
    });
    labelled(ui, "Meaning", |ui| {
        widgets::named(ui.add(widgets::text_field(comment, "", ui.available_width())), "Meaning")
    });
    let tag = Tag::from(typed.trim());
    let home = file.clone().unwrap_or_else(|| view.project.home_for_tag(&tag));
    if view.project.bundle.names(Kind::Tags).nth(1).is_some() {
        *file = labelled(ui, "File", |ui| tag_actions::file_choice(ui, view, home.as_str(), 0.0)).or(file.take());
    }
    let is_taken = all.tree.find(&tag).is_some() && !all.is_undeclared(&tag);
    let meant = view.project.meant_tag(&tag);
    let is_redirected = !meant.matches(&tag);
    if let Some(flaw) = tag.flaw().filter(|_| !tag.leaf().is_empty()) {
        error(ui, &format!("This cannot be a tag: {flaw}."));
    } else if is_redirected {
        error(ui, &format!("This name is redirected to “{meant}”. Remove the redirect to use it again."));
    } else if is_taken {
        error(ui, "There is such a tag already.");
    }
    let answer = buttons(ui, "Add tag", tag.flaw().is_none() && !is_taken && !is_redirected, None);
    if answer == Answer::Accepted {
        tag_actions::select(ui.ctx(), &tag);
        let comment = comment.clone();
        view.edit(format!("add {tag}"), move |project| {
            project.update(home, |file: &mut Tags| file.tags.set(tag, comment))
        });
    }
    answer
}

/// Picks the other tag, and hands over to the dialog that renames.
fn send(
    ui: &mut Ui,
    view: &View,
    all: &AllTags,
    tag: &Tag,
    is_merge: bool,
    search: &mut String,
    highlighted: &mut usize,
) -> Answer {
    ui.heading(if is_merge { format!("Merge {tag} into…") } else { format!("Move {tag} under…") });
    let new_name = |other: &Tag| match is_merge {
        true => Some(other.clone()).filter(|other| !other.is_under(tag)),
        false => moved_under(tag, Some(other)).ok(),
    };
    let found = widgets::fuzzy(search, all.tree.tags().filter(|other| !other.is_under(tag)), |other| other.as_str());
    let has_moved = widgets::arrow_through(ui, highlighted, found.len());
    let field = widgets::search_field(ui, search, "Search tags", ui.available_width(), field_id());
    if field.changed() {
        *highlighted = 0;
    }
    let mut is_picked = false;
    ui.allocate_ui(vec2(ui.available_width(), 9.5 * ROW), |ui| {
        if found.is_empty() {
            widgets::subdued(ui, "Nothing matches.");
        }
        widgets::rows(ui, found.len(), (has_moved || field.changed()).then_some(*highlighted), |ui, index| {
            let row = Row { is_selected: index == *highlighted, ..Row::flat(found[index].as_str()) }.show(ui);
            if row.is_chosen() {
                (*highlighted, is_picked) = (index, row.response.double_clicked());
            }
        });
    });
    let to = found.get(*highlighted).and_then(|other| new_name(other));
    ui.weak(to.as_ref().map_or(String::new(), |to| format!("It becomes {to}. The changes are shown first.")));
    let answer = buttons(ui, "Continue", to.is_some(), None);
    let answer = if is_picked && to.is_some() { Answer::Accepted } else { answer };
    if answer == Answer::Accepted {
        tag_actions::rename(view, tag, to);
    }
    answer
}

fn delete(ui: &mut Ui, view: &View, all: &AllTags, tags: &[Tag], drops_uses: &mut bool) -> Answer {
    let named = if let [only] = tags { only.to_string() } else { counted(tags.len(), "tag") };
    let goes = |other: &Tag| tags.iter().any(|tag| other.is_under(tag));
    ui.heading(format!("Delete {named}?"));
    let below = all.tree.tags().filter(|other| goes(other)).count().saturating_sub(tags.len());
    if below > 0 {
        ui.label(format!("This also deletes {} below.", counted(below, "tag")));
    }
    let uses: Vec<&TagUse> = all.uses.under(tags).collect();
    let in_lists = uses.iter().filter(|found| found.is_in_plain_list()).count();
    let warning = view.palette.severity(Severity::Warning);
    if uses.is_empty() {
        ui.label("No asset uses it.");
    }
    let mut by_role: BTreeMap<_, HashSet<&AssetId>> = BTreeMap::new();
    uses.iter().for_each(|found| _ = by_role.entry(found.role).or_default().insert(&found.asset));
    egui::ScrollArea::vertical().max_height(8.0 * ROW).show(ui, |ui| {
        for (role, assets) in by_role {
            ui.label(format!("{}: {}", <&str>::from(role), some_of(assets.into_iter())));
        }
    });
    if in_lists > 0 {
        widgets::checkbox(ui, drops_uses, &format!("Also remove {} from plain tag lists", counted(in_lists, "use")))
            .on_hover_text("Requirements, queries, actions and formulas are never changed.");
    }
    let left = uses.len() - if *drops_uses { in_lists } else { 0 };
    if left > 0 {
        widgets::note(
            ui,
            warning,
            &format!("{} will be left undeclared: working, with a warning.", counted(left, "use")),
        );
    }
    let redirected: Vec<&Tag> = view.project.redirects().filter(|(_, new, _)| goes(new)).map(|(old, ..)| old).collect();
    if !redirected.is_empty() {
        let more = redirected.len().checked_sub(4).filter(|more| *more > 0).map(|more| format!("{more} more"));
        let names = listed(redirected.iter().take(4).map(ToString::to_string).chain(more), "and");
        widgets::note(ui, warning, &format!("{names} will still be redirected to it."));
    }
    let is_declared = view.project.declared_tags().any(|(declared, ..)| goes(declared));
    let answer = buttons(ui, "Delete", is_declared || (*drops_uses && in_lists > 0), None);
    if answer == Answer::Accepted {
        let dropped: Vec<TagUse> =
            uses.into_iter().filter(|found| *drops_uses && found.is_in_plain_list()).cloned().collect();
        let tags = tags.to_vec();
        view.edit(format!("delete {named}"), move |project| {
            tags.iter().for_each(|tag| project.delete_tag(tag));
            dropped.iter().for_each(|found| project.drop_from_lists(found));
        });
    }
    answer
}
