use proptest::prelude::*;

use super::*;

fn table(rows: &[(&str, &[(f64, f64)])]) -> Curves {
    let keys = |keys: &[(f64, f64)]| keys.iter().map(|(level, value)| CurveKey::new(*level, *value)).collect();
    rows.iter().map(|(name, row)| (Name::from(*name), keys(row))).collect()
}

fn pasted(text: &str) -> Result<Sheet, String> {
    read(text, &table(&[("Burn", &[])])).map_err(|error| error.to_string())
}

#[test]
fn a_table_is_read_however_it_is_laid_out() {
    for text in [
        "Curve\t1\t10\nBurn\t1.5\t\nIce\t0.15\t2\n",
        "\u{feff}\t1\t10\r\nBurn\t1,5\r\n\t\t\r\n\r\nIce\t15%\t2\r\n",
        "Fire; and ice\n\n---,1,10\nBurn,\"1,5\",\nIce, 0.15 ,2",
        "Spells;;\nName;Level 1;Lv. 10\nBurn;1,5;\nIce;15 %;2",
        "\tSpell\t1\t10\t\n\tBurn\t1.5\n\tIce\t.15\t2e0",
        "Level\t10\t1\rBurn\t\t1.5\rIce\t2\t0.15",
        "Level\tBurn\tIce\n1\t1,5\t15%\n10\t\t2",
    ] {
        let expected = table(&[("Burn", &[(1.0, 1.5)]), ("Ice", &[(1.0, 0.15), (10.0, 2.0)])]);
        assert_eq!(pasted(text), Ok(Sheet::Curves(expected)), "{text:?}");
    }
}

#[test]
fn bare_numbers_keep_their_places() {
    for (text, block) in [
        ("7", vec![vec![Some(7.0)]]),
        ("1,5\n\n−2\n", vec![vec![Some(1.5)], vec![], vec![Some(-2.0)]]),
        ("\t1\n2\t1.1%", vec![vec![None, Some(1.0)], vec![Some(2.0), Some(0.011)]]),
        ("1,2,3", vec![vec![Some(1.0), Some(2.0), Some(3.0)]]),
    ] {
        assert_eq!(pasted(text), Ok(Sheet::Numbers(block)), "{text:?}");
    }
}

#[test]
fn the_rest_of_a_block_tells_thousands_from_decimals() {
    for (text, value) in [
        ("1,250\t2.5", 1250.0),
        ("1,250\t2,5", 1.25),
        ("1.250\t2,5", 1250.0),
        ("1.250\t0.5", 1.25),
        ("1.250,2,3", 1.25),
        ("1'250\t2", 1250.0),
        ("0,125\t2", 0.125),
        ("1\u{a0}250,5\t2", 1250.5),
        ("1,250,000\t2", 1_250_000.0),
    ] {
        assert!(matches!(pasted(text), Ok(Sheet::Numbers(block)) if block[0][0] == Some(value)), "{text:?}");
    }
}

#[test]
fn a_number_that_the_table_has_shows_that_a_block_has_decimal_points() {
    let known = table(&[("Burn", &[(1.0, 1.125), (2.0, 12.0)])]);
    assert_eq!(read("1.125\t1.375", &known).unwrap(), Sheet::Numbers(vec![vec![Some(1.125), Some(1.375)]]));
    assert!(read("12.000", &known).is_err());
}

#[test]
fn what_is_unclear_is_refused_with_its_place() {
    for (text, message) in [
        ("\t1\t2\n\n\nIce\t3\t#REF!", "row 4, column 3: `#REF!` is not a number"),
        ("1\t2\nNaN\t4", "row 2, column 1: `NaN` is not a number"),
        ("1\t1e999", "row 1, column 2: `1e999` is not a number"),
        ("\t1\nIce\t1,250", "row 2, column 2: `1,250` could have decimals or thousands"),
        ("1.250\t1,5\t1.5", "row 1, column 1: `1.250` could have decimals or thousands"),
        ("950\n1.250", "row 2, column 1: `1.250` could have decimals or thousands; write it as 1.25 or as 1250"),
        ("\t1\nIce\t1.125", "row 2, column 2: `1.125` could have decimals or thousands; write it as 1.1250 or as"),
        ("Name\tIce\n1\t2", "row 1, column 2: `Ice` is not a level"),
        ("Level\tIce\n1\t2\n\n2\tx", "row 4, column 2: `x` is not a number"),
        ("Wind\t10\t14\nIce\t3\t4", "row 1, column 1: `Wind` looks like a curve"),
        ("\t1\n\"Ice\t1\nWind\t2", "line 2: a quote opens a cell and is never closed"),
        ("\t1\t1.0\nIce\t1\t2", "row 1, column 3: `1.0` is there twice"),
        ("\t1\nIce\t1\nICE\t2", "row 3, column 1: `ICE` is there twice"),
        ("\t1\nIce\t1\t2", "row 2, column 3: `2` has no level above it"),
        ("\t1\nIce\t1\n\t2", "row 3, column 2: `2` is in a row with no name"),
        ("burn\t1\t2\nIce\t3\t4", "row 1, column 1: `burn` looks like a curve"),
        ("Wind\t2\t1\nIce\t3\t4", "row 1, column 1: `Wind` looks like a curve"),
        ("hello", "there are no numbers in it"),
        ("", "there are no numbers in it"),
        (&"1\n".repeat(MOST_ROWS + 1), "it has more than 5000 rows"),
    ] {
        let refusal = pasted(text).expect_err(text);
        assert!(refusal.starts_with(message), "{text:?}: {refusal}");
    }
}

#[test]
fn names_that_a_spreadsheet_would_run_are_written_as_text() {
    let curves = table(&[("=A1", &[(1.0, -2.0)]), ("007", &[(2.0, 0.5)]), ("'Tis", &[])]);
    assert_eq!(write(&curves).unwrap(), "Curve\t1\t2\n'=A1\t-2\t\n'007\t\t0.5\n'Tis\t\t\n");
}

fn any_curves() -> impl Strategy<Value = Curves> {
    let number = || prop_oneof![(-9999..9999).prop_map(|n| f64::from(n) / 1000.0), prop::num::f64::NORMAL];
    let keys = prop::collection::vec((number(), number()).prop_map(|(level, value)| CurveKey::new(level, value)), 1..5);
    prop::collection::vec(("[-=+@'\",;.% \t\n01aAlé火]{0,4}[-'1aé ]", keys), 1..5).prop_map(|rows| {
        let mut curves = Curves::default();
        for (name, mut keys) in rows {
            put_in_order(&mut keys);
            curves.set(name.as_str().into(), keys);
        }
        curves
    })
}

proptest! {
    #[test]
    fn what_is_written_reads_back_the_same(curves in any_curves()) {
        prop_assert_eq!(read(&write(&curves).unwrap(), &Curves::default()).unwrap(), Sheet::Curves(curves));
    }

    #[test]
    fn any_text_is_refused_or_gives_keys_that_ascend(text in "(Name)?[-0-3,.;%\"'eLé \t\t\r\n\n]{0,30}") {
        if let Ok(Sheet::Curves(curves)) = pasted(&text) {
            prop_assert!(curves.iter().all(|(_, keys)| keys.is_sorted_by(|left, right| left.level < right.level)));
        }
    }
}
