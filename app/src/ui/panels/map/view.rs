//! Which part of the world the map shows, and from where.

use crate::state::Workbench;
use eframe::egui::{Pos2, Rect, Response, Ui, vec2};
use glam::{DVec2, DVec3};

/// The least that a fitted map shows, in cm, and the room around its paths, in points.
const LEAST_SPAN: f64 = 400.0;
const MARGIN: f32 = 26.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Plane {
    /// As in the 3D view from the top: +X is up, and +Y to the right.
    Above,
    /// With the flat axis that runs from left to right.
    Side(usize),
}

impl Plane {
    pub(super) fn of(bench: &Workbench) -> Self {
        let depth = bench.session().trace().and_then(|trace| trace.depth_axis);
        depth.map_or(Self::Above, |depth| Self::Side(usize::from(depth == 0)))
    }

    pub(super) fn name(self) -> &'static str {
        if self == Self::Above { "from above" } else { "from the side" }
    }

    /// To the right and down, in cm.
    pub(super) fn flatten(self, at: DVec3) -> DVec2 {
        match self {
            Self::Above => DVec2::new(at.y, -at.x),
            Self::Side(axis) => DVec2::new(at[axis], -at.z),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct View {
    pub plane: Plane,
    pub rect: Rect,
    pub middle: DVec2,
    /// Points for each centimetre.
    pub scale: f64,
}

impl View {
    pub(super) fn fitting(plane: Plane, [low, high]: [DVec2; 2], rect: Rect) -> Self {
        let room = (rect.size() - vec2(2.0, 2.0) * MARGIN).max(vec2(10.0, 10.0));
        let span = (high - low).max(DVec2::splat(LEAST_SPAN));
        let scale = (DVec2::new(room.x.into(), room.y.into()) / span).min_element();
        Self { plane, rect, middle: low.midpoint(high), scale }
    }

    pub(super) fn place(self, at: DVec3) -> Pos2 {
        let offset = (self.plane.flatten(at) - self.middle) * self.scale;
        self.rect.center() + vec2(offset.x as f32, offset.y as f32)
    }

    /// A drag pans, and the wheel zooms around the pointer.
    pub(super) fn steered(mut self, ui: &Ui, response: &Response) -> Self {
        let wide = |it: eframe::egui::Vec2| DVec2::new(it.x.into(), it.y.into());
        self.middle -= wide(response.drag_delta()) / self.scale;
        let (wheel, pinch) = ui.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta()));
        let zoom = f64::from((wheel / 200.0).exp() * pinch);
        if let Some(pointer) = response.hover_pos().filter(|_| zoom != 1.0) {
            let (offset, old) = (wide(pointer - self.rect.center()), self.scale);
            self.scale = (old * zoom).clamp(1e-5, 20.0);
            self.middle += offset / old - offset / self.scale;
        }
        self
    }
}
