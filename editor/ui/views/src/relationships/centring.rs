//! Picks any name of the project to centre on.

use egui::{Color32, Id, Ui};
use egui_phosphor::regular as icon;
use forms::tag_tree::AllTags;
use gasworks_core::authoring::Referent;
use intents::{Intent, View};
use widgets::{Pickable, Picking, Row, Same};

#[derive(Clone)]
struct Offer(Referent, (&'static str, Color32));

impl Pickable for Offer {
    fn row(&self) -> Row<'_> {
        Row { icon: Some(self.1), detail: self.0.noun(), ..Row::flat(self.0.name().as_str()) }
    }

    fn key(&self) -> String {
        String::new()
    }
}

pub fn button(ui: &mut Ui, view: &View) {
    let (button, ctx) = (widgets::quiet_button(ui, icon::CROSSHAIR, "Centre on…"), ui.ctx());
    let list = |picking: &Picking| {
        let key = (Same(view.document.project().clone()), picking.search.clone(), ctx.theme());
        widgets::memoised(ctx, Id::new("names to centre on"), key, || {
            let (bundle, tags) = (&view.project.bundle, AllTags::of(ctx, view));
            let mut names: Vec<Referent> = tags.tree.tags().cloned().map(Referent::Tag).collect();
            names.extend(bundle.attributes().map(|(name, _)| Referent::Attribute(name.clone())));
            names.extend(view.project.ids().cloned().map(Referent::Asset));
            names.extend(bundle.curve_names().map(Referent::Curve));
            let found = widgets::fuzzy(&picking.search, names, |name| name.name().as_str());
            found
                .into_iter()
                .map(|name| Offer(name.clone(), super::looks::of_name(view, Some(&name))))
                .collect::<Vec<_>>()
        })
    };
    if let Some(Offer(name, _)) = widgets::picker(&button, "Search names", list) {
        view.ask(Intent::Usages(name));
    }
}
