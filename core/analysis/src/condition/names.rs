//! The names that a condition may use in one session, and how each is read.

use crate::base::Progress;
use footwork_session::trace::{Given, TraceInfo};
use footwork_session::{Cell, FIELDS, Frame, Quantity, Result, Sample, Session, Subject};
use footwork_sim::stride::Lock;
use footwork_sim::{ActorId, Name, Settings};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Every trace has these, or Footwork works them out. Other fields count once they hold something.
const IN_EVERY_TRACE: [&str; 8] = ["x", "y", "z", "yaw", "vx", "vy", "vz", "alive"];
/// The model never fills these.
const ONLY_IN_TRACES: [&str; 3] = ["state", "section", "pitch"];
/// So many of the texts of a name are shown.
const LISTED: usize = 12;
const KEYWORDS: [&str; 13] = [
    "and", "or", "not", "in", "is", "if", "else", "true", "True", "false", "False", "none", "None",
];

/// One actor or unit in one frame.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub subject: Subject,
    pub frame: &'a Frame,
    /// Seconds from the session's first frame.
    pub time: f64,
    /// Those in force then.
    pub settings: &'a Settings,
}

impl Row<'_> {
    /// Empty for a cell that holds no text.
    pub(super) fn text<'c>(&'c self, cell: &'c Cell) -> &'c str {
        match cell {
            Cell::Text(text) => text,
            Cell::Actor(actor) => self.settings.actor_name(*actor),
            _ => "",
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Source {
    Actor,
    Time,
    Frame,
    Team,
    /// Of an actor, and of a unit.
    Quantity([Option<Quantity>; 2]),
    /// Rigs may list the leg of one name in different places.
    ByActor(BTreeMap<ActorId, Quantity>),
}

impl Source {
    pub(super) const NOTHING: Self = Self::Quantity([None, None]);

    pub(super) fn read(&self, row: &Row) -> Cell {
        let quantity = match (self, row.subject) {
            (Self::Time, _) => return Cell::Number(row.time),
            (Self::Frame, _) => return Cell::Number(row.frame.number as f64),
            (Self::Actor, Subject::Actor(actor)) => return Cell::Actor(actor),
            (Self::Actor, unit) => return Cell::Text(unit.name(row.frame, row.settings).into()),
            (Self::Team, Subject::Actor(actor)) => {
                let actor = row.settings.actors.get(actor);
                return actor.map_or(Cell::Empty, |it| Cell::Number(it.settings.team.into()));
            }
            (Self::Quantity([own, _]), Subject::Actor(_)) => own.as_ref(),
            (Self::Quantity([_, own]), Subject::Unit(_)) => own.as_ref(),
            (Self::ByActor(all), Subject::Actor(actor)) => all.get(&actor),
            (Self::Team | Self::ByActor(_), Subject::Unit(_)) => None,
        };
        quantity.map_or(Cell::Empty, |quantity| row.subject.read(quantity, row.frame))
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// As a condition spells it.
    pub name: String,
    /// Empty where it has none, or is the game's own.
    pub unit: &'static str,
    /// For text, all that it ever is in the session. None for a number or a flag.
    pub texts: Option<BTreeSet<Name>>,
    pub(super) source: Source,
}

impl Variable {
    /// Its unit, or the first of its texts.
    pub fn describe(&self) -> String {
        let Some(texts) = &self.texts else { return self.unit.replace('°', "degrees") };
        let listed = Vec::from_iter(texts.iter().take(LISTED).map(|text| format!("\"{text}\"")));
        match texts.len() {
            0 => "text".into(),
            1..=LISTED => listed.join(", "),
            count => format!("{} and {} more", listed.join(", "), count - LISTED),
        }
    }
}

#[derive(Debug, Default)]
pub struct Names {
    all: Vec<Variable>,
    /// Indices by dotted name. A game's value is also under `values.`, and a joint under `joints.`.
    keys: HashMap<String, usize>,
}

impl Names {
    /// Reads every frame, with a step of `progress` for each. None if it was cancelled.
    pub fn of(session: &Session, progress: &Progress) -> Result<Option<Self>> {
        let mut survey = Survey::new();
        let is_done = each_frame(session, progress, |frame, settings| survey.add(frame, settings))?;
        Ok(is_done.then(|| survey.into_names(session.trace().as_deref(), &session.settings())))
    }

    pub fn all(&self) -> &[Variable] {
        &self.all
    }

    pub(super) fn get(&self, key: &str) -> Option<&Variable> {
        self.all.get(*self.keys.get(key)?)
    }

    fn add(&mut self, name: &str, texts: Option<BTreeSet<Name>>, source: Source) {
        let unit = match name {
            "x" | "y" | "z" | "stop_distance" => "cm",
            "speed" | "vx" | "vy" | "vz" => "cm/s",
            "yaw" | "pitch" | "aim" | "root_offset" => "°",
            "time" | "montage_time" => "s",
            _ => "",
        };
        self.keys.insert(name.into(), self.all.len());
        self.all.push(Variable { name: name.into(), unit, texts, source });
    }

    /// For what a game or a rig has named. It goes by `table["own"]` where its name is taken, or
    /// is no word.
    fn add_foreign(&mut self, [table, own, suffix]: [&str; 3], variable: Variable) {
        let is_word = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
                && !KEYWORDS.contains(&word)
        };
        let (plain, index) = (format!("{own}{suffix}"), self.all.len());
        let is_free = *self.keys.entry(plain.clone()).or_insert(index) == index;
        self.keys.insert(format!("{table}.{plain}"), index);
        let name = match is_free && own.split('.').all(is_word) {
            true => plain,
            false => format!("{table}[{}]{suffix}", serde_json::Value::from(own)),
        };
        self.all.push(Variable { name, ..variable });
    }
}

/// Gives each frame with the settings that made it. Returns false if it was cancelled.
pub(super) fn each_frame(
    session: &Session,
    progress: &Progress,
    mut visit: impl FnMut(&Frame, &Settings),
) -> Result<bool> {
    let timeline = session.timeline();
    progress.expect(timeline.frame_count());
    for frame in session.frames(timeline.frames()) {
        if progress.is_cancelled() {
            return Ok(false);
        }
        let frame = frame?;
        visit(&frame, &session.model_at(frame.number).settings);
        progress.advance();
    }
    Ok(true)
}

/// What one quantity has held.
struct Seen {
    quantity: Quantity,
    /// What it holds where nothing has set it.
    unset: Cell,
    is_set: bool,
    texts: Option<BTreeSet<Name>>,
}

impl Seen {
    fn new(quantity: Quantity, unset: Cell) -> Self {
        let texts = (!quantity.is_numeric(&unset)).then(BTreeSet::new);
        Self { quantity, unset, is_set: false, texts }
    }

    /// `read` is not called once there is nothing left to learn.
    fn add(&mut self, settings: &Settings, read: impl FnOnce() -> Cell) {
        if self.is_set && self.texts.is_none() {
            return;
        }
        let cell = read();
        self.is_set = self.is_set || cell != self.unset;
        let text = match &cell {
            Cell::Text(text) => text,
            Cell::Actor(actor) => settings.actor_name(*actor),
            _ => return,
        };
        if let Some(texts) = self.texts.as_mut().filter(|texts| !texts.contains(text)) {
            texts.insert(text.into());
        }
    }
}

struct Survey {
    /// In the order of [`FIELDS`].
    fields: Vec<Seen>,
    of_units: Vec<Seen>,
    /// By actor: how many joints it last had, and whether it had a pose. None until it is seen.
    rigs: Vec<Option<(usize, bool)>>,
    joints: BTreeSet<Name>,
    /// By label.
    feet: BTreeMap<String, BTreeMap<ActorId, Quantity>>,
    /// Of the units so far, in order of id.
    units: Vec<Name>,
}

impl Survey {
    fn new() -> Self {
        // A trace that says nothing of it has everyone on the ground.
        let unset = Sample { grounded: true, ..Sample::default() };
        let seen = |at| Seen::new(Quantity::Field(at), (FIELDS[at].get)(&unset));
        Self {
            fields: (0..FIELDS.len()).map(seen).collect(),
            of_units: Vec::new(),
            rigs: Vec::new(),
            joints: BTreeSet::new(),
            feet: BTreeMap::new(),
            units: Vec::new(),
        }
    }

    fn add(&mut self, frame: &Frame, settings: &Settings) {
        self.rigs.resize(self.rigs.len().max(frame.actors.len()), None);
        for (actor, sample) in frame.actors.present() {
            for (seen, field) in self.fields.iter_mut().zip(FIELDS) {
                seen.add(settings, || (field.get)(sample));
            }
            let rig = Some((sample.joints.len(), sample.posture.is_some()));
            if std::mem::replace(&mut self.rigs[actor], rig) != rig {
                self.add_rig(actor, frame, settings);
            }
        }
        for (id, unit) in (0..frame.crowd.units.len()).map(|id| (id, Subject::Unit(id))) {
            if self.units.is_empty() {
                let seen = |it: Quantity| Seen::new(it.clone(), unit.read(&it, frame));
                self.of_units = unit.quantities(frame).into_iter().map(seen).collect();
            }
            if id == self.units.len() {
                self.units.push(unit.name(frame, settings).into());
            }
            for seen in self.of_units.iter_mut().filter(|seen| seen.texts.is_some()) {
                let cell = unit.read(&seen.quantity, frame);
                seen.add(settings, || cell);
            }
        }
    }

    fn add_rig(&mut self, actor: ActorId, frame: &Frame, settings: &Settings) {
        for quantity in Subject::Actor(actor).quantities(frame) {
            match quantity {
                Quantity::Joint(name, _) => _ = self.joints.insert(name),
                Quantity::FootLock(_) | Quantity::LegExtension(_) => {
                    let label = Subject::Actor(actor).label(&quantity, settings);
                    self.feet.entry(label).or_default().insert(actor, quantity);
                }
                _ => {}
            }
        }
    }

    fn into_names(self, trace: Option<&TraceInfo>, settings: &Settings) -> Names {
        let mut names = Names::default();
        let actors = self.rigs.iter().enumerate().filter(|(_, rig)| rig.is_some());
        let actors: Vec<Name> = actors.map(|(id, _)| settings.actor_name(id).into()).collect();
        let has_actors = !actors.is_empty();
        names.add("actor", Some(actors.into_iter().chain(self.units).collect()), Source::Actor);
        names.add("time", None, Source::Time);
        names.add("frame", None, Source::Frame);
        names.add("speed", None, Source::Quantity([Some(Quantity::Speed), None]));
        for (Seen { quantity, is_set, texts, .. }, field) in self.fields.into_iter().zip(FIELDS) {
            let is_given = match (trace, field.name) {
                (_, "absent") => false,
                // It is only the yaw again, and must not hide the game's own value.
                (Some(trace), "aim") if trace.values.contains("aim") => continue,
                (Some(trace), "grounded") => trace.gives(Given::Mode),
                (Some(_), name) => IN_EVERY_TRACE.contains(&name),
                (None, name) => has_actors && !ONLY_IN_TRACES.contains(&name),
            };
            if is_set || is_given {
                names.add(field.name, texts, Source::Quantity([Some(quantity), None]));
            }
        }
        if trace.map_or(has_actors, |trace| trace.gives(Given::Team)) {
            names.add("team", None, Source::Team);
        }
        for Seen { quantity, texts, .. } in self.of_units {
            let label = Subject::Unit(0).label(&quantity, settings);
            match names.keys.get(&label).map(|&index| &mut names.all[index]) {
                Some(Variable { source: Source::Quantity([_, own]), texts: known, .. }) => {
                    *own = Some(quantity);
                    known.iter_mut().zip(texts).for_each(|(known, more)| known.extend(more));
                }
                _ => names.add(&label, texts, Source::Quantity([None, Some(quantity)])),
            }
        }
        let number = |unit, quantity| {
            let source = Source::Quantity([Some(quantity), None]);
            Variable { name: String::new(), unit, texts: None, source }
        };
        for value in trace.iter().flat_map(|trace| &trace.values) {
            names
                .add_foreign(["values", value, ""], number("", Quantity::Value((&**value).into())));
        }
        for (label, by_actor) in self.feet {
            let is_lock = by_actor.values().any(|it| matches!(it, Quantity::FootLock(_)));
            let texts = is_lock.then(|| Lock::CHOICES.iter().map(|lock| lock.key.into()).collect());
            let source = Source::ByActor(by_actor);
            let (leg, suffix) = label.split_at(label.rfind('.').unwrap_or(label.len()));
            let variable = Variable { name: String::new(), unit: "", texts, source };
            names.add_foreign(["legs", leg, suffix], variable);
        }
        for joint in &self.joints {
            for (axis, suffix) in [".x", ".y", ".z"].into_iter().enumerate() {
                let variable = number("cm", Quantity::Joint(joint.clone(), axis));
                names.add_foreign(["joints", joint, suffix], variable);
            }
        }
        names
    }
}
