//! Opens the window.

use super::Desktop;
use crate::files::open::{Batch, Opened, open_all};
use crate::interrupt;
use crate::state::{CsvImport, GameCommand, Sheet};
use eframe::egui::{self, ViewportCommand};
use footwork_analysis::Progress;
use footwork_session::{Overlay, Scenario};
use std::path::PathBuf;
use std::rc::Rc;

/// Opens the window on a file or a folder, or on the demo, and returns when it is closed.
/// With an address to `listen` on, the overlays are for the game that connects. If no window can
/// be opened, the error offers the `windowless` commands.
pub(crate) fn run(
    file: Option<PathBuf>,
    mut overlays: Vec<Overlay>,
    listen: Option<String>,
    game: Option<String>,
    windowless: &[String],
) -> Result<(), String> {
    let listen = listen.map(|address| (address, std::mem::take(&mut overlays)));
    let welcomes = file.is_none() && listen.is_none();
    let on_demo = |overlays: &[Overlay]| {
        let batch = demo(overlays).map(|demo| Batch::one(demo, None));
        batch.map(|batch| batch.under(overlays)).map_err(|error| error.to_string())
    };
    let (batch, import) = match file.as_slice() {
        [] => (on_demo(&overlays)?, None),
        paths => match open_all(paths, &overlays, &Progress::default()) {
            Ok(batch) => (batch, None),
            Err(refusal) => {
                let import = CsvImport::after(refusal, paths, &overlays)?;
                (on_demo(&[])?, Some(import))
            }
        },
    };
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("footwork")
        .with_icon(
            eframe::icon_data::from_png_bytes(include_bytes!("../../../../assets/footwork.png"))
                .unwrap_or_default(),
        )
        .with_inner_size([1600.0, 900.0])
        .with_min_inner_size([960.0, 600.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let closing_error = Rc::default();
    let mut deferred = None;
    let build = |creation: &eframe::CreationContext<'_>| {
        #[cfg(windows)]
        close_own_console();
        let ctx = creation.egui_ctx.clone();
        deferred = Some(interrupt::defer(move || {
            // A window that is minimised or hidden draws nothing, and so would not see the rest.
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }));
        let mut desktop = Desktop::new(creation, batch);
        let [config, data] =
            [dirs::config_dir(), dirs::data_dir()].map(|it| Some(it?.join("footwork")));
        desktop.bench.settle_in(config.as_deref(), data.as_deref());
        let shell = &mut desktop.bench.shell;
        shell.sheet = (welcomes && shell.preferences.welcome_at_start).then_some(Sheet::Welcome);
        if let Some(import) = import {
            desktop.bench.ask_about(import);
        }
        if let Some(command) = game {
            desktop.bench.apply(GameCommand::SetCommand(command));
            desktop.bench.apply(GameCommand::Start);
        }
        if let Some((address, overlays)) = listen {
            let listened = desktop.bench.recorder.listen(&address, &overlays, &desktop.bench.jobs);
            desktop.bench.notices.report(listened);
        }
        Desktop { closing_error: Rc::clone(&closing_error), ..desktop }
    };
    eframe::run_native("Footwork", options, Box::new(|creation| Ok(Box::new(build(creation)))))
        .map_err(|error| no_window(&error, windowless))?;
    closing_error.take().map_or(Ok(()), Err)
}

/// Started from Explorer, a console program gets a console of its own. It must stay one, or else a
/// shell would not wait for its commands.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library has no word for consoles")]
fn close_own_console() {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    let mut processes = [0; 2];
    // SAFETY: the list has the length that is given, and FreeConsole takes nothing.
    unsafe {
        if GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 {
            FreeConsole();
        }
    }
}

/// The demo, with `overlays` as a what-if.
pub(crate) fn demo(overlays: &[Overlay]) -> footwork_session::Result<Opened> {
    use footwork_session::{Starts, changes_between, lay_over};
    let session = Scenario::demo()?.run(None)?;
    let (recorded, mut warnings) = (session.settings(), Vec::new());
    let edited = lay_over(&recorded, overlays, Starts::LeftOut, &mut warnings)?;
    Ok(Opened::new(session, changes_between(&recorded, &edited), warnings))
}

fn no_window(error: &eframe::Error, windowless: &[String]) -> String {
    let cause = match error {
        eframe::Error::Wgpu(cause) => format!("no usable graphics adapter ({cause})"),
        // Its own text is mostly a place in the window library's source.
        eframe::Error::WinitEventLoop(_) => "there is no display".into(),
        other => other.to_string(),
    };
    format!(
        "cannot open a window: {cause}\nThese commands work without one: {} and, given a graphics \
         adapter, screenshot",
        windowless.join(", ")
    )
}
