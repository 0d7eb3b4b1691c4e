//! Comparing two builds in the Builds panel.

use super::*;
use crate::state::builds::COMPARING_BUILDS;
use crate::state::{Action, BuildsCommand, JobCommand};

/// Twenty seconds of running at `speed`, with a jump of `teleport` centimetres in frame 300.
fn playtest(folder: &Path, name: &str, speed: usize, teleport: usize) -> PathBuf {
    let row = |n: usize| {
        let x = n * speed / 50 + if n < 300 { 0 } else { teleport };
        format!("{},hero,{x},0,0\n", n as f64 / 50.0)
    };
    let rows: String = (0..1000).map(row).collect();
    std::fs::write(folder.join(name), format!("time_s,actor,x_cm,y_cm,z_cm\n{rows}")).unwrap();
    folder.join(name)
}

fn apply(window: &mut Window, command: impl Action) {
    window.state_mut().bench.apply(command);
}

fn choose(window: &mut Window, button: &str, path: &Path) {
    click(window, button);
    window.state_mut().bench.dialog.as_mut().unwrap().place = path.display().to_string();
    window.run_steps(2);
    window.key_press(Key::Enter);
    finish_jobs(window);
}

#[test]
fn the_open_session_is_compared_with_an_old_build_and_a_new_group_leads_to_its_finding() {
    let folder = tempfile::tempdir().unwrap();
    let old = playtest(folder.path(), "old.csv", 400, 0);
    let mut window = window(&playtest(folder.path(), "new.csv", 500, 900), [1600.0, 900.0]);
    apply(&mut window, BuildsCommand::Show);
    finish_jobs(&mut window);
    choose(&mut window, "Choose the Old Build…", &old);
    window.get_by_label("The new build is worse, with 1 regression and 1 other change.");
    window.get_by_label_contains("from 400 to 500 cm/s (+25%)");

    window.state_mut().bench.selection.finding = None;
    let link = window.get_by_label_contains("New: teleport").rect().center();
    click_at(&mut window, link);
    assert_eq!(window.state().bench.selection.finding, Some(0));

    apply(&mut window, BuildsCommand::Show);
    finish_jobs(&mut window);
    choose(&mut window, "Choose the New Build…", &old);
    window.get_by_label_contains("nothing changed");
    choose(&mut window, "Choose the New Build…", &folder.path().join("missing.csv"));
    let answer = window.state().bench.builds.answer.as_ref().unwrap();
    assert!(answer.as_ref().is_err_and(|error| error.to_string().contains("missing.csv")));
}

#[test]
fn an_answer_goes_when_it_is_cancelled_or_other_sessions_open() {
    let folder = tempfile::tempdir().unwrap();
    let old = playtest(folder.path(), "old.csv", 400, 0);
    let mut window = window(&playtest(folder.path(), "new.csv", 500, 0), [1600.0, 900.0]);
    apply(&mut window, BuildsCommand::SetOld(old.clone()));
    apply(&mut window, JobCommand::Cancel(COMPARING_BUILDS.into()));
    finish_jobs(&mut window);
    assert!(window.state().bench.builds.answer.is_none());

    click(&mut window, "Compare the Builds");
    finish_jobs(&mut window);
    window.get_by_label("Faster: running");
    window.input_mut().dropped_files.push(Arc::new(Dropped(old)));
    finish_jobs(&mut window);
    assert!(window.state().bench.builds.answer.is_none());
}
