//! What switches a lasting effect on and off besides tags: `while`, `until` and its exclusive group (E12, E14).

use egui::Ui;
use gasworks_analysis::report::{amount, capitalised, listed};
use gasworks_core::authoring::*;

use crate::form::field_label;
use crate::live::Liveness;
use crate::name_picker::NamePicker;
use crate::{Field, Form};

/// The project's health, or else its first pool.
pub fn health(bundle: &Bundle) -> Option<&(AttributeName, Attribute)> {
    let named =
        bundle.vitals.health.as_ref().and_then(|health| bundle.attributes().find(|(name, _)| name.matches(health)));
    named
        .or_else(|| bundle.attributes().find(|(_, attribute)| attribute.starts_full))
        .or_else(|| bundle.attributes().find(|(_, attribute)| !attribute.meta && attribute.default.0 > 0.0))
}

/// The target's maximum of a pool, as formulas write it.
pub fn full_health(pool: &Attribute) -> Option<String> {
    match pool.max.as_ref()? {
        Formula::Constant(most) => Some(most.to_string()),
        Formula::Text(text) => Some(format!("target.{}", quoted(parse(text).ok()?.attribute_read()?.1.as_str()))),
    }
}

/// What `while` starts as: that the target is below 30% health.
pub fn first_while(bundle: &Bundle) -> Option<Formula> {
    let (name, attribute) = health(bundle)?;
    let most = full_health(attribute);
    let full = most.unwrap_or_else(|| if attribute.default.0 > 0.0 { attribute.default.0 } else { 100.0 }.to_string());
    Some(format!("target.{} < 30% * {full}", quoted(name.as_str())).as_str().into())
}

/// What `until` starts as: that the target has no health left.
pub fn first_until(bundle: &Bundle) -> Option<Formula> {
    Some(format!("target.{} <= 0", quoted(health(bundle)?.0.as_str())).as_str().into())
}

/// Each exclusive group, with the effects that are in it.
fn groups(bundle: &Bundle) -> Vec<(Name, Vec<&Name>)> {
    let mut groups: Vec<(Name, Vec<&Name>)> = Vec::new();
    for (name, own) in bundle.all::<Effect>() {
        let exclusive = if own.parent.is_some() { bundle.whole_effect(own).exclusive } else { own.exclusive.clone() };
        let Some(Exclusive { group, .. }) = exclusive else { continue };
        match groups.iter_mut().find(|(known, _)| known.matches(&group)) {
            Some((_, members)) => members.push(name),
            None => groups.push((group, vec![name])),
        }
    }
    groups
}

impl Form<'_> {
    /// The editor of a condition that is kept up to date.
    pub fn live_condition(unset: &'static str) -> impl FnOnce(&mut Self, &mut Ui, &mut Option<Formula>) {
        move |form, ui, condition| form.with_liveness(Liveness::Live, |form| form.condition_or(ui, condition, unset))
    }

    pub fn exclusive_head(&mut self, ui: &mut Ui, exclusive: &mut Option<Exclusive>, is_open: bool) {
        let Some(Exclusive { group, strength, weaker }) = exclusive else {
            widgets::subdued(ui, "In no group");
            return;
        };
        widgets::subdued(ui, "in the group");
        self.inline(ui, "group", "Exclusive group", group, Self::group);
        if !is_open {
            let refusal = if *weaker == Weaker::Refuse { ", refusing the weaker" } else { "" };
            widgets::summary(ui, format!("by {}{refusal}", amount(strength)));
        }
    }

    fn group(&mut self, ui: &mut Ui, group: &mut Name) {
        let bundle = &self.view.project.bundle;
        let text =
            if group.is_empty() { "Choose group".into() } else { widgets::fitted(ui, group.as_str()).into_owned() };
        let button = self.named(widgets::drop_down(ui, text, 0.0));
        let known = || groups(bundle).into_iter().map(|(group, members)| (group, listed(members, "and"))).collect();
        let noun_if_new = |name: &Name| name.flaw().is_none().then_some("group");
        let picker = NamePicker { current: Some(group), known: &known, unset: None, noun_if_new: &noun_if_new };
        if let Some(Some(picked)) = picker.show(&button, "Search, or name a new one", self.view.palette) {
            *group = picked;
        }
    }

    pub fn exclusive(&mut self, ui: &mut Ui, exclusive: &mut Option<Exclusive>) {
        let Some(Exclusive { group, strength, weaker }) = exclusive else { return };
        let help = "Worked out when it is applied. The highest is on, and of equals the oldest.";
        self.field(ui, Field("strength", "Strength", help), strength, Self::formula);
        let help = "What becomes of an application while a stronger one of the group is there.";
        self.field(ui, Field("weaker", "A weaker one", help), weaker, Self::choice);

        let key = (widgets::Same(self.view.document.project().clone()), self.asset.clone(), group.clone());
        let rivals = widgets::memoised(ui.ctx(), ui.id().with("rivals"), key, || {
            let members = groups(&self.view.project.bundle).into_iter().filter(|(known, _)| known.matches(group));
            let others = members.flat_map(|(_, members)| members).filter(|name| !name.matches(&self.asset.name));
            let mut others: Vec<String> = others.map(Name::to_string).collect();
            others.sort();
            listed(others.into_iter().chain(["its own other applications".to_owned()]), "and")
        });
        let label = |_: &mut Self, ui: &mut Ui| field_label(ui, "Competes with", "The effects in its group.");
        self.row(ui, 0.0, label, |_, ui| _ = widgets::summary(ui, capitalised(&rivals)));
    }
}
