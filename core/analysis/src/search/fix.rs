//! An attempt's findings, each with the first remedy that a what-if confirms.

use super::game_fix::GameFixes;
use super::trial::Trial;
use crate::base::{Fault, Finding, Progress, SoFar};
use crate::systems::network::SETTING_DIFFERS;
use crate::words::{in_game_units, whole};
use footwork_session::{Changes, Result, key, with_changes};
use footwork_sim::montage::{Easing, Lunge, Travel};

/// How many faults, one hidden behind another, a fix may mend together.
const MAX_FAULTS_PER_FIX: usize = 4;

impl Trial {
    /// The findings of the recorded attempt or, if there are `changes`, of their what-if.
    pub fn findings(&self, changes: &Changes) -> Result<Vec<Finding>> {
        let progress = Progress::default();
        let mut findings = self.findings_with_fixes(changes, &|_| true, &progress)?;
        if self.recorded().has_game() && !findings.is_empty() {
            let fixes = GameFixes::new(self.session(), changes, &progress)?;
            fixes.seek(&mut Vec::from_iter(&mut findings), &progress)?;
        }
        Ok(findings)
    }

    /// A fix is sought only for the faults that are `wanted`, and not where [`GameFixes`] will.
    pub(crate) fn findings_with_fixes(
        &self,
        changes: &Changes,
        wanted: &dyn Fn(&Fault) -> bool,
        progress: &Progress,
    ) -> Result<Vec<Finding>> {
        if let Some(described) = self.described_by(changes)? {
            return described.findings_with_fixes(&Changes::new(), wanted, progress);
        }
        let played = (!changes.is_empty()).then(|| self.what_if(changes)).transpose()?;
        let run = played.as_ref().unwrap_or(self.recorded());
        // Each what-if of an order simulates the whole crowd.
        let depth = match (&run.order, run.lunge()) {
            (Some(_), _) => 1,
            // A lunge's many remedies already combine what belongs together.
            (_, Some(_)) => 2,
            _ => MAX_FAULTS_PER_FIX,
        };
        let (faults, mut search) =
            (run.faults(), FixSearch { trial: self, progress, tried: Vec::new() });
        let findings = faults.iter().map(|fault| {
            let fault = rule_out_setting(self, fault.clone(), changes);
            let fix_sought = wanted(&fault) && !self.recorded().has_game();
            let fix =
                (fix_sought && self.is_trusted()).then(|| search.mend(&fault, changes, depth));
            let mut fix = fix.flatten().unwrap_or_default();
            let fix_sought = fix_sought && !(fix.is_empty() && progress.is_cancelled());
            fix.retain(|key, value| changes.get(key) != Some(value));
            let blamed_key = run.blamed_key(fault.frame, &faults);
            let advice = self.in_the_game(changes, &fix).or(fault.advice.clone());
            let (is_modelled, finding) =
                (self.is_trusted(), fault.into_finding(self.attempt().clone()));
            Finding { blamed_key, fix, fix_sought, advice, is_modelled, ..finding }
        });
        Ok(findings.collect())
    }

    /// A fix to a game's own law, in the game's units.
    fn in_the_game(&self, changes: &Changes, fix: &Changes) -> Option<String> {
        let recorded = self.recorded();
        let engine = recorded.game.as_ref()?.info.engine;
        if fix.is_empty()
            || recorded.lunge().is_none() && !fix.keys().all(|it| it.starts_with("locomotion."))
        {
            return None;
        }
        let entries = with_changes(recorded.settings(), changes).ok()?.entries();
        let each = entries.iter().filter_map(|entry| {
            let [old, new] = [&entry.value, fix.get(&key::of_entry(entry))?]
                .map(|it| in_game_units(entry.setting, it, engine));
            Some(format!("{} {old} → {new}", entry.setting.label))
        });
        let mut text = format!("In the game's units: {}.", each.collect::<Vec<_>>().join(", "));
        let mended =
            self.what_if(&changes.clone().into_iter().chain(fix.clone()).collect()).ok()?;
        let changed = |name: &str| fix.iter().find(|(key, _)| key.ends_with(name))?.1.number();
        // Other laws take the same path, and the game may have one of those.
        match recorded.lunge() {
            Some(Lunge { travel: Travel::ConstantSpeed, max_travel: None, .. })
                if changed(".speed").is_some() =>
            {
                text +=
                    " If the game limits its distance and not its time, raise that in proportion.";
            }
            Some(Lunge { easing: Easing::OutQuad, distance, .. })
                if let Some(new) = changed(".distance") =>
            {
                let more = whole(((new / distance).sqrt() * 100.0).ceil() - 100.0);
                text +=
                    &format!(" If the game has an impulse with friction, raise that by {more}%.");
            }
            _ => {}
        }
        text.extend(mended.guess.map(|why| format!(" This is a guess: {why}.")));
        Some(text)
    }
}

/// Seeks fixes for one attempt. Its faults often propose the same changes, which are played once.
struct FixSearch<'a> {
    trial: &'a Trial,
    progress: &'a Progress,
    /// Each with the first fault that its what-if has; none for changes that cannot be played.
    tried: Vec<(Changes, Option<Option<Fault>>)>,
}

impl FixSearch<'_> {
    /// `changes` and the first remedy whose what-if is sound. Where every remedy only uncovers
    /// another fault, that one's remedies are added in turn.
    fn mend(&mut self, fault: &Fault, changes: &Changes, depth: usize) -> Option<Changes> {
        let mut uncovered = Vec::new();
        for remedy in fault.remedies.iter().filter(|remedy| !remedy.is_empty()) {
            let mut tried = changes.clone();
            tried.extend(remedy.clone());
            match self.first_fault(&tried) {
                Some(None) => return Some(tried),
                Some(Some(next)) if depth > 1 && tried != *changes => uncovered.push((next, tried)),
                _ => {}
            }
        }
        uncovered.iter().find_map(|(next, tried)| self.mend(next, tried, depth - 1))
    }

    fn first_fault(&mut self, changes: &Changes) -> Option<Option<Fault>> {
        if let Some((_, known)) = self.tried.iter().find(|(tried, _)| tried == changes) {
            return known.clone();
        }
        // A remedy that is refused as a setting is no fix.
        let settings = with_changes(self.trial.recorded().settings(), changes);
        let goes_on = &mut |so_far: SoFar| !so_far.is_faulty && !self.progress.is_cancelled();
        let run = settings.and_then(|it| self.trial.runner.replay_watched(it.into(), goes_on));
        let fault = run.ok().map(|run| run.faults().into_iter().next());
        self.tried.push((changes.clone(), fault.clone()));
        fault
    }
}

/// A setting that differs is not to blame if the fault is just the same with it equal.
fn rule_out_setting(trial: &Trial, fault: Fault, changes: &Changes) -> Fault {
    let Some(equalise) = fault.remedies.last().filter(|_| fault.cause == SETTING_DIFFERS) else {
        return fault;
    };
    let equal = changes.clone().into_iter().chain(equalise.clone()).collect();
    let left = trial.what_if(&equal).map(|run| run.faults()).unwrap_or_default();
    let is_same = |other: &Fault| {
        other.symptom == fault.symptom && (other.severity - fault.severity).abs() < 1e-3
    };
    left.into_iter().find(is_same).unwrap_or(fault)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Run, Runner};
    use crate::fixtures::duel::duel;
    use footwork_sim::Settings;
    use std::sync::Arc;

    /// A game on which no setting has any effect.
    #[derive(Debug)]
    struct Deaf(Run);

    impl Runner for Deaf {
        fn recorded(&self) -> &Run {
            &self.0
        }

        fn can_replay(&self, _: &Settings) -> bool {
            true
        }

        fn replay(&self, _: Arc<Settings>) -> Result<Run> {
            Ok(self.0.clone())
        }

        fn distances_from_game(&self, _: &Run) -> Vec<f64> {
            Vec::new()
        }
    }

    #[test]
    fn a_remedy_is_a_fix_only_if_the_runner_confirms_it() {
        let mut trial = duel().window("mode=face_only").run().trial(0);
        let has_fix = |trial: &Trial| !trial.findings(&Changes::new()).unwrap()[0].fix.is_empty();
        assert!(has_fix(&trial));
        trial.runner = Arc::new(Deaf(trial.recorded().clone()));
        assert!(!has_fix(&trial));
    }
}
