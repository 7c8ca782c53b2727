//! The Targets node: its shape, and whom it takes from it in what order (P2, P8).

use egui::Ui;
use gasworks_analysis::report::{amount, capitalised};
use gasworks_core::authoring::*;

use crate::node::{TAGS, next_line};
use crate::order::order_phrase;
use crate::{Field, Form};

/// What its node says of the fields that are only in Details.
pub fn lines(bundle: &Bundle, node: &Node) -> Vec<String> {
    let Node::Targets { r#where, order_by, fresh, limit, .. } = node else { return Vec::new() };
    let mut lines = Vec::new();
    lines.extend(r#where.as_ref().map(|condition| format!("If {condition}")));
    if order_by.is_some() {
        lines.push(capitalised(&order_phrase(bundle, order_by.as_ref())));
    }
    lines.extend(limit.as_ref().map(|limit| format!("At most {}", amount(limit))));
    if *fresh {
        lines.push("Nobody twice".to_owned());
    }
    lines
}

impl Form<'_> {
    pub fn shape(&mut self, ui: &mut Ui, shape: &mut Shape) {
        // A circle and a cone reach as far as each other.
        let reach = match shape {
            Shape::Circle { radius, .. } | Shape::Cone { radius, .. } => radius.clone(),
            Shape::Everyone | Shape::Sweep { .. } => 300.0.into(),
        };
        let blanks = [
            Shape::Everyone,
            Shape::Circle { radius: reach.clone(), around: Anchor::Source },
            Shape::Cone { radius: reach, degrees: 90.0.into() },
            Shape::Sweep { length: 200.0.into(), radius: 50.0.into() },
        ];
        let options = [
            (0, "Anywhere", "However far away"),
            (1, "In a circle", "Around its owner, its target or the point"),
            (2, "In a cone", "From its owner toward the target"),
            (3, "In a sweep", "A capsule, from its owner toward the target"),
        ];
        let current =
            blanks.iter().position(|blank| std::mem::discriminant(blank) == std::mem::discriminant(shape)).unwrap_or(0);
        let mut chosen = current;
        widgets::named(widgets::choice(ui, &mut chosen, &options), "Shape");
        if chosen != current {
            shape.clone_from(&blanks[chosen]);
            self.did("change the shape");
        }
        if *shape != Shape::Everyone {
            next_line(ui);
        }
        match shape {
            Shape::Everyone => {}
            Shape::Circle { radius, around } => {
                self.sizes(ui, [("radius", "Radius", radius)]);
                next_line(ui);
                widgets::subdued(ui, "Around");
                self.inline(ui, "around", "Around", around, Self::anchor);
            }
            Shape::Cone { radius, degrees } => {
                self.sizes(ui, [("radius", "Radius", radius), ("degrees", "Degrees", degrees)])
            }
            Shape::Sweep { length, radius } => {
                self.sizes(ui, [("length", "Length", length), ("radius", "Radius", radius)])
            }
        }
    }

    /// Every field is named here, so that a new one does not compile until it is shown.
    pub fn targets_details(&mut self, ui: &mut Ui, node: &mut Node) {
        let Node::Targets { shape: _, side: _, tags, r#where, order_by, fresh, limit, each: _, then: _ } = node else {
            return;
        };
        self.requirement(ui, TAGS, tags);
        let help = "Only actors for which this formula is true, with each of them as “target”.";
        self.field(ui, Field("where", "Only if", help), r#where, Self::condition);
        let help = "Who goes first. A formula reads each of them as “target”.";
        self.field(ui, Field("order_by", "Order", help), order_by, Self::order);
        let field = Field("limit", "At most", "How many actors, in that order.");
        self.field(ui, field, limit, Self::optional("All of them", Formula::ONE, Self::amount));
        let help = "Passes over every actor that is or has been this flow's target, as a chain of lightning does.";
        self.field(ui, Field("fresh", "Nobody twice", help), fresh, Self::flag);
    }
}
