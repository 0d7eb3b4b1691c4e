//! What the workbench does otherwise in a long recording.

use super::*;
use crate::state::{Alert, Checking, LogCommand, PlaybackCommand, SelectCommand, Workbench};
use footwork_analysis::Trial;

/// The short glide, with a second jab 5 s before the end and four more who stand by.
fn long_glide(seconds: usize) -> TempDir {
    let late = format!(r#"}}, {{ at = {}, actor = "hero", attack = "jab" }}]"#, seconds - 5);
    let others = (1..=4).map(|n| format!("actor.a{n}.position = [0, {}, 0]\n", 2000 * n));
    let start = format!("seconds = {seconds}\nlevel.floor = 20000\n{}", others.collect::<String>());
    let text = SHORT_GLIDE.replace("seconds = 1.5", &start).replace("}]", &late);
    recorded(&text)
}

fn recorded(scenario: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("glide.mcap");
    Scenario::parse("glide.toml", scenario, &[]).unwrap().run(Some(&file)).unwrap();
    folder
}

#[test]
fn a_long_recording_is_skimmed_and_its_whole_log_is_read_only_on_request() {
    let mut bench = bench_in(&long_glide(610));
    let late = 605 * 60;
    let last_line = |bench: &Workbench| bench.log.line(bench.log.counts().0 - 1).frame;
    bench.apply(PlaybackCommand::Seek(30));
    bench.advance(1.0);
    assert!(bench.log.is_partial() && last_line(&bench) < 60);

    bench.apply(PlaybackCommand::Seek(31));
    assert!(!bench.playback.is_skimming() && bench.what_if.runs.is_some());
    bench.apply(PlaybackCommand::Seek(late + 30));
    assert!(bench.what_if.runs.is_none());
    assert_eq!(bench.playback.history(&bench.view, bench.edits.settings()), late + 30..=late + 30);
    bench.advance(1.0);
    assert!(
        bench.what_if.runs.as_ref().unwrap().recorded().attempt.start_frame.abs_diff(late) <= 1
    );
    assert!(bench.log.line(0).frame >= late);

    bench.apply(LogCommand::ReadAll);
    bench.wait_until_idle();
    assert!(bench.log.line(0).frame < 60 && last_line(&bench) >= late);
}

#[test]
fn damage_that_shows_after_opening_is_a_warning_and_the_rest_is_checked() {
    let text = SHORT_GLIDE.replace("seconds = 1.5", "seconds = 41");
    let jabs: String = (1..40)
        .map(|at| format!(r#", {{ at = {at}.5, actor = "hero", attack = "jab" }}"#))
        .collect();
    let folder = recorded(&text.replace("}]", &format!("}}{jabs}]")));
    let file = folder.path().join("glide.mcap");
    let session = Session::open(&file).unwrap();
    let intact = footwork_analysis::attempts(&session).len();
    let mut bytes = std::fs::read(&file).unwrap();
    let (from, to) = (bytes.len() / 2, bytes.len() * 6 / 10);
    bytes[from..to].fill(0x55);
    std::fs::write(&file, bytes).unwrap();

    let bench = bench_on(session);
    let Some(Alert::Warning(text)) = &bench.notices.alert else {
        panic!("{:?}", bench.notices.alert)
    };
    let gaps = bench.session().gaps();
    assert!(!gaps.is_empty() && gaps.iter().all(|gap| text.contains(&gap.to_string())), "{text}");
    assert_eq!(bench.findings.checking(&bench.jobs), Checking::Done);
    assert!(bench.sessions.attempts.len() < intact);
    assert_eq!(bench.proofs.corpus().unwrap().baselines.len(), bench.sessions.attempts.len());
    assert!(bench.findings.all.iter().any(|found| found.symptom == "lands_short"));
}

#[test]
fn selecting_a_finding_seeks_the_fix_that_checking_spared() {
    let mut bench = bench_in(&recorded_glide());
    let trial = Trial::new(bench.session(), &bench.sessions.attempts[0]).unwrap();
    let fix = trial.findings(&Changes::new()).unwrap().remove(0).fix;
    assert!(fix.contains_key("montage.jab.window.0.max_approach_speed_override"), "{fix:?}");
    let spared = &mut bench.findings.all[0].finding;
    (spared.fix, spared.fix_sought) = (Changes::new(), false);
    bench.apply(SelectCommand::Finding(0));
    assert!(bench.findings.is_seeking_fix(&bench.jobs));
    bench.wait_until_idle();
    assert_eq!((&bench.findings.all[0].fix, bench.findings.all[0].fix_sought), (&fix, true));
}
