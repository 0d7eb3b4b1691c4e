//! The welcome screen, with its three ways in: a file, a running game or a sample.

use super::CLOSE;
use crate::files::samples;
use crate::state::{FileCommand, Purpose, SessionCommand, Sheet, ShellCommand};
use crate::ui::shell::sheets;
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::{self, Cells, theme};
use eframe::egui::{Align, Frame, Layout, Response, RichText, Ui, vec2};

/// Of each way in, in points.
const HEIGHT: f32 = 380.0;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    sheets::title(ui, desk, "Welcome to Footwork");
    ui.weak("Footwork finds where your characters move wrongly, says why, and tries the fix.");
    ui.add_space(8.0);
    let asked_before = desk.commands.len();
    type Show = fn(&mut Ui, &mut Desk);
    let ways: [(&str, Show); 3] =
        [("Drop a file", own_files), ("Connect a game", own_game), ("Open a sample", built_in)];
    ui.columns(3, |columns| {
        for (ui, (title, show)) in columns.iter_mut().zip(ways) {
            Frame::NONE.fill(theme::panel()).corner_radius(6).inner_margin(12).show(ui, |ui| {
                ui.with_layout(Layout::top_down(Align::Min), |ui| {
                    ui.set_min_size(vec2(ui.available_width(), HEIGHT));
                    ui.label(RichText::new(title).size(16.0).color(theme::accent()));
                    ui.add_space(4.0);
                    show(ui, desk);
                });
            });
        }
    });
    if desk.commands.len() > asked_before {
        desk.emit(CLOSE);
    }
    ui.separator();
    ui.horizontal(|ui| {
        desk.checkbox(ui, ShellCommand::ToggleWelcomeAtStart);
        ui.add_space(12.0);
        for sheet in [Sheet::Palette, Sheet::Shortcuts] {
            desk.button(ui, ShellCommand::Toggle(sheet));
        }
    });
}

fn built_in(ui: &mut Ui, desk: &mut Desk) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for sample in samples::ALL {
        let description = sample.description();
        if entry(ui, sample.title, &description).on_hover_text(&description).clicked() {
            desk.emit(SessionCommand::OpenSample(sample));
        }
    }
}

fn own_game(ui: &mut Ui, desk: &mut Desk) {
    ui.label("Footwork records a running game, and lists what goes wrong while you play.");
    ui.add_space(6.0);
    desk.button(ui, FileCommand::Ask(Purpose::Listen));
    ui.add_space(6.0);
    ui.weak("The game needs one of the clients in Footwork's assets/clients folder, or sends a line of JSON for each frame.");
}

fn own_files(ui: &mut Ui, desk: &mut Desk) {
    ui.label("Drop a playtest anywhere on this window. A CSV file with these columns is enough:");
    ui.label(RichText::new("time,actor,x,y,z,yaw").monospace().strong());
    ui.add_space(6.0);
    desk.button_as(ui, "Open a File or Folder…", FileCommand::Ask(Purpose::Open));
    ui.add_space(6.0);
    ui.weak("Traces, recordings, scenarios, levels and animations open too.");
    let recent = &desk.bench.shell.preferences.recent;
    if !recent.is_empty() {
        sheets::heading(ui, "Recent");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    for path in recent {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        let folder = path.parent().unwrap_or(path).to_string_lossy();
        let row = widgets::row(ui, theme::ROW, false, &format!("Open {name}"));
        let cells = Cells::new(ui, row.rect).column(130.0, &name, theme::body(), theme::strong());
        cells.rest(&folder, theme::small(), theme::weak());
        if row.on_hover_text(path.to_string_lossy()).clicked() {
            desk.emit(SessionCommand::Open(vec![path.clone()]));
        }
    }
}

/// A title above one line of text.
fn entry(ui: &mut Ui, title: &str, text: &str) -> Response {
    use eframe::egui::text::LayoutJob;
    let width = ui.available_width() - 12.0;
    let mut job = LayoutJob::simple(text.into(), theme::small(), theme::weak(), width);
    job.wrap.max_rows = 1;
    let galley = ui.painter().layout_job(job);
    let row = widgets::row(ui, galley.size().y + 24.0, false, title);
    let top = row.rect.with_max_y(row.rect.top() + 21.0);
    Cells::new(ui, top).rest(title, theme::body(), theme::strong());
    ui.painter().galley(top.left_bottom() + vec2(6.0, -1.0), galley, theme::weak());
    row
}
