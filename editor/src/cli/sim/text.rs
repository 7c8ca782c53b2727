//! A run as lines to read.

use std::io::{self, Write};

use gasworks_analysis::report::*;
use gasworks_core::authoring::*;

use super::fold::{Folder, MOST_UNFOLDED, is_large};

/// Which events have lines.
pub enum Detail {
    /// Large crowds are summed up.
    Folded,
    Unfolded,
    /// For each actor, whether its events are wanted.
    Only(Vec<bool>),
}

impl Detail {
    fn shows(&self, actor: ActorId) -> bool {
        if let Self::Only(wanted) = self { wanted[actor.position()] } else { true }
    }
}

fn in_order(recording: &Recording) -> impl Iterator<Item = (Viewpoint, EventId, &Event)> {
    let events = |viewpoint: Viewpoint| {
        let numbered = recording.trace_of(viewpoint).events.iter().enumerate();
        numbered.map(move |(index, event)| (viewpoint, EventId::from_position(index), event))
    };
    let mut server = events(Viewpoint::Server).peekable();
    let mut client = recording.run.client.iter().flat_map(move |_| events(Viewpoint::Client)).peekable();
    std::iter::from_fn(move || {
        let earlier = client.next_if(|(.., shown)| server.peek().is_none_or(|(.., next)| shown.time < next.time));
        earlier.or_else(|| server.next())
    })
}

fn is_told(recording: &Recording, viewpoint: Viewpoint, id: EventId, event: &Event) -> bool {
    match (viewpoint, &event.happening) {
        _ if recording.is_restored(id) => false,
        (Viewpoint::Server, Happening::Changed { .. }) => !recording.is_setup(id),
        (Viewpoint::Client, Happening::Changed { .. }) => id.position() >= recording.trace_of(viewpoint).setup_length,
        // The client's own trace tells of these.
        (Viewpoint::Server, Happening::Predicted { .. } | Happening::RolledBack { .. }) => false,
        (_, happening) => Category::of(happening, recording.names()) != Category::Steps,
    }
}

fn write_events(
    output: &mut dyn Write,
    recording: &Recording,
    detail: &Detail,
    mut folder: Option<Folder>,
) -> io::Result<()> {
    let names = recording.parties().iter().flat_map(|party| {
        let members = if folder.is_some() && is_large(party) { &[][..] } else { &party.members[..] };
        let shown = members.iter().filter(|member| detail.shows(**member)).map(|member| recording.actor(*member));
        shown.chain(members.is_empty().then_some(&party.name))
    });
    let width = names.map(|name| name.as_str().chars().count()).max().unwrap_or(0);
    let mut write = |viewpoint: Viewpoint, (time, actor, words): (Time, &Name, String)| {
        let side = match viewpoint {
            _ if recording.run.client.is_none() => "",
            Viewpoint::Server => "server  ",
            Viewpoint::Client => "client  ",
        };
        writeln!(output, "{:9.3} s  {side}{actor:width$}  {words}", time.seconds())
    };
    for (viewpoint, id, event) in in_order(recording) {
        if let Some(folder) = &mut folder {
            for (viewpoint, line) in folder.lines_before(Some(event.time)) {
                write(viewpoint, line)?;
            }
            if folder.takes(viewpoint, id, event) {
                continue;
            }
        }
        if detail.shows(event.actor) && is_told(recording, viewpoint, id, event) {
            write(
                viewpoint,
                (event.time, recording.actor(event.actor), describe_event(recording, viewpoint, id, number)),
            )?;
        }
    }
    for (viewpoint, line) in folder.map(|mut folder| folder.lines_before(None)).unwrap_or_default() {
        write(viewpoint, line)?;
    }
    Ok(())
}

pub fn write(output: &mut dyn Write, recording: &Recording, detail: &Detail) -> io::Result<()> {
    let (Recording { simulation, run, .. }, timeline) = (recording, Timeline::whole(recording));
    let start = if recording.is_replay() { format!(", from {} s", timeline.start) } else { String::new() };
    writeln!(output, "{}, seed {}{start}", simulation.id().name, run.seed)?;
    let folder = if matches!(detail, Detail::Folded) { Folder::new(recording, &timeline) } else { None };
    let is_folded = folder.is_some();
    if is_folded {
        writeln!(
            output,
            "Crowds of more than {MOST_UNFOLDED} are summed up each second, with what they do; --unfold or --actor NAME lists it."
        )?;
    }
    write_events(output, recording, detail, folder)?;
    let how = match run.ending {
        Ending::Elapsed if simulation.scenario().stop_when.is_some() => "Did not finish: stop_when had not held",
        Ending::Elapsed => "Ended",
        Ending::Stopped => "Stopped by stop_when",
        Ending::Limit => "Cut short",
    };
    writeln!(output, "{how} at {} s.", run.end.seconds())?;
    for curve in &timeline.curves {
        let Some(actor) = recording.actor_called(&curve.actor) else { continue };
        if detail.shows(actor) && !(is_folded && is_large(&recording.parties()[recording.party_of(actor)])) {
            let (first, last) = (number(curve.points[0].current), number(curve.last().current));
            writeln!(output, "  {}.{}: {first} -> {last}", curve.actor, curve.attribute)?;
        }
    }
    for crowd in &timeline.crowds {
        if recording.parties()[crowd.party].members.iter().any(|member| detail.shows(*member)) {
            writeln!(output, "  {}: {}", crowd.name, crowd.words(timeline.end))?;
        }
    }
    for (index, metric) in simulation.scenario().metrics.names().enumerate() {
        writeln!(output, "  {metric} = {}", metric_words(simulation, run, index, number))?;
    }
    if !run.expectations.is_empty() {
        let met = run.expectations.iter().filter(|verdict| verdict.passed).count();
        writeln!(output, "{met} of {} met.", counted(run.expectations.len(), "expectation"))?;
    }
    if run.has_unexpected_faults() {
        writeln!(output, "It failed, with {}.", counted(run.faults.iter().map(|fault| fault.count).sum(), "fault"))?;
    }
    Ok(())
}
