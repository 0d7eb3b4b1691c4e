//! Whether a speed or a length has shifted, allowing for players who differ.
//!
//! Each actor gives one trimmed mean of logarithms, with Yuen's variance. The builds' actors are
//! then compared as in a random-effects meta-analysis, after DerSimonian and Laird.

use super::chance::Test;
use crate::base::normal::quantile;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// Fewer samples give no variance worth the name.
pub(super) const FEWEST: usize = 5;
/// The shares that are trimmed off below and above. The game sets how fast and how high a move
/// can go, whereas the slow and the low ones are the player's choice.
const TRIMMED: (f64, f64) = (0.4, 0.2);
/// However well a few players agree, others differ from them: by this share of the value, and by
/// this share of the spread of their own samples.
const PLAYERS_DIFFER: (f64, f64) = (0.02, 0.1);
/// The quantile that stands for the most that a move does.
const TOP: f64 = 0.9;
/// A smaller change, as a share of the value, does not matter.
const MATTERS: f64 = 0.05;

pub(super) struct Shift {
    /// The usual value in each build.
    pub values: [f64; 2],
    pub test: Test,
    pub matters: bool,
}

struct Estimate {
    mean: f64,
    variance: f64,
    freedom: f64,
}

/// From each build's actors' samples, which are positive. None if either has too few.
pub(super) fn shift(builds: [&[&[f64]]; 2]) -> Option<Shift> {
    let actors = builds.map(estimates);
    if actors.iter().any(Vec::is_empty) {
        return None;
    }
    let between = between_actors(&actors);
    let (mut means, mut variance, mut from_actors) = ([0.0; 2], 0.0, 0.0);
    for (mean, own) in means.iter_mut().zip(&actors) {
        let (own_mean, sum) = weighted_mean(own, between);
        *mean = own_mean;
        variance += 1.0 / sum;
        from_actors +=
            own.iter().map(|it| between / (sum * (it.variance + between)).powi(2)).sum::<f64>();
    }
    // Satterthwaite's degrees of freedom: what rests on a few actors is itself uncertain.
    let within: f64 = actors.iter().flatten().map(|it| it.freedom).sum();
    let among = (actors[0].len() + actors[1].len() - 2).max(1) as f64;
    let freedom = variance.powi(2)
        / ((variance - from_actors).powi(2) / within + from_actors.powi(2) / among);
    let change = means[1] - means[0];
    let t = Some(change.abs() / variance.sqrt()).filter(|t| t.is_finite())?;
    let p = 2.0 * StudentsT::new(0.0, 1.0, freedom).ok()?.sf(t);
    // More sprinting and less walking moves the mean, but not the top.
    let [old, new] = builds.map(|actors| quantile(actors.concat(), TOP));
    let matters = change.abs() >= MATTERS && (new / old).ln() * change.signum() >= MATTERS / 2.0;
    Some(Shift { values: means.map(f64::exp), test: Test { p, least: 0.0 }, matters })
}

/// Actors with too few samples of their own count as one.
fn estimates(actors: &[&[f64]]) -> Vec<Estimate> {
    let (own, few): (Vec<&[f64]>, Vec<_>) = actors.iter().partition(|it| it.len() >= FEWEST);
    let few = few.concat();
    own.into_iter().chain([&few[..]]).filter(|it| it.len() >= FEWEST).map(estimate).collect()
}

fn estimate(samples: &[f64]) -> Estimate {
    let logs = Vec::from_iter(samples.iter().map(|it| it.ln()));
    let (mut sorted, count) = (logs.clone(), logs.len() as f64);
    sorted.sort_by(f64::total_cmp);
    let kept = &sorted[(count * TRIMMED.0) as usize..logs.len() - (count * TRIMMED.1) as usize];
    let winsorised =
        Vec::from_iter(logs.iter().map(|it| it.max(kept[0]).min(kept[kept.len() - 1])));
    let centre = mean(&winsorised);
    let squares: f64 = winsorised.iter().map(|it| (it - centre).powi(2)).sum();
    let spread = squares / (count - 1.0) * (count / kept.len() as f64).powi(2);
    // A run that is like the one before it tells less than a new one would.
    let lagged: f64 = winsorised.windows(2).map(|it| (it[0] - centre) * (it[1] - centre)).sum();
    let correlation = if squares > 0.0 { (lagged / squares).clamp(0.0, 0.9) } else { 0.0 };
    let independent = count * (1.0 - correlation) / (1.0 + correlation);
    Estimate {
        mean: mean(kept),
        variance: spread * (1.0 / independent + PLAYERS_DIFFER.1.powi(2))
            + PLAYERS_DIFFER.0.powi(2),
        freedom: kept.len() as f64 - 1.0,
    }
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

/// With the sum of the weights.
fn weighted_mean(actors: &[Estimate], between: f64) -> (f64, f64) {
    let sum: f64 = actors.iter().map(|it| 1.0 / (it.variance + between)).sum();
    (actors.iter().map(|it| it.mean / (it.variance + between)).sum::<f64>() / sum, sum)
}

/// The variance among the actors of one build, beyond what their own variances explain.
fn between_actors(builds: &[Vec<Estimate>; 2]) -> f64 {
    let (mut excess, mut scale) = (0.0, 0.0);
    for actors in builds.iter().filter(|actors| actors.len() > 1) {
        let (mean, sum) = weighted_mean(actors, 0.0);
        let squares: f64 = actors.iter().map(|it| (it.mean - mean).powi(2) / it.variance).sum();
        excess += squares - (actors.len() - 1) as f64;
        scale += sum - actors.iter().map(|it| it.variance.powi(-2)).sum::<f64>() / sum;
    }
    if excess > 0.0 { excess / scale } else { 0.0 }
}
