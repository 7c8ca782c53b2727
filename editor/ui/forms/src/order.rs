//! An `order_by`, as one of the common orders or as any formula (P8, P9).

use egui::Ui;
use gasworks_core::authoring::*;

use crate::Form;
use crate::conditions::{full_health, health};
use crate::formula_text::Language;

const DISTANCE: &str = "distance(self, target)";
const RANDOM: &str = "random()";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Order {
    Nearest,
    Farthest,
    LowestShare,
    Lowest,
    Highest,
    Random,
    Formula,
}

const OPTIONS: [(Order, &str, &str); 7] = [
    (Order::Nearest, "Nearest", ""),
    (Order::Farthest, "Farthest", ""),
    (Order::LowestShare, "Lowest health share", "The worst hurt, for a healer"),
    (Order::Lowest, "Lowest", "By an attribute"),
    (Order::Highest, "Highest", "By an attribute, such as threat"),
    (Order::Random, "Random", ""),
    (Order::Formula, "By a formula", "The lowest value goes first"),
];

fn health_share(bundle: &Bundle) -> Option<String> {
    let (name, attribute) = health(bundle)?;
    Some(format!("target.{} / {}", quoted(name.as_str()), full_health(attribute)?))
}

impl Order {
    /// With the attribute that it goes by, if it is `Lowest` or `Highest`.
    fn of(bundle: &Bundle, order_by: Option<&Formula>) -> (Self, Option<AttributeName>) {
        let Some(text) = order_by.map(Formula::to_string) else { return (Self::Nearest, None) };
        let squeezed = |text: &str| fold(text).replace(' ', "");
        for order in [Self::Farthest, Self::Random, Self::LowestShare] {
            if order.text(bundle, &AttributeName::default()).is_some_and(|own| squeezed(&own) == squeezed(&text)) {
                return (order, None);
            }
        }
        let Ok(expression) = parse(&text) else { return (Self::Formula, None) };
        let (order, read) = match &expression.form {
            gasworks_core::authoring::Form::Negate(inner) => (Self::Highest, inner.target_read()),
            _ => (Self::Lowest, expression.target_read()),
        };
        (if read.is_some() { order } else { Self::Formula }, read.map(Into::into))
    }

    fn text(self, bundle: &Bundle, attribute: &AttributeName) -> Option<String> {
        match self {
            Self::Nearest => None,
            Self::Farthest => Some(format!("-{DISTANCE}")),
            Self::LowestShare => health_share(bundle),
            Self::Lowest => Some(format!("target.{}", quoted(attribute.as_str()))),
            Self::Highest => Some(format!("-target.{}", quoted(attribute.as_str()))),
            Self::Random => Some(RANDOM.to_owned()),
            Self::Formula => Some(DISTANCE.to_owned()),
        }
    }

    /// What `Lowest` and `Highest` start with.
    fn first_attribute(self, bundle: &Bundle) -> Option<AttributeName> {
        let is_threat = |name: &Name| self == Self::Highest && matches!(name.key(), "threat" | "aggro");
        let threat = bundle.attributes().find(|(name, _)| is_threat(name));
        let first = threat.or_else(|| health(bundle)).or_else(|| bundle.attributes().find(|(_, it)| !it.meta));
        first.map(|(name, _)| name.clone())
    }
}

/// "lowest health share first".
pub fn order_phrase(bundle: &Bundle, order_by: Option<&Formula>) -> String {
    let (order, attribute) = Order::of(bundle, order_by);
    let attribute = attribute.unwrap_or_default();
    match order {
        Order::Nearest => "nearest first".to_owned(),
        Order::Farthest => "farthest first".to_owned(),
        Order::LowestShare => "lowest health share first".to_owned(),
        Order::Lowest => format!("lowest {attribute} first"),
        Order::Highest => format!("highest {attribute} first"),
        Order::Random => "in random order".to_owned(),
        Order::Formula => format!("by {}", order_by.map(Formula::to_string).unwrap_or_default()),
    }
}

impl Form<'_> {
    pub fn order(&mut self, ui: &mut Ui, order_by: &mut Option<Formula>) {
        let bundle = &self.view.project.bundle;
        // A formula stays text while it is typed, though on the way it may read as a named order.
        widgets::remembering(ui, ui.id().with(("order", &self.path)), |ui, is_typed: &mut bool| {
            let (order, mut attribute) = Order::of(bundle, order_by.as_ref());
            *is_typed = order == Order::Formula || (*is_typed && order_by.is_some());
            let shown = if *is_typed { Order::Formula } else { order };
            let mut offered = OPTIONS.to_vec();
            offered.retain(|&(offered, ..)| match offered {
                _ if offered == shown => true,
                Order::LowestShare => health_share(bundle).is_some(),
                Order::Lowest | Order::Highest => offered.first_attribute(bundle).is_some(),
                _ => true,
            });
            let mut chosen = shown;
            self.named(widgets::choice(ui, &mut chosen, &offered));

            let before = attribute.clone();
            if shown == Order::Formula {
                let text = order_by.as_ref().map(Formula::to_string).unwrap_or_default();
                if let Some(edited) = self.code_field(ui, &text, Language::Formula, false) {
                    *order_by = Some(edited.as_str().into());
                }
            } else if let Some(attribute) = &mut attribute {
                self.inline(ui, "", "Attribute to order by", attribute, Self::reference);
            }
            if chosen != shown || attribute != before {
                *is_typed = chosen == Order::Formula;
                if !*is_typed || order_by.is_none() {
                    let attribute = attribute.or_else(|| chosen.first_attribute(bundle)).unwrap_or_default();
                    *order_by = chosen.text(bundle, &attribute).map(|text| text.as_str().into());
                }
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_named_order_reads_back_as_itself_and_anything_else_as_a_formula() {
        let bundle = r#"Bundle(format: 2, attribute_sets: {"S": (attributes: {
            "Life Left": (max: "self.MaxLife", starts_full: true), "MaxLife": (default: 10)})})"#;
        let bundle = Bundle::from_ron(bundle).unwrap();
        let read = |text: Option<String>| Order::of(&bundle, text.map(|text| Formula::from(text.as_str())).as_ref()).0;
        for (order, ..) in OPTIONS {
            assert_eq!(read(order.text(&bundle, &"Life Left".into())), order);
        }
        for text in ["source.MaxLife", "-target.MaxLife * 2", "target.", "3"] {
            assert_eq!(read(Some(text.into())), Order::Formula, "{text}");
        }
    }
}
