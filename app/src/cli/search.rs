//! What `tune` and `fit` share: their arguments, their sessions and their output.

use super::archive::{Archive, Chosen};
use super::{Failure, Force, GameFlag, Overrides, table, warn};
use crate::files::open::{Opened, is_scenario, open, scenario_at, sessions_in};
use crate::files::output::Kind;
use clap::Args;
use footwork_analysis::export::{self, Syntax};
use footwork_analysis::{Corpus, Progress, TunedValue, Vary, attempts, group, review};
use footwork_session::AtomicFile;
use footwork_session::{
    Changes, Error, Overlay, Result, Session, changes_between, key, with_changes,
};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

#[derive(Args)]
pub(super) struct SearchArgs {
    /// Sessions, and folders of them
    #[arg(required = true, value_name = "SESSION")]
    sessions: Vec<PathBuf>,
    /// A number to search, with its range; may repeat
    #[arg(long, required = true, value_name = "KEY=LO..HI")]
    vary: Vec<String>,
    /// The parameter file to write; it includes any --set and --params
    #[arg(short, long, value_name = "OUT.toml")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    overrides: Overrides,
}

impl SearchArgs {
    /// Opens the sessions, which `admit` may refuse, and runs `search` on their attempts.
    pub(super) fn run<T>(
        &self,
        [verb, doing]: [&str; 2],
        game: &GameFlag,
        search: impl FnOnce(&Corpus, &Changes, &[Vary], &Progress) -> Result<Option<T>>,
        admit: fn(&Session) -> Result<()>,
    ) -> std::result::Result<(Archive, T), Failure> {
        let varied = self.vary.iter().map(|text| text.parse()).collect::<Result<Vec<Vary>>>()?;
        if let (Some(vary), None) =
            (varied.iter().find(|it| key::is_of_game(&it.key)), &game.command)
        {
            return Err(Error::new(
                vary,
                "only the game can play its own values; give --game COMMAND",
            )
            .into());
        }
        let archive = self.archive(verb, game, varied, admit)?;
        let Archive { corpus, base, varied, .. } = &archive;
        let found = watched(doing, |progress| search(corpus, base, varied, progress));
        // A search takes any error for a value that is refused.
        game.check()?;
        Ok((archive, found?.ok_or_else(|| Failure::Other("the search was cancelled".into()))?))
    }

    /// Writes the parameter file, and returns the words that say so.
    pub(super) fn write(&self, changes: &Changes) -> Result<String> {
        let json = crate::files::open::has_extension(&self.output, "json");
        let text = export::only(changes, if json { Syntax::Json } else { Syntax::Toml })?;
        AtomicFile::write(&self.output, text.as_bytes())?;
        Ok(format!("Wrote {}", self.output.display()))
    }

    /// Opens every file, so that a bad one is refused before the search.
    fn archive(
        &self,
        verb: &str,
        game: &GameFlag,
        mut varied: Vec<Vary>,
        admit: fn(&Session) -> Result<()>,
    ) -> Result<Archive> {
        let files = self.sessions.iter().flat_map(|path| sessions_in(path));
        let files = files.collect::<Result<Vec<_>>>()?;
        for file in &files {
            self.overrides.protect(file, Some(&self.output))?;
        }
        self.force.check(Some(&self.output), Kind::Parameters)?;
        let overlays = self.overrides.overlays()?;
        let (mut chosen, mut base, mut with_attempts) =
            (Chosen::default(), Changes::new(), Vec::new());
        for batch in files.chunks(rayon::current_num_threads()) {
            let opened: Vec<_> = batch.par_iter().map(|file| open(file, &overlays)).collect();
            for (file, opened) in batch.iter().zip(opened) {
                let opened = opened?;
                admit(&opened.session)?;
                warn(&opened.warnings);
                base.extend(asked_for(file, &opened, &overlays)?);
                game.attach(&opened.session, &opened.changes)?;
                if !attempts(&opened.session).is_empty() || opened.session.game().is_some() {
                    let entries = opened.session.settings().entries();
                    let keys: Vec<_> = entries.iter().map(key::of_entry).collect();
                    let lacks = varied.iter().filter(|vary| !keys.contains(&vary.key)).count();
                    chosen.offer(with_attempts.len(), lacks, opened.session)?;
                    with_attempts.push(file.clone());
                }
            }
        }
        let sessions = chosen.into_sessions();
        if sessions.is_empty() {
            let names: Vec<_> = self.sessions.iter().map(|p| p.display().to_string()).collect();
            return Err(Error::new(names.join(", "), format!("no attempts to {verb} on")));
        }
        if varied.is_empty() {
            varied = watched("Trying each value", |progress| mending(&sessions, &base, progress))?;
        }
        let (corpus, searched) =
            (Corpus::new(&sessions)?, sessions.iter().map(|it| it.name().into()).collect());
        let is_whole = sessions.len() == with_attempts.len();
        let (files, game) = (with_attempts, game.game()?);
        Ok(Archive { files, overlays, base, varied, game, corpus, searched, is_whole })
    }
}

/// The game's values that mend some finding, each with a range.
fn mending(sessions: &[Arc<Session>], base: &Changes, progress: &Progress) -> Result<Vec<Vary>> {
    let mut findings = Vec::new();
    for session in sessions {
        findings.extend(review(session, base, progress)?.unwrap_or_default().findings);
    }
    let settings =
        sessions.iter().find(|it| it.game().is_some()).unwrap_or(&sessions[0]).settings();
    // Each further value slows the search, so a group offers only that of its worst finding.
    let groups = group(&findings).into_iter().filter_map(|group| {
        group.members.into_iter().find_map(|rank| findings[rank].fix.keys().next())
    });
    let keys: Vec<_> = groups.collect();
    let mut varied = Vary::of_fixes(&settings, findings.iter().map(|finding| &finding.fix));
    varied.retain(|vary| keys.contains(&&vary.key));
    let cause = match findings.iter().find_map(|finding| finding.replay.as_ref()) {
        _ if !varied.is_empty() => return Ok(varied),
        Some(replay) => &format!(
            "no number of the game's mends a finding alone, so name some with --vary. {replay}"
        ),
        None => "there is no finding that the game can replay",
    };
    Err(Error::new("nothing to vary", cause))
}

/// The settings that `overlays` give this session, even those that it had anyway.
fn asked_for(file: &Path, opened: &Opened, overlays: &[Overlay]) -> Result<Changes> {
    let mut changes = opened.changes.clone();
    if overlays.is_empty() {
        return Ok(changes);
    }
    let settings = with_changes(&opened.session.settings(), &changes)?;
    // A scenario was simulated with them. It may not even be whole without.
    if (is_scenario(file) || opened.assets.is_some())
        && let Ok(plain) = scenario_at(file, &[])
    {
        changes = changes_between(&plain.model.settings, &settings);
    }
    let values = settings.entries().into_iter().map(|entry| (key::of_entry(&entry), entry.value));
    changes.extend(values.filter(|(key, _)| overlays.iter().any(|overlay| overlay.sets(key))));
    Ok(changes)
}

/// Runs `work` under a progress bar, which shows only on a terminal.
pub(super) fn watched<T>(doing: &str, work: impl FnOnce(&Progress) -> T) -> T {
    watched_within(doing, Duration::MAX, work)
}

/// As [`watched`], and cancels the work after `limit`. The bar shows whichever ends it first.
pub(super) fn watched_within<T>(
    doing: &str,
    limit: Duration,
    work: impl FnOnce(&Progress) -> T,
) -> T {
    let style = ProgressStyle::with_template(&format!("{doing} {{wide_bar}} {{percent}}%"));
    let bar = ProgressBar::new(100).with_style(style.unwrap_or(ProgressStyle::default_bar()));
    let (progress, (working, ended)) = (&Progress::default(), std::sync::mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let timeout = Err(std::sync::mpsc::RecvTimeoutError::Timeout);
            while ended.recv_timeout(Duration::from_millis(100)) == timeout {
                let (done, total) = progress.steps();
                let spent = bar.elapsed().div_duration_f64(limit);
                bar.set_position((100.0 * spent.max(done as f64 / total.max(1) as f64)) as u64);
                if spent >= 1.0 {
                    progress.cancel();
                }
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work(progress)
    })
}

pub(super) fn print_values<'a>(
    out: &mut dyn Write,
    values: impl IntoIterator<Item = &'a TunedValue>,
) -> io::Result<()> {
    let rows = values.into_iter().map(|value| {
        let (Vary { key, low, high }, [before, after]) = (&value.vary, value.shown());
        [key.clone(), format!("{low}..{high}"), before, after]
    });
    table::print(out, ["Setting", "Range", "Before", "After"], &rows.collect::<Vec<_>>())?;
    writeln!(out)
}
