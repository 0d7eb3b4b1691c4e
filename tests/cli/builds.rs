//! `compare`.

use crate::support::{DUEL, Ran, Scratch, assert_near, shared, short_glide};
use serde_json::{Value as Json, json};

/// A run in a straight line at 50 frames a second, which pops aside in every frame numbered `pops`.
fn run(actor: &str, seconds: usize, speed: usize, pops: usize) -> String {
    let row = |n: usize| {
        let aside = if n % pops == pops - 1 { 80 } else { 0 };
        format!("{},{actor},{},{aside},0\n", n as f64 / 50.0, n * speed / 50)
    };
    format!("time_s,actor,x_cm,y_cm,z_cm\n{}", (0..seconds * 50).map(row).collect::<String>())
}

const NEVER: usize = usize::MAX;

/// Forty swings on the spot, of which so many in every ten hit.
fn swings(hits: usize) -> String {
    let mut lines =
        vec![json!({"type": "header", "version": 1, "engine": "footwork", "reports_hits": true})];
    for n in 0..40 * 30 {
        let (time, hero) =
            (n as f64 / 30.0, json!({"name": "hero", "position": [0, 0, 0], "yaw": 0}));
        let actors = [hero, json!({"name": "dummy", "position": [120, 0, 0], "yaw": 180})];
        lines.push(json!({"type": "frame", "time": time, "actors": actors}));
        let event = match n % 30 {
            5 => "attack",
            12 if n / 30 % 10 < hits => "hit",
            20 => "attack_end",
            _ => continue,
        };
        lines.push(json!({"type": "event", "time": time, "actor": "hero", "event": event, "move": "jab", "target": "dummy"}));
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn changes(report: &Json) -> usize {
    ["groups", "moves"].iter().map(|list| report[list].as_array().unwrap().len()).sum()
}

#[test]
fn folders_with_other_actors_and_lengths_are_compared_by_rate() {
    let scratch = Scratch::new();
    scratch.write("old/a.csv", run("ann", 60, 400, 1000));
    scratch.write("old/b.csv", run("bob", 40, 400, 1000));
    scratch.write("longer.csv", run("cy", 400, 400, 1000));
    scratch.write("worse.csv", run("cy", 100, 400, 130));
    assert_eq!(changes(&scratch.run("compare old longer.csv --json").exits(0).json()), 0);

    let report = scratch.run("compare old worse.csv --json").exits(1).json();
    let group = &report["groups"][0];
    assert_eq!([&report["worse"], &group["change"]], [&json!(true), &json!("more_frequent")]);
    assert_near(&group["old"]["out_of"], 100.0 / 60.0, 0.01);
    scratch.run("compare worse.csv old").exits(0).prints("Less frequent: ");
}

#[test]
fn another_speed_is_reported_and_fails_only_when_strict() {
    let scratch = Scratch::with("old.csv", run("ann", 30, 400, NEVER));
    scratch.write("new.csv", run("bob", 40, 500, NEVER));
    scratch.run("compare old.csv new.csv").exits(0).prints("from 400 to 500 cm/s (+25%)");
    scratch.run("compare old.csv new.csv --strict").exits(1);
    scratch.run("compare old.csv old.csv --strict").exits(0).prints("nothing changed");
}

#[test]
fn a_lower_hit_rate_is_a_regression_and_a_higher_one_is_not() {
    let scratch = Scratch::with("nine.jsonl", swings(9));
    scratch.write("eight.jsonl", swings(8));
    scratch.write("four.jsonl", swings(4));
    scratch.run("compare nine.jsonl four.jsonl").exits(1).prints("from 90% to 40%");
    scratch.run("compare four.jsonl nine.jsonl --strict").exits(0).prints("More hits: jab");
    scratch.run("compare nine.jsonl eight.jsonl").exits(0).prints("nothing changed");
}

#[test]
fn a_miss_with_a_known_cause_is_new_unless_it_is_intended() {
    let scratch = Scratch::with("good.toml", DUEL);
    scratch.write("bad.toml", short_glide());
    scratch.run("run bad.toml -o bad.mcap").exits(0);
    scratch
        .run("compare good.toml bad.mcap")
        .exits(1)
        .prints("New: lands_short/speed_limit in slash");
    scratch.run("compare bad.mcap good.toml").exits(0).prints("Gone: lands_short");
    scratch.write("footwork.toml", "intended = ['lands_short/speed_limit']");
    scratch.run("compare good.toml bad.mcap").exits(0);
}

#[test]
fn a_build_that_cannot_be_read_whole_is_refused() {
    let scratch = Scratch::with("old.toml", DUEL);
    scratch.write("new/fine.toml", DUEL);
    scratch.write("new/torn.mcap", "not a recording");
    scratch.write("empty/notes.txt", "");
    scratch.write("once.csv", "time_s,actor,x_cm,y_cm,z_cm\n0,a,0,0,0\n1,b,0,0,0\n");
    for (new, named) in [
        ("new", "torn.mcap"),
        ("empty", "empty"),
        ("gone.csv", "gone.csv"),
        ("once.csv", "once.csv"),
    ] {
        scratch.run(&format!("compare old.toml {new}")).refuses(&[named]);
    }
}

#[test]
#[ignore = "reads ../shared/cases"]
fn each_reported_bug_is_a_regression_and_its_mending_is_not() {
    let files = std::fs::read_dir(shared("cases")).unwrap().map(|it| it.unwrap().path());
    let bad = files.map(|it| it.display().to_string()).filter(|it| it.ends_with(".bad.jsonl"));
    let (bad, scratch) = (Vec::from_iter(bad), Scratch::new());
    assert!(bad.len() > 20);
    for bad in bad {
        let good = bad.replace(".bad.", ".good.");
        Ran::of(scratch.command(&["compare", &good, &bad])).exits(1);
        Ran::of(scratch.command(&["compare", &bad, &good])).exits(0).prints("Gone: ");
    }
}

/// Each shipped game's trace, and the `[import]` table for it.
const GAMES: [(&str, &str); 8] = [
    ("qw_4on4.csv", "units = 'in'\norigin = 'center'\nradius = 40"),
    ("qw_duel.csv", "units = 'in'\norigin = 'center'\nradius = 40"),
    ("hl2dm.csv", "fps = 66.667\nunits = 'in'\nradius = 40"),
    ("rocketleague.csv", "engine = 'unreal'\norigin = 'feet'\nradius = 42"),
    ("rocketleague_held.csv", "engine = 'unreal'\norigin = 'feet'\nradius = 42"),
    ("melee.csv", "fps = 60\nscale = 10\nup = 'y'"),
    ("freedoom.csv", "fps = 35\nunits = 'in'\nradius = 40"),
    ("melee_attacks.jsonl", ""),
];

/// A folder with the halves of a match in `a` and `b`, and the text of the second.
fn halves((file, import): (&str, &str)) -> (Scratch, String) {
    let text = std::fs::read_to_string(shared(&format!("data/games/{file}"))).unwrap();
    let time = |line: &str| match serde_json::from_str::<Json>(line) {
        Ok(line) => line["time"].as_f64(),
        Err(_) => line.split(',').next()?.parse().ok(),
    };
    let times = Vec::from_iter(text.lines().filter_map(time));
    let middle = times[0].midpoint(times[times.len() - 1]);
    let [first, second] = [true, false].map(|is_first| {
        let own = text.lines().filter(|line| time(line).is_none_or(|it| (it < middle) == is_first));
        own.map(|line| format!("{line}\n")).collect::<String>()
    });
    let scratch = Scratch::with("footwork.toml", format!("[import]\n{import}"));
    scratch.write(&format!("a/{file}"), first);
    scratch.write(&format!("b/{file}"), &second);
    (scratch, second)
}

#[test]
#[ignore = "reads ../shared/data/games"]
fn the_halves_of_a_real_match_are_equal() {
    for game in GAMES {
        let (scratch, _) = halves(game);
        for line in ["compare a b", "compare b a"] {
            scratch.run(line).exits(0).prints("nothing changed");
        }
    }
}

#[test]
#[ignore = "reads ../shared/data/games"]
fn changes_planted_in_half_of_a_real_match_are_found() {
    // `change` gets each row's number and its x, y and z.
    let planted = |game: (&str, &str), change: &dyn Fn(usize, [f64; 3]) -> [f64; 3]| {
        let (scratch, text) = halves(game);
        let rows = text.lines().enumerate().map(|(n, line)| {
            let mut cells = Vec::from_iter(line.split(',').map(String::from));
            if n > 0 {
                let changed = change(n, [2, 3, 4].map(|at| cells[at].parse().unwrap()));
                cells.splice(2..5, changed.map(|it| it.to_string()));
            }
            cells.join(",") + "\n"
        });
        scratch.write(&format!("b/{}", game.0), rows.collect::<String>());
        scratch.run("compare a b")
    };
    for game in [GAMES[0], GAMES[1], GAMES[2], GAMES[6]] {
        planted(game, &|_, [x, y, z]| [1.2 * x, 1.2 * y, z]).prints("Faster: ");
        planted(game, &|n, [x, y, z]| [x + if n % 101 == 0 { 60.0 } else { 0.0 }, y, z]).exits(1);
    }
    for game in [GAMES[0], GAMES[1]] {
        planted(game, &|_, [x, y, z]| [x, y, 1.2 * z]).prints("Higher: jump");
    }
    let (scratch, text) = halves(GAMES[7]);
    let misses = text.lines().filter(|line| !line.contains(r#""event":"hit""#));
    scratch
        .write("b/melee_attacks.jsonl", misses.map(|line| format!("{line}\n")).collect::<String>());
    scratch.run("compare a b").exits(1).prints("Fewer hits: ");
}
