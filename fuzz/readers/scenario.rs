//! A parameter file or lines of `--set` laid over a scenario, or a whole scenario.

use super::{MOST_FRAMES, SCENARIOS, choice, examine, file, reopened, seed};
use footwork_analysis::export::{Syntax, everything};
use footwork_session::{Overlay, Result, Scenario, Starts, lay_over};

/// The first byte picks one of these, and one of the scenarios.
const PARAMETERS: usize = 0;
const SETS: usize = 1;
const WHOLE: usize = 2;

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (number, text) in SCENARIOS.iter().enumerate() {
        let settings = Scenario::parse("seed", text, &[]).unwrap().model.settings;
        let all = [Syntax::Toml, Syntax::Json].map(|syntax| everything(&settings, syntax).unwrap());
        seeds.extend(all.map(|all| seed(3 * number + PARAMETERS, all)));
        let sets = "style.default.stop_distance=90\nactor.hero.position.0=5\nseed=2";
        seeds.extend([seed(3 * number + SETS, sets), seed(3 * number + WHOLE, text)]);
    }
    seeds
}

pub fn read(bytes: &[u8]) -> Result<()> {
    let (choice, bytes) = choice(bytes);
    let (_folder, path) = file("fuzz.toml", bytes);
    let overlays: Vec<_> = match choice % 3 {
        PARAMETERS => vec![Overlay::read(&path)?],
        SETS => String::from_utf8_lossy(bytes)
            .lines()
            .map(Overlay::assignment)
            .collect::<Result<_>>()?,
        _ => return play(&Scenario::read(&path, &[])?),
    };
    let scenario = Scenario::parse("seed", SCENARIOS[choice / 3 % SCENARIOS.len()], &overlays)?;
    lay_over(&scenario.model.settings, &overlays, Starts::LeftOut, &mut Vec::new()).ok();
    play(&scenario)
}

pub(super) fn play(scenario: &Scenario) -> Result<()> {
    let mut simulation = scenario.start(None)?;
    while simulation.world().frame < MOST_FRAMES && scenario.advance(&mut simulation)? {}
    examine(&reopened(&*simulation.finish()?))
}
