//! The menus and the transport.

use super::icons::Icon;
use super::widgets::{Desk, counted};
use super::{keys, machines, theme};
use crate::workbench::{Command, Playback, Purpose};
use eframe::egui::{
    Align, Button, ComboBox, Frame, Label, Layout, Margin, Panel, RichText, Ui, WidgetInfo,
    WidgetType, vec2,
};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let frame = Frame::NONE.fill(theme::raised()).inner_margin(Margin::symmetric(8, 5));
    Panel::top("toolbar").frame(frame).show_separator_line(false).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 22.0;
        ui.horizontal(|ui| {
            menus(ui, desk);
            ui.separator();
            transport(ui, desk);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                desk.button_as(ui, "Rerun", Command::SpawnRerun);
                desk.button_as(ui, "Export…", Command::Ask(Purpose::Export));
                desk.button_as(ui, "Listen…", Command::Ask(Purpose::Listen));
                super::breaks::menu(ui, desk);
                let is_live = desk.bench.live.is_some();
                desk.button(ui, if is_live { Command::StopLive } else { Command::PlayLive });
                ui.separator();
                machines::picker(ui, desk);
                sessions(ui, desk);
            });
        });
    });
}

/// The name of the session on show and, if there are several, the way to the others.
fn sessions(ui: &mut Ui, desk: &mut Desk) {
    let bench = desk.bench;
    let title = RichText::new(bench.title()).strong();
    if bench.sessions.len() == 1 {
        ui.add(Label::new(title).truncate());
        return;
    }
    let list = ComboBox::from_id_salt("sessions").selected_text(title).height(400.0).truncate();
    let list = list.show_ui(ui, |ui| {
        ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
        for (index, open) in bench.sessions.iter().enumerate() {
            let found = bench.findings.iter().filter(|found| found.session == index).count();
            let text = format!("{}  ·  {}", open.name, counted(found, "finding"));
            if ui.selectable_label(index == bench.shown, text).clicked() {
                desk.emit(Command::ShowSession(index));
            }
        }
    });
    list.response
        .widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "Session on show"));
}

fn menus(ui: &mut Ui, desk: &mut Desk) {
    use eframe::egui::containers::menu::MenuButton;
    for (title, groups) in Command::menus() {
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
    if desk.bench.is_on(&command) == Some(true) {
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
    let (playback, timeline) = (&desk.bench.playback, desk.bench.session.timeline());
    let play = if playback.playing || desk.bench.is_following() { Icon::Pause } else { Icon::Play };
    desk.icon_button(ui, Icon::First, Command::GoToStart);
    desk.icon_button(ui, Icon::Back, Command::StepBack);
    desk.icon_button(ui, play, Command::TogglePlay);
    desk.icon_button(ui, Icon::Forward, Command::StepForward);
    desk.icon_button(ui, Icon::Last, Command::GoToEnd);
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
    let speeds = speeds.selected_text(format!("{}×", playback.speed)).show_ui(ui, |ui| {
        for speed in Playback::SPEEDS {
            if ui.selectable_label(speed == playback.speed, format!("{speed}×")).clicked() {
                desk.emit(Command::SetSpeed(speed));
            }
        }
    });
    speeds.response.on_hover_text("Playback speed");
    desk.button(ui, Command::ToggleLoop);
}
