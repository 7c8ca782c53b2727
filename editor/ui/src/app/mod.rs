//! The editor's state, and its frame: ask the workers, draw, then do what the views asked for.

mod accepting;
mod balancing;
mod commands;
mod debounce;
mod exporting;
mod file_watcher;
mod files;
mod gesture;
mod importing;
mod kept;
mod linking;
mod playing;
mod playtests;
mod recovery;
mod renaming;
mod reporting;
mod simulating;
mod steering;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use egui::Context;
use gasworks_analysis::preview::{Preview, Worker};
use gasworks_core::authoring::{AssetId, Kind, Referent};
use gasworks_project::crash::Crash;
use gasworks_project::{Document, Example, ExportFormat, starter};
use intents::lab::Lab;
use intents::{Command, Departure, Intent, Job, Reveal, View};
use widgets::{fonts, theme};

use self::gesture::Boundary;
use crate::dialogs::Dialog;
use crate::dock::Dock;
use crate::{crashes, menu};
use simulating::Simulating;

const NOTICE_SECONDS: f64 = 5.0;
const DOCK_KEY: &str = "workspaces";
const KEPT_KEY: &str = "kept";
const PLACES_KEY: &str = "places";

pub struct App {
    document: Document,
    dock: Dock,
    simulating: Simulating,
    lab: Lab,
    watching: file_watcher::Watching,
    linking: linking::Linking,
    recovery: recovery::Recovery,
    system_fonts: Option<Worker<Context, ()>>,
    dialog: Option<Dialog>,
    reveal: Option<Reveal>,
    usages: Option<Referent>,
    /// What has just been done, and until when that is shown.
    notice: Option<(menu::Notice, f64)>,
    places: Places,
    kept: kept::Kept,
    gesture: gesture::Gesture,
    title: String,
    may_close: bool,
}

/// The paths that are remembered from one run to the next.
#[derive(Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
struct Places {
    /// Latest first.
    recent: Vec<PathBuf>,
    /// Each project with the file and format of its last export.
    exports: Vec<(Option<PathBuf>, PathBuf, ExportFormat)>,
    imported: Option<PathBuf>,
    playtest: Option<PathBuf>,
}

impl App {
    /// With no `document`, opens the last project, or else the starter.
    pub fn new(ctx: &Context, storage: Option<&dyn eframe::Storage>, document: Option<Document>) -> Self {
        fonts::install(ctx);
        theme::install(ctx);
        ctx.add_plugin(widgets::Keyboard::default());
        let places: Places = storage.and_then(|storage| eframe::get_value(storage, PLACES_KEY)).unwrap_or_default();
        let last = || places.recent.first().map(|path| Document::open(path));
        let (document, failure) = match document.map(Ok).or_else(last) {
            Some(Ok(document)) => (document, None),
            unopened => (Document::unplaced(starter()), unopened.and_then(Result::err)),
        };
        let mut app = Self {
            document,
            dock: storage.and_then(|storage| eframe::get_value(storage, DOCK_KEY)).unwrap_or_default(),
            simulating: Simulating::new(ctx),
            lab: Lab::default(),
            watching: file_watcher::Watching::new(ctx),
            linking: linking::Linking::new(ctx),
            recovery: recovery::Recovery::new(),
            system_fonts: None,
            dialog: None,
            reveal: None,
            usages: None,
            notice: None,
            places,
            kept: storage.and_then(|storage| eframe::get_value(storage, KEPT_KEY)).unwrap_or_default(),
            gesture: Default::default(),
            title: String::new(),
            may_close: false,
        };
        if let Some(failure) = failure {
            app.places.recent.remove(0);
            app.fail("The last project did not open", &failure);
        }
        // Their tabs were stored, but not their files.
        app.dock.close_playtests();
        app.settle_in();
        app
    }

    /// Puts the welcome screen in front of the starter, for someone who has no project yet.
    #[must_use]
    pub fn welcoming(mut self) -> Self {
        if self.places.recent.is_empty() {
            self.dock.open_tool(intents::Tool::Welcome);
        }
        self
    }

    /// Makes every frame wait for the preview and the checks, so that tests see them.
    #[must_use]
    pub fn patient(mut self) -> Self {
        self.simulating.is_patient = true;
        self
    }

    #[must_use]
    pub fn with_system_fonts(mut self, ctx: &Context) -> Self {
        let repainted = ctx.clone();
        let worker = Worker::new(fonts::add_system_fallbacks, move || repainted.request_repaint());
        self.system_fonts.insert(worker).ask(ctx.clone(), |_, _| false);
        self
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn preview(&self) -> Option<&Preview> {
        self.simulating.preview().map(Arc::as_ref)
    }

    pub fn is_balancing(&self) -> bool {
        self.lab.desk.study().is_some() && self.lab.desk.ending.is_none()
    }

    /// Keeps the tabs that the project has, and if that leaves none opens an example game's main fight, or an effect.
    fn settle_in(&mut self) {
        if self.place().as_ref() != self.places.recent.first() {
            self.dock.forget_project();
            self.usages = None;
        }
        self.remember_place();
        self.unshelve_kept();
        self.linking.catch_up(None);
        let project = self.document.project();
        self.dock.close_unless(|id| project.contains(id));
        self.dock.follow_files(project, None);
        let fight = Example::ALL.into_iter().map(Example::main_fight).find(|fight| project.contains(fight));
        if let Some(fight) = fight.filter(|_| self.dock.active().is_none()) {
            self.dock.open(&fight, false);
        }
        let showpiece = AssetId::new(Kind::Effect, "Burn");
        let first =
            project.ids().find(|id| **id == showpiece).or_else(|| project.ids().find(|id| id.kind == Kind::Effect));
        if let Some(first) = first.filter(|_| self.dock.active().is_none()) {
            self.dock.open(first, true);
        }
    }

    fn notify(&mut self, ctx: &Context, text: String) {
        self.notice = Some((menu::Notice { text, is_warning: false }, ctx.time() + NOTICE_SECONDS));
    }

    fn warn(&mut self, ctx: &Context, text: String) {
        self.notice = Some((menu::Notice { text, is_warning: true }, ctx.time() + NOTICE_SECONDS));
    }

    fn crashes(&mut self) -> Vec<(Job, Crash)> {
        if let Some(fonts) = &mut self.system_fonts {
            fonts.collect(Duration::ZERO);
        }
        let others =
            [(Job::Spread, self.lab.bands.crash()), (Job::Fonts, self.system_fonts.as_ref().and_then(Worker::crash))];
        let all = self.simulating.crashes().into_iter().chain(others);
        all.filter_map(|(job, crash)| Some((job, crash?.clone()))).collect()
    }

    fn draw(&mut self, ui: &mut egui::Ui) -> Vec<Intent> {
        let crashes = self.crashes();
        let (ctx, active, no_choices) = (ui.ctx().clone(), self.dock.active().cloned(), Default::default());
        let view = View {
            palette: theme::palette(ui),
            document: &self.document,
            project: self.document.project(),
            problems: self.simulating.problems(),
            crashes: &crashes,
            active: active.as_ref(),
            front: self.dock.front(),
            selected: self.dock.selection(&ctx),
            preview: self.simulating.preview().map(Arc::as_ref),
            last_working: self.simulating.last_working(),
            actor_preview: self.simulating.actor_preview(),
            actor_setup: &self.simulating.actor_setup,
            cast: &self.simulating.cast,
            choices: self.simulating.choices().unwrap_or(&no_choices),
            playback: &self.simulating.playback,
            inspection: self.simulating.inspection(),
            log: self.simulating.log(),
            suite: &self.simulating.suite,
            lab: &self.lab,
            links: &self.linking.states,
            reveal: self.reveal.as_ref(),
            usages: self.usages.as_ref(),
            can_retrace: self.dock.can_retrace(),
            recent: &self.places.recent,
            intents: Default::default(),
        };
        let has_nodes =
            self.dock.active_graph().is_some_and(|id| canvas::holds_a_selection(&ctx, forms::canvas_id(id)));
        let has_parts = has_nodes || intents::playback::are_shortcuts_claimed(&ctx);
        // A view that has a name selected takes F2 for that, so the command gets it last.
        let is_for_views = |command| command == Command::Rename || (has_parts && command == Command::Duplicate);
        let shortcut = Command::pressed(&ctx, |command| self.dialog.is_none() && !is_for_views(command));
        if shortcut.is_some_and(|command| !matches!(command, Command::ZoomIn | Command::ZoomOut | Command::NextSeed)) {
            // A name that is still being typed is entered first, so that a save has it.
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
        if self.dialog.is_none() {
            self.dock.catch_tab_key(&ctx);
        }
        let chrome = egui::Frame::NONE.fill(view.palette.chrome);
        egui::Panel::top("menu")
            .frame(chrome.inner_margin(egui::Margin::symmetric(6, 3)))
            .show_separator_line(false)
            .show(ui, |ui| {
                menu::bar(ui, &view, self.notice.as_ref().map(|(notice, _)| notice));
                crashes::banner(ui, &view);
            });
        egui::CentralPanel::no_frame().frame(chrome).show(ui, |ui| self.dock.show(ui, &view));
        let shortcut =
            shortcut.or_else(|| Command::pressed(&ctx, |command| self.dialog.is_none() && command == Command::Rename));
        self.dialog.take_if(|dialog| !dialog.show(&ctx, &view));
        if let Some(command) = shortcut.filter(|command| view.is_enabled(*command)) {
            view.run(command);
        }
        view.intents.into_inner()
    }

    fn let_things_pass(&mut self, ctx: &Context) {
        let now = ctx.time();
        self.notice.take_if(|(_, until)| *until <= now);
        self.reveal.take_if(|reveal| reveal.until <= now && reveal.frames == 0);
        if let Some(reveal) = self.reveal.as_mut().filter(|reveal| reveal.frames > 0) {
            reveal.frames -= 1;
            ctx.request_repaint();
        }
        for until in self.notice.iter().map(|(_, until)| *until).chain(self.reveal.iter().map(|reveal| reveal.until)) {
            ctx.request_repaint_after_secs((until - now) as f32 + 0.05);
        }
        let title = format!(
            "{}{} – Gasworks",
            if self.document.has_unsaved_work() { "● " } else { "" },
            self.document.project().bundle.name
        );
        if title != self.title {
            ctx.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    /// Here and not in `ui`, which is not called while the window is minimised.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.watch_files(ctx);
        self.follow_sheets(ctx);
        self.keep_recovery_copy(ctx);
        if ctx.input(|input| input.viewport().close_requested()) && !self.may_close && self.document.has_unsaved_work()
        {
            ctx.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(egui::ViewportCommand::Minimized(false));
            self.dialog = Some(Dialog::Unsaved(Departure::Quit));
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        self.play_on(&ctx);
        for closed in self.dock.take_closed() {
            self.simulating.release(&closed);
        }
        self.simulating.keep_playtests(|id| self.dock.has_playtest(id));
        let was_asking = !self.simulating.playback.questions.is_empty();
        self.simulating.catch_up(&self.document, self.followed().as_ref(), ctx.dragged_id().is_some());
        self.dock.free_memory(&ctx, self.simulating.subject());
        self.keep_places(&ctx);
        self.balance(&ctx);
        self.follow_balance_report(&ctx);
        if was_asking && self.simulating.playback.questions.is_empty() {
            self.dock.put_why_away();
        }
        let (active, showed_balance) = (self.dock.active().cloned(), self.dock.shows_balance());
        let in_menus = (self.dock.selection(&ctx), self.dock.can_retrace());
        let intents = self.draw(ui);
        if (self.dock.selection(&ctx), self.dock.can_retrace()) != in_menus {
            ctx.request_repaint();
        }
        if !intents.is_empty() || self.dock.active() != active.as_ref() || self.dock.shows_balance() != showed_balance {
            ctx.request_repaint();
        }
        let boundary = self.gesture.follow(&ctx);
        if boundary == Some(Boundary::BeforeEdits) {
            self.document.end_gesture();
        }
        let (dialog, graph) = (self.dialog.as_ref().map(std::mem::discriminant), self.dock.graph_in_use());
        intents.into_iter().for_each(|intent| self.carry_out(&ctx, intent));
        if self.dialog.as_ref().is_some_and(|opened| Some(std::mem::discriminant(opened)) != dialog) {
            widgets::hold_keys(&ctx);
        }
        if let Some(shown) = self.dock.active_graph().filter(|_| self.dock.graph_in_use() != graph) {
            canvas::give_keyboard(&ctx, forms::canvas_id(shown), self.dock.graph_in_use().is_some());
        }
        self.steer(&ctx);
        self.take_deliveries(&ctx);
        self.tell_of_obstacle();
        if boundary == Some(Boundary::AfterEdits) {
            self.document.end_gesture();
        }
        if ctx.dragged_id().is_some() {
            // It runs while this frame is being shown, so the next one seldom has to wait for it.
            self.simulating.start_preview(&self.document);
        }
        if self.dock.has_closed() {
            ctx.request_repaint();
        }
        self.let_things_pass(&ctx);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.shelve_kept();
        eframe::set_value(storage, KEPT_KEY, &self.kept);
        eframe::set_value(storage, DOCK_KEY, &self.dock);
        eframe::set_value(storage, PLACES_KEY, &self.places);
    }

    /// Work that is still unsaved here was given up, unless the system closed the window.
    fn on_exit(&mut self) {
        _ = self.shelter_now(!self.may_close);
    }

    /// Soon enough that a crash does not forget which project was open.
    fn auto_save_interval(&self) -> Duration {
        Duration::from_secs(2)
    }
}
