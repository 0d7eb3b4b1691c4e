//! Asks for a path inside the window, since a machine may have no file dialog of its own.

mod export;
mod import;

use crate::state::{Command, Dialog, FileCommand, Purpose};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::{marked, theme};
use eframe::egui::{
    Align, Button, Context, Frame, Id, Key, Label, Layout, Modal, RichText, TextEdit, Ui,
};

pub(super) fn show(ctx: &Context, desk: &mut Desk) {
    ask_where(ctx, desk);
    import::show(ctx, desk);
}

fn ask_where(ctx: &Context, desk: &mut Desk) {
    let Some(shown) = &desk.bench.dialog else { return };
    let mut dialog = shown.clone();
    let (verb, about) = match dialog.purpose {
        Purpose::Open => (
            "Open",
            "A recording, a scenario, a trace or a folder of them. You can also drop them on the window.",
        ),
        Purpose::LayLog => {
            ("Add", "An Unreal text log, whose lines join the log of the trace on show.")
        }
        Purpose::SaveSession => ("Save", "The session as it was recorded, without your changes."),
        Purpose::Compare => {
            ("Compare", "A recording, a scenario or a trace, to lay under the same cursor.")
        }
        Purpose::OldBuild | Purpose::NewBuild => {
            ("Choose", "A recording, a scenario or a trace of that build, or a folder of them.")
        }
        Purpose::Excerpt => {
            ("Save", "A small session of its own, as recorded, without your changes.")
        }
        Purpose::Screenshot => ("Save", "The 3D view at the cursor, with its camera and draws."),
        Purpose::Gif => ("Save", "The 3D view with its camera and draws, at the playback speed."),
        Purpose::Export => ("Export", export::about(dialog.format())),
        Purpose::ExportTracks => {
            ("Export", "The plotted tracks as CSV, with a row for each frame in view.")
        }
        Purpose::SaveLearnt => ("Save", "A parameter file, with the evidence in its comments."),
        Purpose::SaveScenario => ("Save", "The animations and their targets, with your changes."),
        Purpose::RerunFile => ("Save", "The session and its what-if, as a Rerun recording."),
        Purpose::Listen => (
            "Listen",
            "The address and port that the game connects to. With 0.0.0.0 in place of 127.0.0.1, \
             anyone on the network can connect. The game's session replaces the open ones.",
        ),
        Purpose::RerunViewer => {
            ("Send", "The session and its what-if, to a viewer that is listening.")
        }
    };
    let mut answer = None;
    let frame = Frame::popup(&ctx.global_style()).inner_margin(18);
    let modal = Modal::new(Id::new("dialog")).frame(frame).show(ctx, |ui| {
        let exports = dialog.purpose == Purpose::Export;
        ui.set_width(if exports { 720.0 } else { 560.0 });
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.spacing_mut().interact_size.y = 24.0;
        let title = Command::from(FileCommand::Ask(dialog.purpose)).label().trim_end_matches('…');
        ui.label(RichText::new(title).heading().strong());
        ui.weak(about);
        if matches!(dialog.purpose, Purpose::Excerpt | Purpose::Gif) {
            let (range, what) = desk.bench.shared_range();
            ui.label(format!("Frames {} to {}: {what}", range.start(), range.end()));
        }
        let entered = place(ui, desk, &mut dialog);
        let exported = exports.then(|| export::show(ui, desk.bench, &mut dialog));
        let refused = exported == Some(None);
        let replaces = dialog.replaces_a_file();
        if let Some(error) = &dialog.error {
            marked(
                ui,
                Icon::Cross,
                theme::bad(),
                Label::new(RichText::new(error).color(theme::bad())),
            );
        } else if replaces {
            marked(ui, Icon::Diamond, theme::warning(), Label::new("This file exists already."));
        }
        ui.horizontal(|ui| {
            if let Some(text) = exported {
                export::copy(ui, text);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let text = RichText::new(if replaces { "Replace" } else { verb }).strong();
                let confirm = Button::new(text).fill(ui.visuals().selection.bg_fill);
                let ready = !dialog.place.trim().is_empty() && !refused;
                if ui.add_enabled(ready, confirm).clicked() || entered && ready {
                    answer = Some(FileCommand::ConfirmDialog);
                }
                if ui.button(Command::from(FileCommand::CloseDialog).label()).clicked() {
                    answer = Some(FileCommand::CloseDialog);
                }
            });
        });
    });
    if dialog != *shown {
        desk.emit(FileCommand::EditDialog(dialog));
    }
    desk.emit_all(answer.or(modal.should_close().then_some(FileCommand::CloseDialog)));
}

/// Returns whether Enter was pressed in the field.
fn place(ui: &mut Ui, desk: &mut Desk, dialog: &mut Dialog) -> bool {
    let is_file = !dialog.purpose.takes_an_address();
    ui.horizontal(|ui| {
        let label = ui.label(if is_file { "Path" } else { "Address" });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if dialog.purpose.takes_a_folder() {
                desk.button(ui, FileCommand::BrowseFolder);
            }
            if is_file {
                desk.button(ui, FileCommand::Browse);
            }
            let field = TextEdit::singleline(&mut dialog.place).desired_width(f32::INFINITY);
            let field = ui.add(field.margin(4)).labelled_by(label.id);
            let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            entered
        })
        .inner
    })
    .inner
}
