//! Relations as rows that read as sentences, each with a link to the field that says it.

use egui::Ui;
use gasworks_core::authoring::Referent;
use gasworks_project::refactor::relationships::{Neighbourhood, Origin, Relation};
use gasworks_project::words::field_words;
use intents::{Command, Intent, View};
use widgets::table::{Action, Cell, Column, Place, Table};

use super::{Memory, looks};

const SUBJECT: usize = 0;
const VERB: usize = 1;
const OBJECT: usize = 2;
const THROUGH: usize = 3;
const FIELD: usize = 4;
const WIDEST_COLUMN: f32 = 250.0;

fn cell(view: &View, relation: &Relation, column: usize) -> Cell {
    match column {
        SUBJECT => Cell::text(relation.subject_words())
            .icon(looks::of_name(view, relation.subject.as_ref()))
            .named(relation.sentence()),
        VERB => {
            let cell = Cell::text(relation.verb.active(relation.is_sure)).color(looks::of_verb(view, relation.verb));
            let help =
                "Only in some runs: it depends on other tags, on the source, or on whether an action is reached.";
            if relation.is_sure { cell } else { cell.help(help) }
        }
        OBJECT => {
            // The count comes first, since the end of a long list is cut off.
            let (count, names) = (relation.objects.len() + relation.more, relation.object_words());
            let text = if count > 2 { format!("{count}: {names}") } else { names.clone() };
            Cell { copied: Some(names), ..Cell::text(text) }.icon(looks::of_name(view, relation.objects.first()))
        }
        THROUGH => Cell::text(relation.through_words()).color(view.palette.label),
        _ => match &relation.origin {
            Some(Origin::Field(asset, path)) => {
                let field = field_words(path);
                let (name, help) = (format!("{}: {field}", asset.name), format!("In {}: {field}", asset.name));
                Cell::link(field).named(name).help(help)
            }
            Some(Origin::Setting(path)) => {
                Cell::link(field_words(path)).named(format!("Settings: {}", field_words(path)))
            }
            None => Cell::text(""),
        },
    }
}

/// `around` is `None` in the overview.
pub fn show(
    ui: &mut Ui,
    view: &View,
    relations: &[Relation],
    lines: &[usize],
    around: Option<&Neighbourhood>,
    memory: &mut Memory,
) {
    let name_at = |Place { row, column }: Place| -> Option<Referent> {
        let relation = relations.get(row?)?;
        match (column, around) {
            (OBJECT, _) => relation.objects.first().cloned(),
            (THROUGH, _) if !relation.through.is_empty() => Some(Referent::Tag(relation.through[0].clone())),
            (SUBJECT, _) | (_, None) => relation.subject.clone(),
            (_, Some(around)) => around.far_end(row?).cloned(),
        }
    };
    let room = ui.available_width();
    let has_tags = relations.iter().any(|relation| !relation.through.is_empty() || relation.whose.is_some());
    let through = Column::text("Through").width(if has_tags { (room * 0.26).min(WIDEST_COLUMN) } else { 0.0 });
    // The overview's lists need the room that is left. Elsewhere it goes to the paths of fields, if there is much.
    let [object, field] = if around.is_some() && (room > 4.0 * WIDEST_COLUMN || !has_tags) {
        [Column::text("What"), Column::text("Field").filling()]
    } else {
        [Column::text("What").filling(), Column::text("Field").width((room * 0.2).min(WIDEST_COLUMN))]
    };
    let columns = [Column::text("Who"), Column::text("Does"), object, through, field];
    let cursor = memory.table.cursor();
    let shown =
        Table::new("relationships", columns, relations.len(), |row, column| cell(view, &relations[row], column))
            .lines(lines)
            .fill()
            .menu(|ui, place| {
                if let Some(name) = name_at(place) {
                    looks::menu(ui, view, &name);
                }
            })
            .show_with(ui, &mut memory.table);
    if memory.table.cursor() != cursor {
        memory.picked = memory.table.cursor().and_then(name_at);
    }
    for action in shown.actions {
        let (Action::Clicked(place) | Action::Opened(place)) = action else { continue };
        match place.row.and_then(|row| relations[row].origin.as_ref()) {
            Some(Origin::Field(asset, path)) if place.column == FIELD => {
                view.ask(Intent::Reveal(asset.clone(), path.clone()))
            }
            Some(Origin::Setting(_)) if place.column == FIELD => view.run(Command::ProjectSettings),
            _ => match name_at(place) {
                Some(name) if action == Action::Opened(place) => view.ask(Intent::Usages(name)),
                name => memory.picked = name,
            },
        }
    }
}
