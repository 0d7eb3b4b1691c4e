//! Builds.

use super::{Pane, Panel, Slot};
use crate::state::{Request, Workbench};
use crate::ui::widgets::desk::Desk;
use eframe::egui::Ui;

pub(crate) const PANE: Pane = Pane::of::<BuildsPanel>("Builds", Slot::Scene);

#[derive(Default)]
struct BuildsPanel;

impl Panel for BuildsPanel {
    fn show(&mut self, _: &mut Ui, _: &mut Desk) {}

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        *request == Request::ShowBuilds
    }
}
