//! A run's attribute values as CSV.

use std::borrow::Cow;

use gasworks_analysis::report::{Recording, Viewpoint, starting_values};
use gasworks_core::authoring::*;

/// One row for each attribute once the actors are set up, and one for each change after that.
/// They are the client's, if the run has one.
pub fn changes_csv(recording: &Recording) -> Result<String, csv::Error> {
    let (simulation, trace) = (&recording.simulation, recording.trace_of(Viewpoint::Client));
    let headings = ["time", "actor", "attribute", "base", "current"].map(str::to_owned).to_vec();
    let at_start = starting_values(recording, trace, trace.setup_length)
        .into_iter()
        .filter(|((_, attribute), _)| recording.shows(Viewpoint::Client, *attribute))
        .map(|(key, point)| (key, point.time, point.base, point.current));
    let changes = trace.events[trace.setup_length..].iter().filter_map(|event| match event.happening {
        Happening::Changed { attribute, base, current } => {
            Some(((event.actor, attribute), event.time.seconds(), base, current))
        }
        _ => None,
    });
    let rows = at_start.chain(changes).map(|((actor, attribute), time, base, current)| {
        let (actor, attribute) =
            (text_cell(recording.actor(actor).as_str()), text_cell(simulation.names().attribute(attribute).as_str()));
        // Adding zero turns -0 into 0.
        let (base, current) = (base + 0.0, current + 0.0);
        vec![time.to_string(), actor.into_owned(), attribute.into_owned(), base.to_string(), current.to_string()]
    });
    csv_text(std::iter::once(headings).chain(rows))
}

pub(super) fn csv_text(rows: impl Iterator<Item = Vec<String>>) -> Result<String, csv::Error> {
    let mut table = csv::Writer::from_writer(Vec::new());
    for row in rows {
        table.write_record(row)?;
    }
    table.flush()?;
    Ok(String::from_utf8_lossy(table.get_ref()).into_owned())
}

/// A spreadsheet would run a cell that starts like a formula.
pub(super) fn text_cell(name: &str) -> Cow<'_, str> {
    if name.starts_with(['=', '+', '-', '@']) { format!("'{name}").into() } else { name.into() }
}
