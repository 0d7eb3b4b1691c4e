//! Findings: bad outcomes, each with its cause and, where a what-if confirms one, a fix.

use crate::{Attempt, Take, Trial, attempts};
use footwork_session::{Changes, Result, Session};
use rayon::prelude::*;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub symptom: &'static str,
    pub cause: &'static str,
    pub attempt: Attempt,
    /// Where it shows best.
    pub frame: usize,
    /// One sentence, with the measured value and the limit.
    pub message: String,
    /// Values that mend the attempt in a what-if; empty where no setting does.
    pub fix: Changes,
    /// For ranking: its whole part is the kind of harm, and the rest grows with the harm's size.
    pub severity: f64,
}

/// What a system's rules see wrong in a take.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub symptom: &'static str,
    pub cause: &'static str,
    pub frame: usize,
    pub message: String,
    pub severity: f64,
    /// Changes that should remove this fault, the narrowest first. None is confirmed yet.
    pub remedies: Vec<Changes>,
}

/// How many faults, one hidden behind another, a fix may mend together.
const MAX_FAULTS_PER_FIX: usize = 4;

impl Trial {
    /// The findings of the recorded attempt or, if there are `changes`, of their what-if.
    pub fn findings(&self, changes: &Changes) -> Result<Vec<Finding>> {
        Ok(self.findings_of(&self.take(changes)?, changes))
    }

    /// The findings of `take`, which is this attempt played with `changes`.
    pub fn findings_of(&self, take: &Take, changes: &Changes) -> Vec<Finding> {
        let findings = take.faults().into_iter().map(|fault| {
            let mut fix = self.mend(&fault, changes, MAX_FAULTS_PER_FIX).unwrap_or_default();
            fix.retain(|key, value| changes.get(key) != Some(value));
            let Fault { symptom, cause, frame, message, severity, .. } = fault;
            Finding {
                symptom,
                cause,
                attempt: self.attempt().clone(),
                frame,
                message,
                fix,
                severity,
            }
        });
        findings.collect()
    }

    /// `changes` and the first remedy whose what-if is sound. Where every remedy only uncovers
    /// another fault, that one's remedies are added in turn.
    fn mend(&self, fault: &Fault, changes: &Changes, depth: usize) -> Option<Changes> {
        let mut uncovered = Vec::new();
        for remedy in &fault.remedies {
            let mut tried = changes.clone();
            tried.extend(remedy.clone());
            // A remedy that is refused as a setting is no fix.
            let Ok(take) = self.what_if(&tried) else { continue };
            if take.is_sound() {
                return Some(tried);
            }
            let next = take.faults().into_iter().next();
            uncovered
                .extend(next.filter(|_| depth > 1 && tried != *changes).map(|next| (next, tried)));
        }
        uncovered.iter().find_map(|(next, tried)| self.mend(next, tried, depth - 1))
    }
}

/// Every finding of a session with `changes` as a what-if, worst first.
pub fn check(session: &Arc<Session>, changes: &Changes) -> Result<Vec<Finding>> {
    let each =
        attempts(session).into_par_iter().map(|a| Trial::new(session, &a)?.findings(changes));
    let mut findings = each.collect::<Result<Vec<_>>>()?.concat();
    rank(&mut findings);
    Ok(findings)
}

/// Worst first, and then in order of time.
pub fn rank(findings: &mut [Finding]) {
    findings.sort_by(|a, b| b.severity.total_cmp(&a.severity).then(a.frame.cmp(&b.frame)));
}
