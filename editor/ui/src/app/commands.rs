//! Does what views and shortcuts ask for.

use egui::{Context, gui_zoom};
use gasworks_analysis::balance::Baseline;
use gasworks_analysis::report::capitalised;
use gasworks_core::authoring::{AssetId, FieldPath, Kind, Referent, Scenario, Segment, Walk};
use gasworks_project::{Folder, StartWith};
use intents::plan::Page;
use intents::{Command, Departure, Face, Intent, Panel, Reveal, Tab, TagRequest, Tool};

use super::App;
use crate::dialogs::{AssetDialog, DeleteDialog, Dialog, PasteDialog, Purpose, RenameDialog, TagDialog, Task};

const REVEAL_SECONDS: f64 = 1.5;

impl App {
    pub(super) fn carry_out(&mut self, ctx: &Context, intent: Intent) {
        match intent {
            Intent::Command(command) if command.takes_selection() => {
                if let Some(what) = self.dock.selection(ctx) {
                    self.command_on(ctx, command, what);
                }
            }
            Intent::Command(command) => self.command(ctx, command, self.dock.active().cloned()),
            Intent::CommandOn(command, id) => self.command(ctx, command, Some(id)),
            Intent::NewIn(kind, folder) => self.ask_about_asset(ctx, Task::New(kind), &folder),
            Intent::Look(id) => self.open(&id, true),
            Intent::Open(id) => self.open(&id, false),
            Intent::Reveal(asset, path) => {
                let is_field = !path.is_empty();
                self.reveal(ctx, asset, path);
                if is_field && self.dock.active_graph().is_some() {
                    self.dock.show_panel_beside(Panel::Details);
                }
            }
            Intent::Trace(asset, path) => {
                // Why stays where it is, so what a graph's Details would show is shown in the form.
                let is_on_node = matches!(path.0.first(), None | Some(Segment::Field("nodes" | "start")))
                    || asset.kind == Kind::Calculation;
                if !is_on_node && self.dock.face(&asset) == Face::Graph {
                    self.dock.turn(&asset, Face::Form);
                }
                self.simulating.pin();
                self.reveal(ctx, asset, path);
            }
            Intent::WatchFight(variation) => {
                self.carry_out(ctx, Intent::Watch(AssetId::new(Kind::Scenario, variation.scenario.clone())));
                let playback = &mut self.simulating.playback;
                playback.start_over();
                (playback.variation, playback.shows_bands) = (Some(variation), true);
            }
            Intent::Plan(plan) => {
                self.lab.adopt(&self.document.project().bundle, *plan);
                self.release_other_fight();
            }
            Intent::Study(page, knob) => self.study_number(page, knob),
            Intent::SaveReport(file, replace) => self.save_report(ctx, &file, replace),
            Intent::SaveBalanceReport(file, replace) => self.start_balance_report(file, replace),
            Intent::CancelBalanceReport => self.lab.report = None,
            Intent::OpenQuestion { scenario, page, name } => self.open_question(scenario, page, name),
            Intent::ToggleWork => self.lab.desk.toggle(),
            Intent::Watch(scenario) => {
                self.simulating.playback.variation = None;
                self.simulating.playback.pinned = Some(scenario);
                self.dock.show_panel_beside(Panel::Preview);
            }
            Intent::Usages(referent) => {
                self.usages = Some(referent);
                self.dock.open_tool(Tool::Relationships);
            }
            Intent::AllRelationships => self.usages = None,
            Intent::Rename { what, to } => self.dialog = Some(Dialog::Rename(RenameDialog::new(what, to))),
            Intent::RenameNow(renaming) => self.rename(ctx, renaming),
            Intent::Delete(ids) => self.dialog = Some(Dialog::Delete(DeleteDialog::new(&ids, self.document.project()))),
            Intent::AskAboutTags(request) => self.dialog = Some(Dialog::Tags(TagDialog::new(request))),
            Intent::Control(control) => self.control(ctx, control),
            Intent::Accept(scenario) => self.accept_results(ctx, Some(&scenario)),
            Intent::Expect(expected) => self.keep_run(ctx, Some(expected)),
            Intent::Edit { label, change } => {
                self.document.edit(&label, change);
                self.notice = None;
                self.document.unsaved_assets().iter().for_each(|id| self.dock.keep(id));
                self.dock.close_unless(|id| self.document.project().contains(id));
            }
            Intent::Setup(setup) => self.simulating.set_up(|shown| *shown = *setup),
            Intent::ActorSetup(setup) => self.simulating.actor_setup = setup,
            Intent::Leave(departure) if self.document.has_unsaved_work() => {
                self.dialog = Some(Dialog::Unsaved(departure))
            }
            Intent::Leave(departure) | Intent::LeaveNow(departure) => self.leave(ctx, departure),
            Intent::Save { is_forced, then } => self.save_project(ctx, is_forced, then),
            Intent::SaveAs { folder, then } => self.save_as(ctx, &folder, then),
            Intent::OpenPlaytest(path) => self.open_playtest(&path),
            Intent::Import(path) => self.import(ctx, vec![path]),
            Intent::TakeImport(imported) => self.take_import(ctx, *imported),
            Intent::ShowSheet(link) => self.show_sheet(ctx, &link),
            Intent::TakeSheet(id) => self.linking.catch_up(Some(id)),
            Intent::ExportAs(format) => self.ask_to_export_as(format),
            Intent::Export(file, options) => self.export(ctx, file, options),
            Intent::Mend(file) => self.mend(file),
            Intent::Resolve(part, sides) => {
                self.document.resolve_each(&part, &sides);
                self.dock.close_unless(|id| self.document.project().contains(id));
            }
            Intent::Recover(orphan) => self.recover(ctx, &orphan),
            Intent::Notice(notice) => self.notify(ctx, notice),
        }
    }

    fn reveal(&mut self, ctx: &Context, asset: AssetId, path: FieldPath) {
        let list = self.dock.list_in_use();
        self.open(&asset, false);
        if matches!(path.0.first(), Some(Segment::Field("nodes" | "start"))) && self.dock.face(&asset) != Face::Text {
            self.dock.turn(&asset, Face::Graph);
        } else if !path.is_empty() && self.dock.face(&asset) == Face::Stage {
            self.dock.turn(&asset, Face::Form);
        }
        if let Some(list) = list {
            self.dock.show_panel_beside(list);
        }
        self.reveal = Some(Reveal { asset, path, frames: 4, until: ctx.time() + REVEAL_SECONDS });
    }

    fn open(&mut self, id: &AssetId, is_passing: bool) {
        if let Some(item) = self.document.project().item(id) {
            self.dock.open(&item.id(), is_passing);
        }
    }

    fn ask_about_asset(&mut self, ctx: &Context, task: Task, folder: &Folder) {
        let (project, patience) = (self.document.project(), self.simulating.patience(20));
        self.dialog = Some(Dialog::Asset(AssetDialog::new(ctx, task, folder, project, patience)));
    }

    fn command_on(&mut self, ctx: &Context, command: Command, what: Referent) {
        match (command, what) {
            (_, Referent::Asset(id)) => self.command(ctx, command, Some(id)),
            (Command::Rename, what) => self.carry_out(ctx, Intent::Rename { what, to: None }),
            (Command::FindUsages, what) => self.carry_out(ctx, Intent::Usages(what)),
            (Command::Delete, Referent::Tag(tag)) => {
                self.dialog = Some(Dialog::Tags(TagDialog::new(TagRequest::Delete(vec![tag]))))
            }
            _ => {}
        }
    }

    fn command(&mut self, ctx: &Context, command: Command, asset: Option<AssetId>) {
        let project = self.document.project().clone();
        let item = asset.and_then(|id| project.item(&id));
        let folder = item.as_ref().map(|item| item.folder.clone()).unwrap_or_default();
        match command {
            Command::NewProject => self.ask_for_path(Purpose::New { start: StartWith::Starter }),
            Command::OpenProject => self.ask_for_path(Purpose::Open),
            Command::OpenPlaytest => self.ask_for_path(Purpose::Playtest),
            Command::SaveAs => self.ask_for_path(Purpose::SaveAs { then: None }),
            Command::Import => self.ask_for_path(Purpose::Import),
            Command::PasteModifiers => {
                self.dialog = item.map(|item| Dialog::PasteModifiers(PasteDialog::new(item.name, String::new())))
            }
            Command::CopyModifiers => {
                if let Some(item) = item {
                    self.copy_modifiers(ctx, &item.id());
                }
            }
            Command::Export => self.ask_for_path(Purpose::Export(Default::default())),
            Command::RunExports => self.run_exports(ctx),
            Command::OpenStarter => self.carry_out(ctx, Intent::Leave(Departure::Starter)),
            Command::Reload => {
                if let Some(place) = self.place() {
                    self.carry_out(ctx, Intent::Leave(Departure::Open(place)));
                }
            }
            Command::Quit => self.carry_out(ctx, Intent::Leave(Departure::Quit)),
            Command::Save => self.save_project(ctx, false, None),
            Command::ProjectSettings => self.dialog = Some(Dialog::Settings(project.settings())),
            Command::Undo | Command::Redo => self.travel(ctx, command == Command::Undo),
            Command::New(kind) => {
                // Beside the asset in front if that is of its kind, and else in the outermost folder that has one.
                let outermost = || {
                    let ownership = forms::own_effects::ownership(ctx, &project);
                    let kin = project.ids().filter(|id| id.kind == kind && ownership.owner(id).is_none());
                    kin.map(|id| project.folder(id)).min_by_key(|folder| folder.0.len()).cloned().unwrap_or_default()
                };
                let is_beside = item.is_some_and(|item| item.id().kind == kind);
                self.ask_about_asset(ctx, Task::New(kind), &if is_beside { folder } else { outermost() });
            }
            Command::Duplicate => {
                if let Some(item) = item {
                    self.ask_about_asset(ctx, Task::Duplicate(item), &folder);
                }
            }
            Command::Move => {
                if let Some(item) = item {
                    self.ask_about_asset(ctx, Task::Move(item), &folder);
                }
            }
            Command::Rename => {
                if let Some(item) = item {
                    self.carry_out(ctx, Intent::Rename { what: Referent::Asset(item.id()), to: None });
                }
            }
            Command::FindUsages => {
                if let Some(item) = item {
                    self.carry_out(ctx, Intent::Usages(Referent::Asset(item.id())));
                }
            }
            Command::Delete => self.dialog = item.map(|item| Dialog::Delete(DeleteDialog::new(&[item.id()], &project))),
            Command::CloseTab => self.dock.close_front(),
            Command::Find => self.dock.search_assets(),
            Command::Turn(face) => {
                if let Some(item) = item {
                    self.dock.turn(&item.id(), face);
                }
            }
            Command::Maximise => self.dock.toggle_maximised(),
            Command::UseFront => self.dock.use_front(),
            Command::NextTab | Command::PreviousTab => self.dock.step_tab(command == Command::NextTab),
            Command::DockSidebar => self.dock.toggle_sidebar(),
            Command::AcceptResults => self.accept_results(ctx, None),
            Command::Open(tool) => self.dock.open_tool(tool),
            Command::Show(panel) => self.dock.show_panel(panel),
            Command::Theme(theme) => ctx.set_theme(theme),
            Command::ZoomIn => gui_zoom::zoom_in(ctx),
            Command::ZoomOut => gui_zoom::zoom_out(ctx),
            Command::ActualSize => ctx.set_zoom_factor(1.0),
            Command::ResetLayout => self.dock.reset_layout(),
            Command::Stage => match self.simulating.preview().map(|preview| preview.subject.clone()) {
                Some(playtest) if self.dock.has_playtest(&playtest) => self.dock.open_playtest(playtest),
                // That leaves the timeline in sight under it.
                Some(scenario) if scenario.kind == Kind::Scenario => {
                    self.open(&scenario, false);
                    self.dock.turn(&scenario, Face::Stage);
                }
                _ => self.dock.show_panel_beside(Panel::Stage),
            },
            Command::Network => {
                self.simulating.toggle_client();
                self.dock.show_panel_beside(Panel::Preview);
            }
            Command::CountTurns => self.simulating.playback.counts_turns ^= true,
            Command::Bands => self.simulating.playback.shows_bands ^= true,
            Command::Balance(page) => {
                self.lab.plan.page = page;
                self.show_balance();
            }
            Command::SaveBalanceReport => self.ask_for_path(Purpose::BalanceReport),
            Command::SaveReport => self.ask_for_path(Purpose::Report),
            Command::PinBaseline => {
                self.document.note_published();
                self.lab.plan.pinned = Some(Baseline(project));
                self.command(ctx, Command::Balance(Page::Compare), None);
            }
            Command::NextSeed if let Some(variation) = &mut self.simulating.playback.variation => {
                variation.seed = variation.seed.wrapping_add(1)
            }
            Command::NextSeed => match self
                .simulating
                .preview()
                .map(|preview| preview.subject.clone())
                .filter(|subject| subject.kind == Kind::Scenario)
            {
                Some(AssetId { name, .. }) => self.document.step(&format!("change Seed in {name}"), |project| {
                    project
                        .update(name.clone(), |scenario: &mut Scenario| scenario.seed = scenario.seed.wrapping_add(1))
                }),
                None => self.simulating.set_up(|setup| setup.seed = setup.seed.wrapping_add(1)),
            },
            Command::Play
            | Command::Rewind
            | Command::PreviousEvent
            | Command::NextEvent
            | Command::Closer
            | Command::Wider
            | Command::WholeRun => self.transport(command),
            Command::PlayIt => self.play_it(ctx),
            Command::Pin if self.simulating.playback.pinned.is_some() => self.simulating.playback.pinned = None,
            Command::Pin => self.simulating.pin(),
            Command::SaveAsScenario => self.keep_run(ctx, None),
            Command::ResetPreview => self.simulating.forget_choices(),
            Command::Palette => self.dialog = Some(Dialog::Palette(Default::default())),
            Command::Back | Command::Forward => self.dock.retrace(command == Command::Back, &project),
            Command::Shortcuts => self.dialog = Some(Dialog::Shortcuts),
            Command::About => self.dialog = Some(Dialog::About),
        }
    }

    /// Undoes or redoes a step, and brings what it changed to the front.
    fn travel(&mut self, ctx: &Context, is_back: bool) {
        if let Some(label) = self.document.drop_lost_step(is_back) {
            let (title, key) =
                if is_back { ("This step cannot be undone", "Undo") } else { ("This step cannot be redone", "Redo") };
            let reason = format!(
                "“{}” goes together with a file that has since changed on disk, so it is left as it is. {key} goes on with the next step.",
                capitalised(&label)
            );
            self.dialog = Some(Dialog::Failed { title, reason });
            return;
        }
        let (verb, label) =
            if is_back { ("Undone", self.document.undo_label()) } else { ("Redone", self.document.redo_label()) };
        let notice = format!("{verb}: {}", label.unwrap_or_default());
        let renaming = self.document.next_renaming(is_back);
        let changed = if is_back { self.document.undo() } else { self.document.redo() };
        if let Some(renaming) = renaming {
            self.follow_renaming(ctx, &renaming);
            return self.notify(ctx, notice);
        }
        let project = self.document.project().clone();
        // An ability's cost, say, is edited in the ability and kept in an effect.
        let ownership = forms::own_effects::ownership(ctx, &project);
        let shows_it = |active: &AssetId| {
            let used = project.bundle.assets.get(active).map(Walk::references).unwrap_or_default();
            changed.contains(active)
                || self.dock.face(active) == Face::Stage
                || changed.iter().any(|id| ownership.owner(id) == Some(active))
                || (active.kind == Kind::Ability
                    && used.iter().filter_map(|used| used.to.asset()).any(|used| changed.contains(&used)))
        };
        let was_in_front = matches!(self.dock.front(), Some(Tab::Tool(_) | Tab::Playtest(_)))
            || self.dock.active().is_some_and(shows_it);
        self.dock.close_unless(|id| project.contains(id));
        // Tags are edited in their panel, which needs no tab.
        let shown = changed.iter().filter(|id| id.kind != Kind::Tags).max_by_key(|id| id.kind);
        if let Some(id) = shown.filter(|_| !was_in_front) {
            self.open(id, false);
        }
        self.notify(ctx, notice);
    }
}
