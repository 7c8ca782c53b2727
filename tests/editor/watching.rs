//! The window goes on following the disk when the system's watches fail, or says that it cannot.

use std::fs;
use std::path::Path;

use gasworks_project::{Disk, FileWatcher};
use notify::event::Flag;
use notify::{Error, ErrorKind, Event, EventKind};
use tempfile::TempDir;

use super::window::{Window, small_folder};

fn burning(damage: u8) -> String {
    format!("(modifiers: [(attribute: \"Health\", magnitude: -{damage})])")
}

impl Window {
    /// Twice, since the reading that follows a new watch could show the first change by itself.
    #[track_caller]
    fn see_it_follow(&mut self, file: &Path) {
        for damage in [41, 42] {
            fs::write(file, burning(damage)).unwrap();
            self.wait_until(|window| window.shows(&format!("Health: 100 → {}", 100 - damage)));
        }
    }
}

#[test]
fn a_folder_that_is_replaced_is_watched_again_and_so_is_one_further_up() {
    for replaced in ["up/game", "up"] {
        let top = TempDir::new().unwrap();
        let project = Disk::open(small_folder().path()).unwrap().saved;
        let game = Disk::create(&top.path().join("up/game"), &project).unwrap().path;
        let mut window = Window::on(&game);
        window.see_it_follow(&game.join("Burn.effect.ron"));
        fs::rename(top.path().join(replaced), top.path().join("old")).unwrap();
        window.wait_until(|window| window.shows("Changes on disk are not being read"));
        Disk::create(&game, &project).unwrap();
        window.see_it_follow(&game.join("Burn.effect.ron"));
        assert!(!window.shows("not being read"));
    }
}

#[test]
fn a_save_after_the_folder_has_gone_writes_all_of_the_project_again() {
    let top = TempDir::new().unwrap();
    let game = Disk::create(&top.path().join("game"), &Disk::open(small_folder().path()).unwrap().saved).unwrap().path;
    let mut window = Window::on(&game);
    window.fill("Magnitude", "-3");
    fs::remove_dir_all(&game).unwrap();
    window.ctrl(egui::Key::S);
    window.see("The project's folder is gone");
    assert!(!game.exists());
    window.enter(game.to_str().unwrap());
    assert_eq!(Disk::open(&game).unwrap().saved.bundle, window.document().project().bundle);
}

#[test]
fn at_the_limit_of_watches_the_window_says_so_and_still_follows_the_disk() {
    let folder = small_folder();
    let mut window = Window::on(&folder);
    window.harness.state().file_watcher().unwrap().report(Err(Error::new(ErrorKind::MaxFilesWatch)));
    window.wait_until(|window| window.shows("Watching stopped: the system's limit of watched folders is reached"));
    window.see_it_follow(&folder.path().join("Burn.effect.ron"));
    window.wait_until(|window| window.shows("Watching stopped"));
}

#[test]
fn lost_events_lead_to_a_new_reading_and_errors_in_hidden_folders_to_nothing() {
    let folder = small_folder();
    let (wake, woken) = std::sync::mpsc::channel();
    let watcher = FileWatcher::new(&Disk::open(folder.path()).unwrap(), move || _ = wake.send(()));
    let next_change = || woken.recv_timeout(std::time::Duration::from_secs(30)).is_ok() && watcher.take_change();
    assert!(next_change(), "the project is read once the watches are in place");
    watcher.report(Err(Error::generic("denied").add_path(folder.path().join(".git/objects"))));
    watcher.report(Ok(Event::new(EventKind::Other).set_flag(Flag::Rescan)));
    assert!(next_change());
    assert_eq!(watcher.stopped_by(), None);
    watcher.report(Err(Error::generic("denied").add_path(folder.path().join("effects"))));
    assert!(next_change());
    assert_eq!(watcher.stopped_by().as_deref(), Some("denied"));
}

#[test]
#[cfg(unix)]
fn a_linked_file_is_watched_where_it_really_is() {
    let (folder, shared) = (small_folder(), TempDir::new().unwrap());
    let (link, target) = (folder.path().join("Burn.effect.ron"), shared.path().join("burn.txt"));
    fs::rename(&link, &target).unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    Window::on(&folder).see_it_follow(&target);
}
