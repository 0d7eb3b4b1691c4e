use crate::support::{DUEL, Ran, Scratch, short_glide};

/// Five misses, the worst last, and one sound attack.
fn playtests() -> Scratch {
    let scratch = Scratch::with("tests/sound.toml", DUEL);
    for x in [600, 610, 620, 630, 640] {
        scratch
            .write(&format!("tests/{x}.toml"), short_glide().replace("600, 0", &format!("{x}, 0")));
    }
    scratch
}

#[test]
fn findings_are_grouped_with_the_worst_three_unless_all_are_asked_for() {
    let scratch = playtests();
    let ran = scratch.run("check tests").exits(1).prints("5 misses from `slash`: Fixed Speed");
    let ran = ran.prints("tests/640.toml").prints("and 2 more").prints("5 findings in 6 sessions");
    assert_eq!(ran.out.matches("fix: --set").count(), 3);
    assert!(!ran.out.contains("600.toml") && ran.err.is_empty());
    assert_eq!(scratch.run("check tests --all").out.matches("fix: --set").count(), 5);
}

#[test]
fn the_output_does_not_depend_on_the_number_of_threads() {
    let scratch = playtests();
    for name in ["a", "b", "c"] {
        scratch.write(&format!("tests/{name}.mcap"), "nonsense");
        scratch.write(&format!("tests/{name}.toml"), short_glide());
    }
    let [one, many] = ["1", "7"].map(|threads| {
        let mut command = scratch.command(&["check", "tests", "--all", "--junit", "out.xml"]);
        command.env("RAYON_NUM_THREADS", threads);
        let ran = Ran::of(command).exits(2).prints("8 findings in 9 sessions");
        (ran.out, ran.err, scratch.read("out.xml"))
    });
    assert_eq!(one, many);
}

#[test]
fn junit_has_a_suite_for_each_file_and_stays_valid_whatever_the_names() {
    let odd = short_glide().replace("actor.hero", "actor.\"hero\"");
    let scratch =
        Scratch::with("tests/a & b.toml", odd.replace("\"hero\"", r#""<h\u0001\uFFFF\"]]>""#));
    scratch.write("tests/broken.mcap", "nonsense");
    scratch.write("tests/sound.toml", DUEL);
    scratch.run("check tests --junit out.xml").exits(2);
    let text = String::from_utf8(scratch.read("out.xml")).unwrap();
    let xml = roxmltree::Document::parse(&text).unwrap();
    let all = |tag| xml.descendants().filter(|node| node.has_tag_name(tag)).collect::<Vec<_>>();
    let counts = ["testsuite", "testcase", "failure", "error"].map(|tag| all(tag).len());
    assert_eq!(counts, [3, 3, 1, 1]);
    let totals =
        ["tests", "failures", "errors"].map(|key| xml.root_element().attribute(key).unwrap());
    assert_eq!(totals, ["3", "1", "1"]);
    assert!(all("testsuite")[0].attribute("name").unwrap().ends_with("a & b.toml"));
    assert!(all("testcase")[0].attribute("name").unwrap().starts_with(r#"<h\u{1}\u{ffff}"]]>"#));
    assert!(all("failure")[0].text().unwrap().contains("fix: --set"));
    assert!(all("error")[0].attribute("message").unwrap().contains("broken.mcap"));

    scratch.run("check tests --junit tests/../tests/sound.toml").refuses(&["it is the input"]);
    assert_eq!(scratch.read("tests/sound.toml"), DUEL.as_bytes());
}

#[test]
fn a_parameter_file_is_passed_over_in_a_folder_but_refused_by_name() {
    let scratch = Scratch::with("tests/sound.toml", DUEL);
    scratch.run("export tests/sound.toml -o tests/tuned.toml").exits(0);
    let ran = scratch.run("check tests").exits(0).prints("0 findings in 1 session");
    assert!(ran.err.contains("tuned.toml: passed over"));
    scratch.write("only/tuned.toml", "[style.default]\nstop_distance = 90");
    scratch.run("check only/tuned.toml").refuses(&["tuned.toml"]);
    scratch.run("check only").refuses(&["no recording or scenario"]);
}

#[test]
fn a_set_applies_to_the_sessions_that_have_its_move_and_is_refused_if_none_has() {
    let scratch = Scratch::with("tests/slash.toml", DUEL);
    scratch.write("tests/jab.toml", DUEL.replace("slash", "jab"));
    scratch.run("run tests/jab.toml -o tests/jab.mcap").exits(0);
    let ran = scratch.run("check tests --json --set move.slash.stop_distance=250").exits(1);
    assert!(ran.err.contains("applies to 1 of 3 sessions"), "{}", ran.err);
    assert!(ran.json().as_array().unwrap().iter().all(|finding| finding["move"] == "slash"));
    scratch
        .run("check tests --set move.slsh.stop_distance=250")
        .refuses(&["no move is named `slsh`"]);
}
