//! Exact tests of counts, and the correction for making many tests.

use statrs::function::factorial::ln_binomial;

/// Other players explain rates that are this many times apart. It has a least value because a few
/// players may agree by chance, and a greatest because a new fault that only some players meet
/// would otherwise excuse itself.
const ALLOWED: (f64, f64) = (1.2, 3.0);

/// How often something happened to one actor, and in how many minutes or attempts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Count {
    pub events: usize,
    pub out_of: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Per {
    Minute,
    Attempt,
}

impl Count {
    pub(super) fn sum(all: &[Self]) -> Self {
        let events = all.iter().map(|it| it.events).sum();
        Self { events, out_of: all.iter().map(|it| it.out_of).sum() }
    }

    pub(super) fn rate(self) -> f64 {
        if self.out_of > 0.0 { self.events as f64 / self.out_of } else { 0.0 }
    }
}

/// A two-sided test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Test {
    pub p: f64,
    /// The lowest that any outcome could have given.
    pub least: f64,
}

/// Whether two rates, or the odds of two shares, are more than `allowed` times apart. Given the
/// sum of the events, the higher build's part is binomial for rates and, as in Fisher's exact
/// test, hypergeometric for shares.
pub(super) fn exact(builds: [Count; 2], per: Per, allowed: f64) -> Test {
    let [a, b] = builds;
    if a.out_of <= 0.0 || b.out_of <= 0.0 {
        return Test { p: 1.0, least: 1.0 };
    }
    let all = (a.events + b.events) as u64;
    // The chances that `own` has at least as many as it has, and as many as it could have.
    let tails = |own: Count, other: Count| {
        let ln_weight = |k: u64| match per {
            Per::Minute => ln_binomial(all, k) + k as f64 * (own.out_of / other.out_of).ln(),
            Per::Attempt => {
                ln_binomial(own.out_of as u64, k) + ln_binomial(other.out_of as u64, all - k)
            }
        };
        let ln_weights = Vec::from_iter((0..=all).map(|k| ln_weight(k) + k as f64 * allowed.ln()));
        let most = ln_weights.iter().copied().fold(f64::MIN, f64::max);
        let weights = Vec::from_iter(ln_weights.iter().map(|ln| (ln - most).exp()));
        let last = ln_weights.iter().rposition(|ln| ln.is_finite()).unwrap_or(0);
        let sum: f64 = weights.iter().sum();
        [weights[own.events..].iter().sum::<f64>() / sum, weights[last] / sum]
    };
    let (first, second) = (tails(a, b), tails(b, a));
    let [p, least] = [0, 1].map(|at| (2.0 * first[at].min(second[at])).min(1.0));
    Test { p, least }
}

/// How many times apart the builds' rates, or odds, may be through having other players: two
/// standard errors, from how much more each build's players differ than chance makes them.
pub(super) fn allowed_by_players(builds: [&[Count]; 2], per: Per) -> f64 {
    let (mut excess, mut information, mut concentration) = (0.0, 0.0, 0.0);
    for actors in builds {
        let all = Count::sum(actors);
        let rate = all.rate();
        let variance = if per == Per::Attempt { rate * (1.0 - rate) } else { rate };
        let actors = Vec::from_iter(actors.iter().filter(|it| it.out_of > 0.0));
        let own: f64 = actors.iter().map(|it| (it.out_of / all.out_of).powi(2)).sum();
        concentration += own;
        if variance > 0.0 {
            let off = |it: &&Count| (it.events as f64 - rate * it.out_of).powi(2) / it.out_of;
            excess += actors.iter().map(off).sum::<f64>() / variance - (actors.len() - 1) as f64;
            information += variance * all.out_of * (1.0 - own);
        }
    }
    // Pearson's statistic beyond its degrees of freedom gives the variance of the logarithm.
    let between = if information > 1e-9 { excess.max(0.0) / information } else { 0.0 };
    (2.0 * (between * concentration).sqrt()).exp().clamp(ALLOWED.0, ALLOWED.1)
}

/// Which tests hold, with a chance of at most `level` that any does so wrongly. This is Holm's
/// method, in which, after Tarone, tests with too few events ever to hold do not count.
pub(super) fn significant(tests: &[Test], level: f64) -> Vec<bool> {
    let mut holds = vec![false; tests.len()];
    loop {
        let open = Vec::from_iter((0..tests.len()).filter(|&at| !holds[at]));
        let able = |count: usize| {
            open.iter().filter(|&&at| tests[at].least <= level / count as f64).count()
        };
        let count = (1..=open.len()).find(|&count| able(count) <= count).unwrap_or(1);
        let new = Vec::from_iter(open.iter().filter(|&&at| tests[at].p <= level / count as f64));
        if new.is_empty() {
            return holds;
        }
        new.into_iter().for_each(|&at| holds[at] = true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(pairs: [(usize, f64); 2]) -> [Count; 2] {
        pairs.map(|(events, out_of)| Count { events, out_of })
    }

    #[test]
    fn the_exact_tests_give_the_chances_that_counting_gives() {
        let is_near = |test: Test, p: f64| (test.p - p).abs() < 1e-9;
        // Fisher's lady tasting tea: 17 of the 70 ways to pick four cups have three or more right.
        assert!(is_near(exact(counts([(1, 4.0), (3, 4.0)]), Per::Attempt, 1.0), 2.0 * 17.0 / 70.0));
        // Five events all fall in a third of the time.
        let short = counts([(0, 2.0), (5, 1.0)]);
        assert!(is_near(exact(short, Per::Minute, 1.0), 2.0 / 243.0));
        // At twice the rate, each is as likely to fall in either.
        assert!(is_near(exact(short, Per::Minute, 2.0), 2.0 / 32.0));
    }

    #[test]
    fn players_who_differ_allow_the_builds_to_differ_more() {
        let (alike, unlike) = (counts([(20, 1.0), (20, 1.0)]), counts([(10, 1.0), (30, 1.0)]));
        assert_eq!(allowed_by_players([&alike, &alike], Per::Minute), ALLOWED.0);
        assert!(allowed_by_players([&unlike, &unlike], Per::Minute) > 2.0);
    }

    #[test]
    fn many_tests_need_more_evidence_but_hopeless_ones_do_not_count() {
        let test = |p, least| Test { p, least };
        let hopeless = [test(0.02, 0.0), test(0.5, 0.5), test(0.5, 0.5)];
        assert_eq!(significant(&hopeless, 0.05), [true, false, false]);
        assert_eq!(significant(&hopeless.map(|it| test(it.p, 0.0)), 0.05), [false; 3]);
        let in_turn = [test(0.02, 0.0), test(0.001, 0.0), test(0.5, 0.0)];
        assert_eq!(significant(&in_turn, 0.05), [true, true, false]);
    }
}
