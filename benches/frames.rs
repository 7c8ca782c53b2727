//! The time of one frame, in each state of the window that grows with the project.

use std::cell::LazyCell;

use criterion::Criterion;
use egui::{Event, vec2};
use gasworks_project::Project;

use crate::large::{LONG_FIGHT, LONG_GRAPH};
use crate::window::Window;

pub fn all(criterion: &mut Criterion, large: &Project) {
    let mut frame_after = |name: &str, prepare: fn(&mut Window)| {
        // Lazy, so that a benchmark that is filtered out costs nothing.
        let mut window = LazyCell::new(|| {
            let mut window = Window::new(large);
            prepare(&mut window);
            window
        });
        criterion.bench_function(&format!("frame/{name}"), |bencher| {
            let window = &mut *window;
            bencher.iter(|| window.frame([]));
        });
    };
    frame_after("effect form", |_| {});
    frame_after("long fight", |window| window.open(LONG_FIGHT));

    frame_after("long graph and long fight", |window| window.open_beside(LONG_FIGHT, LONG_GRAPH));
    frame_after("long graph and long fight, zoomed out", |window| {
        window.open_beside(LONG_FIGHT, LONG_GRAPH);
        window.click("Frame all");
    });
    frame_after("asset search", |window| window.search("ar"));
    frame_after("tags panel", |window| {
        window.click("View");
        window.click("Tags");
        window.place_of("Search or add a tag");
    });
    frame_after("tag picker", |window| {
        window.click("Damage.Fire");
        window.place_of("Search, or name a new one");
    });
    frame_after("effect picker, searching", |window| {
        window.click("Add to Has effects");
        window.write("ar");
        window.place_of("Search, or name a new one");
    });
    dragging_a_number(criterion, large);
}

/// Every frame edits the project, while the preview and the checks run beside it.
fn dragging_a_number(criterion: &mut Criterion, large: &Project) {
    let mut dragging = LazyCell::new(|| {
        let mut window = Window::new(large);
        let start = window.place_of("Magnitude");
        window.frame([Event::PointerMoved(start)]);
        window.button(start, true);
        [10.0, 20.0].into_iter().for_each(|by| _ = window.frame([Event::PointerMoved(start + vec2(by, 0.0))]));
        assert!(window.has_unsaved_work());
        (window, [40.0, 60.0, 40.0, 20.0].map(|by| start + vec2(by, 0.0)).into_iter().cycle())
    });
    criterion.bench_function("frame/dragging a number", |bencher| {
        let (window, places) = &mut *dragging;
        bencher.iter(|| window.frame(places.next().map(Event::PointerMoved)));
    });
}
