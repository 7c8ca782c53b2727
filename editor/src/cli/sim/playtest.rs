//! What would have changed in a playtest, as text and as JSON.

use std::io::{self, Write};

use gasworks_analysis::playtest::{Comparison, Difference, PlaytestFile};
use gasworks_analysis::report::{Recording, Timeline, number};
use gasworks_core::authoring::*;
use gasworks_exchange::aligned;
use serde_json::{Value, json};

pub fn compare(file: &PlaytestFile, replay: &Recording) -> Comparison {
    Comparison::new(file, replay, &Timeline::whole(replay), &file.ghost(replay))
}

pub fn write(output: &mut dyn Write, comparison: &Comparison) -> io::Result<()> {
    writeln!(output, "\n{}.", comparison.answer)?;
    if !comparison.differences.is_empty() {
        let mut rows = vec![["actor", "result", "as played", "now", "change"].map(str::to_owned).to_vec()];
        for row in &comparison.differences {
            rows.push([row.actor.to_string(), row.figure.title()].into_iter().chain(row.words(number)).collect());
        }
        write!(output, "{}", aligned("  ", &rows))?;
        if let Some(time) = comparison.parts_at {
            writeln!(output, "The runs part at {} s.", number(time))?;
        }
    }
    for note in &comparison.notes {
        writeln!(output, "{note}")?;
    }
    Ok(())
}

pub fn json(playtest: &Playtest, run: &Run, comparison: &Comparison) -> Value {
    let change = |row: &Difference| {
        json!({
            "actor": row.actor,
            "result": <&str>::from(&row.figure),
            "name": row.figure.name(),
            "played": row.played,
            "now": row.now,
            "change": row.change(),
        })
    };
    json!({
        "start": playtest.start.seconds(),
        "end": playtest.end.seconds(),
        "swapped_at": playtest.swapped_at.map(Time::seconds),
        "cut_short": playtest.is_cut_short,
        "skipped_calls": run.departures.skipped_calls,
        "answered_by_stage": run.departures.answered_by_stage,
        "compared_until": comparison.until,
        "parts_at": comparison.parts_at,
        "sentence": format!("{}.", comparison.answer),
        "remarks": comparison.notes,
        "changes": comparison.differences.iter().map(change).collect::<Vec<_>>(),
    })
}
