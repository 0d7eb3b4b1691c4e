//! Trails: the way that each actor came, with a dot for each sample. A pop is a gap between the
//! dots, and a freeze is a large one.

use super::palette;
use super::pen::Pen;
use super::shape::{Geometry, Rgba, Shape};
use footwork_analysis::overview::Label;
use footwork_session::{Frame, Sample};
use footwork_sim::crowd::UnitId;
use footwork_sim::{ActorId, Name};
use glam::DVec3;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The length of the selected actor's trail and of the others', in seconds.
const SECONDS: [f64; 2] = [2.0, 1.0];
/// In screen points: a dot, and one that stands for a rest of at least `REST` seconds.
const DOTS: [f32; 2] = [4.5, 11.0];
const REST: f64 = 0.09;
/// No line crosses an absence of more seconds than this.
const GAP: f64 = 0.5;

/// What a trail's colour says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tint {
    /// With the top of the game's usual speeds, in cm/s.
    Speed(f64),
    State,
}

impl Tint {
    /// Stands in until the usual speeds are known.
    pub(crate) const USUAL_TOP: f64 = 600.0;
}

/// A place, from when it was reached until it was last seen there.
struct Stop<'a> {
    at: DVec3,
    times: [f64; 2],
    state: Option<&'a Name>,
}

/// The trails that end in the last of `frames`. Among many actors, only the selected one has one.
pub(crate) fn trails(
    frames: &[Arc<Frame>],
    selected: ActorId,
    unit: Option<UnitId>,
    tint: Tint,
) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let Some(now) = frames.last() else { return shapes };
    let lately =
        |seconds: f64| &frames[frames.partition_point(|it| it.time < now.time - seconds)..];
    let crowded = super::is_crowded(now);
    let others = now.actors.present().map(|(id, _)| id).filter(|&id| id != selected && !crowded);
    for actor in others.chain([selected]) {
        let samples = lately(SECONDS[usize::from(actor != selected)]).iter().filter_map(|frame| {
            let sample: &Sample = frame.actors.get(actor).filter(|it| !it.absent && it.alive)?;
            Some((frame.time, sample.position, Label::foremost(sample)))
        });
        draw(&mut Pen { shapes: &mut shapes, actor }, &stops(samples), tint, actor == selected);
    }
    let of_unit = lately(SECONDS[0])
        .iter()
        .filter_map(|frame| Some((frame.time, frame.crowd.units.get(unit?)?.position(), None)));
    draw(&mut Pen { shapes: &mut shapes, actor: selected }, &stops(of_unit), tint, true);
    shapes
}

fn stops<'a>(samples: impl Iterator<Item = (f64, DVec3, Option<&'a Name>)>) -> Vec<Stop<'a>> {
    let mut stops: Vec<Stop> = Vec::new();
    for (time, at, state) in samples {
        match stops.last_mut().filter(|last| last.at == at) {
            Some(last) => last.times[1] = time,
            None => stops.push(Stop { at, times: [time; 2], state }),
        }
    }
    stops
}

fn draw(pen: &mut Pen, stops: &[Stop], tint: Tint, is_selected: bool) {
    let mut lines: BTreeMap<Rgba, Vec<[DVec3; 2]>> = BTreeMap::new();
    let mut dots: BTreeMap<(bool, Rgba), Vec<DVec3>> = BTreeMap::new();
    for (index, pair) in stops.windows(2).enumerate() {
        let (from, to) = (&pair[0], &pair[1]);
        let rested = from.times[1] - from.times[0] >= REST;
        let seconds = to.times[0] - from.times[usize::from(rested)];
        let color = match tint {
            Tint::Speed(top) => palette::speed(from.at.distance(to.at) / seconds / top),
            Tint::State => to.state.map_or(palette::DEAD, |state| palette::state(state)),
        };
        // Another actor's teleport would only draw a line across the view.
        let is_far = !is_selected && from.at.distance(to.at) > 300.0;
        if to.times[0] - from.times[1] <= GAP && !is_far {
            lines.entry(color).or_default().push([from.at, to.at]);
        }
        let rests = to.times[1] - to.times[0] >= REST && index + 2 < stops.len();
        dots.entry((rests, color)).or_default().push(to.at);
    }
    for (color, ends) in lines {
        pen.segments("trail", color, ends, if is_selected { 1.3 } else { 1.0 });
    }
    for ((rests, color), points) in dots {
        let width = DOTS[usize::from(rests)] * if is_selected { 1.0 } else { 0.65 };
        let points = points.into_iter().map(|at| at + DVec3::Z * 1.5).collect();
        pen.add("trail_dots", color, Geometry::Dots { points, width });
    }
}

/// Other occurrences of a finding, each as its path and where it is at the cursor.
pub(crate) fn overlaid(
    actor: ActorId,
    others: impl Iterator<Item = (Vec<DVec3>, Option<DVec3>)>,
) -> Vec<Shape> {
    let (mut shapes, mut points) = (Vec::new(), Vec::new());
    let mut pen = Pen { shapes: &mut shapes, actor };
    for (path, now) in others {
        pen.line("overlay", palette::with_alpha(palette::OVERLAY, 150), path, 1.5);
        points.extend(now);
    }
    pen.add("overlay_dots", palette::OVERLAY, Geometry::Dots { points, width: 8.0 });
    shapes
}

#[test]
fn a_trail_has_a_dot_for_each_sample_a_red_pop_and_a_large_dot_for_a_freeze() {
    // 5 cm a frame, but for a pop of 60 cm in frame 20 and a freeze from frame 40 to 50.
    let frames: Vec<_> = (0..60_usize)
        .map(|number| {
            let steps = number.min(40) + number.saturating_sub(50);
            let x = 5.0 * steps as f64 + if number >= 20 { 55.0 } else { 0.0 };
            let sample = Sample { position: DVec3::X * x, alive: true, ..Sample::default() };
            let (time, actors) = (number as f64 / 60.0, [sample].into_iter().collect());
            Arc::new(Frame { number, time, actors, ..Frame::default() })
        })
        .collect();
    let mut dots = Vec::new();
    for shape in trails(&frames, 0, None, Tint::Speed(300.0)) {
        if let Geometry::Dots { points, width } = shape.geometry {
            dots.extend(points.iter().map(|at| (at.x, width, shape.color)));
        }
    }
    assert_eq!(dots.len(), 49);
    let places = |is: &dyn Fn(f32, Rgba) -> bool| {
        Vec::from_iter(dots.iter().filter(|dot| is(dot.1, dot.2)).map(|dot| dot.0))
    };
    assert_eq!(places(&|_, color| color == palette::MISS), [155.0]);
    assert_eq!(places(&|width, _| width == DOTS[1]), [255.0]);
}
