use super::*;
use crate::base::Progress;
use footwork_session::{Scenario, Session};
use proptest::prelude::*;
use std::sync::{Arc, LazyLock};

/// One second at 60 frames a second. The hero moves 100 cm along x, and the dummy stands.
static STROLL: LazyLock<(Arc<Session>, Names)> = LazyLock::new(|| {
    let text = "seconds = 1\n[actor.hero]\nposition = [0, 0, 0]\nvelocity = [100, 0, 0]\n\
        [actor.dummy]\nposition = [0, 500, 0]\nteam = 1";
    let session = Scenario::parse("stroll.toml", text, &[]).unwrap().run(None).unwrap();
    let names = Names::of(&session, &Progress::default()).unwrap().unwrap();
    (session, names)
});

fn found(typed: &str) -> Vec<String> {
    let condition = Condition::new(typed, &STROLL.1).unwrap_or_else(|it| panic!("{typed}: {it}"));
    let all = search(&STROLL.0, &condition, &Progress::default()).unwrap().unwrap();
    all.iter().map(|it| format!("{} {}-{}", it.who, it.frames[0], it.frames[1])).collect()
}

#[test]
fn each_way_to_say_that_the_hero_is_between_frames_30_and_45_finds_that_stretch() {
    for typed in [
        "x > 49 and x < 76",
        "49 < x < 76",
        "x>49&&!(x>=76||y==500)",
        "not x <= 49 and not (x >= 76 or team == 1.0)",
        "abs(x - 62.5) < 13 and grounded and alive == true",
        "-x * 2 < -98 and max(x, 1) / 2 < sqrt(38 ** 2)",
        "actor == 'hero' and time >= 0.5 and time <= 0.75",
        "actor in [\"hero\"] and frame // 1 >= 30.0 and frame % 100 <= 45",
        "\"ero\" in actor and actor not in ('dummy', '&& (') and 30 <= frame <= 45",
        "montage != 'roll' and move is not defined and 49 < x < 76",
    ] {
        assert_eq!(found(typed), ["hero 30-45"], "{typed}");
    }
    assert_eq!(found("frame in [1, 2, 4] and team"), ["dummy 1-2", "dummy 4-4"]);
}

#[test]
fn a_number_that_is_missing_satisfies_neither_a_comparison_nor_its_opposite() {
    for typed in ["montage_time < 1", "not montage_time < 1", "montage_time != 1", "0 / 0 != 1"] {
        assert_eq!(found(typed), [""; 0], "{typed}");
    }
    assert_eq!(found("montage_time < 1 or y > 0"), ["dummy 0-60"]);
    assert_eq!(found("not (montage_time < 1 and y > 0)"), ["hero 0-60"]);
}

#[test]
fn a_mistake_is_refused_with_its_column_and_cause() {
    for (typed, column, cause) in [
        ("x > 1 && sped > 900", 10, "no `sped`; the nearest name is `speed`"),
        ("state == 'dash'", 1, "no `state`"),
        ("actor == hero", 10, "write \"hero\""),
        ("actor == 'é' or 'dummy'", 17, "expected a comparison"),
        ("speed == 'fast'", 10, "\"fast\" is text"),
        ("x > 0 and actor > 3", 11, "`actor` is text"),
        ("actor == speed", 10, "`speed` is a number"),
        ("speed + 1", 1, "expected a comparison"),
        ("speed = 900", 7, "`==`"),
        ("speed > 900 AND x > 0", 13, "expected `and`"),
        ("speed >", 7, "end of input"),
        ("actor == 'hero", 10, "never closed"),
        ("range(9) > 1", 1, "the functions are"),
        (" ", 1, "empty"),
        (&"(".repeat(900), 17, "16 deep"),
        (&"!".repeat(900), 101, "100 operators"),
        (&"1+".repeat(400), 202, "100 operators"),
        (&"x > 1 or ".repeat(100_000), 1001, "1000 characters"),
    ] {
        let mistake = Condition::new(typed, &STROLL.1).unwrap_err();
        assert!(
            mistake.column == column && mistake.cause.contains(cause),
            "{typed:.40}: {mistake}"
        );
    }
}

#[test]
fn the_deepest_conditions_that_are_allowed_fit_the_main_stack_of_windows() {
    let deep = || {
        for typed in [
            format!("{}y > 0", "!".repeat(98)),
            format!("{}y > 0", "-".repeat(98)),
            format!("{}y > 0", "0+".repeat(99)),
            format!("{}{}y > 0{}", "(".repeat(16), "!".repeat(82), ")".repeat(16)),
        ] {
            assert_eq!(found(&typed), ["dummy 0-60"]);
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(deep).unwrap().join().unwrap();
}

#[test]
fn a_text_that_never_occurs_is_noted() {
    let notes = |typed| Condition::new(typed, &STROLL.1).unwrap().notes;
    let expected = "`actor` is never \"Hero\" in this session; the nearest is \"hero\"";
    assert_eq!(notes("actor in ['dummy', 'Hero']"), [expected]);
    assert_eq!(notes("'orc' in actor").len(), 1);
    assert!(notes("actor != 'hero' and 'umm' in actor").is_empty());
}

#[test]
fn a_cancelled_search_gives_nothing() {
    let (condition, progress) = (Condition::new("x > 0", &STROLL.1).unwrap(), Progress::default());
    progress.cancel();
    assert_eq!(search(&STROLL.0, &condition, &progress).unwrap(), None);
}

proptest! {
    #[test]
    fn a_mistake_lies_within_what_was_typed(
        typed in r#"(x|actor|and|not|in|is|defined|abs|if|1|1e999|0x|[-+*/%<>=!&|.,:~ (){}\[\]'"\\é#]){1,12}"#,
    ) {
        match Condition::new(&typed, &STROLL.1) {
            Ok(condition) => drop(search(&STROLL.0, &condition, &Progress::default()).unwrap()),
            Err(mistake) => prop_assert!((1..=typed.chars().count()).contains(&mistake.column)),
        }
    }
}
