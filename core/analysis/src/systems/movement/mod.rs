//! Findings that need only a trace's positions and facings.

mod bodies;
mod contrast;
mod displacement;
mod episode;
mod frame_time;
mod rules;
mod scan;
mod stretches;
mod system;

pub(super) use rules::chapter;
pub(super) use system::Movements;

use crate::base::Finding;
use crate::base::history::Histories;
use crate::base::track::Tracks;
use episode::Episode;
use footwork_session::trace::TraceInfo;
use footwork_session::{Frame, Result, Session, Timeline};
use footwork_sim::{FindingLimits, Settings};
use scan::{HITCH, Scan};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Those that are by design have a `habit`.
pub(crate) fn findings(
    tracks: &Tracks,
    limits: &FindingLimits,
    info: &TraceInfo,

    timeline: &Timeline,
) -> Vec<Finding> {
    let mut scan = Scan::new(tracks, limits, info);
    let episodes = rules::RULES.iter().flat_map(|rule| join_hitches((rule.find)(&mut scan)));
    let mut episodes: Vec<_> = episodes.collect();
    contrast::describe(&scan, &mut episodes);
    episodes.into_iter().map(|episode| episode.into_finding(timeline)).collect()
}

/// As [`findings`], in some of a trace's frames, or in a what-if of them.
pub(crate) fn findings_in(
    session: &Session,
    frames: impl Iterator<Item = Result<Arc<Frame>>>,
    settings: &Settings,
) -> Result<Vec<Finding>> {
    let (Some(info), mut histories) = (session.trace(), Histories::default()) else {
        return Ok(Vec::new());
    };
    for frame in frames {
        let frame = frame?;
        histories.add_level(frame.time, &session.model_at(frame.number).level);
        histories.add(&frame, settings, &info);
    }
    Ok(findings(
        &Tracks::of(histories, settings, session),
        &settings.findings,
        &info,
        &session.timeline(),
    ))
}

/// One long frame makes everyone jump, and is one episode.
fn join_hitches(mut episodes: Vec<Episode>) -> Vec<Episode> {
    let mut hitches = BTreeMap::<_, Vec<_>>::new();
    for episode in episodes.extract_if(.., |episode| episode.cause.key == HITCH) {
        hitches.entry(episode.span[0].to_bits()).or_default().push(episode);
    }
    episodes.extend(hitches.into_values().filter_map(|all| {
        let count = all.len();
        let mut worst = all.into_iter().max_by(|a, b| a.excess.total_cmp(&b.excess))?;
        if count > 1 {
            worst.what += &format!(", the worst of {count} characters");
        }
        Some(worst)
    }));
    episodes
}
