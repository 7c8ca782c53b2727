//! Adding, deleting and pasting the nodes of a calculation.

use egui::Pos2;
use gasworks_analysis::report::counted;
use gasworks_core::authoring::*;
use gasworks_project::edit::calculation_parts::{Part, parts, rename, replace_uses};
use gasworks_project::edit::operands::{OperandKind, substitute};
use gasworks_project::free_name;

use super::calculation::stand_in;
use super::calculation_menu::Addition;
use super::{place, position};
use crate::Form;

fn free_local(calculation: &Calculation, wanted: &str) -> Name {
    free_name(wanted, |name| {
        is_reserved(name) || calculation.steps.find(name).is_some() || calculation.inputs.find(name).is_some()
    })
}

pub fn add(calculation: &mut Calculation, addition: Addition, at: Pos2) -> Part {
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

pub fn delete(form: &Form, calculation: &mut Calculation, gone: &[Part]) -> String {
    gone.iter().for_each(|part| replace_uses(calculation, part, &stand_in(form, part)));
    remove(calculation, |part| gone.contains(part));
    format!("delete {}", counted(gone.len(), "node"))
}

pub fn excerpt(calculation: &Calculation, kept: &[Part]) -> Calculation {
    let mut excerpt =
        Calculation { description: String::new(), allow: Vec::new(), data: Map::default(), ..calculation.clone() };
    remove(&mut excerpt, |part| !kept.contains(part));
    excerpt
}

/// Adds another calculation's parts under names that are free. A wire from a step that is in
/// neither becomes 0.
pub fn insert(calculation: &mut Calculation, mut other: Calculation, offset: egui::Vec2) -> Vec<Part> {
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
