//! The menus and the transport.

use super::{breaks, dock};
use crate::draw::machines::Machines;
use crate::state::{
    Action, Command, FileCommand, Playback, PlaybackCommand, Purpose, RecorderCommand,
    SessionCommand, menus,
};
use crate::ui::input::keys;
use crate::ui::panels::{self, Pane};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::theme;
use eframe::egui::{
    Align, Button, ComboBox, Frame, Label, Layout, Margin, Panel, RichText, Ui, WidgetInfo,
    WidgetType, vec2,
};
use footwork_analysis::words::counted;

/// Returns the panel that was asked for.
pub(super) fn show(ui: &mut Ui, tree: &egui_tiles::Tree<Pane>, desk: &mut Desk) -> Option<Pane> {
    let mut picked = None;
    let frame = Frame::NONE.fill(theme::raised()).inner_margin(Margin::symmetric(8, 5));
    Panel::top("toolbar").frame(frame).show_separator_line(false).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 22.0;
        ui.horizontal(|ui| {
            menu_bar(ui, desk);
            picked = dock::menu(ui, tree, desk.bench);
            ui.separator();
            transport(ui, desk);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                desk.button_as(ui, "Rerun", FileCommand::SpawnRerun);
                if (panels::parameters::PANE.applies)(desk.bench) {
                    desk.button_as(ui, "Export…", FileCommand::Ask(Purpose::Export));
                }
                desk.button_as(ui, "Listen…", FileCommand::Ask(Purpose::Listen));
                // A finished trace is only looked at. The Playback menu can still take it over.
                let recorder = &desk.bench.recorder;
                if desk.bench.session().trace().is_none() || recorder.listening.is_some() {
                    breaks::menu(ui, desk);
                    let is_live = recorder.live.is_some();
                    desk.button(
                        ui,
                        if is_live { RecorderCommand::StopLive } else { RecorderCommand::PlayLive },
                    );
                }
                ui.separator();
                machines(ui, desk);
                sessions(ui, desk);
            });
        });
    });
    picked
}

/// The name of the session on show and, if there are several, the way to the others.
fn sessions(ui: &mut Ui, desk: &mut Desk) {
    let bench = desk.bench;
    let title = RichText::new(bench.sessions.title()).strong();
    if bench.sessions.all.len() == 1 {
        ui.add(Label::new(title).truncate());
        return;
    }
    let list = ComboBox::from_id_salt("sessions").selected_text(title).height(400.0).truncate();
    let list = list.show_ui(ui, |ui| {
        ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
        for (index, open) in bench.sessions.all.iter().enumerate() {
            let found = bench.findings.all.iter().filter(|found| found.session == index).count();
            let text = format!("{}  ·  {}", open.name, counted(found, "finding"));
            if ui.selectable_label(index == bench.sessions.shown, text).clicked() {
                desk.emit(SessionCommand::Show(index));
            }
        }
    });
    list.response
        .widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "Session on show"));
}

fn menu_bar(ui: &mut Ui, desk: &mut Desk) {
    use eframe::egui::containers::menu::MenuButton;
    for (title, groups) in menus() {
        MenuButton::from_button(Button::new(title).frame_when_inactive(false)).ui(ui, |ui| {
            ui.set_min_width(220.0);
            for (index, group) in groups.into_iter().enumerate() {
                if index > 0 {
                    ui.separator();
                }
                group.into_iter().for_each(|command| menu_item(ui, desk, command));
            }
        });
    }
}

fn menu_item(ui: &mut Ui, desk: &mut Desk, command: Command) {
    ui.spacing_mut().button_padding = vec2(22.0, 3.0);
    let keys = keys::text(ui.ctx(), &command).unwrap_or_default();
    let button = Button::new(command.label()).right_text(RichText::new(keys).color(theme::weak()));
    let response = ui.add_enabled(desk.bench.allows(&command), button);
    if command.is_on(desk.bench) == Some(true) {
        Icon::Tick.paint(
            ui.painter(),
            response.rect.left_center() + vec2(11.0, 0.0),
            theme::accent(),
        );
    }
    if response.clicked() {
        desk.emit(command);
    }
}

fn transport(ui: &mut Ui, desk: &mut Desk) {
    let (playback, timeline) = (&desk.bench.playback, desk.bench.session().timeline());
    let play = if playback.playing || desk.bench.recorder.is_following() {
        Icon::Pause
    } else {
        Icon::Play
    };
    desk.icon_button(ui, Icon::First, PlaybackCommand::GoToStart);
    desk.icon_button(ui, Icon::Back, PlaybackCommand::StepBack);
    desk.icon_button(ui, play, PlaybackCommand::TogglePlay);
    desk.icon_button(ui, Icon::Forward, PlaybackCommand::StepForward);
    desk.icon_button(ui, Icon::Last, PlaybackCommand::GoToEnd);
    ui.separator();

    // Padded, so that nothing beside it moves during play.
    let (cursor, last) = (playback.cursor, *timeline.frames().end());
    let digits = last.to_string().len();
    let places = format!("{:.3}", timeline.time_of(last)).len();
    ui.label(RichText::new(format!("frame {cursor:>digits$} / {last}")).monospace().strong());
    ui.add_space(4.0);
    ui.label(RichText::new(format!("{:>places$.3} s", timeline.time_of(cursor))).monospace());
    ui.separator();

    let speeds = ComboBox::from_id_salt("speed").width(64.0);
    let speeds = speeds.selected_text(format!("{}×", playback.speed_now())).show_ui(ui, |ui| {
        for speed in Playback::SPEEDS {
            if ui.selectable_label(speed == playback.speed, format!("{speed}×")).clicked() {
                desk.emit(PlaybackCommand::SetSpeed(speed));
            }
        }
    });
    speeds.response.on_hover_text("Playback speed");
    desk.button(ui, PlaybackCommand::ToggleLoop);
}

fn machines(ui: &mut Ui, desk: &mut Desk) {
    let Some(Machines { names, shown }) = desk.bench.sessions.machines() else { return };
    let enabled = desk.bench.allows(&SessionCommand::ShowMachine(names[shown].clone()));
    ui.add_enabled_ui(enabled, |ui| {
        let list = ComboBox::from_id_salt("machine").selected_text(format!("On {}", names[shown]));
        let list = list.show_ui(ui, |ui| {
            for (index, name) in names.iter().enumerate() {
                if ui.selectable_label(index == shown, &**name).clicked() {
                    desk.emit(SessionCommand::ShowMachine(name.clone()));
                }
            }
        });
        list.response
            .on_hover_text("The machine whose view the panels show")
            .on_disabled_hover_text("Stop recording to see another machine's view")
            .widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, enabled, "Machine on show"));
    });
}
