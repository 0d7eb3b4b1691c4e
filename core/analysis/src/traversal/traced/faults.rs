//! What went wrong in a game's jump: by its own numbers and feet, with the model's causes.

use super::{Seen, agreed, has_obstacles};
use crate::Take;
use crate::cause::Cause;
use crate::finding::Fault;
use crate::traversal::landing::{self, OFF_LEDGE};
use crate::traversal::near_miss::{self, JUMPS_INSTEAD};
use crate::traversal::story::{Played, Story};
use crate::traversal::wording;
use crate::words::cm;
use footwork_session::Try;
use footwork_sim::traversal::{ActionType, Reach, Reason};

pub(super) fn find(take: &Take, seen: &Seen) -> Vec<Fault> {
    if seen.played().is_some() {
        let faults = |story: &Story| Some(landed(take, seen, story, story.played.as_ref()?));
        return with_observed_feet(take, seen, faults).flatten().unwrap_or_default();
    }
    let fault = match agreed(take).filter(|_| take.follows_the_game()) {
        Some(model) => near_miss::fault(&Story::of(model)),
        None => refused(take, seen),
    };
    fault.into_iter().collect()
}

/// Reads the model's ledges and windows with the game's feet in place of the model's.
pub(super) fn with_observed_feet<T>(
    take: &Take,
    seen: &Seen,
    read: impl FnOnce(&Story) -> T,
) -> Option<T> {
    let (model, (began, _)) = (agreed(take)?, seen.best.as_ref()?);
    let feet = Take::new(take.attempt.clone(), model.model.clone(), take.frames.clone());
    let ended = take.attempt.end_frame.map(|frame| (frame, seen.interrupted));
    let mut story = Story { take: &feet, ended, ..Story::of(model) };
    let played = story.played.as_mut()?;
    played.frame = *began;
    if !seen.has_montage_in(&take.model.settings) {
        // Where another montage holds the feet on the way is its own affair.
        (played.warps, played.targets) = (Vec::new(), &[]);
    }
    let at = |take: &Take, frame| Some(take.sample(take.attempt.actor, frame)?.position);
    for warp in &mut played.warps {
        warp.closed = warp.closed.and_then(|(frame, closed)| {
            take.frame(frame)?;
            Some((frame, closed + at(take, frame)? - at(model, frame)?))
        });
    }
    Some(read(&story))
}

fn landed(take: &Take, seen: &Seen, story: &Story, played: &Played) -> Vec<Fault> {
    if take.follows_the_game() && !played.targets.is_empty() {
        return landing::faults(story, played);
    }
    let fault = missed(take, seen, story, played)
        .or_else(|| landing::unsupported(story, played))
        .or_else(|| landing::passes_through(story, played));
    fault.into_iter().collect()
}

/// With no path of the model's to go by, only the end is judged: a mantle ends on the top, and the
/// others behind the front ledge.
fn missed(take: &Take, seen: &Seen, story: &Story, played: &Played) -> Option<Fault> {
    let (frame, front) = (story.finished()?, story.best?.1.obstacle?.front);
    let offset = take.sample(take.attempt.actor, frame)?.position - front.point;
    let below = if played.action == ActionType::Mantle { -offset.z } else { 0.0 };
    let error = offset.truncate().dot(front.normal).max(0.0).hypot(below.max(0.0));
    let tolerance = take.model.settings.findings.landing_tolerance;
    let settle = match seen.has_montage_in(&take.model.settings) {
        true => "the model takes another path, so try `footwork fit`",
        false => "the montage in a `settings` line would settle it",
    };
    let because = format!(
        "the cause is unknown; it may be a warp window's name, Is Mover Character or a collision ({settle})"
    );
    let what =
        format!("Ended {} short of the ledge, over the {} allowed", cm(error), cm(tolerance));
    let cause = Cause::new("unknown", "cause unknown", because);
    (error > tolerance).then(|| OFF_LEDGE.fault(frame, &what, error - tolerance, cause))
}

/// A near miss that the game's own numbers show, or a jump where the model traverses.
fn refused(take: &Take, seen: &Seen) -> Option<Fault> {
    let (frame, said) = seen.best.as_ref()?;
    let would = take.modelled().and_then(|model| Story::of(model).outcome().action);
    let (mut because, by) = match (too_high(take, *frame, said), would) {
        (Some((text, _, by)), _) if by <= take.model.settings.findings.near_miss + 1e-6 => {
            (text, by)
        }
        (_, Some(action)) => {
            let says = said
                .reason
                .map_or("gives no `reason`".into(), |reason| format!("says {}", reason.label()));
            (
                format!("the game {says}, where the settings and geometry give a {}", action.key()),
                0.0,
            )
        }
        _ if said.reason == Some(Reason::NoMontage) => ("the game found no montage".into(), 0.0),
        _ => return None,
    };
    if !has_obstacles(take) {
        because += "; no fix can be tried without traversable `geometry`";
    }
    let (key, blame) =
        said.reason.map_or(("unknown", "cause unknown"), |reason| (reason.key(), reason.label()));
    Some(JUMPS_INSTEAD.fault(*frame, near_miss::WHAT, by, Cause::new(key, blame, because)))
}

/// The game's height against the nearest limit below it that can apply, and how far over it is.
pub(super) fn too_high(take: &Take, frame: usize, said: &Try) -> Option<(String, Reach, f64)> {
    let height = said.height.filter(|_| said.reason == Some(Reason::TooHigh))?;
    let settings = &take.model.settings.traversal.settings;
    let reaches: &[Reach] = match said.depth {
        _ if !take.sample(take.attempt.actor, frame.saturating_sub(1))?.grounded => &[Reach::Catch],
        Some(depth) if depth >= settings.mantle_depth => &[Reach::Mantle],
        _ => &[Reach::Hurdle, Reach::Vault, Reach::Mantle],
    };
    let over = reaches.iter().map(|&reach| (reach, height - settings.reach(reach)));
    let (reach, by) = over.filter(|(_, by)| *by > 0.0).min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((wording::too_high(height, settings.reach(reach), reach), reach, by))
}
