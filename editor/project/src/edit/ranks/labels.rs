//! What a row of the rank table is called, and what its numbers count.

use gasworks_core::authoring::*;

use crate::edit::action_sites::actions;
use crate::edit::turns::duration_unit;
use crate::words::{capitalised, field_words};

/// The label and the unit of the formula at `path`. An effect has its inheritance done.
pub(super) fn label(asset: &Asset, path: &FieldPath) -> (String, String) {
    use Segment::{Field, Index, Key};
    if let Some((site, action)) = actions(asset).into_iter().find(|(site, _)| path.starts_with(site)) {
        return action_label(action, &path.0[site.0.len()..]);
    }
    let words = |field: &str| field.replace('_', " ");
    let (label, unit) = match (asset, &path.0[..]) {
        (Asset::Effect(effect), [Field("modifiers"), Index(row), ..]) => {
            (effect.modifiers[*row].attribute.to_string(), operation(effect.modifiers[*row].op))
        }
        (Asset::Effect(effect), [Field("duration"), ..]) => {
            return ("Duration".into(), duration_unit(&effect.duration));
        }
        (Asset::Effect(effect), [Field("stacking"), Field("max_duration")]) => {
            return ("Longest time left".into(), duration_unit(&effect.duration));
        }
        (Asset::Effect(effect), [Field("granted_abilities"), Index(row), ..]) => {
            (format!("{} level", effect.granted_abilities[*row].ability), "")
        }
        (_, [Field("period"), ..]) => ("Period".into(), "s"),
        (_, [Field("area"), ..]) => ("Area radius".into(), ""),
        (_, [Field("buffer")]) => ("Buffer".into(), "s"),
        (_, [Field("stacking"), Field("limit")]) => ("Stack limit".into(), ""),
        (_, [Field("exclusive"), ..]) => ("Strength".into(), ""),
        (_, [Field("nodes"), Key(node), Field("seconds")]) => (node.to_string(), "s"),
        (_, [Field("nodes"), Key(node), .., Field(field @ ("every" | "timeout"))]) => (format!("{node} {field}"), "s"),
        (_, [Field("nodes"), Key(node), .., Field(field @ ("degrees" | "spread"))]) => {
            (format!("{node} {}", if *field == "spread" { "spread" } else { "angle" }), "°")
        }
        (_, [Field("nodes"), Key(node), .., Field(field)]) => (format!("{node} {}", words(field)), ""),
        (_, [Field(_), Key(name)]) => (name.to_string(), ""),
        _ => (field_words(path), ""),
    };
    (label, unit.into())
}

fn action_label(action: &Action, within: &[Segment]) -> (String, String) {
    use Segment::{Field, Key};
    let (label, unit) = match (action, within) {
        (_, [Field("when")]) => ("Only when".into(), ""),
        (_, [_, Key(name)]) => (name.to_string(), ""),
        (Action::Modify { attribute, op, .. }, _) => (attribute.to_string(), operation(*op)),
        (Action::ApplyEffect { effect, .. }, [Field("delay")]) => (format!("{effect} delay"), "s"),
        (Action::ApplyEffect { effect, .. }, [Field(field)]) => (format!("{effect} {field}"), ""),
        (Action::SendEvent { tag, .. } | Action::PlayCue { tag, .. }, _) => (tag.to_string(), ""),
        (Action::Push { .. }, [Field("seconds")]) => ("Push time".into(), "s"),
        (Action::Push { .. }, _) => ("Push distance".into(), ""),
        (Action::Spawn { actor, .. }, [Field("seconds")]) => (format!("{actor} lasts"), "s"),
        (Action::Spawn { actor, .. }, [Field(field)]) => (format!("{actor} {field}"), ""),
        (Action::Set { variable, .. }, _) => (variable.to_string(), ""),
        (Action::AdjustDuration { .. }, _) => ("Adjusts by".into(), ""),
        _ => (capitalised(&field_words(&FieldPath(within.to_vec()))), ""),
    };
    (label, unit.into())
}

fn operation(op: Op) -> &'static str {
    match op {
        Op::Add | Op::AddFinal => "",
        Op::MultiplyAdditive | Op::MultiplyCompound => "×",
        Op::DivideAdditive => "÷",
        Op::Override => "set",
    }
}
