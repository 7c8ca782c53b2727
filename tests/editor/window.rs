//! The window without a display, and the few things that a user can do to it.

use std::path::Path;

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, ViewportCommand, ViewportEvent, ViewportId, vec2};
use egui_kittest::kittest::NodeT;
use egui_kittest::{Harness, HarnessBuilder, Node};
use gasworks_core::authoring::{AssetType, Bundle, Effect};
use gasworks_project::{Document, Project, problems};
use gasworks_ui::App;
use tempfile::TempDir;

use super::renderer::DotRenderer;

const SMALL_PROJECT: &str = r#"Bundle(
    format: 1,
    name: "Small",
    tags: {"Tags": (tags: {"State.Burning": "", "Data.Damage": ""})},
    attribute_sets: {"Vitals": (attributes: {"Health": (default: 100), "Power": (default: 8)})},
    curve_tables: {"Fire": (curves: {"Hit": [(1, 3), (2, 6)]})},
    calculations: {"Toll": (result: -7)},
    effects: {
        "Burn": (duration: Seconds(2), period: (seconds: 1), modifiers: [(attribute: "Health", magnitude: -10)]),
        "Ember": (parent: "Burn"),
        "Hit": (modifiers: [(attribute: "Health", magnitude: -10)]),
    },
)"#;

pub fn unplaced(bundle: &str) -> Document {
    Document::unplaced(Project::from(Bundle::from_ron(bundle).unwrap()))
}

/// [`SMALL_PROJECT`], saved.
pub fn small_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    unplaced(SMALL_PROJECT).save_as(folder.path()).unwrap();
    folder
}

/// What a screen reader says for a control or a text.
pub fn name(node: &Node) -> String {
    let node = node.accesskit_node();
    if node.role() == Role::Label { node.value() } else { node.label() }.unwrap_or_default()
}

pub fn is_field(node: &Node) -> bool {
    matches!(node.accesskit_node().role(), Role::SpinButton | Role::TextInput | Role::MultilineTextInput)
}

fn is_control(node: &Node) -> bool {
    node.accesskit_node().role() != Role::Label
}

pub fn keystroke(modifiers: Modifiers, key: Key) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
}

pub struct Window {
    pub harness: Harness<'static, App>,
}

impl Window {
    /// With no `document`, this is a first run.
    pub fn new(document: Option<Document>) -> Self {
        Self::sized([1600.0, 1400.0], document)
    }

    pub fn sized(size: [f32; 2], document: Option<Document>) -> Self {
        Self::with_settings(size, None, document)
    }

    /// With what an earlier run has stored.
    pub fn with_settings(size: [f32; 2], storage: Option<&dyn eframe::Storage>, document: Option<Document>) -> Self {
        Self::built(Harness::builder().renderer(DotRenderer).with_size(size), storage, document)
    }

    /// One that can be photographed, which needs a GPU or a software driver.
    pub fn on_gpu(size: [f32; 2], document: Option<Document>) -> Self {
        Self::built(Harness::builder().with_size(size), None, document)
    }

    fn built(builder: HarnessBuilder<App>, storage: Option<&dyn eframe::Storage>, document: Option<Document>) -> Self {
        let builder = builder.with_step_dt(0.05).with_max_steps(40);
        Self { harness: builder.build_eframe(|cc| App::new(&cc.egui_ctx, storage, document).patient()) }
    }

    /// [`SMALL_PROJECT`], with Burn in front.
    pub fn small() -> Self {
        Self::new(Some(unplaced(SMALL_PROJECT)))
    }

    pub fn on(folder: impl AsRef<Path>) -> Self {
        Self::new(Some(Document::open(folder.as_ref()).unwrap()))
    }

    pub fn document(&self) -> &Document {
        self.harness.state().document()
    }

    #[track_caller]
    pub fn effect(&self, name: &str) -> &Effect {
        self.asset(name)
    }

    #[track_caller]
    pub fn asset<T: AssetType>(&self, name: &str) -> &T {
        self.document().project().bundle.get(&name.into()).expect("the asset exists")
    }

    #[track_caller]
    pub fn outcome(&self) -> &gasworks_analysis::preview::Outcome {
        self.harness.state().preview().expect("something is previewed").outcome.as_ref().expect("it runs")
    }

    /// The name on the tab in front.
    pub fn front(&self) -> String {
        let is_in_front = |node: &Node| node.accesskit_node().toggled() == Some(egui::accesskit::Toggled::True);
        let titles =
            self.nodes().filter(is_in_front).filter_map(|node| Some(name(&node).strip_prefix("Tab of ")?.to_owned()));
        titles.last().unwrap_or_default()
    }

    /// Of whatever has this name.
    #[track_caller]
    pub fn rect_of(&self, name: &str) -> egui::Rect {
        self.find(name, |_| true).rect()
    }

    pub fn problems(&self) -> Vec<String> {
        problems(self.document().project()).iter().map(|problem| problem.message().to_owned()).collect()
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.harness.root().children_recursive()
    }

    fn names(&self) -> Vec<String> {
        self.nodes().map(|node| name(&node)).filter(|name| !name.is_empty()).collect()
    }

    /// The last of several, which is the one in a menu or a dialog if that is open.
    #[track_caller]
    fn find(&self, wanted: &str, fits: fn(&Node) -> bool) -> Node<'_> {
        let Some(node) = self.nodes().filter(|node| fits(node) && name(node) == wanted).last() else {
            panic!("no “{wanted}” among {:?}", self.names())
        };
        node
    }

    pub fn shows(&self, text: &str) -> bool {
        self.names().iter().any(|name| name.contains(text))
    }

    #[track_caller]
    pub fn see(&self, text: &str) {
        assert!(self.shows(text), "no “{text}” among {:?}", self.names());
    }

    #[track_caller]
    pub fn see_health(&self, from: f64, to: f64) {
        self.find(&format!("Curve of target.Health: {from} → {to}"), is_control);
    }

    #[track_caller]
    pub fn field(&self, name: &str) -> Node<'_> {
        self.find(name, is_field)
    }

    #[track_caller]
    pub fn value(&self, field: &str) -> String {
        self.field(field).value().unwrap_or_default()
    }

    /// One frame, in which all of `events` arrive.
    pub fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        self.harness.step();
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        let button = Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        self.frame([Event::PointerMoved(pos), button]);
    }

    pub fn click_at(&mut self, pos: Pos2) {
        self.button(pos, true);
        self.button(pos, false);
        self.frame([Event::PointerGone]);
        self.harness.run();
    }

    pub fn double_click_at(&mut self, pos: Pos2) {
        self.idle();
        for pressed in [true, false, true, false] {
            self.button(pos, pressed);
        }
        self.harness.run();
    }

    #[track_caller]
    pub fn click(&mut self, control: &str) {
        self.click_at(self.find(control, is_control).rect().center());
    }

    /// For while time is running, when the window never comes to rest.
    #[track_caller]
    pub fn click_without_rest(&mut self, control: &str) {
        let pos = self.find(control, is_control).rect().center();
        [true, false].into_iter().for_each(|pressed| self.button(pos, pressed));
    }

    #[track_caller]
    pub fn choose(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.click(item);
    }

    /// The middle of whatever has this name.
    #[track_caller]
    pub fn place_of(&self, name: &str) -> Pos2 {
        self.find(name, |_| true).rect().center()
    }

    #[track_caller]
    pub fn scroll_to(&mut self, control: &str) {
        self.find(control, is_control).scroll_to_me();
        self.harness.run();
    }

    pub fn right_click(&mut self, pos: Pos2) {
        for pressed in [true, false] {
            self.frame([
                Event::PointerMoved(pos),
                Event::PointerButton { pos, button: PointerButton::Secondary, pressed, modifiers: Modifiers::NONE },
            ]);
        }
        self.harness.run();
    }

    pub fn drag_between(&mut self, from: Pos2, to: Pos2) {
        self.frame([Event::PointerMoved(from)]);
        self.button(from, true);
        (1..=4).for_each(|step| self.frame([Event::PointerMoved(from.lerp(to, step as f32 / 4.0))]));
        self.button(to, false);
        self.harness.run();
    }

    /// Drags a number to the right, over several frames.
    #[track_caller]
    pub fn drag(&mut self, field: &str, points: u8) {
        let start = self.field(field).rect().center();
        self.drag_between(start, start + vec2(points.into(), 0.0));
    }

    /// A key, and only the frame that it arrives in.
    pub fn tap(&mut self, modifiers: Modifiers, key: Key) {
        self.frame(keystroke(modifiers, key));
    }

    pub fn press(&mut self, key: Key) {
        self.tap(Modifiers::NONE, key);
        self.harness.run();
    }

    pub fn ctrl(&mut self, key: Key) {
        self.tap(Modifiers::COMMAND, key);
        self.harness.run();
    }

    /// Types where the keyboard is, a letter a frame.
    pub fn write(&mut self, text: &str) {
        text.chars().for_each(|letter| self.frame([Event::Text(letter.into())]));
        self.harness.run();
    }

    pub fn paste(&mut self, text: &str) {
        self.frame([Event::Paste(text.into())]);
    }

    /// Pastes where the keyboard is, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.paste(text);
        self.press(Key::Enter);
    }

    /// Clicks a field and selects all of it.
    #[track_caller]
    pub fn select(&mut self, field: &str) {
        self.click_at(self.field(field).rect().center());
        self.ctrl(Key::A);
    }

    #[track_caller]
    pub fn fill(&mut self, field: &str, text: &str) {
        self.select(field);
        self.write(text);
        self.press(Key::Enter);
    }

    pub fn open(&mut self, asset: &str) {
        self.ctrl(Key::F);
        self.enter(asset);
    }

    /// Runs a command from the palette.
    pub fn command(&mut self, name: &str) {
        self.ctrl(Key::K);
        self.enter(name);
    }

    /// Opens a searchable list, and takes its best match.
    #[track_caller]
    pub fn pick(&mut self, list: &str, search: &str) {
        self.click(list);
        self.enter(search);
    }

    pub fn create_effect(&mut self, template: &str, name: &str) {
        self.ctrl(Key::N);
        self.click(template);
        self.enter(name);
    }

    /// Lets a minute pass, in which notices, highlights and scroll bars fade.
    pub fn idle(&mut self) {
        self.harness.input_mut().time = Some(self.harness.ctx.time() + 60.0);
        self.harness.run();
    }

    /// Clicks the window's own close button. Says whether the editor lets it close.
    pub fn close(&mut self) -> bool {
        self.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
        self.harness.step();
        let is_refused =
            self.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose);
        self.harness.run();
        !is_refused
    }

    /// Undoes everything, and returns the names of the steps, latest first.
    pub fn undo_all(&mut self) -> Vec<String> {
        let mut steps = Vec::new();
        while let Some(step) = self.document().undo_label() {
            assert!(steps.len() < 50, "undo does not end: {steps:?}");
            steps.push(step.to_owned());
            self.ctrl(Key::Z);
        }
        steps
    }
}
