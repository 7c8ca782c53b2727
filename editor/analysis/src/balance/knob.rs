//! Any number in any asset, by its place.

use std::fmt;

use gasworks_core::authoring::*;
use gasworks_project::edit::live::{inside_live, made_live};
use gasworks_project::edit::operands::{Operand, OperandKind, operands, replaced};
use gasworks_project::edit::whole_asset;

use crate::report::field_words;

/// Written `Burn.modifiers[0].magnitude`. For a formula, `#1` is its first number and `#0` a factor on the whole.
#[derive(Clone, Debug, PartialEq)]
pub struct Knob {
    pub asset: AssetId,
    pub path: FieldPath,
    pub part: Option<usize>,
}

impl fmt::Display for Knob {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.asset.name, self.field())
    }
}

fn literals(text: &str) -> impl Iterator<Item = (std::ops::Range<usize>, f64, bool)> {
    operands(text).into_iter().filter_map(|Operand { span, kind }| match kind {
        OperandKind::Literal { value, is_percent } => Some((span, value, is_percent)),
        _ => None,
    })
}

/// `live` has to stay outermost.
fn scaled(formula: &Formula, factor: f64) -> Formula {
    match inside_live(formula) {
        Some((inner, _)) => made_live(&scaled(&inner, factor)),
        None => format!("{factor} * ({formula})").as_str().into(),
    }
}

/// Every number of an asset with its value: each constant, and each formula's factor and literals.
pub fn knobs(bundle: &Bundle, id: &AssetId) -> Vec<(Knob, f64)> {
    let (mut found, id) = (Vec::new(), bundle.assets.get_key_value(id).map_or(id, |(id, _)| id));
    if let Some(mut asset) = whole_asset(bundle, id) {
        visit_numbers(&mut asset, &mut |path, number| {
            let mut add = |part, value| found.push((Knob { asset: id.clone(), path: path.clone(), part }, value));
            match number {
                _ if matches!(path.0[..], [Segment::Field("layout" | "comment_boxes" | "searches"), ..]) => {}
                Numeric::Plain(value) | Numeric::Formula(Formula::Constant(value)) => add(None, *value),
                Numeric::Formula(Formula::Text(text)) => {
                    add(Some(0), 1.0);
                    literals(text).zip(1..).for_each(|((_, value, _), place)| add(Some(place), value));
                }
            }
        });
    }
    found
}

impl Knob {
    /// Its place within its asset, as a saved sweep has it.
    pub fn field(&self) -> String {
        format!("{}{}", self.path, self.part.map(|part| format!("#{part}")).unwrap_or_default())
    }

    /// "Burn › Modifiers › 1 › Magnitude".
    pub fn words(&self) -> String {
        let part =
            self.part.map(|part| if part == 0 { ", as a factor".to_owned() } else { format!(", number {part}") });
        format!("{} › {}{}", self.asset.name, field_words(&self.path), part.unwrap_or_default())
    }

    /// Quotes round keys, letter case and spaces do not matter, since shells eat the first.
    pub fn find(bundle: &Bundle, asset: &AssetId, field: &str) -> Result<Self, String> {
        let plain = |text: &str| fold(&text.replace(['"', '\'', ' '], ""));
        let all: Vec<Self> = knobs(bundle, asset).into_iter().map(|(knob, _)| knob).collect();
        let is_it = |knob: &&Self| plain(&knob.field()) == plain(field);
        // A formula that is named with no part is replaced by the value.
        let whole = || {
            all.iter()
                .find(|knob| plain(&knob.path.to_string()) == plain(field))
                .map(|knob| Self { part: None, ..knob.clone() })
        };
        all.iter().find(is_it).cloned().or_else(whole).ok_or_else(|| {
            let fields: Vec<String> = all.iter().map(Self::field).collect();
            let near =
                nearest(field, fields.iter().map(String::as_str)).map(|near| format!("; did you mean `{near}`?"));
            if bundle.assets.contains_key(asset) {
                format!("{asset} has no number at `{field}`{}", near.unwrap_or_default())
            } else {
                format!("there is no {asset}")
            }
        })
    }

    pub fn value(&self, bundle: &Bundle) -> Option<f64> {
        knobs(bundle, &self.asset).into_iter().find(|(knob, _)| knob == self).map(|(_, value)| value)
    }

    /// An inherited number is overridden.
    pub fn turn(&self, bundle: &mut Bundle, value: f64) {
        let Some((mut turned, own)) = whole_asset(bundle, &self.asset).zip(bundle.assets.get_mut(&self.asset)) else {
            return;
        };
        visit_numbers(&mut turned, &mut |path, number| match (number, self.part) {
            _ if *path != self.path => {}
            (Numeric::Plain(held), _) => *held = value,
            (Numeric::Formula(formula), None) => *formula = value.into(),
            (Numeric::Formula(_), Some(0)) if value == 1.0 => {}
            (Numeric::Formula(formula), Some(0)) => *formula = scaled(formula, value),
            (Numeric::Formula(formula), Some(place)) => {
                let text = formula.to_string();
                if let Some((span, _, is_percent)) = literals(&text).nth(place - 1) {
                    *formula = replaced(&text, &span, &format!("{value}{}", if is_percent { "%" } else { "" }));
                }
            }
        });
        let is_top = |key: &'static str| self.path.0.first() == Some(&Segment::Field(key));
        *own = match (&*own, &turned) {
            (Asset::Effect(own), Asset::Effect(turned)) => {
                let mut own = Effect::clone(own);
                EffectField::ALL.iter().filter(|field| is_top(field.key())).for_each(|field| own.take(*field, turned));
                own.into()
            }
            (Asset::Actor(own), Asset::Actor(turned)) => {
                let mut own = Actor::clone(own);
                match &self.path.0[..] {
                    // These two add to the parent's, so only the one entry is written.
                    [Segment::Field("attributes"), Segment::Key(name)] => turned
                        .attributes
                        .find(name)
                        .into_iter()
                        .for_each(|base| own.attributes.set(name.clone().into(), base.clone())),
                    [Segment::Field("abilities"), Segment::Index(index), ..] => {
                        let grant = turned.abilities[*index].clone();
                        match own.abilities.iter_mut().find(|held| held.ability.matches(&grant.ability)) {
                            Some(held) => *held = grant,
                            None => own.abilities.push(grant),
                        }
                    }
                    _ => ActorField::ALL
                        .iter()
                        .filter(|field| is_top(field.key()))
                        .for_each(|field| own.take(*field, turned)),
                }
                own.into()
            }
            _ => turned,
        };
    }
}
