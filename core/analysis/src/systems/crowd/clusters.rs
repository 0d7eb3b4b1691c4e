//! Episodes that lie together are one finding.

use super::wording::units;
use crate::base::{Cause, Fault, Finding, Subject, Symptom, Trouble, UnitEpisode};
use crate::words::point;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use std::collections::BTreeSet;
use std::mem::discriminant;

/// Episodes within this many centimetres and frames of each other are of one jam.
const JAM_REACH: f64 = 500.0;
const JAM_FRAMES: usize = 120;

/// Episodes of one kind of trouble, near each other in place and time.
pub(super) struct Cluster<'a> {
    pub episodes: Vec<&'a UnitEpisode>,
    pub worst: &'a UnitEpisode,
    /// How many units are in it.
    count: usize,
}

impl<'a> Cluster<'a> {
    pub(super) fn all(episodes: &'a [UnitEpisode]) -> Vec<Self> {
        let each = clusters(episodes).into_iter().filter_map(|episodes| {
            let worst = *episodes
                .iter()
                .max_by(|a, b| a.size.total_cmp(&b.size).then(b.unit.cmp(&a.unit)))?;
            let count = episodes.iter().map(|episode| episode.unit).collect::<BTreeSet<_>>().len();
            Some(Self { episodes, worst, count })
        });
        each.collect()
    }

    /// `did` and `limit` are the words around the place, as in "3 units circled … at (0, 0), over …".
    pub(super) fn fault(&self, symptom: Symptom, [did, limit]: [&str; 2], cause: Cause) -> Fault {
        let Self { episodes, worst, count } = self;
        let who = if *count == 1 { worst.name.clone() } else { units(*count) };
        let what = format!("{who} {did} at {}{limit}", point(worst.place));
        let subject = Some(Subject {
            unit: Some(worst.unit),
            name: worst.name.clone(),
            place: worst.place,
            spread: episodes
                .iter()
                .map(|each| each.place.distance(worst.place))
                .fold(0.0, f64::max),
            frames: episodes.iter().fold(worst.frames, |all, episode| {
                [all[0].min(episode.frames[0]), all[1].max(episode.frames[1])]
            }),
        });
        Fault { subject, ..symptom.fault(worst.frame, &what, worst.size * *count as f64, cause) }
    }
}

fn meet(a: [usize; 2], b: [usize; 2]) -> bool {
    a[0] <= b[1] + JAM_FRAMES && b[0] <= a[1] + JAM_FRAMES
}

fn clusters(episodes: &[UnitEpisode]) -> Vec<Vec<&UnitEpisode>> {
    // One that circles with nobody in its way comes no nearer for that reason.
    let orbiters: BTreeSet<_> = episodes
        .iter()
        .filter(|each| each.trouble == Trouble::Orbit)
        .map(|each| each.unit)
        .collect();
    let is_own = |each: &&UnitEpisode| {
        !(matches!(each.trouble, Trouble::HeldUp { by: None, .. }) && orbiters.contains(&each.unit))
    };
    let all: Vec<_> = episodes.iter().filter(is_own).collect();
    let point = |index: usize| GeomWithData::new(all[index].place.to_array(), index);
    let (mut left, mut clusters) =
        (RTree::bulk_load((0..all.len()).map(point).collect()), Vec::new());
    for first in (0..all.len()).rev() {
        if left.remove(&point(first)).is_none() {
            continue;
        }
        let (mut cluster, mut next) = (vec![all[first]], 0);
        while let Some(&known) = cluster.get(next) {
            let near = left.locate_within_distance(known.place.to_array(), JAM_REACH * JAM_REACH);
            let joining = near.map(|other| other.data).filter(|&other| {
                discriminant(&all[other].trouble) == discriminant(&known.trouble)
                    && meet(all[other].frames, known.frames)
            });
            for other in BTreeSet::from_iter(joining) {
                left.remove(&point(other));
                cluster.push(all[other]);
            }
            next += 1;
        }
        clusters.push(cluster);
    }
    clusters
}

/// Whether two findings are of one kind, place and time.
pub(crate) fn is_repeat(a: &Finding, b: &Finding) -> bool {
    let family = |symptom| if symptom == "deadlock" { "stuck" } else { symptom };
    family(a.symptom) == family(b.symptom)
        && a.subject.as_ref().zip(b.subject.as_ref()).is_some_and(|(a, b)| {
            a.place.distance(b.place) < JAM_REACH + a.spread + b.spread && meet(a.frames, b.frames)
        })
}

/// Of ranked findings from different orders that are about one place and time, keeps the first.
pub(crate) fn drop_repeats(findings: &mut Vec<Finding>) {
    let mut kept: Vec<Finding> = Vec::new();
    findings.retain(|finding| {
        if finding.subject.is_none() {
            return true;
        }
        let order = finding.attempt.start_frame;
        let repeats = kept
            .iter()
            .any(|known| known.attempt.start_frame != order && is_repeat(known, finding));
        kept.extend((!repeats).then(|| finding.clone()));
        !repeats
    });
}
