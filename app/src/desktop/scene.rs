//! The 3D panel: the frame at the cursor, the ghost, and the hints of live play.

use super::commanding::Commanding;
use super::measure::{self, Ruler};
use super::widgets::{self, Desk};
use super::{audit, framing, hud, machines};
use crate::draw;
use crate::draw::crowd::CrowdDraw;
use crate::draw::stride::StrideDraw;
use crate::viewport::{Camera, LevelMesh, PointerMode, Scene, Viewport};
use crate::workbench::{Command, Takes};
use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{PopupCloseBehavior, Ui};
use eframe::wgpu::TextureFormat;
use footwork_sim::level::Level;
use std::sync::Arc;

pub(super) struct ScenePanel {
    viewport: Viewport,
    mesh: Option<(Arc<Level>, LevelMesh)>,
    /// Framing waits until the view has been laid out, since it depends on its shape.
    must_frame: bool,
    commanding: Commanding,
    ruler: Ruler,
}

/// Those that the session has a use for, in groups.
pub(super) fn draw_switches(bench: &crate::workbench::Workbench) -> Vec<Vec<Command>> {
    use Command::*;
    let settings = bench.tuning.settings();
    let mut common = vec![ToggleSteeringDraws, ToggleApproachText, ToggleTraversalDraws];
    common.extend(bench.machines().map(|_| ToggleMachineDraws));
    common.push(ToggleStrideDraw(StrideDraw::Bodies));
    let mut groups = vec![common, crate::workbench::Look::AIDS.map(Look).into()];
    if settings.actors.iter().any(|actor| actor.rig.is_some()) {
        groups.push(StrideDraw::OF_RIGS.map(ToggleStrideDraw).into());
    }
    if !settings.squads.is_empty() {
        for group in [&CrowdDraw::OF_ALL[..], &CrowdDraw::HEAT_MAPS, &CrowdDraw::OF_ONE] {
            groups.push(group.iter().copied().map(ToggleCrowdDraw).collect());
        }
    }
    groups
}

pub(super) fn controls(ui: &mut Ui, desk: &mut Desk) {
    desk.button_as(ui, "Frame", Command::FrameSelection);
    desk.button_as(ui, "Top", Command::ToggleTopView);
    desk.button(ui, Command::ToggleFollow);
    ui.add_space(8.0);
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new("Draws").config(config).ui(ui, |ui| {
        for (index, group) in draw_switches(desk.bench).into_iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            group.into_iter().for_each(|command| desk.checkbox(ui, command));
        }
    });
    ui.add_space(4.0);
    desk.checkbox(ui, Command::ToggleAudit);
}

impl ScenePanel {
    pub(super) fn new(target_format: Option<TextureFormat>) -> Self {
        Self {
            viewport: Viewport::new(target_format),
            mesh: None,
            must_frame: false,
            commanding: Commanding::default(),
            ruler: Ruler::default(),
        }
    }

    pub(super) fn aim(&self) -> f64 {
        self.viewport.camera.yaw()
    }

    pub(super) fn camera(&mut self) -> &mut Camera {
        &mut self.viewport.camera
    }

    pub(super) fn frame_selection(&mut self) {
        self.must_frame = true;
    }

    pub(super) fn look_along(&mut self, yaw: f64) {
        self.viewport.camera = Default::default();
        self.viewport.camera.look_along(yaw);
        self.viewport.camera.look_down(24.0);
        self.must_frame = false;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let (cursor, driving) = (bench.playback.cursor, bench.is_driving());
        let frame = match bench.session.frame(cursor) {
            Ok(frame) => frame,
            Err(error) => return widgets::empty(ui, &error.to_string()),
        };
        let model = bench.session.model_at(cursor);
        self.mesh.take_if(|(level, _)| !Arc::ptr_eq(level, &model.level));
        let (_, level) = self.mesh.get_or_insert_with(|| {
            (model.level.clone(), LevelMesh::new(draw::level_triangles(&model.level)))
        });
        let history = bench.frames(bench.history());
        let mut shapes =
            draw::shapes(&history, &model.settings, bench.tuning.settings(), bench.view.draws);
        let machines = bench.machines().filter(|_| bench.view.draws.machines);
        if let Some(machines) = &machines {
            machines.tint(&mut shapes);
            let whole = bench.whole_frames(bench.history());
            let of = |machine| machines.shapes(&whole, machine, &model.settings, bench.view.draws);
            shapes.extend((0..machines.names.len()).flat_map(of));
        }
        shapes.extend(
            bench
                .ghost()
                .into_iter()
                .flat_map(|ghost| draw::ghost(ghost, cursor, bench.view.draws)),
        );
        let model_run = bench.takes.as_ref().and_then(Takes::model_run);
        let model_run = model_run.filter(|run| run.frame(cursor).is_some());
        shapes.extend(
            model_run.into_iter().flat_map(|run| draw::model_run(run, cursor, bench.view.draws)),
        );
        shapes.extend(super::compare::shapes(bench));
        let draws = bench.view.draws.crowd;
        if draws.has(CrowdDraw::Navmesh) {
            shapes.extend(draw::crowd::ground::navmesh(&model));
        }
        if let Some(unit) = bench.selected_unit() {
            shapes.extend(draw::crowd::inspection::shapes(
                &frame.crowd,
                unit,
                &model.settings,
                bench.inspection(),
                draws,
            ));
        }
        let selected = (bench.selection.actor, bench.selected_unit());
        if bench.looking.trails {
            shapes.extend(draw::motion::trails(&history, &model.settings, selected.0, selected.1));
        }
        for offset in draw::motion::SKINS.into_iter().filter(|_| bench.looking.onion_skins) {
            if let Some(Ok(other)) =
                cursor.checked_add_signed(offset).map(|n| bench.session.frame(n))
            {
                let skin = (&*other, offset);
                shapes.extend(draw::motion::onion_skin(
                    skin,
                    &model.settings,
                    selected,
                    bench.view.draws,
                ));
            }
        }
        let measuring = bench.looking.ruler && !driving;
        if !measuring {
            self.ruler = Ruler::default();
        }
        shapes.extend(self.ruler.shapes());
        let audited = bench.auditing.last.iter();
        shapes.extend(audited.flat_map(|audit| draw::audit::shapes(audit, bench.selection.actor)));
        let feet =
            bench.session.trace().and_then(|_| draw::ground(&history, bench.selection.actor));

        let actor =
            bench.live.as_ref().filter(|_| driving).map_or(bench.selection.actor, |l| l.player);
        let follow = framing::upright(bench, &frame, actor).map(|[feet, top]| feet.midpoint(top));
        let follow = framing::selected_unit(bench, &frame).filter(|_| !driving).or(follow);
        let scene = Scene {
            level,
            shapes: &shapes,
            selected: bench.asked_about().or(Some(bench.selection.actor)),
            follow: follow.filter(|_| bench.view.follow || driving),
            grid_height: feet
                .or(model.settings.actors.first().map(|a| a.start.position.z))
                .unwrap_or(0.0),
        };
        self.viewport.camera.set_top_view(bench.view.top);
        self.viewport.pointer_mode = match driving {
            true if bench.is_commanding() => PointerMode::Command,
            true => PointerMode::Aim,
            false => PointerMode::Inspect,
        };
        let view = self.viewport.show(ui, &scene);
        if measuring {
            if let Some(at) =
                view.response.interact_pointer_pos().filter(|_| view.response.clicked())
            {
                let actor =
                    view.clicked_actor.and_then(|actor| Some(frame.actors.get(actor)?.position));
                let unit = view
                    .clicked_unit
                    .and_then(|unit| Some(frame.crowd.units.get(unit)?.position()));
                let ray = self.viewport.ray_through(view.response.rect, at);
                let ground = measure::point_under(&ray, &model.level, scene.grid_height);
                actor.or(unit).or(ground).into_iter().for_each(|point| self.ruler.add(point));
                ui.ctx().request_repaint();
            }
            self.ruler.show(ui, view.response.rect);
        } else {
            desk.commands.extend(view.clicked_actor.map(Command::PickActor));
            desk.commands.extend(view.clicked_unit.map(|unit| Command::SelectUnit(Some(unit))));
        }
        if bench.is_commanding() {
            self.commanding.read(
                ui,
                (&mut self.viewport, &view.response),
                (&model, &frame.crowd),
                desk,
            );
        } else if driving && view.response.clicked() {
            desk.emit(Command::Attack);
        }
        if let Some(machines) = &machines {
            machines::legend(ui, view.response.rect, machines);
        }
        if let Some(live) = &bench.live {
            hud::show(ui, view.response.rect, desk, live);
        }
        if bench.auditing.on {
            audit::show(ui, view.response.rect, desk);
        }
        if std::mem::take(&mut self.must_frame) {
            framing::frame_selection(&mut self.viewport.camera, bench, &frame, &model.level);
            ui.ctx().request_repaint();
        }
    }
}
