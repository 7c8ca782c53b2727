//! Opens the window, or says in plain words why this machine cannot.

use std::io::{self, IsTerminal};
use std::process::{self, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

use gasworks_analysis::playtest::PlaytestFile;
use gasworks_project::Document;
use gasworks_project::crash::{self, Crash};

use crate::App;

const APP_ID: &str = "gasworks";

/// Until then, a panic comes from a library that the system lacks or from a driver.
static HAS_OPENED: AtomicBool = AtomicBool::new(false);

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error("there is no display to open it on. The commands that `gasworks --help` lists need none")]
    NoDisplay,
    #[error(
        "no usable graphics driver was found. The editor needs Vulkan, DirectX 12, Metal or OpenGL: {}. \
         The commands that `gasworks --help` lists need none",
        if cfg!(target_os = "linux") {
            "install your GPU's driver, or Mesa's software one (mesa-vulkan-drivers)"
        } else {
            "install or update your GPU's driver"
        }
    )]
    NoGraphics,
    #[error("{0}")]
    Other(String),
    #[error(transparent)]
    Crashed(Crash),
}

impl From<eframe::Error> for WindowError {
    fn from(error: eframe::Error) -> Self {
        match error {
            eframe::Error::WinitEventLoop(_) if !HAS_OPENED.load(Ordering::Relaxed) => Self::NoDisplay,
            eframe::Error::Wgpu(_) => Self::NoGraphics,
            other => Self::Other(other.to_string()),
        }
    }
}

/// Opens `document`, or else the last project, or else the starter and the welcome screen. A `playtest` opens in front.
pub fn run(document: Option<Document>, playtest: Option<PlaytestFile>) -> Result<(), WindowError> {
    let has_terminal = io::stderr().is_terminal();
    if cfg!(windows) && has_terminal && start_again_without_console().is_ok() {
        return Ok(());
    }
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if HAS_OPENED.load(Ordering::Relaxed) {
            usual_hook(panic);
        }
    }));
    let error = match crash::catch(|| open(document, playtest)) {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(error)) => error.into(),
        Err(crash) if HAS_OPENED.load(Ordering::Relaxed) => WindowError::Crashed(crash),
        Err(Crash(reason)) => WindowError::Other(reason),
    };
    // Whoever double-clicked the program sees nothing that it prints. The system's own box needs no GPU.
    if !has_terminal && !matches!(error, WindowError::NoDisplay) {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Gasworks");
        dialog.set_description(format!("The editor cannot run: {}.", error.to_string().trim_end_matches('.'))).show();
    }
    Err(error)
}

/// On Windows this is a console program, since only for those do cmd and PowerShell wait and show the output.
/// A double click therefore opens a console, which closes when this process leaves the window to another.
fn start_again_without_console() -> io::Result<()> {
    let mut command = process::Command::new(std::env::current_exe()?);
    command.args(std::env::args_os().skip(1)).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(windows)]
    {
        const DETACHED_PROCESS: u32 = 0x8;
        std::os::windows::process::CommandExt::creation_flags(&mut command, DETACHED_PROCESS);
    }
    command.spawn().map(drop)
}

fn open(document: Option<Document>, playtest: Option<PlaytestFile>) -> eframe::Result {
    let viewport =
        egui::ViewportBuilder::default().with_inner_size([1440.0, 900.0]).with_min_inner_size([900.0, 560.0]);
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../icon.png")).expect("the icon is a PNG");
    let options =
        eframe::NativeOptions { viewport: viewport.with_app_id(APP_ID).with_icon(icon), ..Default::default() };
    eframe::run_native(
        "Gasworks",
        options,
        Box::new(|creation| {
            HAS_OPENED.store(true, Ordering::Relaxed);
            let recovery =
                eframe::storage_dir(APP_ID).unwrap_or_else(|| std::env::temp_dir().join(APP_ID)).join("recovery");
            let app = App::new(&creation.egui_ctx, creation.storage, document).welcoming().recovering_in(&recovery);
            Ok(Box::new(app.replaying(playtest).with_system_fonts(&creation.egui_ctx)))
        }),
    )
}
