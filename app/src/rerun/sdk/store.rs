//! A Rerun store, written chunk by chunk. The SDK's `RecordingStream` is not used: it logs
//! failures instead of returning them, and adds a wall-clock timeline.

use super::Result;
use super::sink::Sink;
use crate::draw::shape::Rgba;
use rerun::external::re_log_types::{BlueprintActivationCommand, SetStoreInfo};
use rerun::log::{Chunk, LogMsg, RowId};
use rerun::{AsComponents, Color, EntityPath, StoreId, StoreKind, TimeColumn, TimePoint, Timeline};
use std::ops::{Range, RangeInclusive};

const APPLICATION: &str = "footwork";
pub(super) const FRAME_TIMELINE: &str = "frame";
pub(super) const TIME_TIMELINE: &str = "time";
/// Only the frames around the worst finding, with their own numbers. The viewer opens at the start
/// of a timeline, and neither a file nor a blueprint can place its cursor.
pub(super) const FINDING_TIMELINE: &str = "worst_finding";

/// Where a row lies on the two timelines, and how many instances it has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    pub frame: usize,
    pub time: f64,
    pub instances: usize,
}

impl Row {
    pub(super) fn single(frame: usize, time: f64) -> Self {
        Self { frame, time, instances: 1 }
    }
}

pub(super) fn color([red, green, blue, alpha]: Rgba) -> Color {
    Color::from_unmultiplied_rgba(red, green, blue, alpha)
}

pub(super) struct Store<'a> {
    sink: &'a mut Sink,
    id: StoreId,
    /// The frames of [`FINDING_TIMELINE`], if there is one.
    pub finding: Option<RangeInclusive<usize>>,
}

impl<'a> Store<'a> {
    pub(super) fn open(sink: &'a mut Sink, kind: StoreKind) -> Result<Self> {
        let id = StoreId::random(kind, APPLICATION);
        let mut info = rerun::new_store_info(APPLICATION);
        info.store_id = id.clone();
        sink.send(LogMsg::SetStoreInfo(SetStoreInfo { row_id: *RowId::new(), info }))?;
        Ok(Self { sink, id, finding: None })
    }

    pub(super) fn sink(&mut self) -> &mut Sink {
        self.sink
    }

    /// What holds for the whole store.
    pub(super) fn constant(
        &mut self,
        entity: impl Into<EntityPath>,
        value: &dyn AsComponents,
    ) -> Result<()> {
        // The viewer writes a user's edits to a blueprint on this timeline; static data would win.
        let when = match self.id.kind() {
            StoreKind::Blueprint => TimePoint::from([(Timeline::new_sequence("blueprint"), 0)]),
            StoreKind::Recording => TimePoint::default(),
        };
        self.chunk(&Chunk::builder(entity).with_archetype(RowId::new(), when, value).build()?)
    }

    /// `values` holds the instances of all the rows, one after another. Rows are in order of frame.
    pub(super) fn columns(
        &mut self,
        entity: EntityPath,
        rows: &[Row],
        values: &dyn AsComponents,
    ) -> Result<()> {
        self.rows(entity, rows, values, false)
    }

    /// As [`Self::columns`], for rows that each hold until the next.
    pub(super) fn changes(
        &mut self,
        entity: EntityPath,
        rows: &[Row],
        values: &dyn AsComponents,
    ) -> Result<()> {
        self.rows(entity, rows, values, true)
    }

    fn rows(
        &mut self,
        entity: EntityPath,
        rows: &[Row],
        values: &dyn AsComponents,
        holds: bool,
    ) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        let mut columns = Vec::new();
        for batch in values.as_serialized_batches() {
            let column = batch.partitioned(rows.iter().map(|row| row.instances))?;
            columns.push((column.descriptor, column.list_array));
        }
        let chunk = |part: Range<usize>, timelines: Vec<TimeColumn>| {
            let own =
                columns.iter().map(|(name, all)| (name.clone(), all.slice(part.start, part.len())));
            Chunk::from_columns(entity.clone(), timelines, own)
        };
        let frames = self.finding.clone().unwrap_or(usize::MAX..=usize::MAX);
        let start = rows.partition_point(|row| row.frame < *frames.start());
        let end = rows.partition_point(|row| row.frame <= *frames.end());
        // The row that is in force when the finding's timeline begins. Of several, the last sent wins.
        if holds && start > 0 && self.finding.is_some() {
            let first = TimeColumn::new_sequence(FINDING_TIMELINE, [*frames.start() as i64]);
            self.chunk(&chunk(start - 1..start, vec![first])?)?;
        }
        // All the rows of a chunk are on the same timelines.
        for (part, is_near) in [(0..start, false), (start..end, true), (end..rows.len(), false)] {
            let own = &rows[part.clone()];
            let numbers =
                |name| TimeColumn::new_sequence(name, own.iter().map(|row| row.frame as i64));
            if !own.is_empty() {
                let times =
                    TimeColumn::new_duration_secs(TIME_TIMELINE, own.iter().map(|row| row.time));
                let mut timelines = vec![numbers(FRAME_TIMELINE), times];
                timelines.extend(is_near.then(|| numbers(FINDING_TIMELINE)));
                self.chunk(&chunk(part, timelines)?)?;
            }
        }
        Ok(())
    }

    /// Makes this blueprint the one that the viewer shows, and the one that it resets to.
    pub(super) fn activate(self) -> Result<()> {
        self.sink.send(BlueprintActivationCommand::make_active(self.id).into())
    }

    fn chunk(&mut self, chunk: &Chunk) -> Result<()> {
        self.sink.send(LogMsg::ArrowMsg(self.id.clone(), chunk.to_arrow_msg()?))
    }
}
