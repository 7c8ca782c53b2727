//! The editor without a display or a screen reader: egui's pass, and tessellation.

use std::hint::black_box;

use eframe::App as _;
use egui::{Context, Event, Key, Modifiers, PlatformOutput, PointerButton, Pos2, RawInput, Rect, pos2, vec2};
use gasworks_project::{Document, Project};
use gasworks_ui::App;

pub struct Window {
    ctx: Context,
    app: App,
}

impl Window {
    /// With Burn in front.
    pub fn new(project: &Project) -> Self {
        let ctx = Context::default();
        let app = App::new(&ctx, None, Some(Document::unplaced(project.clone())));
        let mut window = Self { ctx, app };
        window.await_preview("Burn");
        window
    }

    pub fn frame(&mut self, events: impl IntoIterator<Item = Event>) -> PlatformOutput {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let input = RawInput { screen_rect, events: events.into_iter().collect(), ..RawInput::default() };
        let mut output = self.ctx.run_ui(input, |ui| self.app.ui(ui, &mut eframe::Frame::_new_kittest()));
        output.textures_delta.clear();
        black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        output.platform_output
    }

    /// Lets layouts and animations come to rest.
    fn settle(&mut self) {
        (0..20).for_each(|_| _ = self.frame([]));
    }

    fn await_preview(&mut self, subject: &str) {
        let has_arrived = (0..2000).any(|_| {
            self.frame([]);
            self.app.preview().is_some_and(|preview| preview.subject.name.as_str() == subject)
        });
        assert!(has_arrived, "{subject} is not previewed");
        assert!(self.app.preview().unwrap().outcome.as_ref().is_ok_and(|outcome| !outcome.was_cut_short));
        self.settle();
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.app.document().has_unsaved_work()
    }

    /// The middle of the lowest control with this name. Only this frame builds the accessibility tree.
    #[track_caller]
    pub fn place_of(&mut self, name: &str) -> Pos2 {
        self.ctx.enable_accesskit();
        let nodes = self.frame([]).accesskit_update.unwrap().nodes;
        self.ctx.disable_accesskit();
        let named = nodes.iter().filter(|(_, node)| node.label() == Some(name)).filter_map(|(_, node)| node.bounds());
        let Some(bounds) = named.max_by(|one, other| one.y0.total_cmp(&other.y0)) else {
            panic!("no “{name}” among {:?}", nodes.iter().filter_map(|(_, node)| node.label()).collect::<Vec<_>>())
        };
        pos2(bounds.x0.midpoint(bounds.x1) as f32, bounds.y0.midpoint(bounds.y1) as f32)
    }

    /// Until the lab's work is done, which it has to have started on.
    pub fn await_the_lab(&mut self) {
        self.settle();
        while self.app.is_balancing() {
            self.frame([]);
        }
        self.settle();
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) {
        let button = Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        self.frame([Event::PointerMoved(pos), button]);
    }

    #[track_caller]
    pub fn click(&mut self, control: &str) {
        let place = self.place_of(control);
        self.button(place, true);
        self.button(place, false);
        self.frame([Event::PointerGone]);
        self.settle();
    }

    /// Down and up, in one frame.
    fn tap(&mut self, modifiers: Modifiers, key: Key) {
        self.frame([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.tap(modifiers, key);
        self.settle();
    }

    /// Two frames: Home, and then Space.
    pub fn play_from_the_start(&mut self) {
        self.tap(Modifiers::NONE, Key::Home);
        self.tap(Modifiers::NONE, Key::Space);
    }

    /// Types where the keyboard is.
    pub fn write(&mut self, text: &str) {
        self.frame([Event::Text(text.into())]);
        self.settle();
    }

    pub fn search(&mut self, text: &str) {
        self.press(Modifiers::COMMAND, Key::F);
        self.write(text);
    }

    /// Runs it from the palette.
    pub fn command(&mut self, name: &str) {
        self.press(Modifiers::COMMAND, Key::K);
        self.write(name);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Opens an asset with a scenario pinned in the preview.
    pub fn open_beside(&mut self, scenario: &str, asset: &str) {
        self.open(scenario);
        self.press(Modifiers::COMMAND, Key::P);
        self.search(asset);
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub fn open(&mut self, asset: &str) {
        self.search(asset);
        self.press(Modifiers::NONE, Key::Enter);
        self.await_preview(asset);
    }
}
