//! What surrounds the panels: the dock, the bars, the dialogs, and each repaint's order of work.

mod breaks;
mod dialogs;
pub(super) mod dock;
pub(super) mod headless;
mod layouts;
mod link;
mod preferences;
pub(crate) mod screenshot;
mod sheets;
pub(super) mod start;
mod status;
mod toolbar;

use super::panels;
use crate::files::open::Batch;
use crate::state::{Command, EditCommand, Request, Workbench};
use crate::ui::input::{gamepad, keys};
use crate::ui::panels::{Pane, Panels};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::theme;
use crate::ui::widgets::time_axis::Zoom;
use eframe::egui::{self, Ui, ViewportCommand};
use preferences::Applied;
use sheets::command_palette::Palette;
use std::cell::Cell;
use std::rc::Rc;

pub(super) struct Desktop {
    pub bench: Workbench,
    pub tree: egui_tiles::Tree<Pane>,
    pub panels: Panels,
    /// The panels that were brought forward for this session, whether or not they apply to it.
    asked: Vec<Pane>,
    zoom: Zoom,
    palette: Palette,
    applied: Applied,
    pub gamepad: gamepad::Gamepad,
    /// Whether the timeline has been given room for several machines.
    has_machines: bool,
    title: String,
    /// Why a file could not be finished; it outlives the window.
    closing_error: Rc<Cell<Option<String>>>,
}

impl Desktop {
    pub(crate) fn new(creation: &eframe::CreationContext<'_>, batch: Batch) -> Self {
        let ctx = creation.egui_ctx.clone();
        theme::install(&ctx, Default::default());
        Self {
            bench: Workbench::new(batch, move || ctx.request_repaint()),
            tree: dock::standard(&[]),
            asked: Vec::new(),
            panels: Panels::new(creation.wgpu_render_state.as_ref().map(|s| s.target_format)),
            zoom: Zoom::default(),
            palette: Palette::default(),
            applied: Applied::default(),
            gamepad: Default::default(),
            has_machines: false,
            title: String::new(),
            closing_error: Rc::default(),
        }
    }

    pub(super) fn bring_forward(&mut self, pane: Pane) {
        self.asked.extend((!self.asked.contains(&pane)).then_some(pane));
        dock::bring_forward(&mut self.tree, pane);
    }

    fn serve_requests(&mut self, ctx: &egui::Context) {
        self.follow_preferences(ctx);
        for request in std::mem::take(&mut self.bench.requests) {
            for &pane in panels::ALL {
                if self.panels.get(pane).serve(&request, &self.bench) {
                    self.bring_forward(pane);
                }
            }
            let camera = self.panels.scene().camera();
            match request {
                Request::ForgetSession => (self.zoom, self.asked) = Default::default(),
                Request::SaveScreenshot(path) => {
                    screenshot::save_scene(&mut self.bench, camera.clone(), path, None)
                }
                Request::SaveGif(path, range) => {
                    screenshot::save_scene(&mut self.bench, camera.clone(), path, Some(range))
                }
                Request::WriteTicket => self.bench.write_ticket(screenshot::finding_gif),
                Request::CopyText(text) => ctx.copy_text(text),
                Request::ResetLayout => self.reset_layout(),
                Request::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
                _ => {}
            }
        }
        dock::hide_unused(&mut self.tree, &self.bench, &self.asked);
        if self.has_machines != self.bench.sessions.machines().is_some() {
            self.has_machines ^= true;
            dock::make_room_for_machines(&mut self.tree, self.has_machines);
        }
        let title = format!("{} - Footwork", self.bench.sessions.title());
        if title != self.title {
            self.title.clone_from(&title);
            ctx.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}

impl eframe::App for Desktop {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        theme::follow(ui.ctx());
        let mut pressed = keys::read(ui.ctx(), &self.bench, self.panels.scene().aim());
        let seconds = ui.input(|input| input.stable_dt).into();
        self.gamepad.add_to(&mut pressed, self.panels.scene().camera(), seconds);
        for command in pressed {
            // Any other key or a drop goes through a sheet, and closes it.
            if self.bench.shell.sheet.is_some() && !matches!(command, Command::Shell(_)) {
                self.bench.apply(sheets::CLOSE);
            }
            self.bench.apply(command);
        }
        self.bench.advance(ui.input(|input| input.stable_dt).into());
        self.serve_requests(ui.ctx());

        let mut desk = Desk::new(&self.bench, self.zoom);
        let picked = toolbar::show(ui, &self.tree, &mut desk);
        link::bar(ui, &mut desk);
        breaks::bar(ui, &desk);
        status::show(ui, &mut desk);
        dock::show(ui, &mut self.tree, &mut self.panels, &mut desk);
        dialogs::show(ui.ctx(), &mut desk);
        let picked = picked.or(sheets::show(ui.ctx(), &mut self.palette, &mut desk));
        if self.bench.edits.is_editing() && !ui.input(|input| input.pointer.any_down()) {
            desk.emit(EditCommand::EndEdit);
        }

        let Desk { commands, zoom, .. } = desk;
        self.zoom = zoom;
        if let Some(pane) = picked {
            self.bring_forward(pane);
            ui.ctx().request_repaint();
        }
        if !commands.is_empty() || self.bench.playback.playing || self.bench.playback.is_skimming()
        {
            ui.ctx().request_repaint();
        }
        for command in commands {
            self.bench.apply(command);
        }
        self.remember(ui.ctx());
    }

    fn on_exit(&mut self) {
        self.closing_error.set(self.bench.close().err());
    }
}
