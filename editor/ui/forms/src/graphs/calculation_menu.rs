//! What can be added to a calculation's graph.

use canvas::{Loose, Offer};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use gasworks_project::edit::operands::{OperandKind, operands};
use strum::VariantArray;

use crate::reference::Sort;
use crate::{Form, action};

pub enum Addition {
    Input,
    Read(String),
    /// With a name for it.
    Step(String, Formula),
    Result,
    Action(Box<Action>),
}

/// Each with a name for the step, and its formula.
const OPERATIONS: [(&str, &str, &str); 25] = [
    ("Number", "number", "1"),
    ("Add", "sum", "0 + 0"),
    ("Subtract", "difference", "0 - 0"),
    ("Multiply", "product", "1 * 1"),
    ("Divide", "share", "1 / 1"),
    ("Power", "raised", "1 ^ 2"),
    ("Smallest", "smallest", "min(0, 0)"),
    ("Largest", "largest", "max(0, 0)"),
    ("Clamp", "clamped", "clamp(0, 0, 1)"),
    ("Lerp", "blend", "lerp(0, 1, 0.5)"),
    ("Round", "rounded", "round(0)"),
    ("Round down", "rounded", "floor(0)"),
    ("Round up", "rounded", "ceil(0)"),
    ("If", "either", "if(1, 1, 0)"),
    ("Pick", "picked", "pick(0, 1, 2, 3)"),
    ("By level", "ranked", "by_level(1, 2, 3)"),
    ("Less than", "is_less", "0 < 0"),
    ("Greater than", "is_more", "0 > 0"),
    ("Equal", "is_equal", "0 == 0"),
    ("And", "both", "1 && 1"),
    ("Or", "any", "0 || 0"),
    ("Not", "opposite", "!0"),
    ("Chance", "roll", "chance(30%)"),
    ("Random", "roll", "random()"),
    ("Dice", "dice", "roll(2, 6)"),
];

/// A wire from an output needs a node with an input, and the other way round.
pub fn offers(form: &Form, calculation: &Calculation, loose: Option<Loose>) -> Vec<Offer<Addition>> {
    let (project, hues) = (form.view.project, form.view.palette.hues);
    let offer = |title: &str, detail: &str, icon, hue: usize, value| Offer {
        title: title.into(),
        detail: detail.into(),
        icon: (icon, hues[hue]),
        value,
    };
    let step = |title: &str, name: &str, text: &str| {
        offer(
            title,
            text,
            icon::FUNCTION,
            6,
            Addition::Step(name.into(), text.parse::<f64>().map_or_else(|_| text.into(), Formula::from)),
        )
    };
    let mut offers: Vec<_> = OPERATIONS.iter().map(|(title, name, text)| step(title, name, text)).collect();
    for (name, called) in project
        .bundle
        .all::<Calculation>()
        .filter(|(name, called)| called.result.is_some() && !name.matches(&form.asset.name))
    {
        let arguments: String = called.inputs.iter().map(|(_, default)| format!(", {}", default.0)).collect();
        offers.push(step(
            name.as_str(),
            &name.as_str().to_lowercase(),
            &format!("calc({}{arguments})", quoted(name.as_str())),
        ));
    }
    if matches!(loose, Some(Loose::Output(_))) {
        let has_number =
            |text: &str| operands(text).iter().any(|operand| matches!(operand.kind, OperandKind::Literal { .. }));
        offers.retain(|offer| matches!(&offer.value, Addition::Step(_, Formula::Text(text)) if has_number(text)));
    }
    if !matches!(loose, Some(Loose::Input(_))) {
        offers.extend(
            calculation
                .result
                .is_none()
                .then(|| offer("Result", "What calc(…) gives", icon::FLAG_CHECKERED, 1, Addition::Result)),
        );
        for action in form.fresh_actions() {
            let (title, help) = action::texts(&action);
            offers.push(offer(title, help, icon::LIGHTNING, 1, Addition::Action(action.into())));
        }
    }
    if !matches!(loose, Some(Loose::Output(_))) {
        offers.push(offer("Input", "A number that its caller gives", icon::SIGN_IN, 5, Addition::Input));
        let mut read =
            |text: String, detail: &str| offers.push(offer(&text, detail, icon::EYE, 3, Addition::Read(text.clone())));
        Term::VARIANTS
            .iter()
            .filter(|term| form.place.has_term(**term, false) && !form.variables.contains(&<&str>::from(*term).into()))
            .for_each(|term| read(<&str>::from(term).into(), term.help()));
        read("same(source, target)".into(), Function::Same.help());
        for (name, detail) in Sort::Attribute.known(project) {
            form.place.roles().iter().for_each(|role| read(format!("{role}.{}", quoted(name.as_str())), detail));
        }
        Sort::Curve
            .known(project)
            .into_iter()
            .for_each(|(name, _)| read(format!("curve({})", quoted(name.as_str())), "At the effect's level"));
        for (tag, _) in Sort::Tag.known(project) {
            let tag = quoted(tag.as_str());
            read(format!("caller({tag})"), Function::Caller.help());
            read(format!("has_tag(target, {tag})"), Function::HasTag.help());
            read(format!("effect_tag({tag})"), Function::EffectTag.help());
        }
    }
    offers
}
