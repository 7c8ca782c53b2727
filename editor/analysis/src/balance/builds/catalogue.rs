//! Lists every build that a search allows (B1).

use gasworks_core::authoring::*;
use indexmap::IndexMap;

use crate::balance::{Stopped, lookup};
use crate::report::tidy;

const MOST_BUILDS: usize = 1_000_000;
/// The parts of a build of more effects than this are over the limit by themselves.
const LARGEST_BUILD: usize = 40;
/// Sets that are over the budget are passed through on the way to effects with a price below 0.
const MOST_VISITS: usize = 4 * MOST_BUILDS;

pub(super) struct Offer {
    pub effect: EffectName,
    pub price: f64,
    /// The slots that list it.
    slots: Vec<usize>,
}

/// Builds with the same effects are one build, whichever slots those are in.
pub(super) struct Build {
    /// Their places among the offers, in order.
    pub effects: Box<[u32]>,
    pub price: f64,
}

pub(super) struct Catalogue {
    /// Each effect once, in the order in which they are first written.
    pub offers: Vec<Offer>,
    /// For each slot, its offers as they are written, and the most that it takes.
    slots: Vec<(Vec<u32>, usize)>,
    /// The cheapest first, and then the smallest, which is the order that settles an exact tie.
    pub builds: Vec<Build>,
}

impl Catalogue {
    pub fn new(bundle: &Bundle, search: &Search) -> Result<Self, Stopped> {
        let mut offers: IndexMap<Name, Offer> = IndexMap::new();
        let mut slots = Vec::new();
        for (place, (_, slot)) in search.slots.iter().enumerate() {
            let mut listed = Vec::new();
            for effect in &slot.effects {
                let name = lookup::asset(bundle, Kind::Effect, effect)?;
                let entry = offers.entry(name.clone());
                let index = entry.index() as u32;
                let offer = entry.or_insert_with(|| Offer { effect: name.into(), price: 0.0, slots: Vec::new() });
                if offer.slots.last() != Some(&place) {
                    offer.slots.push(place);
                    listed.push(index);
                }
            }
            slots.push((listed, slot.pick as usize));
        }
        for (effect, price) in search.prices.iter() {
            // A misspelt name would leave its effect free.
            if let Some(offer) = offers.get_mut(&lookup::asset(bundle, Kind::Effect, effect)?) {
                offer.price = price.0;
            }
        }
        let mut catalogue = Self { offers: offers.into_values().collect(), slots, builds: Vec::new() };
        catalogue.builds = Listing::all(&catalogue, search.budget.map_or(f64::INFINITY, |budget| budget.0))?;
        if catalogue.builds.is_empty() {
            return Err(Stopped::Refused("no build is within the budget".into()));
        }
        Ok(catalogue)
    }

    /// Finds an effect a slot, and moves others to their other slots if it has to. `tried` has a flag for each slot.
    fn seat(&self, effect: u32, seated: &mut [Vec<u32>], tried: &mut [bool]) -> bool {
        let own = &self.offers[effect as usize].slots;
        if let Some(&free) = own.iter().find(|&&slot| seated[slot].len() < self.slots[slot].1) {
            seated[free].push(effect);
            return true;
        }
        for &slot in own {
            if std::mem::replace(&mut tried[slot], true) {
                continue;
            }
            for place in 0..seated[slot].len() {
                if self.seat(seated[slot][place], seated, tried) {
                    seated[slot][place] = effect;
                    return true;
                }
            }
        }
        false
    }

    /// A build's effects slot by slot, as they are written, which is the order in which they are applied.
    pub fn by_slot(&self, build: usize) -> Vec<Vec<EffectName>> {
        let mut seated = vec![Vec::new(); self.slots.len()];
        for &effect in &self.builds[build].effects {
            self.seat(effect, &mut seated, &mut vec![false; self.slots.len()]);
        }
        let names = |(mut seated, (listed, _)): (Vec<u32>, &(Vec<u32>, usize))| {
            seated.sort_by_key(|effect| listed.iter().position(|held| held == effect));
            seated.iter().map(|effect| self.offers[*effect as usize].effect.clone()).collect()
        };
        seated.into_iter().zip(&self.slots).map(names).collect()
    }
}

/// Goes through sets of effects, and not through the ways of putting them in slots, which can be far more.
struct Listing<'c> {
    catalogue: &'c Catalogue,
    budget: f64,
    /// Offers that the same slots list, the cheapest first. If one does not fit the slots, none of them does.
    groups: Vec<Vec<u32>>,
    /// For each group, the most that those after it can take off a price.
    later_refunds: Vec<f64>,
    chosen: Vec<u32>,
    seated: Vec<Vec<u32>>,
    tried: Vec<bool>,
    visits: usize,
    builds: Vec<Build>,
}

impl<'c> Listing<'c> {
    fn all(catalogue: &'c Catalogue, budget: f64) -> Result<Vec<Build>, Stopped> {
        let price = |effect: &u32| catalogue.offers[*effect as usize].price;
        let mut groups: IndexMap<&[usize], Vec<u32>> = IndexMap::new();
        for (offer, index) in catalogue.offers.iter().zip(0..) {
            groups.entry(&offer.slots).or_default().push(index);
        }
        let (mut later_refunds, mut refund) = (vec![0.0; groups.len()], 0.0);
        for (place, (slots, group)) in groups.iter_mut().enumerate().rev() {
            group.sort_by(|one, other| price(one).total_cmp(&price(other)));
            later_refunds[place] = refund;
            let room = slots.iter().map(|slot| catalogue.slots[*slot].1).sum();
            refund += group.iter().take(room).map(|effect| price(effect).min(0.0)).sum::<f64>();
        }
        let mut listing = Self {
            catalogue,
            budget,
            groups: groups.into_values().collect(),
            later_refunds,
            chosen: Vec::new(),
            seated: vec![Vec::new(); catalogue.slots.len()],
            tried: vec![false; catalogue.slots.len()],
            visits: 0,
            builds: Vec::new(),
        };
        listing.visit(0, 0, 0.0)?;
        let mut builds = listing.builds;
        for build in &mut builds {
            build.price = tidy(build.price);
        }
        builds.sort_by(|one, other| {
            let by_size = || (one.effects.len(), &one.effects).cmp(&(other.effects.len(), &other.effects));
            one.price.total_cmp(&other.price).then_with(by_size)
        });
        Ok(builds)
    }

    /// Lists what is chosen, and all that can be made of it with the offers from this place of this group on.
    fn visit(&mut self, first_group: usize, first_place: usize, price: f64) -> Result<(), Stopped> {
        self.visits += 1;
        if tolerance::at_most(price, self.budget) {
            let mut effects: Box<[u32]> = self.chosen[..].into();
            effects.sort_unstable();
            self.builds.push(Build { effects, price });
        }
        if self.builds.len() > MOST_BUILDS || self.chosen.len() > LARGEST_BUILD || self.visits > MOST_VISITS {
            return Err(Stopped::Refused(
                "the search is over the limit of a million builds; give it fewer effects, fewer picks or a budget"
                    .into(),
            ));
        }
        for group in first_group..self.groups.len() {
            for place in if group == first_group { first_place } else { 0 }..self.groups[group].len() {
                let effect = self.groups[group][place];
                let own = self.catalogue.offers[effect as usize].price;
                if own >= 0.0 && tolerance::less(self.budget, price + own + self.later_refunds[group]) {
                    break;
                }
                self.tried.fill(false);
                if !self.catalogue.seat(effect, &mut self.seated, &mut self.tried) {
                    break;
                }
                self.chosen.push(effect);
                self.visit(group, place + 1, price + own)?;
                self.chosen.pop();
                for &slot in &self.catalogue.offers[effect as usize].slots {
                    self.seated[slot].retain(|held| *held != effect);
                }
            }
        }
        Ok(())
    }
}
