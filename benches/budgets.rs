//! The figures of `docs/performance.md`.
//!
//! `cargo bench -- --write FOLDER [TIMES]` measures nothing, and writes the large project instead.
//! `cargo bench -- --duels` runs a hundred duels, for a profiler.

mod fights;
mod frames;
mod games;
mod growth;
mod lab;
mod large;
mod large_fights;
mod playing;
mod project;
mod window;

use std::path::Path;

use criterion::Criterion;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, folder, rest @ ..] = &arguments[..]
        && flag == "--write"
    {
        let times = rest.first().map_or(1, |times| times.parse().expect("TIMES is a whole number"));
        return large::write(&large::project(times), Path::new(folder)).expect("the folder is new and writable");
    }
    if arguments == ["--duels"] {
        return fights::for_a_profiler();
    }
    let (mut criterion, large) = (Criterion::default().sample_size(20).configure_from_args(), large::project(1));
    project::edit_to_trace(&mut criterion, &large);
    project::open_and_check(&mut criterion, &large);
    project::check_again(&mut criterion, &large);
    growth::all(&mut criterion);
    frames::all(&mut criterion, &large);
    lab::sweep(&mut criterion, &large);
    lab::questions(&mut criterion);
    fights::duels(&mut criterion);
    fights::hordes(&mut criterion);
    fights::growth(&mut criterion);
    games::all(&mut criterion);
    playing::key_to_run(&mut criterion);
    criterion.final_summary();
}
