//! Search.

use super::{Pane, Panel, Slot};
use crate::state::{Request, Workbench};
use crate::ui::widgets::desk::Desk;
use eframe::egui::Ui;

pub(crate) const PANE: Pane = Pane::of::<SearchPanel>("Search", Slot::Findings);

#[derive(Default)]
struct SearchPanel;

impl Panel for SearchPanel {
    fn show(&mut self, _: &mut Ui, _: &mut Desk) {}

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        *request == Request::ShowSearch
    }
}
