//! One Rerun recording of a session, sent at once or as the session grows.

use super::findings::Findings;
use super::focus::{Focus, Layout, System};
use super::frames::FrameSender;
use super::ghosts::Ghosts;
use super::sink::Sink;
use super::space::Space;
use super::store::Store;
use super::trails::{self, Trails};
use super::{Result, blueprint, entity, scene};
use crate::draw;
use crate::draw::machines::Machines;
use crate::draw::trail::Tint;
use footwork_session::{Changes, Session, with_changes};
use footwork_sim::level::Level;
use rerun::{RecordingInfo, StoreKind};
use std::sync::Arc;

pub(super) struct Feed<'a> {
    store: Store<'a>,
    session: &'a Arc<Session>,
    space: Space,
    frames: FrameSender,
    ghosts: Ghosts<'a>,
    findings: Findings<'a>,
    /// The first frame that has not been sent.
    next: usize,
    /// What the viewer has: the level, and the layout's tabs with whether they plot a game's values.
    level: Option<Arc<Level>>,
    tabs: (Vec<System>, bool),
}

impl<'a> Feed<'a> {
    pub(super) fn send_whole(
        sink: &'a mut Sink,
        session: &'a Arc<Session>,
        changes: &'a Changes,
    ) -> Result<()> {
        let mut findings = Findings::new(session, changes);
        findings.check_whole()?;
        let layout = Layout::of(session, findings.recorded(), false)?;
        let tint = trails::tint_of(session)?;
        let mut feed = Self::open(sink, session, changes, findings, layout.opens_on(), tint)?;
        blueprint::send(feed.store.sink(), &layout, feed.space, session)?;
        feed.findings.send(&mut feed.store, feed.space)?;
        feed.send_frames(true)
    }

    /// For a session that is still growing; [`Self::catch_up`] sends it.
    pub(super) fn live(
        sink: &'a mut Sink,
        session: &'a Arc<Session>,
        changes: &'a Changes,
    ) -> Result<Self> {
        let layout = Layout::of(session, &[], true)?;
        // The game's usual speeds are not known yet.
        let tint = Tint::Speed(Tint::USUAL_TOP);
        Self::open(sink, session, changes, Findings::new(session, changes), layout.opens_on(), tint)
    }

    fn open(
        sink: &'a mut Sink,
        session: &'a Arc<Session>,
        changes: &'a Changes,
        findings: Findings<'a>,
        focus: &Focus,
        tint: Tint,
    ) -> Result<Self> {
        let space = Space::around(focus.center);
        let mut store = Store::open(sink, StoreKind::Recording)?;
        store.finding.clone_from(&focus.frames);
        store.constant(entity::properties(), &RecordingInfo::new().with_name(session.name()))?;
        let edited = (!changes.is_empty()).then(|| with_changes(&session.settings(), changes));
        Ok(Self {
            store,
            session,
            space,
            frames: FrameSender::new(space, edited.transpose()?, Trails::new(focus.actor, tint)),
            ghosts: Ghosts::new(session, changes, space),
            findings,
            next: *session.timeline().frames().start(),
            level: None,
            tabs: Default::default(),
        })
    }

    /// Sends what has been added since the last call. With `is_over`, nothing more will be.
    pub(super) fn catch_up(&mut self, is_over: bool) -> Result<()> {
        if !is_over && !self.session.timeline().frames().contains(&self.next) {
            return self.store.sink().check();
        }
        // A new layout undoes the user's own, so it is sent only when there is more to show.
        let tabs = (System::all_of(self.session), Layout::has_values(self.session));
        if tabs != self.tabs {
            let layout = Layout::of(self.session, self.findings.recorded(), true)?;
            blueprint::send(self.store.sink(), &layout, self.space, self.session)?;
            self.tabs = tabs;
        }
        self.send_frames(is_over)?;
        if is_over {
            self.findings.check_whole()?
        } else {
            self.findings.check_news()?
        }
        self.findings.send(&mut self.store, self.space)
    }

    fn send_frames(&mut self, is_over: bool) -> Result<()> {
        let session = self.session;
        let last = *session.timeline().frames().end();
        let latest = session.model_at(last);
        if self.level.as_ref().is_none_or(|sent| !Arc::ptr_eq(sent, &latest.level)) {
            scene::send_level(&mut self.store, self.space, draw::level_triangles(&latest.level))?;
            self.level = Some(latest.level.clone());
        }
        self.frames.show(Machines::of(session));
        for frame in session.frames(self.next..=last) {
            let frame = frame?;
            let (model, whole) =
                (session.model_at(frame.number), session.whole().frame(frame.number)?);
            self.frames.add(&mut self.store, [frame, whole], &model)?;
        }
        self.next = last + 1;
        self.frames.flush(&mut self.store, &latest)?;
        self.ghosts.send(&mut self.store, last, is_over)
    }
}
