//! The 3D panel: the frame at the cursor, the ghost, and the hints of live play.

mod audit;
mod commanding;
mod framing;
mod ground;
mod hud;
mod legend;
mod measure;
mod placing;
pub(crate) mod shapes;

use super::{Pane, Panel, Slot};
use crate::draw;
use crate::draw::crowd::CrowdDraw;
use crate::draw::stride::StrideDraw;
use crate::state::{AuditCommand, PlayerCommand, Request, SelectCommand, ViewCommand, Workbench};
use crate::ui::widgets;
use crate::ui::widgets::desk::Desk;
use crate::viewport::{Camera, PointerMode, Scene, Viewport};
use commanding::Commanding;
use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{PopupCloseBehavior, Ui, Vec2};
use eframe::wgpu::TextureFormat;
use footwork_analysis::AttemptKind;
use measure::Ruler;
use placing::Placing;

pub(crate) const PANE: Pane = Pane { title: "3D", ..Pane::of::<ScenePanel>("Scene", Slot::Scene) };

pub(crate) struct ScenePanel {
    viewport: Viewport,
    ground: ground::Ground,
    /// Framing waits until the view has been laid out, since it depends on its shape.
    must_frame: bool,
    commanding: Commanding,
    placing: Placing,
    ruler: Ruler,
}

/// Those that the session has a use for, in groups.
pub(crate) fn draw_switches(bench: &Workbench) -> Vec<Vec<ViewCommand>> {
    use ViewCommand::*;
    let settings = bench.edits.settings();
    let applies = |kind| bench.session().trace().is_none() || bench.inputs().has(kind);
    let mut common = Vec::new();
    if applies(AttemptKind::Attack) {
        common.extend([ToggleSteeringDraws, ToggleApproachText]);
    }
    common.extend(applies(AttemptKind::Traversal).then_some(ToggleTraversalDraws));
    common.extend(bench.sessions.machines().map(|_| ToggleMachineDraws));
    common.push(ToggleStrideDraw(StrideDraw::Bodies));
    let mut groups = vec![common, ViewCommand::AIDS.into()];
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

impl Default for ScenePanel {
    fn default() -> Self {
        Self::new(None)
    }
}

impl Panel for ScenePanel {
    fn controls(&mut self, ui: &mut Ui, desk: &mut Desk) {
        desk.button_as(ui, "Frame", ViewCommand::FrameSelection);
        desk.button_as(ui, "Top", ViewCommand::ToggleTopView);
        desk.button(ui, ViewCommand::ToggleFollow);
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
        let level = desk.bench.session().model_at(desk.bench.playback.cursor).level;
        if !level.triangles().is_empty() {
            ui.add_space(4.0);
            desk.checkbox(ui, AuditCommand::Toggle);
        }
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let (cursor, driving) = (bench.playback.cursor, bench.is_driving());
        let frame = match bench.session().frame(cursor) {
            Ok(frame) => frame,
            Err(error) => return widgets::empty(ui, &error.to_string()),
        };
        let model = bench.session().model_at(cursor);
        let level = self.ground.mesh(bench, &model.level, &frame);
        let history =
            bench.sessions.frames(bench.playback.history(&bench.view, bench.edits.settings()));
        let machines = bench.sessions.machines().filter(|_| bench.view.draws.machines);
        let mut shapes = shapes::at_cursor(bench, (&frame, &model), &history, machines.as_ref());
        let measuring = bench.view.ruler && !driving;
        if !measuring {
            self.ruler = Ruler::default();
        }
        shapes.extend(self.ruler.shapes());
        let audited = bench.audit.last.iter();
        shapes.extend(audited.flat_map(|audit| draw::audit::shapes(audit, bench.selection.actor)));
        let feet =
            bench.session().trace().and_then(|_| draw::ground(&history, bench.selection.actor));

        let actor = bench
            .recorder
            .live
            .as_ref()
            .filter(|_| driving)
            .map_or(bench.selection.actor, |l| l.player);
        let follow = framing::upright(bench, &frame, actor).map(|[feet, top]| feet.midpoint(top));
        let follow = framing::selected_unit(bench, &frame).filter(|_| !driving).or(follow);
        let scene = Scene {
            level,
            shapes: &shapes,
            selected: bench.selection.asked_about(&bench.what_if).or(Some(bench.selection.actor)),
            follow: follow.filter(|_| bench.view.follow || driving),
            grid_height: feet
                .or(model.settings.actors.first().map(|a| a.start.position.z))
                .unwrap_or(0.0),
        };
        self.viewport.camera.set_top_view(bench.view.top);
        self.viewport.pointer_mode = match driving {
            true if bench.recorder.is_commanding(&bench.playback) => PointerMode::Command,
            true => PointerMode::Aim,
            false if self.placing.is_dragging(ui) => PointerMode::Command,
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
            self.placing.read(ui, (&self.viewport, &view.response), &shapes, desk);
            desk.emit_all(view.clicked_actor.map(SelectCommand::PickActor));
            desk.emit_all(view.clicked_unit.map(|unit| SelectCommand::Unit(Some(unit))));
        }
        if bench.recorder.is_commanding(&bench.playback) {
            self.commanding.read(
                ui,
                (&mut self.viewport, &view.response),
                (&model, &frame.crowd),
                desk,
            );
        } else if driving && view.response.clicked() {
            desk.emit(PlayerCommand::Attack);
        }
        if let Some(machines) = &machines {
            legend::show(ui, view.response.rect, machines);
        }
        let has_trails = shapes.iter().any(|shape| shape.layer == "trail");
        if has_trails && bench.recorder.live.is_none() && !bench.audit.on {
            legend::trails(ui, view.response.rect, shapes::tint(bench));
        }
        if let Some(live) = &bench.recorder.live {
            hud::show(ui, view.response.rect, desk, live);
        }
        if bench.audit.on {
            audit::show(ui, view.response.rect, desk);
        }
        if std::mem::take(&mut self.must_frame) {
            framing::frame_selection(&mut self.viewport.camera, bench, &frame, &model.level);
            ui.ctx().request_repaint();
        }
    }

    fn margin(&self) -> Vec2 {
        Vec2::ZERO
    }

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        match *request {
            Request::FrameSelection => self.must_frame = true,
            Request::ForgetSession => self.ground = Default::default(),
            Request::LookAlong(yaw) => self.look_along(yaw),
            _ => {}
        }
        *request == Request::ShowScene
    }
}

impl ScenePanel {
    pub(crate) fn new(target_format: Option<TextureFormat>) -> Self {
        Self {
            viewport: Viewport::new(target_format),
            ground: Default::default(),
            must_frame: false,
            commanding: Commanding::default(),
            placing: Placing::default(),
            ruler: Ruler::default(),
        }
    }

    pub(crate) fn aim(&self) -> f64 {
        self.viewport.camera.yaw()
    }

    pub(crate) fn camera(&mut self) -> &mut Camera {
        &mut self.viewport.camera
    }

    fn look_along(&mut self, yaw: f64) {
        self.viewport.camera = Default::default();
        self.viewport.camera.look_along(yaw);
        self.viewport.camera.look_down(24.0);
        self.must_frame = false;
    }
}
