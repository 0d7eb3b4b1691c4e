//! Assets: the animations that are open, what cannot work in them, and what their notifies mean.

use super::{Pane, Panel, Slot};
use crate::state::{
    AssetCommand, FileCommand, Purpose, Request, SelectCommand, ViewCommand, Workbench,
};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::{self, marked, theme};
use eframe::egui::{CollapsingHeader, ComboBox, Label, RichText, Ui};
use footwork_session::{Asset, AssetScenario, Role};
use std::sync::{Arc, Weak};

pub(crate) const PANE: Pane =
    Pane::of::<AssetsPanel>("Assets", Slot::Why).when(|bench| bench.asset_scenario().is_some());

/// With more assets than this, each starts folded unless it has a problem.
const FEW: usize = 3;

#[derive(Default)]
struct AssetsPanel {
    /// A project has thousands of assets, so these are worked out once for each scenario.
    of: Weak<AssetScenario>,
    roles: Vec<(String, Role, bool)>,
    /// Each asset's index, with its problems; those that have any come first.
    listed: Vec<(usize, Vec<String>)>,
}

fn label(role: Role) -> &'static str {
    match role {
        Role::Hit => "Hit",
        Role::HitEnd => "End of the hit",
        Role::Approach => "Approach",
        Role::None => "Neither",
    }
}

impl AssetsPanel {
    fn take_in(&mut self, scenario: &Arc<AssetScenario>) {
        let assets = &scenario.assets;
        let roles = assets.roles().into_iter();
        self.roles = roles.map(|(name, (role, is_guess))| (name.into(), role, is_guess)).collect();
        self.roles.sort_by_key(|(_, role, is_guess)| *is_guess && *role == Role::None);
        self.listed = assets.all.iter().map(|it| assets.problems(it)).enumerate().collect();
        self.listed.sort_by_key(|(_, problems)| problems.is_empty());
        self.of = Arc::downgrade(scenario);
    }

    fn show_roles(&self, ui: &mut Ui, desk: &mut Desk) {
        for (name, role, is_guess) in &self.roles {
            ui.horizontal(|ui| {
                let choices = ComboBox::from_id_salt(name).width(110.0).selected_text(label(*role));
                choices.show_ui(ui, |ui| {
                    for choice in Role::ALL {
                        if ui.selectable_label(choice == *role, label(choice)).clicked() {
                            desk.emit(AssetCommand::SetRole(name.clone(), choice));
                        }
                    }
                });
                ui.add(Label::new(name).truncate());
                if *is_guess {
                    ui.weak("a guess");
                }
            });
        }
    }
}

impl Panel for AssetsPanel {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let Some(scenario) = desk.bench.asset_scenario() else {
            let text = "Open a montage, an FBX or a Content folder, or drop one here.";
            return widgets::empty(ui, text);
        };
        if !self.of.ptr_eq(&Arc::downgrade(scenario)) {
            self.take_in(scenario);
        }
        widgets::filling().show(ui, |ui| {
            ui.horizontal(|ui| {
                desk.button(ui, FileCommand::Ask(Purpose::SaveScenario));
                ui.add(
                    Label::new(RichText::new("Drag a target, or a window's edge.").weak())
                        .truncate(),
                );
            });
            if !self.roles.is_empty() {
                let header = CollapsingHeader::new("What the notifies mean");
                header
                    .default_open(self.roles.len() <= 2 * FEW)
                    .show(ui, |ui| self.show_roles(ui, desk));
            }
            for (index, problems) in &self.listed {
                let asset = &scenario.assets.all[*index];
                let color = if problems.is_empty() { theme::text() } else { theme::warning() };
                CollapsingHeader::new(RichText::new(&asset.name).color(color))
                    .id_salt((&asset.file, index))
                    .default_open(self.listed.len() <= FEW || !problems.is_empty())
                    .show(ui, |ui| show_asset(ui, desk, scenario, asset, problems));
            }
        });
    }

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        *request == Request::ShowAssets
    }
}

fn show_asset(
    ui: &mut Ui,
    desk: &mut Desk,
    scenario: &AssetScenario,
    asset: &Asset,
    problems: &[String],
) {
    ui.horizontal(|ui| {
        ui.label(asset.summary());
        let settings = desk.bench.edits.settings();
        let actor = scenario.actor_of(asset).and_then(|name| settings.actor_id(&name));
        if let Some(actor) = actor.filter(|&actor| actor != desk.bench.selection.actor)
            && ui.small_button("Show").clicked()
        {
            desk.emit(SelectCommand::PickActor(actor));
            desk.emit(ViewCommand::FrameSelection);
        }
    });
    for problem in problems.iter().cloned().chain(asset.warning()) {
        marked(ui, Icon::Diamond, theme::warning(), Label::new(problem.replace('`', "")));
    }
    for line in asset.details() {
        ui.add(Label::new(RichText::new(line).weak()).wrap());
    }
}
