//! Every finding of a session.

use super::{saved_rules, watch};
use crate::base::coverage::Coverage;
use crate::base::group::group;
use crate::base::habit::Review;
use crate::base::{Attempt, AttemptKind, Finding, Progress, attempts};
use crate::search::game_fix::GameFixes;
use crate::search::trial::Trial;
use crate::systems::{crowd, network};
use footwork_session::{Changes, Result, Session, key};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A what-if of a walk is long. With more stretches of walking than this in a session, a fix is
/// sought only for so many of the worst findings in each of their groups.
const MAX_WALKS_TO_MEND: usize = 20;

/// Likewise for the findings of a session whose game plays the what-ifs.
const MAX_FINDINGS_TO_MEND: usize = 20;

/// A what-if of an order simulates every unit, which is slow with more than this.
const MAX_UNITS_TO_MEND: usize = 300;

const MENDED_IN_A_GROUP: usize = 3;

/// Every finding of a session with `changes` as a what-if, worst first.
pub fn check(session: &Arc<Session>, changes: &Changes) -> Result<Vec<Finding>> {
    let review = review(session, changes, &Progress::default())?;
    let mut findings = review.unwrap_or_default().findings;
    let of_crowds = findings.iter_mut().filter(|finding| finding.awaits_crowd_fix());
    seek_fixes(session, changes, of_crowds, &Progress::default())?;
    Ok(findings)
}

impl Finding {
    /// Whether [`review`] left its fix for [`seek_fixes`], because that simulates a large crowd.
    pub fn awaits_crowd_fix(&self) -> bool {
        !self.fix_sought && self.attempt.kind == AttemptKind::Order
    }
}

/// As [`check`], with the habits, and a step of `progress` for each attempt. It seeks no
/// fix in a large crowd. None if it was cancelled.
pub fn review(
    session: &Arc<Session>,
    changes: &Changes,
    progress: &Progress,
) -> Result<Option<Review>> {
    let (all, is_walk) =
        (attempts(session), |attempt: &Attempt| attempt.kind == AttemptKind::Stride);
    let spares_walks = all.iter().filter(|attempt| is_walk(attempt)).count() > MAX_WALKS_TO_MEND;
    let attempts = all.len();
    progress.expect(attempts);
    let each = all.into_par_iter().filter(|_| !progress.is_cancelled()).map(|attempt| {
        let trial = Trial::new(session, &attempt)?;
        let units = trial.recorded().order.as_ref().map_or(0, |order| {
            trial.recorded().frames[0].crowd.units.len() + order.outcome.spawns.len()
        });
        let is_spared = spares_walks && is_walk(&attempt) || units > MAX_UNITS_TO_MEND;
        let found = trial.findings_with_fixes(changes, &|_| !is_spared, progress);
        progress.advance();
        found
    });
    let mut findings: Vec<_> = each.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    if progress.is_cancelled() {
        return Ok(None);
    }
    let read = |view: &_, attempt: &_| Ok(Trial::new(view, attempt)?.recorded().clone());
    network::add_findings(session, changes, &read, &mut findings)?;
    let mut coverage =
        Coverage { attempts, ..watch::add_findings(session, changes, &mut findings)? };
    if session.game().is_some() {
        findings = left_by_the_game(session, changes, findings)?;
    }
    rank(&mut findings);
    findings.extend(saved_rules::findings(session, &mut coverage, progress)?);
    let Review { mut findings, habits, .. } = Review::of(findings, &session.intent());
    let worst = group(&findings)
        .into_iter()
        .flat_map(|group| group.members.into_iter().take(MENDED_IN_A_GROUP));
    let count = findings.iter().filter(|finding| finding.rule().is_none()).count();
    let worst: BTreeSet<usize> = worst.collect();
    let is_wanted = |rank: &usize| {
        worst.contains(rank) || session.game().is_some() && count <= MAX_FINDINGS_TO_MEND
    };
    let wanted = findings.iter_mut().enumerate().filter(|(rank, _)| is_wanted(rank));
    let wanted = wanted.map(|(_, finding)| finding);
    let mut wanted: Vec<_> = wanted.filter(|finding| finding.rule().is_none()).collect();
    if session.game().is_some() {
        let fixes = GameFixes::new(session, changes, progress)?;
        fixes.seek(&mut wanted, progress)?;
        (coverage.replayed, coverage.matched) = (fixes.replayed, fixes.matched);
    } else {
        wanted.retain(|finding| !finding.awaits_crowd_fix());
        seek_fixes(session, changes, wanted, &Progress::default())?;
    }
    Ok((!progress.is_cancelled()).then_some(Review { findings, habits, coverage }))
}

/// Without the faults of movement that the game's what-if of `changes` mends. The rest have yet to
/// have their fixes sought.
fn left_by_the_game(
    session: &Arc<Session>,
    changes: &Changes,
    findings: Vec<Finding>,
) -> Result<Vec<Finding>> {
    let is_what_if = changes.keys().any(|it| key::is_of_game(it));
    let each = findings.into_par_iter().map(|finding| {
        let is_episode = finding.attempt.kind == AttemptKind::Movement && finding.habit.is_none();
        let is_mended = is_what_if
            && is_episode
            && Trial::new(session, &finding.attempt)?.what_if(changes)?.is_sound();
        Ok((!is_mended).then_some(Finding { fix_sought: false, ..finding }))
    });
    each.filter_map(Result::transpose).collect()
}

/// Seeks a fix for each of `findings` of `session` that [`review`] has spared. Once `progress`
/// is cancelled, the rest stay as they are.
pub fn seek_fixes<'a>(
    session: &Arc<Session>,
    changes: &Changes,
    findings: impl IntoIterator<Item = &'a mut Finding>,
    progress: &Progress,
) -> Result<()> {
    let mut spared: Vec<_> = findings.into_iter().filter(|finding| !finding.fix_sought).collect();
    if session.game().is_some() && !spared.is_empty() {
        return GameFixes::new(session, changes, progress)?.seek(&mut spared, progress);
    }
    spared.sort_by_key(|finding| (finding.attempt.start_frame, finding.attempt.actor));
    spared.par_chunk_by_mut(|a, b| a.attempt == b.attempt).try_for_each(|of_one| {
        let symptoms: Vec<_> = of_one.iter().map(|finding| finding.symptom).collect();
        let trial = Trial::new(session, &of_one[0].attempt)?;
        let found = trial.findings_with_fixes(
            changes,
            &|fault| symptoms.contains(&fault.symptom),
            progress,
        )?;
        for finding in of_one {
            if let Some(mended) = found.iter().find(|each| each.symptom == finding.symptom) {
                (finding.fix, finding.fix_sought) = (mended.fix.clone(), mended.fix_sought);
            }
        }
        Ok(())
    })
}

/// Worst first, and then in order of time. A jam that several orders ran into is kept once.
pub fn rank(findings: &mut Vec<Finding>) {
    findings.sort_by(|a, b| b.severity.total_cmp(&a.severity).then(a.frame.cmp(&b.frame)));
    crowd::drop_repeats(findings);
}
