//! Follows the linked sheets: takes in each save of one, and works out how the project stands to them.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use egui::Context;
use gasworks_analysis::preview::Worker;
use gasworks_analysis::report::{counted, listed};
use gasworks_core::authoring::AssetId;
use gasworks_exchange::import::{Arrival, LinkStates, LinkedSheets};
use gasworks_project::edit::sheet_links::Link;
use gasworks_project::{Document, Project, SheetWatcher};

use super::App;
use super::file_watcher::few_names;

/// What decides the contents of the sheets that are read.
#[derive(Clone, Default, PartialEq)]
struct Sources {
    links: BTreeSet<Link>,
    folder: Option<PathBuf>,
    /// How often one of the files has changed.
    saves: u64,
}

#[derive(Clone)]
struct Request {
    sources: Sources,
    project: Arc<Project>,
    overwritten: Option<AssetId>,
}

impl Request {
    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.project, &other.project)
            && self.sources == other.sources
            && self.overwritten == other.overwritten
    }
}

fn follow(read: &mut Option<(Sources, LinkedSheets)>, request: &Request) -> (Request, Project, LinkStates) {
    let Request { sources, project, overwritten } = request;
    read.take_if(|(held, _)| held != sources);
    let (_, sheets) =
        read.get_or_insert_with(|| (sources.clone(), LinkedSheets::read(&sources.links, sources.folder.as_deref())));
    let (followed, states) = sheets.follow(project, overwritten.as_ref());
    (request.clone(), followed, states)
}

pub struct Linking {
    pub states: LinkStates,
    sources: Sources,
    /// The project and the place that `sources` were found in.
    seen: Option<(Arc<Project>, Option<PathBuf>)>,
    watcher: Option<SheetWatcher>,
    follower: Worker<Request, (Request, Project, LinkStates)>,
    /// The sheets' changes are to be taken in. Only opening, a save or a click asks for that, so an undo stays undone.
    is_due: bool,
    overwritten: Option<AssetId>,
}

impl Linking {
    pub fn new(ctx: &Context) -> Self {
        let ctx = ctx.clone();
        Self {
            states: LinkStates::default(),
            sources: Sources::default(),
            seen: None,
            watcher: None,
            follower: Worker::with_cache(None, follow, move || ctx.request_repaint()),
            is_due: true,
            overwritten: None,
        }
    }

    /// Takes in the sheets, and lets them replace what was edited here in `overwritten`.
    pub fn catch_up(&mut self, overwritten: Option<AssetId>) {
        (self.is_due, self.overwritten) = (true, overwritten);
        self.sources.saves += 1;
    }

    fn watch(&mut self, ctx: &Context, document: &Document) {
        let (project, place) = (document.project(), document.disk().map(|disk| disk.path.clone()));
        if !self.seen.as_ref().is_some_and(|seen| Arc::ptr_eq(&seen.0, project) && seen.1 == place) {
            let (links, folder) = (Link::all(project), document.link_folder());
            if (&links, &folder) != (&self.sources.links, &self.sources.folder) {
                let files: BTreeSet<PathBuf> = links.iter().map(|link| link.file(folder.as_deref())).collect();
                let ctx = ctx.clone();
                let watch = || SheetWatcher::new(files.into_iter().collect(), move || ctx.request_repaint());
                self.watcher = (!links.is_empty()).then(watch);
                self.sources = Sources { links, folder, saves: self.sources.saves + 1 };
            }
            self.seen = Some((project.clone(), place));
        }
        if self.watcher.as_ref().is_some_and(SheetWatcher::take_change) {
            self.catch_up(self.overwritten.clone());
        }
    }
}

impl App {
    pub(super) fn follow_sheets(&mut self, ctx: &Context) {
        let linking = &mut self.linking;
        linking.watch(ctx, &self.document);
        if linking.sources.links.is_empty() {
            linking.follower.forget();
            (linking.states, linking.is_due, linking.overwritten) = Default::default();
            return;
        }
        // A drag is one step, and a dialog may hold a plan that is made from the project as it is.
        if ctx.dragged_id().is_some() || self.dialog.is_some() {
            return;
        }
        let (sources, project) = (linking.sources.clone(), self.document.project().clone());
        let request = Request { sources, project, overwritten: linking.overwritten.clone() };
        linking.follower.ask(request.clone(), Request::is_same);
        linking.follower.collect(Duration::from_secs(if self.simulating.is_patient { 60 } else { 0 }));
        if let Some(crash) = linking.follower.crash() {
            let troubles = linking.sources.links.iter().map(|link| (link.origin.clone(), crash.to_string()));
            linking.states.troubles = troubles.collect();
        }
        if let Some((answered, followed, states)) = linking.follower.take()
            && answered.is_same(&request)
        {
            (linking.states, linking.overwritten) = (states, None);
            if std::mem::take(&mut linking.is_due) {
                self.take_sheets(ctx, followed);
                ctx.request_repaint();
            }
        }
    }

    fn take_sheets(&mut self, ctx: &Context, followed: Project) {
        let LinkStates { troubles, differences } = &self.linking.states;
        let is_taken = |arrival: &Arrival| !matches!(arrival, Arrival::Kept { .. });
        let links = || self.linking.sources.links.iter();
        let gives = |link: &&Link| differences.iter().any(|(key, arrival)| key.0 == link.origin && is_taken(arrival));
        let files: BTreeSet<&str> = links().filter(gives).map(Link::file_name).collect();
        let names = |is_meant: &dyn Fn(&Arrival) -> bool| -> BTreeSet<&str> {
            differences.iter().filter(|(_, arrival)| is_meant(arrival)).map(|((_, id), _)| id.name.as_str()).collect()
        };
        let (taken, kept) = (names(&is_taken), names(&|arrival| *arrival == Arrival::Kept { is_source_new: true }));
        let source = if files.len() == 1 { listed(files, "and") } else { "the linked sheets".to_owned() };
        let notice = (!taken.is_empty()).then(|| format!("Updated {} from {source}", few_names(taken.into_iter())));
        let unread = Vec::from_iter(links().filter(|link| troubles.contains_key(&link.origin)).map(Link::title));
        let mut warning = match &unread[..] {
            [] if kept.is_empty() => None,
            [] => Some(format!("Changed both here and in a sheet, and kept as here: {}", few_names(kept.into_iter()))),
            [only] => Some(format!("The linked sheet {only} is not being read")),
            several => Some(format!("{} are not being read", counted(several.len(), "linked sheet"))),
        };

        if followed != **self.document.project() {
            self.document.step(&format!("update from {source}"), |project| *project = followed);
        }
        match self.document.take_obstacle() {
            Some(file) => warning = Some(format!("The sheets were not taken in: {} has an error", file.display())),
            None => self.linking.states.differences.retain(|_, arrival| !is_taken(arrival)),
        }
        if let Some(warning) = warning {
            self.warn(ctx, warning);
        } else if let Some(notice) = notice {
            self.notify(ctx, notice);
        }
    }
}
