//! What was found in the selected actor's rig, and its gaits' contacts to correct by a drag.

use super::{Pane, Panel, Slot};
use crate::state::{EditCommand, Workbench};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::{self, Cells, theme};
use eframe::egui::{
    CursorIcon, Label, Rect, RichText, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2,
};
use footwork_analysis::words::{self, rounded};
use footwork_session::key;
use footwork_sim::Section;
use footwork_sim::setting::{Group, Value};
use footwork_sim::stride::{Cycle, Rig};

pub(crate) const PANE: Pane =
    Pane::of::<RigPanel>("Rig", Slot::Log).when(|bench| bench.inputs().has_joints());

const ROW: f32 = 19.0;
const NAMES_WIDTH: f32 = 84.0;
/// The slower gait and the faster, as their settings' keys begin.
const GAITS: [&str; 2] = ["walk", "run"];
const ENDS: [&str; 2] = ["land", "lift"];
/// A drag leaves at least this share of the cycle for the contact, and for the swing.
const LEAST_SPAN: f64 = 0.05;

#[derive(Default)]
struct RigPanel;

impl Panel for RigPanel {
    fn controls(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if rig_of(desk.bench).is_some() {
            ui.label(RichText::new("Drag a contact's end to correct it").small().weak());
        }
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let Some(rig) = rig_of(bench) else { return widgets::empty(ui, &without_a_rig(bench)) };
        widgets::filling().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let width = ui.available_width();
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    ui.set_width(width * 0.36);
                    skeleton(ui, rig);
                });
                ui.vertical(|ui| {
                    for (gait, cycle) in GAITS.into_iter().zip(&rig.gaits) {
                        heading(ui, gait, cycle);
                        (0..rig.legs.len())
                            .for_each(|leg| contact(ui, desk, rig, (gait, cycle), leg));
                    }
                });
            });
        });
    }
}

fn rig_of(bench: &Workbench) -> Option<&Rig> {
    bench.edits.settings().actors.get(bench.selection.actor)?.rig.as_deref()
}

fn without_a_rig(bench: &Workbench) -> String {
    let settings = bench.edits.settings();
    let name = settings.actor_name(bench.selection.actor);
    let advice = match settings.actors.iter().find(|actor| actor.rig.is_some()) {
        Some(other) => format!("Select an actor that has one, such as {}.", other.name),
        None if bench.inputs().has_joints() => "Its feet are measured from the trace's joints: see Timeline and Plots.".into(),
        None => "In a scenario, give an actor rig = \"mannequin\", or a glTF or BVH file, to see its legs and correct its foot contacts.".into(),
    };
    format!("{name} has no rig.\n{advice}")
}

fn skeleton(ui: &mut Ui, rig: &Rig) {
    let bone = |joint: usize| &*rig.skeleton.joints[joint].name;
    let joints = words::counted(rig.skeleton.joints.len(), "joint");
    ui.add(Label::new(RichText::new(format!("{}, {joints}", rig.name)).strong()).truncate());
    let legs = rig.legs.iter().zip(&rig.builds).map(|(leg, build)| {
        let chain: Vec<_> = leg.chain.iter().map(|&joint| bone(joint)).collect();
        format!(
            "Leg {}, {}: {}. Ball: {}. Target bone: {}",
            leg.name,
            words::cm(build.length),
            chain.join(", "),
            bone(leg.ball),
            leg.target_bone.map_or("none", bone)
        )
    });
    for line in [format!("Hip: {}", bone(rig.hip))].into_iter().chain(legs) {
        ui.add_space(3.0);
        ui.add(Label::new(RichText::new(line).small()).wrap());
    }
}

fn heading(ui: &mut Ui, gait: &str, cycle: &Cycle) {
    let text = format!(
        "{}: {} cm/s, {} s a cycle, from {} s of {}",
        words::title(gait),
        rounded(cycle.speed, 0),
        rounded(cycle.clip.seconds, 2),
        rounded(cycle.found_at, 2),
        cycle.clip.name
    );
    ui.add_space(2.0);
    ui.add(Label::new(RichText::new(text).small().color(theme::strong())).truncate());
}

/// One foot's bar over one cycle. It wraps round where the foot is down as the cycle starts.
fn contact(ui: &mut Ui, desk: &mut Desk, rig: &Rig, (gait, cycle): (&str, &Cycle), leg: usize) {
    let (edits, name) = (&desk.bench.edits, &rig.legs[leg].name);
    let settings = ENDS.map(|end| format!("{gait}_{end}"));
    let keys = settings.each_ref().map(|setting| key::of(&Section::Foot(name.clone()), setting));
    let found = [cycle.feet[leg].land, cycle.feet[leg].lift];
    let own = edits.settings().stride.feet.get(name);
    let phases = [0, 1]
        .map(|end| own.and_then(|own| own.get(&settings[end])?.number()).unwrap_or(found[end]));
    let is_changed = |key: &String| edits.changes().contains_key(key);

    let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let track = row
        .with_min_x(row.left() + NAMES_WIDTH)
        .with_max_x(row.right() - 14.0)
        .shrink2(vec2(0.0, 3.0));
    if track.width() < 1.0 {
        return;
    }
    let color = if keys.iter().any(is_changed) { theme::ghost() } else { theme::CONTACT };
    Cells::new(ui, row.with_max_x(track.left())).icon(Icon::Dot, color).rest(
        name,
        theme::small(),
        theme::text(),
    );
    let x_of = |phase: f64| track.left() + phase as f32 * track.width();
    let paint = |[land, lift]: [f64; 2], strip: Rect, color| {
        let spans: &[_] = if land <= lift { &[(land, lift)] } else { &[(0.0, lift), (land, 1.0)] };
        for &(from, to) in spans {
            ui.painter().rect_filled(strip.with_min_x(x_of(from)).with_max_x(x_of(to)), 2.0, color);
        }
    };
    ui.painter().rect_filled(track, 2.0, theme::raised());
    paint(phases, track, color.gamma_multiply(0.75));
    if phases != found {
        paint(found, track.with_min_y(track.bottom() - 2.0), theme::strong());
    }
    for (end, key) in keys.iter().enumerate() {
        let grip = Rect::from_center_size(pos2(x_of(phases[end]), row.center().y), vec2(12.0, ROW));
        let response = ui.interact(grip, ui.id().with(key), Sense::CLICK | Sense::DRAG);
        let label = format!("{name} {gait} {}", ENDS[end]);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, &label));
        let is_lit = response.hovered() || response.dragged();
        ui.painter().rect_filled(
            grip.shrink2(vec2(4.5, 1.0)),
            1.0,
            if is_lit { theme::strong() } else { theme::text() },
        );
        if response.secondary_clicked() {
            desk.emit(EditCommand::Reset(key.clone()));
        } else if let Some(at) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            // Past one end of the track it comes back in at the other, as the cycle does.
            let phase = (f64::from((at.x - track.left()) / track.width()) * 100.0)
                .round()
                .rem_euclid(100.0)
                / 100.0;
            if (LEAST_SPAN..=1.0 - LEAST_SPAN).contains(&(phase - phases[1 - end]).rem_euclid(1.0))
            {
                desk.emit(EditCommand::Set(key.clone(), Value::Number(phase)));
            }
        }
        let (now, was) = (rounded(phases[end], 2), rounded(found[end], 2));
        response
            .on_hover_cursor(CursorIcon::ResizeHorizontal)
            .on_hover_text(format!("{key} = {now}\nFound at {was}. A right-click resets it."));
    }
}
