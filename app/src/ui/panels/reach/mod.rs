//! The reach map: a top view around the attacker, with the recorded attempts on it.

use super::{Pane, Panel, Slot};
use crate::state::{JobCommand, Mapped, SelectCommand};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::{self, theme};
use eframe::egui::epaint::Vertex;
use eframe::egui::{
    Align2, Color32, ColorImage, ComboBox, CursorIcon, Mesh, Painter, Pos2, Rect, RichText, Sense,
    Shape, TextureHandle, TextureOptions, Ui, UiBuilder, WidgetInfo, WidgetType, vec2,
};
use footwork_analysis::reach::{Dot, ReachMap, Spot, Zone};
use footwork_analysis::{AttemptKind, words};
use footwork_sim::math::facing;
use glam::DVec2;
use std::collections::BTreeMap;
use std::f64::consts::TAU;

pub(crate) const PANE: Pane = Pane::of::<ReachPanel>("Reach", Slot::Scene)
    .when(|bench| bench.inputs().has(footwork_analysis::AttemptKind::Attack));

const ZONES: [Zone; 5] = [Zone::Hit, Zone::Short, Zone::TooFast, Zone::NoGlide, Zone::Other];
const LEGEND_WIDTH: f32 = 170.0;
/// The side of a hatching's tile, in points.
const TILE: usize = 8;

/// Each zone has a hatching and a mark of its own, so that none is told by colour alone.
fn look(zone: Zone) -> (&'static str, Color32, Icon) {
    match zone {
        Zone::Hit => ("hit", theme::good(), Icon::Disc),
        Zone::Short => ("short", theme::bad(), Icon::Cross),
        Zone::TooFast => ("too fast", theme::warning(), Icon::Up),
        Zone::NoGlide => ("no glide", theme::weak(), Icon::Dash),
        Zone::Other => ("other", Color32::from_rgb(190, 150, 255), Icon::Diamond),
    }
}

fn hatching(zone: Zone) -> ColorImage {
    let pixels = (0..TILE * TILE).map(|pixel| {
        let (x, y) = (pixel % TILE, pixel / TILE);
        let inked = match zone {
            Zone::Hit => false,
            Zone::Short => x + y == TILE - 1,
            Zone::TooFast => x == 0,
            Zone::NoGlide => x == 3 && y == 3,
            Zone::Other => y == 0,
        };
        let ground = if zone == Zone::NoGlide { 0.12 } else { 0.3 };
        theme::panel().lerp_to_gamma(look(zone).1, if inked { 0.55 } else { ground })
    });
    ColorImage::new([TILE; 2], pixels.collect())
}

fn describe(Spot { zone, hit, fault }: Spot) -> String {
    let detail = match fault {
        Some([symptom, cause]) => format!(": {symptom}, {cause}").replace('_', " "),
        None => String::new(),
    };
    let result = match (zone, hit) {
        (Zone::Hit, _) => "",
        (_, true) => " (hits)",
        (_, false) => " (misses)",
    };
    format!("{}{detail}{result}", look(zone).0)
}

/// From centimetres around the attacker to the screen, forward up.
#[derive(Clone, Copy)]
struct Projection {
    centre: Pos2,
    points_per_cm: f64,
}

impl Projection {
    fn point(self, place: DVec2) -> Pos2 {
        let scaled = place * self.points_per_cm;
        self.centre + vec2(scaled.y as f32, -scaled.x as f32)
    }

    fn place(self, point: Pos2) -> DVec2 {
        let offset = point - self.centre;
        DVec2::new((-offset.y).into(), offset.x.into()) / self.points_per_cm
    }

    fn length(self, cm: f64) -> f32 {
        (cm * self.points_per_cm) as f32
    }
}

#[derive(Default)]
struct ReachPanel {
    /// In the order of [`ZONES`].
    hatchings: Vec<TextureHandle>,
}

impl Panel for ReachPanel {
    /// Picking a move selects its first attempt.
    fn controls(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let Some(corpus) = desk.bench.proofs.corpus() else { return };
        let shown = desk.bench.what_if.runs.as_ref().map(|runs| &runs.recorded().attempt.label);
        let list = ComboBox::from_id_salt("move").selected_text(shown.map_or("", |name| name));
        let list = list.show_ui(ui, |ui| {
            let baselines = corpus.baselines.iter().enumerate().rev();
            let baselines =
                baselines.filter(|(_, baseline)| baseline.attempt().kind == AttemptKind::Attack);
            let firsts: BTreeMap<_, _> =
                baselines.map(|(index, baseline)| (&baseline.attempt().label, index)).collect();
            for (name, baseline) in firsts {
                if ui.selectable_label(shown == Some(name), &**name).clicked() {
                    desk.emit(SelectCommand::Baseline(baseline));
                }
            }
        });
        list.response.labelled_by(ui.weak("Move").id);
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        if bench.what_if.runs.is_none() {
            return widgets::empty(ui, "Select an attempt to see where its move can reach.");
        }
        if bench.what_if.runs.as_ref().is_some_and(|runs| !runs.is_attack()) {
            return widgets::empty(ui, "The reach map is for attacks.\nWhy explains this attempt.");
        }
        if !bench.what_if.recorded().is_some_and(|run| run.is_trusted()) {
            let text = "The model does not follow this game's attack, so it cannot map its reach.\nWhy says what is missing.";
            return widgets::empty(ui, text);
        }
        if bench.reach.is_cancelled(&bench.proofs, &bench.jobs) && !bench.is_driving() {
            widgets::empty(ui, "The map was cancelled.");
            ui.vertical_centered(|ui| desk.button(ui, JobCommand::Resume));
            return;
        }
        let Some(mapped) = &bench.reach.last else {
            let text = if bench.is_driving() { "Pause to map the reach." } else { "Mapping…" };
            return widgets::empty(ui, text);
        };
        if self.hatchings.is_empty() {
            let load = |zone| {
                ui.ctx().load_texture("hatching", hatching(zone), TextureOptions::NEAREST_REPEAT)
            };
            self.hatchings = ZONES.map(load).into();
        }
        let whole = ui.max_rect();
        let (rect, side) = whole.split_left_right_at_x(whole.right() - LEGEND_WIDTH);
        self.legend(&mut ui.new_child(UiBuilder::new().max_rect(side)), mapped);

        let radius = (rect.size().min_elem() / 2.0 - 8.0).max(1.0);
        let view = Projection {
            centre: rect.center(),
            points_per_cm: f64::from(radius) / mapped.map.radius,
        };
        let response = ui.allocate_rect(rect, Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Reach map"));
        self.zones(ui.painter(), view, &mapped.map);
        rings(ui.painter(), view, mapped);
        let mut on_a_dot = false;
        for each in &mapped.dots {
            on_a_dot |= dot(ui, desk, view, mapped, each);
        }
        let place = response.hover_pos().filter(|_| !on_a_dot).map(|point| view.place(point));
        if let Some((place, spot)) = place.and_then(|place| Some((place, mapped.map.at(place)?))) {
            response.on_hover_text_at_pointer(format!(
                "{}\n{}",
                whereabouts(place),
                describe(spot)
            ));
        }
    }
}

impl ReachPanel {
    fn hatched(&self, zone: Zone, quads: impl Iterator<Item = [Pos2; 4]>) -> Mesh {
        let mut mesh = Mesh::with_texture(self.hatchings[zone as usize].id());
        for quad in quads {
            let first = mesh.vertices.len() as u32;
            let vertex = |pos: Pos2| Vertex { pos, uv: pos / TILE as f32, color: Color32::WHITE };
            mesh.vertices.extend(quad.map(vertex));
            mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        }
        mesh
    }

    fn zones(&self, painter: &Painter, view: Projection, map: &ReachMap) {
        // Each ray's sector is cut into slices, so that even a coarse map is round.
        let slices = 144_usize.div_ceil(map.rays.len());
        let count = slices * map.rays.len();
        let side = |slice: usize| {
            DVec2::from_angle((slice as f64 - slices as f64 / 2.0) / count as f64 * TAU)
        };
        for zone in ZONES {
            let quads = (0..count).flat_map(|slice| {
                let (left, right) = (side(slice), side(slice + 1));
                let bands = map.rays[slice / slices].iter().filter(|band| band.spot.zone == zone);
                bands.map(move |band| {
                    [left * band.from, left * band.to, right * band.to, right * band.from]
                        .map(|place| view.point(place))
                })
            });
            painter.add(self.hatched(zone, quads));
        }
    }

    fn legend(&self, ui: &mut Ui, mapped: &Mapped) {
        let attacker = &mapped.reach.attacker().settings;
        ui.add_space(4.0);
        ui.strong(&**mapped.reach.move_name());
        let weapon = attacker.weapon.as_deref().unwrap_or("no weapon");
        ui.label(RichText::new(format!("Style {}, {weapon}", attacker.style)).small());
        ui.add_space(6.0);
        for zone in ZONES {
            let (name, color, icon) = look(zone);
            let count = mapped.dots.iter().filter(|dot| dot.spot.zone == zone).count();
            let (_, row) = ui.allocate_space(vec2(LEGEND_WIDTH - 20.0, 18.0));
            let (swatch, text) = row.split_left_right_at_x(row.left() + 28.0);
            let corners = [
                swatch.left_top(),
                swatch.right_top(),
                swatch.right_bottom(),
                swatch.left_bottom(),
            ];
            ui.painter().add(self.hatched(zone, [corners].into_iter()));
            widgets::Cells::new(ui, text)
                .column(66.0, name, theme::body(), theme::text())
                .icon(icon, color)
                .rest(&count.to_string(), theme::small(), theme::weak());
        }
        ui.add_space(6.0);
        let about = "Areas: a still enemy on open ground, with your changes. Forward is up.\n\n\
                     Marks: the attempts as recorded. Click one to go to it.";
        ui.label(RichText::new(about).small().weak());
        if let Some(far) = mapped.reach.farthest_seen() {
            let guess = format!(
                "Beyond {} the map is a guess, since no attack started there.",
                words::cm(far)
            );
            ui.add_space(6.0);
            ui.label(RichText::new(guess).small().color(theme::warning()));
        }
    }
}

/// The distance rings, and the attacker.
fn rings(painter: &Painter, view: Projection, mapped: &Mapped) {
    let radius = mapped.map.radius;
    let step = [100.0, 250.0, 500.0, 1000.0].into_iter().find(|&step| view.length(step) >= 28.0);
    let step = step.unwrap_or(radius);
    // The distances are written along the line that the fewest marks cover.
    let covering = |line: &DVec2| {
        let ahead = mapped.dots.iter().filter(|dot| line.dot(dot.place) > 0.0);
        ahead.filter(|dot| view.length(line.perp_dot(dot.place).abs()) < 24.0).count()
    };
    let lines = [180.0, 135.0, -135.0, 45.0, -45.0, 0.0].map(facing);
    let line = lines.into_iter().min_by_key(covering).unwrap_or(DVec2::NEG_X);
    for distance in (1..).map(|ring| f64::from(ring) * step).take_while(|&cm| cm <= radius) {
        painter.circle_stroke(
            view.centre,
            view.length(distance),
            (1.0, Color32::from_white_alpha(45)),
        );
        let text = painter.layout_no_wrap(words::cm(distance), theme::small(), theme::text());
        let rect = Align2::CENTER_CENTER.anchor_size(view.point(line * distance), text.size());
        painter.rect_filled(rect.expand2(vec2(3.0, 0.0)), 3.0, theme::panel().gamma_multiply(0.85));
        painter.galley(rect.min, text, theme::text());
    }
    let size = view.length(mapped.reach.attacker().settings.radius).max(5.0);
    let arrow =
        [(0.0, -1.2), (0.85, 0.85), (-0.85, 0.85)].map(|(x, y)| view.centre + vec2(x, y) * size);
    painter.add(Shape::convex_polygon(arrow.into(), theme::strong(), (0.0, theme::strong())));
}

/// Returns whether the pointer is on it. One beyond the map sits on its rim.
fn dot(ui: &Ui, desk: &mut Desk, view: Projection, mapped: &Mapped, dot: &Dot) -> bool {
    let (bench, baseline) = (desk.bench, &mapped.corpus().baselines[dot.baseline]);
    let at = view.point(dot.place.clamp_length_max(mapped.map.radius));
    let rect = Rect::from_center_size(at, vec2(12.0, 12.0));
    let response = ui.interact(rect, ui.id().with(dot.baseline), Sense::CLICK);
    let label = || {
        let session = bench.sessions.name_of(baseline.session());
        format!("{session}, frame {}: {}", baseline.attempt().start_frame, describe(dot.spot))
    };
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label()));
    let (_, color, icon) = look(dot.spot.zone);
    ui.painter().circle_filled(at, 6.0, theme::chrome());
    icon.paint(ui.painter(), at, color);
    if bench.is_selected(baseline) || response.hovered() {
        ui.painter().circle_stroke(at, 8.5, (2.0, theme::strong()));
    }
    let response = response.on_hover_cursor(CursorIcon::PointingHand).on_hover_ui(|ui| {
        ui.label(format!("{}\n{}", label(), whereabouts(dot.place)));
    });
    desk.emit_all(response.clicked().then_some(SelectCommand::Baseline(dot.baseline)));
    response.hovered()
}

fn whereabouts(place: DVec2) -> String {
    format!("{} away, {}", words::cm(place.length()), words::side(place.to_angle().to_degrees()))
}
