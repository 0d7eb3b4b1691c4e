//! A body turns in one frame.

use super::Find;
use crate::base::context::{Event, Facing};
use crate::base::habit::{Detail, HabitKind};
use crate::base::normal::{Normal, Tail};
use crate::base::track::Track;
use crate::base::{Cause, Harm, Rule, Symptom};
use crate::systems::movement::episode::Episode;
use crate::systems::movement::scan::{Scan, worst};
use crate::words::{rounded, whole};
use footwork_sim::math::turn_between;

pub(super) const RULE: Rule<Find> = Rule {
    symptom: SNAP_TURN,
    summary: "The body turned by more than Max Turn per Frame, other than at the start of an attack.",
    causes: &[("hitch", "A long frame explains it.")],
    find,
};

const SNAP_TURN: Symptom =
    Symptom { key: "snap_turn", noun: ["snap turn", "snap turns"], harm: Harm::Glitch };
const FACING_FLIP: HabitKind = HabitKind {
    key: "facing_flip",
    noun: ["flip", "flips"],
    detail: Detail::Actors,
    evidence: "they only ever face one of two opposite ways, as in a 2D game",
};
const POINTS_UP: HabitKind = HabitKind {
    key: "points_up",
    noun: ["swing of the yaw", "swings of the yaw"],
    detail: Detail::Actors,
    evidence: "the body points nearly straight up or down, where a small tilt changes the yaw a lot",
};
const FAST_TURNS: HabitKind = HabitKind {
    key: "fast_turns",
    noun: ["fast turn", "fast turns"],
    detail: Detail::Actors,
    evidence: "their kind of actor moves in steps, or turns by every amount up to these, as with a mouse",
};

/// Turns within this many seconds of each other are one episode.
const QUIET: f64 = 0.25;
/// In frames that are usually longer than this, in seconds, an ordinary turn looks like a snap.
const COARSE: f64 = 0.11;
/// Degrees of pitch.
const STEEP: f32 = 50.0;
const TAIL: Tail = Tail { per_minute: 2.0, margin: 3.0 };

/// With the facings before and after it.
#[derive(Clone, Copy)]
struct Turn<'a> {
    degrees: f64,
    facings: &'a [Facing],
}

impl Turn<'_> {
    fn time(&self) -> f64 {
        self.facings[1].time
    }
}

fn turns(track: &Track) -> impl Iterator<Item = Turn<'_>> {
    track.context.facings.windows(2).map(|facings| {
        let degrees = turn_between(facings[0].yaw.into(), facings[1].yaw.into()).abs();
        Turn { degrees, facings }
    })
}

fn is_steep(turn: &Turn) -> bool {
    turn.facings.iter().any(|facing| facing.pitch.abs() > STEEP)
}

fn find<'a>(scan: &mut Scan<'a>) -> Vec<Episode<'a>> {
    let (tracks, floor) = (&scan.tracks.all, scan.limits.max_turn_per_frame);
    // Only turns that are no snaps teach, so that snaps do not excuse each other.
    let sizes = tracks.iter().flat_map(|track| {
        let smaller = turns(track).filter(|turn| turn.degrees <= floor && !is_steep(turn));
        smaller.map(move |turn| (track, turn.time(), turn.degrees))
    });
    let normal = Normal::learn(scan.tracks, "turn", floor, &[TAIL], sizes);
    let mut episodes = Vec::new();
    for track in tracks {
        if track.sampling.interval > COARSE && track.sampling.stride.is_none() {
            continue;
        }
        let flips = turns(track).all(|turn| turn.degrees > 179.0)
            && (scan.info.is_side_on() || turns(track).nth(2).is_some());
        let snaps = turns(track).filter(|turn| turn.degrees > floor + 1e-4);
        let snaps: Vec<_> = snaps.filter(|turn| !is_explained(scan, track, turn.time())).collect();
        for bout in snaps.chunk_by(|a, b| b.time() - a.time() <= QUIET) {
            let turn = worst(bout, |turn| turn.degrees);
            let limit = normal.limit(track, turn.time());
            let habit = match () {
                () if flips => Some(&FACING_FLIP),
                () if bout.iter().all(is_steep) => Some(&POINTS_UP),
                () => (track.sampling.stride.is_some() || turn.degrees <= limit)
                    .then_some(&FAST_TURNS),
            };
            let limit = if habit.is_some() { floor } else { limit };
            episodes.push(Episode { habit, ..episode(scan, track, bout, limit) });
        }
    }
    episodes
}

/// A spawn, a teleport, an attack and a traversal all set the facing.
fn is_explained(scan: &Scan, track: &Track, time: f64) -> bool {
    let (context, near) = (&track.context, track.around([time; 2]));
    let mut points = track.point_at(near[0])..=track.point_at(near[1]);
    let is_placed = |point: usize| {
        let segment = track.segment_of(point);
        let jumps = scan.is_explained(track, point)
            || point == segment.points.start && segment.after.is_some();
        jumps && (near[0]..=near[1]).contains(&track.time(point))
    };
    points.any(is_placed)
        || context.has_event(near, |e| {
            matches!(e, Event::Attack { .. } | Event::Teleport | Event::Respawn)
        })
        || near.iter().chain([&time]).any(|&time| context.traversing.at(time) == Some(&true))
}

fn episode<'a>(scan: &Scan, track: &'a Track, bout: &[Turn], limit: f64) -> Episode<'a> {
    let (turn, usual) = (worst(bout, |turn| turn.degrees), scan.tracks.frame);
    let span = [bout[0].time(), bout[bout.len() - 1].time()];
    let again = match bout.len() {
        1 => String::new(),
        count => format!(" (the worst of {count} in {} s)", rounded(span[1] - span[0], 2)),
    };
    let explains = |frame: &f64| bout.len() == 1 && turn.degrees * usual / frame <= limit;
    let cause = match scan.long_frame(track, turn.time()).filter(explains) {
        Some(frame) => scan.hitch(frame),
        None => Cause::unknown("a long frame, the start of an attack, a spawn"),
    };
    let what = format!(
        "{} turned {}° in one frame{again}, over the limit of {}°",
        track.name,
        whole(turn.degrees),
        whole(limit)
    );
    let excess = (turn.degrees - limit) / 2.0;
    Episode { span, what, excess, ..Episode::new(SNAP_TURN, track, turn.time(), cause) }
}

#[cfg(test)]
mod tests {
    use crate::fixtures::paths::*;
    use serde_json::json;

    #[test]
    fn a_snap_turn_needs_a_facing_and_is_excused_by_an_attack() {
        only(spin(), "snap_turn", "unknown", &["140°", "90°"]);
        for after in [39, 40] {
            let mut lines = spin();
            let time = lines[after]["time"].clone();
            lines.insert(
                after + 1,
                json!({"type": "event", "time": time, "actor": "a", "event": "attack"}),
            );
            assert!(found(lines).iter().all(|finding| finding.symptom != "snap_turn"));
        }
        let about_turn = |time: f64| at("b", 300.0 * (time - 1.0).abs(), 500.0);
        let lines = frames(|_, time| vec![with(at("a", 0.0, 0.0), "yaw", 0), about_turn(time)]);
        assert_eq!(found(lines), []);
    }
}
