//! Which runs on the machines are one and the same attempt.

use super::lanes::{Lane, Run};
use crate::AttemptKind;

/// In a trace, starts that are further apart than this many seconds are not the same attempt.
pub(super) const MAX_LAG: f64 = 1.0;

/// For each lane, its runs of the attempt.
pub(super) type Paired<'a> = Vec<Vec<&'a Run>>;

/// In the model, each start names the one that it follows.
pub(super) fn by_messages<'a>(lanes: &'a [Lane], first: &Run) -> Paired<'a> {
    let key = |run: &Run| run.started.unwrap_or(run.began);
    let origin = |mut run: &'a Run| {
        // From the observer to the server, and from there to the owner.
        for _ in lanes {
            let Some(received) = run.received else { break };
            let sender = lanes.iter().find(|lane| lane.is(received.from))?;
            run = sender.runs.iter().find(|sent| {
                sent.started == Some(received.sent_frame) && sent.label == run.label
            })?;
        }
        Some(key(run))
    };
    let own = |run: &&'a Run| run.label == first.label && origin(run) == Some(key(first));
    lanes.iter().map(|lane| lane.runs.iter().filter(own).collect()).collect()
}

/// In a trace, a start belongs to the nearest of its kind on the machine in `view`. None where
/// `first` itself only repeats the start before it.
pub(super) fn by_time<'a>(lanes: &'a [Lane], view: usize, first: &Run) -> Option<Paired<'a>> {
    let alike = |lane: &'a Lane| {
        let is_alike = |run: &&Run| {
            run.kind == first.kind
                && run.started.is_some()
                && (run.kind == AttemptKind::Traversal || run.label == first.label)
        };
        lane.runs.iter().filter(is_alike).collect::<Vec<_>>()
    };
    let time = |run: &Run| lanes[view].time_of(run.started.unwrap_or(run.began));
    let apart = |a: &Run, b: &Run| (time(a) - time(b)).abs();
    let nearest = |run: &Run, among: &[&Run]| {
        let near = among.iter().filter(|each| apart(run, each) <= MAX_LAG);
        near.min_by(|a, b| apart(run, a).total_cmp(&apart(run, b))).map(|each| each.began)
    };
    let own = alike(&lanes[view]);
    // It cuts the one before it short, and the other machines have one start for the two.
    let repeats = |earlier: &Run, run: &Run| {
        let others = lanes.iter().enumerate().filter(|&(index, _)| index != view);
        let counts = others.map(|(_, lane)| {
            let owners = alike(lane).into_iter().filter_map(|each| nearest(each, &own));
            owners.filter(|began| [earlier.began, run.began].contains(began)).count()
        });
        earlier.ended.is_none_or(|end| end >= run.began)
            && apart(earlier, run) <= MAX_LAG
            && counts.max() == Some(1)
    };
    let fresh = own.iter().enumerate().filter(|&(i, run)| i == 0 || !repeats(own[i - 1], run));
    let fresh: Vec<_> = fresh.map(|(_, run)| *run).collect();
    fresh.iter().find(|run| run.began == first.began)?;
    let paired = lanes.iter().map(|lane| {
        alike(lane).into_iter().filter(|run| nearest(run, &fresh) == Some(first.began)).collect()
    });
    Some(paired.collect())
}
