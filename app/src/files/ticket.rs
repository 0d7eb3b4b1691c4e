//! A ticket: a new folder with a short recording of one finding, a GIF of it and a few lines of text.

use footwork_analysis::markdown::{code, plain, sentence};
use footwork_analysis::words::{counted, rounded, set_flags, whole};
use footwork_analysis::{Finding, Progress, learn_undescribed, review, seek_fixes};
use footwork_session::{AtomicFile, Bookmark, Changes, Error, Result, Session, excerpt};
use footwork_sim::{ActorId, Settings};
use std::io::ErrorKind;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::TempPath;

/// The seconds that the recording keeps on each side of the finding. A finding rests on what is
/// normal in its session, so it gets the first of these with which the recording shows it too.
const MARGINS: [f64; 4] = [2.0, 6.0, 20.0, 60.0];
const TEXT_FILE: &str = "ticket.md";
const RECORDING_ENDING: &str = ".ticket.mcap";
/// How the note of the bookmark that a ticket's recording opens on begins.
const NOTE: &str = "Ticket for ";

/// Draws a finding as a GIF, or says why it cannot. Only the window's code can.
pub(crate) type DrawGif =
    fn(&Arc<Session>, &Finding, &Progress) -> std::result::Result<Vec<u8>, String>;

pub(crate) struct Ticket {
    pub session: Arc<Session>,
    pub finding: Finding,
    /// How many findings its group has in this session, and in the other open ones.
    pub count: usize,
    pub elsewhere: usize,
}

/// A ticket's files, before any of them is written.
pub(crate) struct Contents {
    /// Of the recording and the GIF, such as `teleport-8208`.
    stem: String,
    recording: Recording,
    gif: Option<Vec<u8>>,
    pub text: String,
    pub warnings: Vec<String>,
}

/// A part of a session, with bookmarks of its own.
struct Recording {
    session: Arc<Session>,
    /// What a copy of a whole session is read from.
    _file: Option<TempPath>,
}

impl Recording {
    fn of(session: &Arc<Session>, range: RangeInclusive<usize>) -> Result<Self> {
        if range != session.timeline().frames() {
            return Ok(Self { session: excerpt(session, range, None)?, _file: None });
        }
        // An excerpt would lose the attempts that begin in the first frame.
        let file = tempfile::NamedTempFile::new();
        let file = file.map_err(|it| Error::writing(&std::env::temp_dir(), it))?.into_temp_path();
        session.save(&file)?;
        Ok(Self { session: Session::open(&file)?, _file: Some(file) })
    }
}

impl Ticket {
    /// None if it was cancelled.
    pub(crate) fn prepare(
        mut self,
        draw_gif: DrawGif,
        progress: &Progress,
    ) -> Result<Option<Contents>> {
        seek_fixes(&self.session, &Changes::new(), [&mut self.finding], &Progress::default())?;
        let (recording, is_found) = self.cut(progress)?;
        if progress.is_cancelled() {
            return Ok(None);
        }
        let gif = draw_gif(&self.session, &self.finding, progress);
        let missing = gif.as_ref().err().map(|cause| format!("the ticket has no GIF: {cause}"));
        let stem = self.stem();
        let text = self.text(&recording.session, is_found, gif.is_ok());
        let contents =
            Contents { stem, recording, gif: gif.ok(), text, warnings: Vec::from_iter(missing) };
        Ok((!progress.is_cancelled()).then_some(contents))
    }

    fn stem(&self) -> String {
        format!("{}-{}", self.finding.symptom, self.finding.frame)
    }

    /// Such as `playtest-teleport-8208`.
    pub(crate) fn folder_name(&self) -> String {
        let file = Path::new(self.session.name()).file_stem().unwrap_or_default();
        format!("{}-{}", file.to_string_lossy(), self.stem())
    }

    /// The recording with its bookmark, and whether a check of it alone gives the finding.
    fn cut(&self, progress: &Progress) -> Result<(Recording, bool)> {
        let (session, timeline) = (&self.session, self.session.timeline());
        let mut ranges =
            MARGINS.map(|it| self.finding.frames_around(&timeline, it, f64::INFINITY)).to_vec();
        let shortest = ranges[0].clone();
        ranges.dedup();
        for range in ranges.into_iter().filter(|range| session.is_intact(range)) {
            if progress.is_cancelled() {
                break;
            }
            let recording = Recording::of(session, range)?;
            // As opening it will.
            learn_undescribed(&recording.session, &[])?;
            let found = review(&recording.session, &Changes::new(), &Progress::default())?;
            let again = found.iter().flat_map(|it| &it.findings).filter(|it| self.is_same(it));
            if let Some(again) = again.min_by_key(|it| it.frame.abs_diff(self.finding.frame)) {
                self.mark(&recording.session, again.frame);
                return Ok((recording, true));
            }
        }
        let recording = Recording::of(session, shortest)?;
        self.mark(&recording.session, self.finding.frame);
        Ok((recording, false))
    }

    /// With other limits, the frame where it shows best may be another of its frames.
    fn is_same(&self, other: &Finding) -> bool {
        let (own, [first, last]) = (&self.finding, self.finding.frames());
        (own.symptom, own.cause, own.attempt.actor)
            == (other.symptom, other.cause, other.attempt.actor)
            && (own.frame == other.frame || (first..=last).contains(&other.frame))
    }

    fn mark(&self, recording: &Session, frame: usize) {
        let note = heading(&self.finding, &self.session.settings()) + &self.finding.message;
        let mut marks = recording.bookmarks();
        marks.retain(|mark| !mark.note.starts_with(NOTE));
        marks.push(Bookmark { frame, note, bad: None });
        recording.set_bookmarks(marks);
    }

    fn text(&self, recording: &Session, is_found: bool, has_gif: bool) -> String {
        let Self { session, finding, .. } = self;
        let (timeline, settings) = (session.timeline(), session.settings());
        let mut who = code(finding.who(&settings));
        if session.machines().len() > 1 {
            who += &format!(", as {} has it", code(&session.header().machine));
        }
        let since = timeline.time_of(finding.frame) - timeline.time_of(*timeline.frames().start());
        let when = format!("frame {}, {} s into the session", finding.frame, rounded(since, 2));
        let place = finding.position(session).map(|at| at.to_array().map(whole).join(", "));
        let fix = (!finding.fix.is_empty()).then(|| code(&set_flags(&finding.fix)));
        let file = Path::new(session.name()).file_name().unwrap_or_default().to_string_lossy();
        let source = format!("{}, checked by Footwork {}", code(&file), env!("CARGO_PKG_VERSION"));
        let lines = [
            ("Who", Some(who)),
            ("When", Some(when)),
            ("Where", place.map(|place| format!("({place}) cm"))),
            ("How often", Some(self.frequency())),
            ("Cause", Some(self.cause())),
            ("Advice", finding.advice.as_deref().map(sentence)),
            ("Fix", fix),
            ("Session", Some(source)),
            ("To see it", Some(self.how_to_open(recording, is_found))),
        ];

        // A title counts its findings, and here that has a line of its own.
        let title = finding.group_title(1);
        let title = sentence(title.strip_prefix("1 ").unwrap_or(&title));
        let mut text = format!("# {title}\n\n- What: {}\n", sentence(&finding.message));
        text.extend(lines.into_iter().filter_map(|(key, it)| Some(format!("- {key}: {}\n", it?))));
        if has_gif {
            text +=
                &format!("\n![Frame {} and those around it]({}.gif)\n", finding.frame, self.stem());
        }
        text
    }

    fn frequency(&self) -> String {
        let times = if self.count == 1 { "once".into() } else { counted(self.count, "time") };
        let own = format!("{times} in {} s", rounded(self.session.timeline().seconds(), 1));
        match self.elsewhere {
            0 => own,
            more => format!("{own}, and {more} more in other sessions"),
        }
    }

    fn cause(&self) -> String {
        let Finding { symptom, cause, blame, .. } = self.finding;
        let blame = if cause == "unknown" { cause } else { blame };
        format!("{} ({}, {})", plain(blame), code(symptom), code(cause))
    }

    fn how_to_open(&self, recording: &Session, is_found: bool) -> String {
        let command = code(&format!("footwork {}{RECORDING_ENDING}", self.stem()));
        let seconds = rounded(recording.timeline().seconds(), 1);
        match is_found {
            true => format!("{command} opens {seconds} s of the session on this finding."),
            false => format!(
                "{command} opens {seconds} s of the session on a bookmark at this moment. \
                 Those frames alone do not give the finding."
            ),
        }
    }
}

impl Contents {
    /// Into a new folder of this `name` in `parent`, numbered if the name is taken. Returns it.
    pub(crate) fn write_under(&self, parent: &Path, name: &str) -> Result<PathBuf> {
        let (mut folder, mut number) = (parent.join(name), 1);
        loop {
            match std::fs::create_dir(&folder) {
                Ok(()) => return self.fill(&folder).map(|()| folder),
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(cause) => return Err(Error::writing(&folder, cause)),
            }
            folder = parent.join(format!("{name}-{number}"));
        }
    }

    /// Into `folder`, which must not exist.
    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        std::fs::create_dir(folder).map_err(|cause| Error::writing(folder, cause))?;
        self.fill(folder)
    }

    /// A failure takes the new folder away again.
    fn fill(&self, folder: &Path) -> Result<()> {
        let [recording, gif] =
            [RECORDING_ENDING, ".gif"].map(|ending| folder.join(format!("{}{ending}", self.stem)));
        let write = || {
            self.recording.session.save(&recording)?;
            self.gif.iter().try_for_each(|bytes| AtomicFile::write(&gif, bytes))?;
            AtomicFile::write(&folder.join(TEXT_FILE), self.text.as_bytes())
        };
        write().inspect_err(|_| {
            for file in [&recording, &gif] {
                std::fs::remove_file(file).ok();
            }
            std::fs::remove_dir(folder).ok();
        })
    }
}

/// Whether it is a ticket's recording, which repeats a part of another session.
pub(super) fn is_recording_of_ticket(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().ends_with(RECORDING_ENDING))
}

/// What a bookmark's note says before the finding's message.
fn heading(finding: &Finding, settings: &Settings) -> String {
    let Finding { symptom, cause, attempt, .. } = finding;
    format!("{NOTE}{}: {symptom} ({cause}): ", settings.actor_name(attempt.actor))
}

/// The bookmark that a ticket's recording opens on.
pub(crate) struct TicketMark(pub Bookmark);

impl TicketMark {
    pub(crate) fn of(session: &Session) -> Option<Self> {
        session.bookmarks().into_iter().find(|mark| mark.note.starts_with(NOTE)).map(Self)
    }

    pub(crate) fn is_of(&self, finding: &Finding, settings: &Settings) -> bool {
        finding.frame == self.0.frame && self.0.note.starts_with(&heading(finding, settings))
    }

    pub(crate) fn actor(&self, settings: &Settings) -> Option<ActorId> {
        let rest = self.0.note.strip_prefix(NOTE)?;
        // A name may hold a colon itself.
        rest.rmatch_indices(": ").find_map(|(end, _)| settings.actor_id(&rest[..end]))
    }
}
