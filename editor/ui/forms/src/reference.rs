//! Editors for names that refer to something: assets, attributes, curves and tags.

use std::borrow::Cow;

use egui::{Color32, Response, Ui};
use egui_phosphor::regular as icon;
use gasworks_core::authoring::*;
use gasworks_project::refactor::ownership::{Link, OwnEffect};
use gasworks_project::{Item, Project};
use intents::{Intent, View};
use widgets::theme::{self, Palette, palette};
use widgets::{Pickable, Picking, Row};

use crate::names::Refactoring;
use crate::own_effects::{NewEffect, NewEffects, ownership};
use crate::tag_tree::{self, TagRow, TagTree};
use crate::{Field, Form};

/// What a picker's button takes besides its text: its padding and its caret.
const BUTTON_FRAME: f32 = 36.0;
const ICON_WIDTH: f32 = 18.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Asset(Kind),
    Attribute,
    Curve,
    Tag,
}

/// A typed name, which knows what it is picked from.
pub trait Refers: Named {
    const SORT: Sort;
}

macro_rules! refers {
    ($($type:ty => $sort:expr,)*) => {$(
        impl Refers for $type {
            const SORT: Sort = $sort;
        }
    )*};
}

refers! {
    Tag => Sort::Tag,
    AttributeName => Sort::Attribute,
    AttributeSetName => Sort::Asset(Kind::AttributeSet),
    CalculationName => Sort::Asset(Kind::Calculation),
    EffectName => Sort::Asset(Kind::Effect),
    AbilityName => Sort::Asset(Kind::Ability),
    ActorName => Sort::Asset(Kind::Actor),
}

impl Sort {
    fn noun(self) -> &'static str {
        match self {
            Self::Asset(kind) => kind.noun(),
            Self::Attribute => "attribute",
            Self::Curve => "curve",
            Self::Tag => "tag",
        }
    }

    fn referent(self, name: Name) -> Referent {
        match self {
            Self::Asset(kind) => Referent::Asset(AssetId::new(kind, name)),
            Self::Attribute => Referent::Attribute(name.into()),
            Self::Curve => Referent::Curve(name),
            Self::Tag => Referent::Tag(name.into()),
        }
    }

    pub fn icon(self, palette: &Palette, name: &Name) -> (&'static str, Color32) {
        match self {
            Self::Asset(kind) => palette.kind(kind),
            Self::Attribute => ("●", palette.attribute(name)),
            Self::Curve => palette.kind(Kind::CurveTable),
            Self::Tag => palette.kind(Kind::Tags),
        }
    }

    /// Each name that there is, with its description.
    pub fn known(self, project: &Project) -> Vec<(Name, &str)> {
        let bundle = &project.bundle;
        match self {
            Self::Asset(kind) => bundle
                .assets
                .iter()
                .filter(|(id, _)| id.kind == kind)
                .map(|(id, asset)| (id.name.clone(), asset.description()))
                .collect(),
            Self::Attribute => {
                bundle.attributes().map(|(name, attribute)| (name.0.clone(), attribute.description.as_str())).collect()
            }
            Self::Curve => bundle.curve_names().map(|name| (name, "")).collect(),
            Self::Tag => tag_tree::in_order(project, &[]).into_iter().map(|(tag, comment)| (tag.0, comment)).collect(),
        }
    }

    /// The field that defines a name.
    fn home(self, project: &Project, name: &Name) -> Option<(AssetId, FieldPath)> {
        let bundle = &project.bundle;
        let (kind, asset, path) = match self {
            Self::Asset(kind) => (kind, name.clone(), FieldPath::default()),
            Self::Curve => (Kind::CurveTable, name.as_str().split('.').next()?.into(), FieldPath::default()),
            Self::Attribute => bundle.all::<AttributeSet>().find_map(|(set, attributes)| {
                let declared = attributes.attributes.names().find(|declared| declared.matches(name))?;
                Some((Kind::AttributeSet, set.clone(), FieldPath::of("attributes").join(declared)))
            })?,
            Self::Tag => {
                let (tag, _, file) = project.declared_tags().find(|(tag, ..)| tag.matches(name))?;
                (Kind::Tags, file.clone(), FieldPath::of("tags").join(&tag.0))
            }
        };
        Some((bundle.assets.get_key_value(&AssetId::new(kind, asset))?.0.clone(), path))
    }

    fn is_creatable(self) -> bool {
        match self {
            Self::Asset(kind) => intents::CREATABLE.contains(&kind),
            Self::Attribute | Self::Tag => true,
            Self::Curve => false,
        }
    }

    fn is_free(self, project: &Project, name: &Name) -> bool {
        let tag = Tag(name.clone());
        match self {
            Self::Asset(kind) => project.name_obstacle(&AssetId::new(kind, name.clone())).is_none(),
            Self::Attribute | Self::Curve => name.flaw().is_none() && self.home(project, name).is_none(),
            Self::Tag => tag.flaw().is_none() && !project.declared_tags().any(|(declared, ..)| declared.is_under(&tag)),
        }
    }
}

#[derive(Clone)]
enum Pick {
    Known(Name, String),
    Tag(TagRow),
    Create(Name, String),
    NewOwn(NewEffect),
    GoTo(AssetId, FieldPath, String),
    Refactor(Refactoring, Referent),
    Clear(String),
}

#[derive(Clone)]
struct Offer {
    pick: Pick,
    icon: (&'static str, Color32),
    is_current: bool,
}

impl Pickable for Offer {
    fn row(&self) -> Row<'_> {
        let row = match &self.pick {
            Pick::Tag(tag) => return Row { is_selected: self.is_current, ..tag.row() },
            Pick::Known(name, detail) => Row { detail, ..Row::flat(name.as_str()) },
            Pick::Create(_, text) | Pick::GoTo(.., text) | Pick::Clear(text) => Row::flat(text),
            Pick::NewOwn(new) => Row { detail: new.name.as_str(), ..Row::flat(&new.title) },
            Pick::Refactor(refactoring, _) => Row::flat(refactoring.label()),
        };
        Row { icon: Some(self.icon), is_selected: self.is_current, ..row }
    }

    fn key(&self) -> String {
        if let Pick::Tag(row) = &self.pick { row.tag.key().to_owned() } else { String::new() }
    }
}

fn offers(
    ctx: &egui::Context,
    view: &View,
    sort: Sort,
    current: Option<&Name>,
    unset: Option<&str>,
    picking: &Picking,
) -> Vec<Offer> {
    let (project, palette, search) = (view.project, view.palette, Name::from(picking.search.trim()));
    let command = |icon, pick| Offer { pick, icon: (icon, palette.label), is_current: false };
    let mut offers = Vec::new();
    if let Some(current) = current.filter(|_| search.is_empty()) {
        offers.extend(
            sort.home(project, current).map(|(asset, path)| {
                command(icon::ARROW_SQUARE_OUT, Pick::GoTo(asset, path, format!("Go to {current}")))
            }),
        );
        if !current.is_empty() {
            let refactor = |how: Refactoring| command(how.icon(), Pick::Refactor(how, sort.referent(current.clone())));
            offers.extend(Refactoring::ALL.map(refactor));
        }
        offers.extend(unset.map(|unset| command(icon::X, Pick::Clear(unset.to_owned()))));
    }
    let offer = |name: Name, pick| Offer {
        pick,
        icon: sort.icon(palette, &name),
        is_current: current.is_some_and(|current| current.matches(&name)),
    };
    if sort == Sort::Tag {
        offers.extend(
            TagTree::of(ctx, project)
                .rows(search.as_str(), &picking.closed)
                .into_iter()
                .map(|row| offer(row.tag.0.clone(), Pick::Tag(row))),
        );
    } else {
        let found = widgets::fuzzy(search.as_str(), sort.known(project), |(name, _)| name.as_str());
        offers.extend(found.into_iter().map(|(name, detail)| offer(name.clone(), Pick::Known(name, detail.into()))));
    }
    if sort.is_creatable() && sort.is_free(project, &search) {
        offers.push(command(icon::PLUS, Pick::Create(search.clone(), format!("Create {} “{search}”", sort.noun()))));
    }
    offers
}

/// The ability's own effects come before the others, and the new ones that it can make stand round them.
fn offer_own_effects(offers: &mut Vec<Offer>, view: &View, own: &[OwnEffect], new: NewEffects, search: &str) {
    let offer = |new| Offer { pick: Pick::NewOwn(new), icon: (icon::PLUS, view.palette.accent), is_current: false };
    let is_command = |offer: &Offer| !matches!(offer.pick, Pick::Known(..) | Pick::Create(..));
    let start = offers.iter().take_while(|offer| is_command(offer)).count();
    let place = if search.trim().is_empty() {
        let is_own = |name: &Name| own.iter().any(|own| own.link == Link::Applies && own.id.name.matches(name));
        offers[start..].sort_by_key(|offer| !matches!(&offer.pick, Pick::Known(name, _) if is_own(name)));
        start
    } else {
        offers.iter().take_while(|offer| matches!(offer.pick, Pick::Known(..))).count()
    };
    offers.splice(place..place, new.likely.into_iter().map(offer));
    offers.extend(new.others.into_iter().map(offer));
}

/// The longest way of writing a name that fits: whole, or without its first parts, which say the least.
fn within<'n>(ui: &Ui, name: &'n str, room: f32) -> Cow<'n, str> {
    let fits = |text: &str| widgets::text_width(ui, text) <= room;
    if fits(name) {
        return name.into();
    }
    let letters = name.char_indices().skip(1).zip(name.chars());
    let starts = letters.filter(|((_, letter), before)| {
        matches!(before, '.' | ' ' | '_') || (letter.is_uppercase() && before.is_lowercase())
    });
    let mut tails = starts.map(|((at, _), _)| format!("…{}", &name[at..]));
    tails.find(|tail| fits(tail)).map_or_else(|| widgets::elided(ui, name, &theme::body(), room), Cow::Owned)
}

impl Form<'_> {
    /// Opens the list under `button`. `Some(None)` is the choice of `unset`.
    fn pick(
        &mut self,
        button: &Response,
        sort: Sort,
        current: Option<&Name>,
        unset: Option<&str>,
    ) -> Option<Option<Name>> {
        let project = self.view.project;
        let hint = if sort.is_creatable() { "Search, or name a new one" } else { "Search" };
        let list = |picking: &Picking| {
            let ctx = &button.ctx;
            let asked = (button.id, sort, current.cloned(), picking.search.clone(), picking.closed.clone());
            let key = (widgets::Same(self.view.document.project().clone()), ctx.theme(), asked);
            widgets::memoised(ctx, egui::Id::new("offered names"), key, || {
                let mut offers = offers(ctx, self.view, sort, current, unset, picking);
                if self.path.0 == [Segment::Field("parent")] {
                    offers
                        .retain(|offer| !matches!(&offer.pick, Pick::Known(name, _) if name.matches(&self.asset.name)));
                }
                if sort == Sort::Asset(Kind::Effect)
                    && let Some(ability) = self.applying_ability(ctx)
                {
                    let ownership = ownership(ctx, self.view.document.project());
                    let new = NewEffects::for_search(project, &ability, &picking.search);
                    offer_own_effects(&mut offers, self.view, ownership.effects(&ability), new, &picking.search);
                }
                offers
            })
        };
        match widgets::picker(button, hint, list)?.pick {
            Pick::Known(name, _) => Some(Some(name)),
            Pick::Tag(row) => Some(Some(row.tag.0)),
            Pick::Clear(_) => Some(None),
            Pick::GoTo(asset, path, _) => {
                self.view.ask(Intent::Reveal(asset, path));
                None
            }
            Pick::Refactor(refactoring, what) => {
                self.view.ask(refactoring.of(what));
                None
            }
            Pick::NewOwn(NewEffect { template, name, ability, .. }) => {
                let created = name.clone();
                self.did(format!("create {name}"));
                self.creations.push(Box::new(move |project| template.add_as_own(project, &ability, &created)));
                Some(Some(name))
            }
            Pick::Create(name, _) => {
                let (created, folder) = (name.clone(), project.folder(&self.asset).clone());
                self.did(format!("create {name}"));
                self.creations.push(Box::new(move |project| match sort {
                    Sort::Asset(kind) => project.put(Item::new(created, folder, project.blank(kind))),
                    Sort::Attribute => project.declare_attribute(&created.into(), Attribute::default()),
                    Sort::Tag => project.declare_tag(&created.into()),
                    Sort::Curve => {}
                }));
                Some(Some(name))
            }
        }
    }

    /// A width of 0 fits the name.
    fn name_button(&mut self, ui: &mut Ui, sort: Sort, name: Option<&Name>, unset: &str, width: f32) -> Response {
        let palette = palette(ui);
        let Some(name) = name.filter(|name| !name.is_empty()) else {
            return self.named(widgets::drop_down(ui, widgets::spans([(unset, Some(palette.label))]), width));
        };
        let room = if width > 0.0 { width } else { ui.max_rect().width() } - BUTTON_FRAME;
        let (icon, color) = sort.icon(palette, name);
        // The icon gives way before the name does.
        let has_icon = widgets::text_width(ui, name.as_str()) + ICON_WIDTH <= room;
        let shown = if has_icon { name.as_str().into() } else { within(ui, name.as_str(), room) };
        let spans = [(icon, Some(color)), (" ", None), (&*shown, None)];
        let text = widgets::spans(spans.into_iter().skip(if has_icon { 0 } else { 2 }));
        let button = self.named(widgets::drop_down(ui, text, width));
        if shown == name.as_str() { button } else { button.on_hover_text(name.as_str()) }
    }

    pub fn name_of<T: Named>(&mut self, ui: &mut Ui, sort: Sort, value: &mut T, width: f32) {
        let button = self.name_button(ui, sort, Some(value.name()), &format!("Choose {}", sort.noun()), width);
        // An action that has just been added asks what it is about.
        let is_gone_to =
            self.revealing().is_some_and(|path| self.path.0.split_last().is_some_and(|(_, item)| item == path));
        if value.name().is_empty() && is_gone_to && !ui.ctx().any_popup_open() && !ui.is_sizing_pass() {
            widgets::open_picker(&button);
        }
        if let Some(Some(picked)) = self.pick(&button, sort, Some(value.name()), None) {
            *value = picked.into();
        }
    }

    pub fn reference<T: Refers>(&mut self, ui: &mut Ui, value: &mut T) {
        self.name_of(ui, T::SORT, value, 0.0);
    }

    /// Fills the label column, and more of the row if the name needs it.
    pub fn leading_reference<T: Refers>(&mut self, ui: &mut Ui, value: &mut T) {
        let unset = format!("Choose {}", T::SORT.noun());
        let text = if value.name().is_empty() { &unset } else { value.name().as_str() };
        let wanted = widgets::text_width(ui, text) + BUTTON_FRAME;
        let width = self.take_label_room(ui, wanted.ceil() + ICON_WIDTH);
        self.name_of(ui, T::SORT, value, width);
    }

    /// The editor of a reference that shows as `unset` while there is none.
    pub fn optional_reference<T: Refers>(unset: &str) -> impl Fn(&mut Self, &mut Ui, &mut Option<T>) {
        move |form, ui, value| {
            let name = value.as_ref().map(Named::name);
            let button = form.name_button(ui, T::SORT, name, unset, 0.0);
            if let Some(picked) = form.pick(&button, T::SORT, name, Some(unset)) {
                *value = picked.map(T::from);
            }
        }
    }

    /// Chips, and a button that adds one.
    pub fn references<T: Refers>(&mut self, ui: &mut Ui, values: &mut Vec<T>) {
        let mut removed = None;
        for (index, value) in values.iter_mut().enumerate() {
            let chip = widgets::chip(ui, value.name().as_str(), T::SORT.icon(palette(ui), value.name()).1);
            match self.pick(&chip.response, T::SORT, Some(value.name()), Some("Remove")) {
                Some(Some(picked)) => *value = picked.into(),
                Some(None) => removed = Some(index),
                None => removed = removed.or(chip.is_removed.then_some(index)),
            }
        }
        removed.map(|index| values.remove(index));
        let add = if values.is_empty() { widgets::quiet_button } else { widgets::icon_button };
        let button =
            widgets::named(add(ui, icon::PLUS, &format!("Add {}", T::SORT.noun())), &format!("Add to {}", self.label));
        if let Some(Some(picked)) = self.pick(&button, T::SORT, None, None) {
            // Applying an effect twice means something; listing anything else twice does not.
            if T::SORT == Sort::Asset(Kind::Effect) || !values.iter().any(|held| held.name().matches(&picked)) {
                values.push(picked.into());
            }
        }
    }

    /// A button that picks one more of something.
    pub fn add_reference<T: Refers>(&mut self, ui: &mut Ui, noun: &str) -> Option<T> {
        let picked =
            self.pick(&widgets::quiet_button(ui, icon::PLUS, &format!("Add {noun}")), T::SORT, None, None)??;
        self.did(format!("add {picked}"));
        Some(picked.into())
    }

    /// The button that adds to a list whose items each start from a reference.
    pub fn adding<R: Refers, T>(noun: &str, item: impl FnOnce(R) -> T) -> impl FnOnce(&mut Self, &mut Ui, &mut Vec<T>) {
        move |form, ui, items| items.extend(form.add_reference(ui, noun).map(item))
    }

    /// A map whose keys are picked.
    pub fn referenced_values<K: Refers, V: Clone + PartialEq>(
        &mut self,
        ui: &mut Ui,
        field: Field,
        map: &mut Map<K, V>,
        noun: &str,
        first: impl FnOnce(&K) -> V,
        edit: impl FnMut(&mut Self, &mut Ui, &mut V),
    ) {
        let add = |form: &mut Self, ui: &mut Ui, map: &mut Map<K, V>| {
            if let Some(key) = form.add_reference::<K>(ui, noun).filter(|key| map.find(key.name()).is_none()) {
                let value = first(&key);
                map.push((key, value));
            }
        };
        self.listing(ui, field, map, add, |form, ui, map| {
            form.widened(ui, |form, ui| {
                form.map_rows(ui, map, noun, |form, ui, key, _| form.leading_reference(ui, key), edit)
            });
        });
    }
}
