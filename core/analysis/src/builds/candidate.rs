//! Matches the findings of two builds by what they are, and counts them.

use super::chance::{Count, Per};
use super::playtest::{Occurrence, Playtest};
use crate::base::group::{Scope, assign_scopes};
use crate::base::{Attempt, AttemptKind, Finding};
use footwork_sim::{ActorId, Name};
use std::collections::{BTreeMap, HashMap, HashSet};

/// An actor's findings within this many seconds count once, since one brings on the next.
const BOUT: f64 = 2.0;
/// Stands for the symptom where one fault shows as several, such as pops and teleports.
const ANY: &str = "all faults of movement";

/// What findings share across builds. Causes do not part the occurrences of a habit.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Identity {
    pub symptom: &'static str,
    pub cause: Option<&'static str>,
    pub habit: Option<&'static str>,
    pub kind: AttemptKind,
    /// Of an attack's move, or of a saved rule.
    label: Option<Name>,
}

impl Identity {
    fn of(Occurrence { finding, habit, .. }: &Occurrence) -> Self {
        let Attempt { kind, label, .. } = &finding.attempt;
        Self {
            symptom: finding.symptom,
            cause: habit.is_none().then_some(finding.cause),
            habit: *habit,
            kind: *kind,
            label: (*kind == AttemptKind::Attack || finding.rule().is_some())
                .then(|| label.clone()),
        }
    }

    pub(super) fn per(&self) -> Per {
        if self.kind == AttemptKind::Movement { Per::Minute } else { Per::Attempt }
    }

    /// Each actor's minutes, or its attempts that could have had such a finding.
    pub(super) fn chances(&self, playtest: &Playtest) -> BTreeMap<ActorId, Count> {
        let mut all = BTreeMap::<_, Count>::new();
        if self.per() == Per::Minute {
            for (&actor, seconds) in &playtest.seconds {
                all.entry(actor).or_default().out_of = seconds / 60.0;
            }
        }
        for Attempt { actor, kind, label, .. } in &playtest.attempts {
            if *kind == self.kind && self.label.as_ref().is_none_or(|own| own == label) {
                all.entry(*actor).or_default().out_of += 1.0;
            }
        }
        all
    }
}

pub(super) struct Member {
    pub build: usize,
    pub playtest: usize,
    pub occurrence: Occurrence,
}

/// All findings of one identity, or the `part` of them in one state or place.
pub(super) struct Candidate<'a> {
    pub identity: Identity,
    pub part: Option<Scope>,
    pub members: Vec<&'a Member>,
}

/// Both builds' occurrences, worst first, and grouped anew so that a place has one name in both.
pub(super) fn pooled(builds: [&[Playtest]; 2]) -> Vec<Member> {
    let mut all = Vec::new();
    for (build, playtests) in builds.into_iter().enumerate() {
        for (playtest, own) in playtests.iter().enumerate() {
            let each = own.occurrences.iter().cloned();
            all.extend(each.map(|occurrence| Member { build, playtest, occurrence }));
        }
    }
    all.sort_by(|a, b| b.occurrence.finding.severity.total_cmp(&a.occurrence.finding.severity));
    for Member { occurrence, .. } in &mut all {
        occurrence.finding.circumstances.kind = None;
    }
    let findings = all.iter_mut().map(|it| &mut it.occurrence).filter(|it| it.habit.is_none());
    assign_scopes(findings.map(|it| &mut it.finding));
    all
}

/// Each whole comes before its parts.
pub(super) fn candidates(all: &[Member]) -> Vec<Candidate<'_>> {
    let mut wholes = BTreeMap::<_, Vec<_>>::new();
    all.iter().for_each(|it| wholes.entry(Identity::of(&it.occurrence)).or_default().push(it));
    let mut candidates = Vec::new();
    for (identity, members) in wholes {
        let mut parts: Vec<Candidate> = Vec::new();
        for member in members.iter().filter(|_| identity.per() == Per::Minute) {
            let part = Some(member.occurrence.finding.circumstances.scope.clone());
            match parts.iter_mut().find(|known| known.part == part) {
                Some(known) => known.members.push(member),
                None => parts.push(Candidate {
                    identity: identity.clone(),
                    part,
                    members: vec![member],
                }),
            }
        }
        parts.retain(|it| it.part != Some(Scope::Anywhere) && it.members.len() < members.len());
        candidates.push(Candidate { identity, part: None, members });
        candidates.extend(parts);
    }
    candidates
}

/// All findings of movement as one, if they are of several groups.
pub(super) fn everything(all: &[Member]) -> Option<Candidate<'_>> {
    let is_counted = |it: &&Member| {
        it.occurrence.habit.is_none() && it.occurrence.finding.attempt.kind == AttemptKind::Movement
    };
    let members = Vec::from_iter(all.iter().filter(is_counted));
    let first = Identity::of(&members.first()?.occurrence);
    let is_mixed = members.iter().any(|it| Identity::of(&it.occurrence) != first);
    let identity = Identity { symptom: ANY, cause: None, ..first };
    is_mixed.then_some(Candidate { identity, part: None, members })
}

impl<'a> Candidate<'a> {
    /// A short playtest learns no habit, so its findings may be the same thing as a longer one's
    /// habit. These are the other build's occurrences that this has put in another group.
    pub(super) fn sorted_otherwise(&self, all: &'a [Member]) -> Vec<&'a Member> {
        let symptoms =
            HashSet::<_>::from_iter(self.members.iter().map(|it| it.occurrence.finding.symptom));
        let alike = all.iter().filter(|it| symptoms.contains(it.occurrence.finding.symptom));
        let (habits, findings): (Vec<_>, Vec<_>) =
            alike.partition(|it| it.occurrence.habit.is_some());
        let Some(learnt) = habits.first().map(|it| it.build) else { return Vec::new() };
        let is_unlearnt = |it: &&Member| it.build != learnt;
        if habits.iter().any(is_unlearnt) {
            return Vec::new();
        }
        match self.identity.habit {
            Some(_) => findings.into_iter().filter(is_unlearnt).collect(),
            None if !self.members.iter().any(is_unlearnt) || self.has_cause() => Vec::new(),
            None if self.part.is_none() => habits,
            None => {
                let name = self.name(&self.members[0].occurrence.finding);
                habits.into_iter().filter(|it| it.occurrence.finding.fits(&name)).collect()
            }
        }
    }

    /// A saved rule counts as one, being the user's own word that this is a fault.
    pub(super) fn has_cause(&self) -> bool {
        let is_rule = self.members[0].occurrence.finding.rule().is_some();
        self.identity.cause.is_some_and(|cause| cause != "unknown" || is_rule)
    }

    /// For each actor of `playtests`, the bouts or the attempts that `members` make.
    pub(super) fn counts(
        &self,
        playtests: &[Playtest],
        members: impl Iterator<Item = &'a Member>,
    ) -> Vec<Count> {
        let mut chances = Vec::from_iter(playtests.iter().map(|it| self.identity.chances(it)));
        let mut members = Vec::from_iter(members);
        members.sort_by(|a, b| a.occurrence.time.total_cmp(&b.occurrence.time));
        let (mut bouts, mut failed) = (HashMap::new(), HashSet::new());
        for Member { playtest, occurrence: Occurrence { finding, time, .. }, .. } in members {
            let count = chances[*playtest].entry(finding.attempt.actor).or_default();
            if self.identity.per() == Per::Attempt {
                count.events += usize::from(failed.insert((playtest, &finding.attempt)));
                count.out_of = count.out_of.max(count.events as f64);
                continue;
            }
            let since = bouts.entry((playtest, finding.attempt.actor)).or_insert(f64::MIN);
            if time - *since >= BOUT {
                (*since, count.events) = (*time, count.events + 1);
            }
        }
        chances.into_iter().flat_map(BTreeMap::into_values).collect()
    }

    /// With the state or the place, if all of it has the same.
    pub(super) fn name(&self, worst: &Finding) -> String {
        let scope = &worst.circumstances.scope;
        let is_shared =
            self.members.iter().all(|it| it.occurrence.finding.circumstances.scope == *scope);
        let scope = if is_shared { scope.clone() } else { Scope::Anywhere };
        match self.identity.cause {
            None => self.identity.symptom.into(),
            Some(_) => worst.key_in(scope).to_string(),
        }
    }
}
