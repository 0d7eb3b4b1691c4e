//! The rules that the user has saved in `footwork.toml`. Each match of one is a finding.

use crate::base::coverage::Coverage;
use crate::base::group::{Circumstances, Scope};
use crate::base::{Attempt, AttemptKind, Cause, Finding, Harm, Plot, Progress, Subject, Symptom};
use crate::condition::{Condition, Match, Mistake, Names, search_all};
use crate::words::rounded;
use footwork_session::{Error, Result, SavedRule, Session};

const MATCH: Symptom = Symptom { key: "rule", noun: ["match", "matches"], harm: Harm::Miss };

/// A rule that flickers can match a million times in an hour. So many of the longest are kept.
const MOST_FINDINGS: usize = 10_000;

/// Adds to `coverage` what could not be checked. Empty if it was cancelled.
pub(super) fn findings(
    session: &Session,
    coverage: &mut Coverage,
    progress: &Progress,
) -> Result<Vec<Finding>> {
    let (rules, mut findings) = (session.intent().rules, Vec::new());
    if rules.is_empty() {
        return Ok(findings);
    }
    let Some(names) = Names::of(session, progress)? else { return Ok(findings) };
    let mut sound = Vec::new();
    for rule in &rules {
        match Condition::new(&rule.condition, &names) {
            Ok(condition) => sound.push((rule, condition)),
            Err(mistake) => coverage.refused_rules.push(refuse(rule, session, &mistake)),
        }
    }
    let conditions: Vec<_> = sound.iter().map(|(_, condition)| condition).collect();
    let all = search_all(session, &conditions, progress)?.unwrap_or_default();
    for ((rule, condition), mut matches) in sound.iter().zip(all) {
        let mut notes = condition.notes.clone();
        if matches.len() > MOST_FINDINGS {
            let count = matches.len();
            notes.push(format!("only the longest {MOST_FINDINGS} of {count} matches are findings"));
            matches.sort_by(|a, b| seconds(b).total_cmp(&seconds(a)));
            matches.truncate(MOST_FINDINGS);
        }
        let placed = |note| format!("{}: rule `{}`: {note}", session.name(), rule.name);
        coverage.rule_notes.extend(notes.iter().map(placed));
        findings.extend(matches.iter().map(|found| finding(rule, condition, found)));
    }
    Ok(findings)
}

fn refuse(rule: &SavedRule, session: &Session, mistake: &Mistake) -> Error {
    let mut cause = format!("cannot be checked in {}: {mistake}", session.name());
    if let Some(name) = &mistake.lacking {
        cause += &format!("; if a session may lack it, begin with `{name} is defined and`");
    }
    Error::new(&rule.place, cause)
}

fn seconds(found: &Match) -> f64 {
    found.times[1] - found.times[0]
}

fn finding(rule: &SavedRule, condition: &Condition, found: &Match) -> Finding {
    let &Match { actor, frames: frames @ [first, last], place, .. } = found;
    let length = match first == last {
        true => "in one frame".into(),
        false => format!("for {} s", rounded(seconds(found), 3)),
    };
    let what = format!("`{}` held {length}", rule.condition.trim());
    let because = match found.describe(condition) {
        values if values.is_empty() => format!("it began at {} s", rounded(found.times[0], 3)),
        values => format!("it began with {values}"),
    };
    let cause = Cause::new("unknown", "your rule", because);
    let cause = cause.shown_by(&[Plot::Travel, Plot::Height, Plot::Yaw]);
    // A second is a lot.
    let mut fault = MATCH.fault(first, &what, seconds(found) * 100.0, cause);
    if let footwork_session::Subject::Unit(unit) = found.subject {
        let (unit, name) = (Some(unit), found.who.to_string());
        fault.subject = Some(Subject { unit, name, place, spread: 0.0, frames });
        fault.plots = &[];
    }
    let (kind, label) = (AttemptKind::Movement, format!("rule {}", rule.name).into());
    let attempt = Attempt { actor, kind, label, start_frame: first, end_frame: Some(last) };
    let scope = Scope::Rule((&*rule.name).into());
    let circumstances = Circumstances { place: Some(place), scope, ..Circumstances::default() };
    Finding { circumstances, ..fault.into_finding(attempt) }
}
