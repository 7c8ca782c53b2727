use super::*;
use crate::Project;

const GAME: &str = r#"Bundle(
    format: 2,
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100), "Mana": (default: 100), "Power": ()})},
    curve_tables: {"Fire": (curves: {"Burn": [(1, 2), (3, 6), (8, 6)], "Other": [(1, 1), (60, 2)]})},
    calculations: {"Double": (inputs: {"x": 0}, result: "2 * x"), "Loop": (result: "calc(Loop) + level")},
    effects: {
        "Price": (modifiers: [(attribute: "Mana", magnitude: "by_level(-30, -40, -50)")]),
        "Wait": (duration: Events(tag: "Turn.End", count: "by_level(4, 3)")),
        "Base": (modifiers: [(attribute: "Health", magnitude: "-by_level(80, 120, 160) - 0.5 * source.Power")]),
        "Hit": (parent: "Base", on_application: [ApplyEffect(effect: "Burn"), ApplyEffect(effect: "Hit")]),
        "Burn": (
            duration: Seconds("live(calc(Double, level))"),
            period: (seconds: 1),
            modifiers: [(attribute: "Health", magnitude: "-curve(Fire.Burn) * target.Power")],
        ),
        "Slow": (duration: Seconds("by_level(1, 2, 3, 4, 5, 6)")),
        "Odd": (duration: Seconds("1 / (level - 2)"), chance: "calc(Loop)", condition: "curve(Fire.Gone)"),
    },
    abilities: {
        "Bolt": (cost: "Price", cooldown: "Wait", charges: "1 + (level >= 3)", start: ["hit"], nodes: {
            "hit": Do(actions: [
                ApplyEffect(effect: "Hit"),
                ApplyEffect(effect: "Slow", level: "2 * level"),
                ApplyEffect(effect: "Odd", level: 1),
                ApplyEffect(effect: "Odd", level: "source.Power"),
            ]),
        }),
        "Ember": (on_end: [ApplyEffect(effect: "Burn")]),
        "Strange": (on_end: [ApplyEffect(effect: "Odd"), ApplyEffect(effect: "Missing")]),
        "Plain": (charges: 2),
        "Mixed": (set_by_caller: {"Data.X": "by_level(1, 2) * self.Power + 10 * by_level(3, 4)"}),
    },
)"#;

fn game() -> Project {
    Project::from(Bundle::from_ron(GAME).unwrap())
}

fn table(project: &Project, ability: &str) -> RankTable {
    RankTable::of(&project.bundle, &ability.into())
}

fn effect<'p>(project: &'p Project, name: &str) -> &'p Effect {
    project.bundle.get(&name.into()).unwrap()
}

fn ranks(text: &str) -> Ranks {
    Ranks::of(&text.into()).unwrap()
}

fn set(project: &mut Project, title: &str, rank: usize, cell: &str) {
    let table = table(project, "Bolt");
    let (group, row) = table.rows().find(|(group, _)| group.title == title).unwrap();
    let list = row.list.as_ref().unwrap();
    let mut ranks = list.ranks.clone();
    ranks.set(list.picks[rank - 1], cell.into());
    list.write(project, &group.asset, &row.path, &ranks);
}

#[test]
fn cells_keep_their_spelling_and_take_in_a_minus_sign() {
    assert_eq!(ranks("by_level(15%,max(1, 2) , -3)").0, ["15%", "max(1, 2)", "-3"]);
    assert_eq!(ranks("by_level(15%, max(1, 2), -3)").numbers(), [Some(0.15), None, Some(-3.0)]);
    let negative = ranks("-by_level(0, 5, -2, 1 + level, (1) * (2), level)");
    assert_eq!(negative.0, ["0", "-5", "2", "-(1 + level)", "-((1) * (2))", "-level"]);
    assert_eq!(negative.negated().to_string(), "by_level(0, 5, -2, 1 + level, (1) * (2), level)");
    assert_eq!(Ranks::of(&"by_level(1, 2) + 1".into()), None);
    assert_eq!(ranks("by_level(7)").formula(), Formula::Constant(7.0));
}

#[test]
fn a_new_rank_goes_on_as_the_others_do() {
    for (list, after, longer) in [
        ("by_level(80, 120)", 1, "by_level(80, 120, 160)"),
        ("by_level(0.1, 0.2)", 1, "by_level(0.1, 0.2, 0.3)"),
        ("by_level(-10, -30)", 0, "by_level(-10, -20, -30)"),
        ("by_level(8, 4)", 1, "by_level(8, 4, 4)"),
        ("by_level(1, level)", 1, "by_level(1, level, level)"),
    ] {
        let mut ranks = ranks(list);
        ranks.insert_after(after);
        assert_eq!(ranks.to_string(), longer);
    }
}

impl RankTable {
    fn to_text(&self) -> String {
        let ranks: Vec<String> = (1..=self.ranks).map(|rank| rank.to_string()).collect();
        let rows = self.rows().map(|(group, row)| {
            let part = row.part_of.as_ref().map(|whole| format!(" in {whole}")).unwrap_or_default();
            format!("{}\t{}{part}\t{}\n", group.title, row.title(), row.cells.join("\t"))
        });
        [format!("Of\tRank\t{}\n", ranks.join("\t"))].into_iter().chain(rows).collect()
    }
}

#[test]
fn the_table_has_all_that_changes_with_the_rank_and_nothing_else() {
    let expected = "\
Of\tRank\t1\t2\t3
Bolt\tCharges\t1\t1\t2
Bolt\tSlow level\t2\t4\t6
Cost\tMana\t30\t40\t50
Cooldown\tDuration (turns)\t4\t3\t3
Hit\tHealth in □ - 0.5 * source.Power\t-80\t-120\t-160
Slow\tDuration (s)\t2\t4\t6
Burn\tDuration (s)\t2\t4\t6
Burn\tHealth in □ * target.Power\t-2\t-4\t-6
";
    assert_eq!(table(&game(), "Bolt").to_text(), expected);
    assert!(table(&game(), "Plain").groups.is_empty());
}

#[test]
fn each_part_of_a_formula_says_where_it_stands() {
    let expected = "\
Of\tRank\t1\t2
Mixed\tData.X in by_level(…) * self.Power + □\t30\t40
Mixed\tData.X in □ * self.Power + 10 * by_level(…)\t1\t2
Mixed\tData.X in by_level(…) * self.Power + 10 * □\t3\t4
";
    assert_eq!(table(&game(), "Mixed").to_text(), expected);
}

#[test]
fn without_a_list_the_curves_say_how_many_ranks_there_are() {
    assert_eq!(table(&game(), "Ember").ranks, 8);
}

#[test]
fn what_is_broken_has_no_row_and_a_fault_has_no_value() {
    let expected = "Of\tRank\t1\t2\t3\t4\t5\nOdd\tDuration (s)\t-1\tno value\t1\t0.5\t0.333\n";
    assert_eq!(table(&game(), "Strange").to_text(), expected);
}

#[test]
fn a_cell_is_written_where_it_comes_from() {
    let mut project = game();
    set(&mut project, "Cost", 2, "45");
    assert_eq!(effect(&project, "Price").modifiers[0].magnitude, "by_level(-30, -45, -50)".into());

    set(&mut project, "Cooldown", 3, "1");
    let longer = Duration::Events { tag: "Turn.End".into(), count: "by_level(4, 3, 1)".into() };
    assert_eq!(effect(&project, "Wait").duration, longer);

    set(&mut project, "Slow", 2, "9");
    assert_eq!(effect(&project, "Slow").duration, Duration::Seconds("by_level(1, 2, 3, 9, 5, 6)".into()));

    set(&mut project, "Hit", 1, "-90");
    let overridden = "by_level(-90, -120, -160) - 0.5 * source.Power";
    assert_eq!(effect(&project, "Hit").modifiers[0].magnitude, overridden.into());
    assert_eq!(effect(&project, "Base"), effect(&game(), "Base"));
}

#[test]
fn a_rank_is_added_to_and_removed_from_the_lists_that_reach_the_last() {
    let mut project = game();
    table(&project, "Bolt").add_rank(&mut project);
    assert_eq!(effect(&project, "Price").modifiers[0].magnitude, "by_level(-30, -40, -50, -60)".into());
    assert_eq!(
        (effect(&project, "Wait"), effect(&project, "Slow")),
        (effect(&game(), "Wait"), effect(&game(), "Slow"))
    );
    assert_eq!(usual_rank_count(&project.bundle, &AssetId::new(Kind::Effect, "Wait")), 4);

    for _ in 0..3 {
        table(&project, "Bolt").remove_rank(&mut project);
    }
    assert_eq!(effect(&project, "Price").modifiers[0].magnitude, Formula::Constant(-30.0));
    assert_eq!(effect(&project, "Hit").modifiers[0].magnitude, "-80 - 0.5 * source.Power".into());
}

#[test]
fn turns_are_counted_by_the_tag_that_the_project_uses() {
    let counting = |tags: [&str; 3]| {
        let effects = tags.iter().enumerate().map(|(n, tag)| format!(r#""E{n}": (period: (on: "{tag}")),"#));
        let text = format!("Bundle(format: 2, effects: {{{}}})", effects.collect::<String>());
        Project::from(Bundle::from_ron(&text).unwrap()).turn_tag().to_string()
    };
    assert_eq!(counting(["Turn.Start", "Event.EndOfRound", "Event.EndOfRound"]), "Event.EndOfRound");
    assert_eq!(counting(["Event.Hit", "Event.Return", "Event.Ground"]), "Turn.End");
}
