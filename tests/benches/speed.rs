//! Prints the table of `docs/speed.md`: the waits that a user feels, each against its target.
//!
//! `cargo bench -- hour crowd` measures those parts alone, and `--ten` takes each at ten times its size.

#[path = "speed/archive.rs"]
mod archive;
#[path = "speed/assets.rs"]
mod assets;
#[path = "speed/clock.rs"]
mod clock;
#[path = "speed/crowd.rs"]
mod crowd;
#[path = "speed/duel.rs"]
mod duel;
#[path = "speed/game.rs"]
mod game;
#[path = "speed/hour.rs"]
mod hour;
#[path = "speed/jam.rs"]
mod jam;
#[path = "speed/learning.rs"]
mod learning;
#[path = "speed/stride.rs"]
mod stride;
#[path = "speed/timing.rs"]
mod timing;
#[path = "speed/traces.rs"]
mod traces;
#[path = "speed/traversal.rs"]
mod traversal;
#[path = "speed/what_ifs.rs"]
mod what_ifs;
#[path = "speed/window.rs"]
mod window;

/// The work, its target, and what was measured.
type Row = [String; 3];
/// Measures its rows at a multiple of their size.
type Part = fn(usize) -> Vec<Row>;

const PARTS: [(&str, Part); 14] = [
    ("what_ifs", what_ifs::rows),
    ("learning", learning::rows),
    ("game", game::rows),
    ("duel", duel::rows),
    ("hour", hour::rows),
    ("archive", archive::rows),
    ("assets", assets::rows),
    ("crowd", crowd::rows),
    ("jam", jam::rows),
    ("window", window::rows),
    ("traces", traces::rows),
    ("playtests", traces::archive_rows),
    ("traversal", traversal::rows),
    ("stride", stride::rows),
];

fn row(work: impl Into<String>, target: &str, measured: impl Into<String>) -> Row {
    [work.into(), target.into(), measured.into()]
}

fn main() {
    let (flags, named): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    if flags == [window::ALONE] {
        return window::print_timings(named[0].as_ref());
    }
    let scale = if flags.iter().any(|flag| flag == "--ten") { 10 } else { 1 };
    let known = PARTS.map(|(name, _)| name);
    assert!(
        named.iter().all(|name| known.contains(&&**name)),
        "the parts are {}",
        known.join(", ")
    );
    println!("| Work | Target | Measured |\n|---|---|---|");
    for (_, part) in
        PARTS.iter().filter(|(name, _)| named.is_empty() || named.iter().any(|each| each == name))
    {
        part(scale).iter().for_each(|row| println!("| {} |", row.join(" | ")));
    }
}
