//! The map's ground and paths as one image. An hour of paths is too many lines for each repaint,
//! and an image can show where they are dense.

use super::view::{Plane, View};
use crate::state::Workbench;
use crate::ui::widgets::theme;
use eframe::egui::{Color32, ColorImage, Painter, Pos2, Rect, TextureHandle, TextureOptions, pos2};
use footwork_analysis::overview::Path;
use footwork_sim::ActorId;
use glam::{DVec2, DVec3, Vec2};

/// The longest side of the image, in pixels.
const MOST_PIXELS: f32 = 2048.0;
/// The least step that is outlined, in cm.
const EDGE: f32 = 8.0;

#[derive(Default)]
pub(super) struct Picture {
    /// Each with the number of frames that it was made from.
    bounds: Option<(usize, [DVec2; 2])>,
    image: Option<(usize, (View, ActorId, Color32), TextureHandle)>,
}

/// A session that grows is drawn again for each hundredth more.
fn is_stale(known: usize, bench: &Workbench) -> bool {
    !(known..=known + known / 100).contains(&bench.survey.frames)
}

impl Picture {
    /// Of the paths, less the odd point that lies far from all others, such as a fall off the level.
    pub(super) fn bounds(&mut self, bench: &Workbench, plane: Plane) -> Option<[DVec2; 2]> {
        if self.bounds.is_none_or(|(known, _)| is_stale(known, bench)) {
            let points = bench.survey.overview.paths().flat_map(|(_, path)| &path.points);
            let points: Vec<_> = points.map(|point| plane.flatten(point.at.as_dvec3())).collect();
            let last = points.len().checked_sub(1)?;
            let [x, y] = [0, 1].map(|axis| {
                let mut all: Vec<_> = points.iter().map(|point| point[axis]).collect();
                let [least, low, high, most] = [0, last / 100, last - last / 100, last]
                    .map(|place| *all.select_nth_unstable_by(place, f64::total_cmp).1);
                let room = 0.5 * (high - low) + 300.0;
                [least.max(low - room), most.min(high + room)]
            });
            // An actor that stands apart has few points, and is no oddity.
            let starts = bench.survey.overview.paths().filter_map(|(_, path)| path.at(0));
            let bounds = starts
                .map(|at| plane.flatten(at))
                .fold([0, 1].map(|it| DVec2::new(x[it], y[it])), |[low, high], at| {
                    [low.min(at), high.max(at)]
                });
            self.bounds = Some((bench.survey.frames, bounds));
        }
        self.bounds.map(|(_, bounds)| bounds)
    }

    pub(super) fn paint(&mut self, painter: &Painter, bench: &Workbench, view: View) {
        let key = (view, bench.selection.actor, theme::chrome());
        self.image.take_if(|(known, of, _)| is_stale(*known, bench) || *of != key);
        let (.., texture) = self.image.get_or_insert_with(|| {
            let zoom = painter.pixels_per_point().min(MOST_PIXELS / view.rect.size().max_elem());
            let image = draw(bench, &Canvas::new(view, zoom));
            (
                bench.survey.frames,
                key,
                painter.ctx().load_texture("map", image, TextureOptions::LINEAR),
            )
        });
        let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        painter.image(texture.id(), view.rect, whole, Color32::WHITE);
    }
}

struct Canvas {
    view: View,
    /// Pixels for each point.
    zoom: f32,
    size: [usize; 2],
}

fn draw(bench: &Workbench, canvas: &Canvas) -> ColorImage {
    let (overview, model) = (&bench.survey.overview, bench.session().model_at(usize::MAX));
    let mut heights = vec![f32::NAN; canvas.size[0] * canvas.size[1]];
    let level = model.level.triangles();
    level.iter().for_each(|triangle| canvas.fill(&mut heights, triangle.corners));
    if level.is_empty() {
        let walked = overview.ground.triangles(f64::INFINITY);
        walked.for_each(|corners| canvas.fill(&mut heights, corners));
    }
    let (mut all, mut own) = (vec![0.0; heights.len()], vec![0.0; heights.len()]);
    for (actor, path) in overview.paths() {
        canvas.trace(if actor == bench.selection.actor { &mut own } else { &mut all }, path);
    }
    let (low, high) =
        heights.iter().fold((f32::MAX, f32::MIN), |(a, b), &it| (a.min(it), b.max(it)));
    let [mean, own_mean] = [&all, &own].map(|ink| {
        let inked = ink.iter().filter(|&&it| it > 0.0);
        (inked.clone().sum::<f32>() / inked.count().max(1) as f32).max(0.5)
    });
    // One pass shows, and a well-trodden way does not burn out.
    let opacity = |ink: f32, mean: f32| ink.min(1.0) * (0.35 + 0.65 * ink / (ink + 2.0 * mean));
    let (void, path, selected) = (theme::chrome(), theme::weak(), theme::accent());
    // A level's walls and steps are outlined where the height leaves an even slope.
    let is_edge = |at: usize| {
        [1, canvas.size[0]].into_iter().any(|step| {
            let sides =
                at.checked_sub(step).and_then(|it| Some(heights[it] + heights.get(at + step)?));
            !level.is_empty() && sides.is_some_and(|sum| 2.0 * heights[at] - sum > EDGE)
        })
    };
    let pixels =
        heights.iter().zip(all.iter().zip(&own)).enumerate().map(|(at, (height, (&all, &own)))| {
            let lit = 0.12 + 0.2 * (height - low) / (high - low).max(200.0);
            let lit = if is_edge(at) { lit + 0.25 } else { lit };
            let ground = if height.is_nan() { void } else { void.lerp_to_gamma(path, lit) };
            let paths = ground.lerp_to_gamma(path, opacity(all, mean));
            paths.lerp_to_gamma(selected, (1.5 * opacity(own, own_mean)).min(1.0))
        });
    ColorImage::new(canvas.size, pixels.collect())
}

impl Canvas {
    fn new(view: View, zoom: f32) -> Self {
        let size = view.rect.size() * zoom;
        Self { view, zoom, size: [size.x, size.y].map(|it| (it as usize).max(2)) }
    }

    fn pixel(&self, at: DVec3) -> Vec2 {
        let offset = (self.view.place(at) - self.view.rect.min) * self.zoom;
        Vec2::new(offset.x, offset.y)
    }

    fn corner(&self) -> Vec2 {
        Vec2::new(self.size[0] as f32, self.size[1] as f32) - 1.0
    }

    /// Keeps the highest surface in each pixel.
    fn fill(&self, heights: &mut [f32], corners: [DVec3; 3]) {
        let [a, b, c] = corners.map(|corner| self.pixel(corner));
        let (area, up) = ((b - a).perp_dot(c - a), corners.map(|corner| corner.z as f32));
        let (low, high) =
            (a.min(b).min(c).ceil().max(Vec2::ZERO), a.max(b).max(c).min(self.corner()));
        if area == 0.0 || low.cmpgt(high).any() {
            return;
        }
        for y in low.y as usize..=high.y as usize {
            for x in low.x as usize..=high.x as usize {
                let at = Vec2::new(x as f32, y as f32);
                let shares =
                    [(b, c), (c, a), (a, b)].map(|(p, q)| (p - at).perp_dot(q - at) / area);
                if shares.iter().all(|&share| share >= -1e-4) {
                    let height = &mut heights[y * self.size[0] + x];
                    *height = height.max(shares.iter().zip(up).map(|(share, z)| share * z).sum());
                }
            }
        }
    }

    /// Adds one unit of ink for each pixel of a path's length.
    fn trace(&self, ink: &mut [f32], path: &Path) {
        let corner = self.corner();
        for pair in path.points.windows(2).filter(|pair| pair[1].follows) {
            let [from, to] = [pair[0], pair[1]].map(|point| self.pixel(point.at.as_dvec3()));
            if from.max(to).cmplt(Vec2::ZERO).any() || from.min(to).cmpgt(corner).any() {
                continue;
            }
            let steps = from.distance(to).ceil().clamp(1.0, 2.0 * MOST_PIXELS);
            let amount = from.distance(to) / steps * self.zoom;
            for step in 0..steps as u32 {
                let at = from.lerp(to, (step as f32 + 0.5) / steps);
                if at.cmpge(Vec2::ZERO).all() && at.cmplt(corner).all() {
                    let (first, part) = (at.y as usize * self.size[0] + at.x as usize, at.fract());
                    for (row, share) in [(first, 1.0 - part.y), (first + self.size[0], part.y)] {
                        ink[row] += amount * share * (1.0 - part.x);
                        ink[row + 1] += amount * share * part.x;
                    }
                }
            }
        }
    }
}
