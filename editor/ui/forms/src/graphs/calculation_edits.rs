//! Carries out the canvas's gestures on a calculation.

use canvas::{Gesture, Loose, Shown, Wire};
use egui::{Pos2, Ui, Vec2};
use gasworks_analysis::report::number;
use gasworks_core::authoring::*;
use gasworks_project::edit::calculation_parts::{Part, connect, fill, parts, rename, replace_uses, sockets};
use gasworks_project::edit::operands::{OperandKind, substitute};
use gasworks_project::free_name;

use super::calculation::Model;
use super::calculation_menu::Addition;
use super::calculation_values::Previewed;
use super::{canvas_id, comment_boxes, offset_to, paste_comments, pin_down, place, position, step_name};
use crate::Form;

/// Changes nothing if it gives a reason.
pub fn carry_out(
    form: &mut Form,
    ui: &Ui,
    calculation: &mut Calculation,
    (model, previewed): (&Model, &Previewed),
    mut shown: Shown<Addition>,
) -> Result<(), String> {
    let Some(gesture) = shown.gesture.take() else { return Ok(()) };
    let (id, parts, mut edited) = (canvas_id(&form.asset), &model.parts, calculation.clone());
    pin_down(&mut edited.layout, &mut edited.comment_boxes, &model.graph, &shown);
    let chosen = |nodes: &[usize]| nodes.iter().map(|node| parts[*node].clone()).collect::<Vec<_>>();
    let copy = |from: &Calculation, nodes: &[usize]| Calculation {
        comment_boxes: comment_boxes(&shown.copied_comments, Vec2::ZERO),
        ..excerpt(from, &chosen(nodes))
    };
    let paste = |into: &mut Calculation, pasted: &Calculation, offset| {
        canvas::select(ui.ctx(), id, insert(into, pasted.clone(), offset).iter().map(Part::key));
        paste_comments(ui.ctx(), id, &mut into.comment_boxes, &pasted.comment_boxes, offset);
    };
    let wire_up = |own: &mut Calculation, Wire { from, to }| connect(own, &parts[from.0], &parts[to.0], to.1);
    let cut =
        |own: &mut Calculation, Wire { from, to }| fill(own, &parts[to.0], to.1, &stand_in(previewed, &parts[from.0]));
    let splice = |own: &mut Calculation, Wire { from, to }, step: &Part| {
        connect(own, &parts[from.0], step, 0)?;
        connect(own, step, &parts[to.0], to.1)
    };
    let step = step_name(&gesture);
    match gesture {
        Gesture::Move | Gesture::Align | Gesture::Arrange | Gesture::Comment(_) => {}
        Gesture::Connect(wire) => wire_up(&mut edited, wire)?,
        Gesture::Disconnect(wires) => {
            for wire in wires.into_iter().rev() {
                cut(&mut edited, wire);
            }
        }
        Gesture::Rewire(wires) => {
            for (old, new) in wires {
                wire_up(&mut edited, new)?;
                if old.to != new.to {
                    cut(&mut edited, old);
                }
            }
        }
        Gesture::Insert { node, wire } => splice(&mut edited, wire, &parts[node])?,
        Gesture::Add { value, at, loose, within } => {
            let is_operation = matches!(value, Addition::Step(_, Formula::Text(_)));
            let part = add(&mut edited, value, at);
            canvas::select(ui.ctx(), id, [part.key()]);
            match (within.first(), loose) {
                (Some(wire), _) if is_operation => splice(&mut edited, *wire, &part)?,
                (_, Some(Loose::Output((from, _)))) => {
                    // An action with no number takes a value as its condition.
                    if let Part::Action(index) = part
                        && sockets(&part, &mut edited).is_empty()
                    {
                        *edited.actions[index].to_and_when_mut().1 = Some(Formula::ONE);
                    }
                    connect(&mut edited, &parts[from], &part, 0)?;
                }
                (_, Some(Loose::Input((to, pin)))) => connect(&mut edited, &part, &parts[to], pin)?,
                (_, None) => {}
            }
        }
        Gesture::Delete(nodes) => delete(previewed, &mut edited, &chosen(&nodes)),
        Gesture::Copy(nodes) => {
            ui.ctx().copy_text(Asset::from(copy(&edited, &nodes)).to_ron());
            return Ok(());
        }
        Gesture::Cut(nodes) => {
            ui.ctx().copy_text(Asset::from(copy(&edited, &nodes)).to_ron());
            delete(previewed, &mut edited, &chosen(&nodes));
        }
        Gesture::Duplicate(nodes) => {
            let copy = copy(&edited, &nodes);
            paste(&mut edited, &copy, shown.duplicate_offset);
        }
        Gesture::Paste { text, at } => {
            let asset = Asset::from_ron(Kind::Calculation, &text).ok();
            let pasted =
                asset.as_ref().and_then(Calculation::of).ok_or("The clipboard holds no nodes of a calculation.")?;
            paste(&mut edited, pasted, offset_to(&pasted.layout, &pasted.comment_boxes, at));
        }
        Gesture::Open(_) => {
            form.view.run(intents::Command::Show(intents::Panel::Details));
            return Ok(());
        }
    }
    form.did(step);
    *calculation = edited;
    Ok(())
}

/// What takes a wire's place: the value that it carried, so that nothing else changes at once.
fn stand_in(previewed: &Previewed, part: &Part) -> String {
    let value = previewed.value(part).map_or(0.0, |samples| samples.least);
    number(if value.is_finite() { value } else { 0.0 })
}

fn free_local(calculation: &Calculation, wanted: &str) -> Name {
    free_name(wanted, |name| {
        is_reserved(name) || calculation.steps.find(name).is_some() || calculation.inputs.find(name).is_some()
    })
}

fn add(calculation: &mut Calculation, addition: Addition, at: Pos2) -> Part {
    let part = match addition {
        Addition::Read(text) => Part::Read(text),
        Addition::Input => {
            let name = free_local(calculation, "input");
            calculation.inputs.push((name.clone(), Number(0.0)));
            Part::Input(name)
        }
        Addition::Step(name, formula) => {
            let name = free_local(calculation, &name);
            calculation.steps.push((name.clone(), formula));
            Part::Step(name)
        }
        Addition::Result => {
            calculation.result.get_or_insert_default();
            Part::Result
        }
        Addition::Action(action) => {
            calculation.actions.push(*action);
            Part::Action(calculation.actions.len() - 1)
        }
    };
    if calculation.layout.find(&part.key().as_str().into()).is_none() {
        place(&mut calculation.layout, &part.key(), at);
    }
    part
}

/// Takes parts away, and numbers the actions that stay anew.
fn remove(calculation: &mut Calculation, is_gone: impl Fn(&Part) -> bool) {
    let old = std::mem::take(&mut calculation.layout);
    let mut actions = 0..;
    for part in
        parts(&Calculation { layout: old.clone(), ..calculation.clone() }).into_iter().filter(|part| !is_gone(part))
    {
        let key = if matches!(part, Part::Action(_)) {
            Part::Action(actions.next().unwrap_or_default()).key()
        } else {
            part.key()
        };
        if let Some(at) = position(&old, &part.key()) {
            place(&mut calculation.layout, &key, at);
        }
    }
    calculation.inputs.retain(|(name, _)| !is_gone(&Part::Input(name.clone())));
    calculation.steps.retain(|(name, _)| !is_gone(&Part::Step(name.clone())));
    calculation.result.take_if(|_| is_gone(&Part::Result));
    let mut index = 0..;
    calculation.actions.retain(|_| !index.next().is_some_and(|index| is_gone(&Part::Action(index))));
}

/// A step with one wire into it hands that on. Any other node leaves its value behind.
fn delete(previewed: &Previewed, calculation: &mut Calculation, gone: &[Part]) {
    for part in gone {
        let mut sources = Vec::new();
        for (_, socket) in sockets(part, calculation) {
            let source = match socket.operand.kind {
                OperandKind::Local(name) => quoted(name.as_str()),
                OperandKind::Read(text) => text,
                OperandKind::Literal { .. } => continue,
            };
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        let text = if sources.len() == 1 { sources.remove(0) } else { stand_in(previewed, part) };
        replace_uses(calculation, part, &text);
    }
    remove(calculation, |part| gone.contains(part));
}

fn excerpt(calculation: &Calculation, kept: &[Part]) -> Calculation {
    let mut excerpt =
        Calculation { description: String::new(), allow: Vec::new(), data: Map::default(), ..calculation.clone() };
    remove(&mut excerpt, |part| !kept.contains(part));
    excerpt
}

/// Adds another calculation's parts under names that are free. A wire from a step that is in
/// neither becomes 0.
fn insert(calculation: &mut Calculation, mut other: Calculation, offset: Vec2) -> Vec<Part> {
    for old in other.inputs.names().chain(other.steps.names()).cloned().collect::<Vec<_>>() {
        let has =
            |holder: &Calculation, name: &Name| holder.steps.find(name).is_some() || holder.inputs.find(name).is_some();
        let new = free_name(old.as_str(), |name| has(calculation, name) || (*name != old && has(&other, name)));
        rename(&mut other, &old, &new);
    }
    other.result.take_if(|_| calculation.result.is_some());
    let (mut added, first_action) = (Vec::new(), calculation.actions.len());
    calculation.inputs.extend(other.inputs.iter().cloned());
    calculation.steps.extend(other.steps.iter().cloned());
    calculation.result = calculation.result.take().or(other.result.clone());
    calculation.actions.extend(other.actions.iter().cloned());
    let known = parts(calculation);
    for part in parts(&other) {
        let at = position(&other.layout, &part.key());
        let part = if let Part::Action(index) = part { Part::Action(first_action + index) } else { part };
        for (_, formula) in part.formulas(calculation) {
            substitute(formula, |operand| {
                (matches!(operand, OperandKind::Local(_)) && !known.iter().any(|part| part.is(operand)))
                    .then(|| "0".to_owned())
            });
        }
        if let Some(at) = at.filter(|_| calculation.layout.find(&part.key().as_str().into()).is_none()) {
            place(&mut calculation.layout, &part.key(), at + offset);
            added.push(part);
        }
    }
    added
}
