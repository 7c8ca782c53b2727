//! Files that cannot be read get their cause, and stop nothing else.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::abilities::bolt;
use super::effects::{burn, fire_table};
use super::uasset::VERSIONS;
use super::*;

fn failure(bytes: Vec<u8>) -> String {
    let done = imported(&[("Bad.uasset", bytes), ("Good.uasset", fire_table(1013))]);
    assert!(done.project.contains(&AssetId::new(Kind::CurveTable, "Fire")));
    done.files[0].failure.clone().unwrap_or_default()
}

fn patched(place: usize, values: &[i32]) -> Vec<u8> {
    let mut bytes = burn(1013);
    bytes.splice(place..place + 4 * values.len(), values.iter().flat_map(|value| value.to_le_bytes()));
    bytes
}

#[test]
fn each_kind_of_unreadable_asset_is_named() {
    let flags = 132 + 4 + "/Game/Fire/Burn\0".len();
    for (bytes, cause) in [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n".to_vec(), "Git LFS pointer"),
        (patched(12, &[0, 0]), "cooked"),
        (patched(flags, &[i32::MIN]), "cooked"),
        (patched(16, &[1099]), "too new"),
        (patched(4, &[-12]), "too new"),
        (patched(12, &[400]), "too old"),
        (patched(flags + 4, &[i32::MAX]), "damaged"),
        (b"<html>".to_vec(), "not an Unreal asset"),
    ] {
        crate::cli::assert_has(&failure(bytes), cause);
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_truncated() {
    let whole = burn(1017);
    for length in (0..whole.len()).step_by(41) {
        crate::cli::assert_has(&failure(whole[..length].to_vec()), "truncated");
    }
}

/// Whatever is done to the files, the import ends, and leaves a project with no errors that reads back.
pub fn survives_damage(files: &[(&str, Vec<u8>)], cases: u32) {
    let word = prop_oneof![Just(i32::MAX), Just(i32::MIN), Just(0x0fff_ffff), Just(0x7fc0_0000), -40..90, any::<i32>()];
    let damage = (
        any::<Index>(),
        prop::collection::vec((any::<Index>(), word, any::<bool>()), 1..5),
        prop::option::weighted(0.1, any::<Index>()),
    );
    let config = Config { cases, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() };
    let survive = |(file, writes, cut): (Index, Vec<(Index, i32, bool)>, Option<Index>)| {
        let (name, mut bytes) = file.get(files).clone();
        for (place, word, is_one_byte) in writes {
            let (place, length) = (place.index(bytes.len() - 3), if is_one_byte { 1 } else { 4 });
            bytes[place..place + length].copy_from_slice(&word.to_le_bytes()[..length]);
        }
        bytes.truncate(cut.map_or(bytes.len(), |cut| cut.index(bytes.len())));
        let bundle = imported(&[(name, bytes)]).project.bundle;
        prop_assert_eq!(Bundle::from_ron(&bundle.to_ron()).ok(), Some(bundle));
        Ok(())
    };
    TestRunner::new(config).run(&damage, survive).unwrap();
}

#[test]
fn damaged_files_never_panic_hang_or_leave_errors() {
    let assets =
        VERSIONS.into_iter().flat_map(|v5| [burn(v5), fire_table(v5), bolt(v5)]).map(|bytes| ("A.uasset", bytes));
    let texts: [(&str, &[u8]); 5] = [
        ("Game.cpp", super::code::ALL_IN_ONE.as_bytes()),
        ("Tags.ini", include_bytes!("typed/Tags.ini")),
        ("Fire.csv", include_bytes!("typed/Fire.csv")),
        ("Units.csv", b"Name,Set.Health,Speed\nOgre,90,3\nImp,5,9\n"),
        ("Xp.json", br#"[{"Name":"Row","1":5,"5":10},{"Name":"Other","2":1}]"#),
    ];
    survives_damage(&assets.chain(texts.map(|(name, bytes)| (name, bytes.into()))).collect::<Vec<_>>(), 1500);
}
