//! The 3D panel: the frame at the cursor, the ghost, and the hints of live play.

use super::widgets::{self, Desk};
use super::{framing, keys, theme};
use crate::draw;
use crate::viewport::{LevelMesh, PointerMode, Scene, Viewport};
use crate::workbench::{Command, Live, Workbench};
use eframe::egui::text::LayoutJob;
use eframe::egui::{Align2, Color32, Rect, TextFormat, Ui, vec2};
use eframe::wgpu::TextureFormat;
use footwork_sim::level::Level;
use std::sync::Arc;

pub(super) struct ScenePanel {
    viewport: Viewport,
    mesh: Option<(Arc<Level>, LevelMesh)>,
    /// Framing waits until the view has been laid out, since it depends on its shape.
    must_frame: bool,
}

pub(super) fn controls(ui: &mut Ui, desk: &mut Desk) {
    desk.button_as(ui, "Frame", Command::FrameSelection);
    desk.button_as(ui, "Top", Command::ToggleTopView);
    desk.button(ui, Command::ToggleFollow);
    ui.add_space(8.0);
    desk.checkbox(ui, Command::ToggleApproachText);
    ui.add_space(4.0);
    desk.checkbox(ui, Command::ToggleSteeringDraws);
}

impl ScenePanel {
    pub(super) fn new(target_format: Option<TextureFormat>) -> Self {
        Self { viewport: Viewport::new(target_format), mesh: None, must_frame: false }
    }

    pub(super) fn aim(&self) -> f64 {
        self.viewport.camera.yaw()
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
        let history = bench.frames(cursor.saturating_sub(draw::HISTORY)..=cursor);
        let mut shapes = draw::shapes(&history, &model.settings, bench.view.draws);
        shapes.extend(bench.ghost().into_iter().flat_map(|ghost| draw::ghost(ghost, cursor)));

        let actor =
            bench.live.as_ref().filter(|_| driving).map_or(bench.selection.actor, |l| l.player);
        let follow = framing::upright(bench, &frame, actor).map(|[feet, top]| feet.midpoint(top));
        let scene = Scene {
            level,
            shapes: &shapes,
            selected: Some(bench.selection.actor),
            follow: follow.filter(|_| bench.view.follow || driving),
            grid_height: model.settings.actors.first().map_or(0.0, |a| a.start.position.z),
        };
        self.viewport.camera.set_top_view(bench.view.top);
        self.viewport.pointer_mode = if driving { PointerMode::Aim } else { PointerMode::Inspect };
        let view = self.viewport.show(ui, &scene);
        desk.commands.extend(view.clicked_actor.map(Command::SelectActor));
        if driving && view.response.clicked() {
            desk.emit(Command::Attack);
        }
        if let Some(live) = &bench.live {
            live_hints(ui, view.response.rect, bench, live);
        }
        if std::mem::take(&mut self.must_frame) {
            framing::frame_selection(&mut self.viewport.camera, bench, &frame, &model.level);
            ui.ctx().request_repaint();
        }
    }
}

fn live_hints(ui: &Ui, view: Rect, bench: &Workbench, live: &Live) {
    let pair = |job: &mut LayoutJob, (key, color): (&str, Color32), meaning: &str| {
        let gap = if job.is_empty() { 0.0 } else { 12.0 };
        job.append(key, gap, TextFormat::simple(theme::small(), color));
        job.append(meaning, 4.0, TextFormat::simple(theme::small(), theme::WEAK));
    };
    let (mut state, mut hints) = (LayoutJob::default(), LayoutJob::default());
    if bench.is_driving() {
        pair(&mut state, ("RECORDING", theme::BAD), "");
        for (index, name) in live.moves.iter().enumerate().take(9) {
            let color = if index == live.picked { theme::ACCENT } else { theme::WEAK };
            let text = if index == live.picked {
                format!("[{} {name}]", index + 1)
            } else {
                format!("{} {name}", index + 1)
            };
            pair(&mut state, (&text, color), "");
        }
        if let Some(enemy) = live.lock() {
            pair(
                &mut state,
                ("Locked on", theme::STRONG),
                bench.tuning.settings().actor_name(enemy),
            );
        }
        keys::DRIVING.iter().for_each(|(key, does)| pair(&mut hints, (key, theme::STRONG), does));
    } else {
        pair(
            &mut state,
            ("PAUSED", theme::WARNING),
            " Scrub back and tune: changes apply from here on",
        );
        pair(&mut hints, ("Space", theme::STRONG), "resume");
    }
    let painter = ui.painter_at(view);
    for (mut job, corner) in [(state, Align2::LEFT_TOP), (hints, Align2::CENTER_BOTTOM)] {
        job.wrap.max_width = view.width() - 60.0;
        let galley = painter.layout_job(job);
        let rect = corner.align_size_within_rect(galley.size(), view.shrink(16.0));
        painter.rect_filled(rect.expand2(vec2(9.0, 6.0)), 5.0, theme::CHROME.gamma_multiply(0.88));
        painter.galley(rect.min, galley, theme::TEXT);
    }
}
