//! Builds: whether the new build is worse than the old one, and in what.

use super::{Pane, Panel, Slot};
use crate::state::builds::COMPARING_BUILDS;
use crate::state::{Builds, BuildsCommand, FileCommand, Purpose, Request, Workbench};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::{self, marked, ranges, theme};
use eframe::egui::{
    CollapsingHeader, Color32, CursorIcon, Label, Response, RichText, Sense, Ui, vec2,
};
use footwork_analysis::builds::{GroupChange, Metric, Report};
use footwork_analysis::words::{counted, one_line, title};
use std::path::Path;

pub(crate) const PANE: Pane = Pane::of::<BuildsPanel>("Builds", Slot::Scene);

#[derive(Default)]
struct BuildsPanel;

impl Panel for BuildsPanel {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let builds = &desk.bench.builds;
        choose(ui, desk);
        ui.separator();
        match &builds.answer {
            Some(Ok((report, warnings))) => {
                widgets::filling().show(ui, |ui| show_report(ui, desk, report, warnings));
            }
            Some(Err(error)) => {
                marked(ui, Icon::Cross, theme::bad(), Label::new(error.to_string()));
            }
            None if !builds.is_chosen() => widgets::empty(
                ui,
                "Choose a playtest of the other build, or a folder of them.\nThe two builds need not have been played alike.",
            ),
            None => {}
        }
    }

    fn count(&self, bench: &Workbench) -> usize {
        bench.builds.answer.iter().flatten().map(|(report, _)| report.changes()).sum()
    }

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        *request == Request::ShowBuilds
    }
}

fn choose(ui: &mut Ui, desk: &mut Desk) {
    let Workbench { builds, sessions, .. } = desk.bench;
    let open = match sessions.all.len() {
        1 => format!("{}, which is open", sessions.title()),
        count => format!("The {count} open sessions"),
    };
    let rows = [(Purpose::OldBuild, &builds.old), (Purpose::NewBuild, &builds.new)];
    for (purpose, path) in rows {
        ui.horizontal(|ui| {
            let size = vec2(160.0, ui.spacing().interact_size.y);
            ui.allocate_ui(size, |ui| {
                ui.set_min_size(size);
                desk.button(ui, FileCommand::Ask(purpose));
            });
            let name = path.as_deref().map_or(open.clone(), last_parts);
            let label = ui.add(Label::new(one_line(&name)).truncate());
            if let Some(path) = path {
                label.on_hover_text(path.display().to_string());
            }
        });
    }
    ui.horizontal(|ui| {
        if !ranges::progress(ui, desk, COMPARING_BUILDS) {
            desk.button(ui, BuildsCommand::Compare);
            if builds.new.is_some() {
                desk.button(ui, BuildsCommand::SetNew(None));
            }
        }
    });
}

/// With its folder, since two builds' files often have one name.
fn last_parts(path: &Path) -> String {
    let parts = Vec::from_iter(path.components());
    std::path::PathBuf::from_iter(&parts[parts.len().saturating_sub(2)..]).display().to_string()
}

fn show_report(ui: &mut Ui, desk: &mut Desk, report: &Report, warnings: &[String]) {
    let (_, color) = mark(report.regressions() > 0);
    ui.add(Label::new(RichText::new(report.verdict()).size(14.0).color(color)).wrap());
    let (worse, better): (Vec<_>, Vec<_>) =
        report.groups.iter().partition(|it| it.trend.is_worse());
    worse.into_iter().for_each(|change| show_group(ui, desk, change, true));
    for change in &report.moves {
        let mark = match change.metric {
            Metric::HitRate => mark(change.is_worse()),
            _ => (Icon::Diamond, theme::warning()),
        };
        entry(
            ui,
            mark,
            &format!("{}: {}", change.trend(), change.subject()),
            &change.message(),
            false,
        );
    }
    better.into_iter().for_each(|change| show_group(ui, desk, change, true));
    ui.add_space(8.0);
    if !report.undecided.is_empty() {
        let groups = counted(report.undecided.len(), "group");
        let heading = format!("{groups} in only one build, too seldom to tell from chance");
        CollapsingHeader::new(heading).id_salt("undecided").show(ui, |ui| {
            report.undecided.iter().for_each(|change| show_group(ui, desk, change, false));
        });
    }
    let [old, new] = report.examined();
    let left_out =
        report.left_out.iter().map(|words| format!("Not compared: {}.", words.replace('`', "")));
    for line in [format!("Old: {old}."), format!("New: {new}.")].into_iter().chain(left_out) {
        ui.add(Label::new(RichText::new(line).weak()).wrap());
    }
    for warning in warnings {
        marked(ui, Icon::Diamond, theme::warning(), Label::new(warning));
    }
}

fn mark(is_worse: bool) -> (Icon, Color32) {
    if is_worse { (Icon::Cross, theme::bad()) } else { (Icon::Tick, theme::good()) }
}

fn show_group(ui: &mut Ui, desk: &mut Desk, change: &GroupChange, is_decided: bool) {
    let (mark, heading) = match is_decided {
        true => (
            mark(change.trend.is_worse()),
            format!("{}: {}", title(change.trend.key()), change.group),
        ),
        false => ((Icon::Dot, theme::weak()), change.group.clone()),
    };
    let (way, counts) = (Builds::way_to(change, desk.bench), change.message().replace('`', ""));
    let heading = entry(ui, mark, &heading, &counts, way.is_some());
    let worst = format!("The worst: {}", change.worst.1.message);
    let is_clicked = heading.on_hover_text(worst).clicked();
    desk.emit_all(way.filter(|_| is_clicked));
}

/// Returns the heading's response.
fn entry(
    ui: &mut Ui,
    (icon, color): (Icon, Color32),
    heading: &str,
    details: &str,
    is_link: bool,
) -> Response {
    ui.add_space(6.0);
    let text = RichText::new(one_line(heading)).color(if is_link {
        theme::accent()
    } else {
        theme::strong()
    });
    let label = Label::new(text).selectable(!is_link).sense(if is_link {
        Sense::click()
    } else {
        Sense::hover()
    });
    let mut heading = marked(ui, icon, color, label);
    if is_link {
        heading = heading.on_hover_cursor(CursorIcon::PointingHand);
    }
    ui.horizontal_top(|ui| {
        ui.add_space(12.0 + ui.spacing().item_spacing.x);
        ui.add(Label::new(details).wrap());
    });
    heading
}
