//! Findings: bad outcomes, each with its cause and, where a what-if confirms one, a fix.

use super::attempt::Attempt;
use super::group::Circumstances;
use super::habit::HabitKind;
use super::measure::Plot;
use footwork_session::{Changes, Session, Timeline};
use footwork_sim::Settings;
use footwork_sim::crowd::UnitId;
use glam::DVec3;
use std::ops::RangeInclusive;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub symptom: &'static str,
    pub cause: &'static str,
    /// The outcome in a word or two, singular and plural, and the cause as a designer knows it.
    pub noun: [&'static str; 2],
    pub blame: &'static str,
    pub attempt: Attempt,
    /// Where it shows best.
    pub frame: usize,
    /// One sentence, with the measured value and the limit.
    pub message: String,
    /// What to change in the game, in words.
    pub advice: Option<String>,
    /// Those that show its evidence; empty where the plots of its attempt do.
    pub plots: &'static [Plot],
    /// The key of the setting that Why blames first for what led up to it, if any.
    pub blamed_key: Option<String>,
    /// Values that mend the attempt in a what-if; empty where no setting does.
    pub fix: Changes,
    /// False where [`check`] spared itself the search for one; [`Trial::findings`] never does.
    pub fix_sought: bool,
    /// What came of asking the game itself, in words.
    pub replay: Option<String>,
    /// Whether a replay that follows the attempt gave the cause.
    pub(crate) is_modelled: bool,
    /// For ranking: its whole part is the kind of harm, and the rest grows with the harm's size.
    pub severity: f64,
    /// For a finding among units.
    pub subject: Option<Subject>,
    pub circumstances: Circumstances,
    /// Why it looks to be by design, if it does. [`Review`] sorts those out.
    pub habit: Option<&'static HabitKind>,
}

/// The unit that shows a finding best, and where.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    /// None for one that failed to spawn.
    pub unit: Option<UnitId>,
    pub name: String,
    pub place: DVec3,
    /// How far from there the others in it are.
    pub spread: f64,
    /// The first and last frames of the episode.
    pub frames: [usize; 2],
}

impl Finding {
    /// The first and the last frame of this occurrence.
    pub fn frames(&self) -> [usize; 2] {
        let Attempt { start_frame, end_frame, .. } = self.attempt;
        let own = [start_frame, end_frame.unwrap_or(self.frame).max(self.frame)];
        self.subject.as_ref().map_or(own, |subject| subject.frames)
    }

    /// When it starts and ends, in seconds from the session's first frame.
    pub fn times(&self, timeline: &Timeline) -> [f64; 2] {
        let first = timeline.time_of(*timeline.frames().start());
        // Sums of `dt` carry noise far below a microsecond.
        self.frames().map(|frame| ((timeline.time_of(frame) - first) * 1e6).round() / 1e6)
    }

    /// Its frames and `margin` seconds on each side, as far as `reach` seconds from where it shows best.
    pub fn frames_around(
        &self,
        timeline: &Timeline,
        margin: f64,
        reach: f64,
    ) -> RangeInclusive<usize> {
        let ([start, end], best) =
            (self.frames().map(|frame| timeline.time_of(frame)), timeline.time_of(self.frame));
        let first = timeline.frame_at((start - margin).max(best - reach));
        let last = timeline.frame_at((end + margin).min(best + reach));
        first.min(self.frame)..=last.max(self.frame)
    }

    /// Where its unit or actor stood. An actor with no position is where it was last seen.
    pub fn position(&self, session: &Session) -> Option<DVec3> {
        let feet = |number| {
            let frame = session.frame(number).ok()?;
            frame.actors.get(self.attempt.actor).filter(|it| !it.absent).map(|it| it.position)
        };
        let since = self.frames()[0].min(self.frame).saturating_sub(1);
        let of_unit = self.subject.as_ref().map(|subject| subject.place);
        of_unit.or_else(|| (since..=self.frame).rev().find_map(feet))
    }

    /// Takes back its cause, for a `reason` that only the whole session shows.
    pub(crate) fn doubt(&mut self, reason: &str) {
        self.message += &format!(" But {reason}, so the cause is unknown.");
        (self.cause, self.blame, self.advice) = ("unknown", "cause unknown", None);
    }

    /// The name of its actor or unit.
    pub fn who<'a>(&'a self, settings: &'a Settings) -> &'a str {
        self.subject
            .as_ref()
            .map_or(settings.actor_name(self.attempt.actor), |subject| &subject.name)
    }
}

/// The kinds of bad outcome, the worst last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    /// It did its job, but looked wrong.
    Glitch = 1,
    /// It went where it should not.
    Intrusion = 2,
    Miss = 3,
}

impl Harm {
    pub(crate) fn is_of(self, severity: f64) -> bool {
        severity as u8 == self as u8
    }

    /// `size` is how far past its limit it went, in a unit in which 100 is a lot.
    pub(crate) fn severity(self, size: f64) -> f64 {
        let size = size.clamp(0.0, 1e9);
        f64::from(self as u8) + size / (size + 100.0)
    }
}
