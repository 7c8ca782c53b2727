//! The map of a bundle's assets does what a plain list would, whatever its versions share.

use gasworks_core::authoring::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

type List = Vec<(AssetId, Asset)>;

/// Enough to fill a few pages. Odd ones are abilities.
fn id(number: usize, is_capital: bool) -> AssetId {
    let name = format!("{}{number}", if is_capital { "A" } else { "a" });
    AssetId::new(if number.is_multiple_of(2) { Kind::Effect } else { Kind::Ability }, name.as_str())
}

fn asset(kind: Kind, version: usize) -> Asset {
    let mut asset = Asset::blank(kind);
    asset.data_mut().set("version".into(), version.to_string());
    asset
}

fn spelt<'a>(pairs: impl Iterator<Item = (&'a AssetId, &'a Asset)>) -> Vec<(Name, Asset)> {
    pairs.map(|(id, asset)| (id.name.clone(), asset.clone())).collect()
}

fn changed_ids(list: &List, old: &List) -> Vec<AssetId> {
    let is_new = |(id, asset): &&(AssetId, Asset)| !old.iter().any(|(was, held)| was.name == id.name && held == asset);
    let is_removed = |(id, _): &&(AssetId, Asset)| list.iter().all(|(held, _)| held != id);
    list.iter().filter(is_new).chain(old.iter().filter(is_removed)).map(|(id, _)| id.clone()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn edits_and_their_differences_are_those_of_a_list(
        count in 125..131_usize,
        edits in vec((0..4_u8, 0..160_usize, 0..160_usize), 1..30),
    ) {
        let mut list: List = (0..count).map(|number| id(number, false)).map(|id| (id.clone(), asset(id.kind, 0))).collect();
        let mut assets: Assets = list.iter().cloned().collect();
        let mut versions = vec![(assets.clone(), list.clone())];
        for (verb, number, place) in edits {
            let (id, place) = (id(number, place % 8 == 0), place.min(list.len()));
            let (new, held) = (asset(id.kind, place % 3), list.iter().position(|(held, _)| *held == id));
            match (verb, held) {
                (0, _) => prop_assert_eq!(assets.remove(&id), held.map(|held| list.remove(held).1)),
                (1, Some(held)) => {
                    assets.replace(&id, new.clone());
                    list[held].1 = new;
                }
                (_, Some(held)) => {
                    assets.insert_at(place, id.clone(), new.clone());
                    list[held] = (id, new);
                }
                (_, None) => {
                    assets.insert_at(place, id.clone(), new.clone());
                    list.insert(place, (id, new));
                }
            }
            let effects: Vec<usize> = (0..list.len()).filter(|&place| list[place].0.kind == Kind::Effect).collect();
            prop_assert_eq!(assets.positions(Kind::Effect), effects);
            versions.push((assets.clone(), list.clone()));
        }
        for (old, old_list) in &versions {
            prop_assert_eq!(spelt(old.iter()), spelt(old_list.iter().map(|(id, asset)| (id, asset))));
            prop_assert_eq!(assets.changes_since(old).ids, changed_ids(&list, old_list));
        }
    }
}
