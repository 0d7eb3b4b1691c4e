//! Settles a table's axes and units from its header and the options, and doubts what neither says.

use super::columns::Role;
use super::rows::{Row, steps};
use super::table::{Fault, Table};
use super::{AngleUnit, Choice, CsvOptions, LengthUnit, Remarks, TimeUnit, Up};
use crate::trace::Engine;
use glam::DVec3;

/// Coordinates all within this of zero, or speeds nearly all under this, are unlikely to be in cm.
const FEW_UNITS: f64 = 10.0;
const CRAWL: f64 = 15.0;
/// An actor's rows are unlikely to be more seconds apart than this.
const LONGEST_STEP: f64 = 2.0;

pub(super) struct Units<'a> {
    pub table: &'a Table<'a>,
    pub rows: &'a [Row],
    pub options: &'a CsvOptions,
    /// Footwork wrote the file, so that nothing about it is in doubt.
    pub is_dump: bool,
    pub remarks: &'a mut Remarks,
}

fn quantile(numbers: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut numbers: Vec<_> = numbers.filter(|&number| number > 0.0).collect();
    numbers.sort_by(f64::total_cmp);
    numbers.get((numbers.len() as f64 * share) as usize).copied()
}

impl Units<'_> {
    fn fault(&self, cause: impl Into<String>) -> Fault {
        (self.table.line, cause.into())
    }

    fn doubt(&mut self, cause: impl Into<String>) {
        if !self.is_dump {
            self.remarks.doubts.push(self.fault(cause));
        }
    }

    /// The unit of a column by its header or by `flag`, which must agree.
    fn stated<T: Choice>(
        &self,
        role: Role,
        flag: &str,
        given: Option<T>,
    ) -> Result<Option<T>, Fault> {
        let Some(column) = self.table.index(role).map(|index| &self.table.columns[index]) else {
            return Ok(None);
        };
        let name = &column.name;
        match (column.unit.as_deref().map(T::from_word), given) {
            (Some(None), None) => {
                Err(self.fault(format!("the unit of `{name}` is unknown; give it with {flag}")))
            }
            (Some(Some(own)), Some(given)) if own != given => Err(self.fault(format!(
                "{flag} {} contradicts the header, which has `{name}` in {}",
                given.word(),
                own.word()
            ))),
            (own, given) => Ok(own.flatten().or(given)),
        }
    }

    /// How many of the clock column's units make a second.
    pub(super) fn per_second(&mut self, clock: Option<usize>) -> Result<f64, Fault> {
        let CsvOptions { fps, time_unit, engine, .. } = *self.options;
        let Some(index) = clock.filter(|&index| self.table.index(Role::Time) == Some(index)) else {
            if time_unit.is_some() {
                return Err(self.fault("--time-unit has no effect: times come from the frame rate"));
            }
            return Ok(fps.or(self.table.frame_rate()).unwrap_or_else(|| {
                self.doubt("there is no time column and no frame rate; give the rate with --fps N");
                60.0
            }));
        };
        if fps.is_some() {
            return Err(self.fault("--fps has no effect: there is a time column and no frame column; to count rows instead, skip it with _ in --columns"));
        }
        if let Some(TimeUnit(per_second)) = self.stated(Role::Time, "--time-unit", time_unit)? {
            return Ok(per_second);
        }
        let step = quantile(steps(self.rows).map(|(a, b)| b.time - a.time), 0.5).unwrap_or(0.0);
        if step <= LONGEST_STEP || self.is_dump || self.rows[0].cells[index].contains(':') {
            return Ok(1.0);
        }
        let found = format!("`{}` rises by about {step:.0} a row", self.table.columns[index].name);
        // No engine runs for hundreds of frames that are each whole seconds long.
        if engine.is_some()
            && self.rows.len() > 200
            && step <= 100.0
            && self.rows.iter().all(|row| row.time.fract() == 0.0)
        {
            let cause = format!(
                "{found}, too slow for an engine's frames in seconds, so it is read as milliseconds; --time-unit settles it"
            );
            self.remarks.warnings.push(self.fault(cause));
        } else {
            self.doubt(format!(
                "{found}, so it may be milliseconds; say --time-unit ms or --time-unit s"
            ));
        }
        Ok(1e3)
    }

    /// Centimetres per unit of each coordinate. Rows' times are in seconds by now.
    pub(super) fn lengths(&mut self) -> Result<[f64; 3], Fault> {
        let mut stated = [None; 3];
        for (axis, unit) in stated.iter_mut().enumerate() {
            *unit = self.stated(Role::Position(axis), "--units", self.options.units)?;
        }
        let usual = self.options.engine.map(|engine| LengthUnit(engine.axes().cm_per_unit));
        let common = stated.into_iter().flatten().next().or(usual).unwrap_or_else(|| {
            self.doubt_centimetres();
            LengthUnit(1.0)
        });
        Ok(stated.map(|unit| unit.unwrap_or(common).0))
    }

    fn doubt_centimetres(&mut self) {
        let at = |row: &Row| DVec3::from(row.position);
        let largest = self.rows.iter().map(|row| at(row).abs().max_element()).fold(0.0, f64::max);
        let speeds = steps(self.rows).map(|(a, b)| at(a).distance(at(b)) / (b.time - a.time));
        let found = match quantile(speeds, 0.95) {
            _ if largest > 0.0 && largest <= FEW_UNITS => {
                format!("no coordinate is beyond {largest:.1}")
            }
            Some(speed) if speed < CRAWL => {
                format!("hardly anything moves faster than {speed:.1} units a second")
            }
            _ => return,
        };
        self.doubt(format!("{found}, so positions may be metres rather than centimetres; say --units m or --units cm, or name the --engine"));
    }

    /// Centimetres per unit of the velocity columns.
    pub(super) fn speed(&self, length: f64) -> Result<f64, Fault> {
        let own = self.stated(Role::Velocity(0), "--columns, as in vx_cm", None::<LengthUnit>)?;
        Ok(own.map_or(length, |unit| unit.0))
    }

    /// The engine whose axes the file has.
    pub(super) fn engine(&mut self, lengths: [f64; 3]) -> Result<Engine, Fault> {
        match (self.options.engine, self.options.up) {
            (Some(engine), Some(up)) if engine.is_y_up() != (up == Up::Y) => {
                return Err(self.fault(format!(
                    "--up {} contradicts --engine {}",
                    up.word(),
                    engine.key()
                )));
            }
            (Some(engine), _) => return Ok(engine),
            (None, Some(Up::Y)) => return Ok(Engine::Godot),
            (None, Some(Up::Z)) => return Ok(Engine::Footwork),
            (None, None) => {}
        }
        let [_, y, z] = [0, 1, 2].map(|axis| {
            let all = || self.rows.iter().map(move |row| row.position[axis]);
            all().fold(f64::MIN, f64::max) - all().fold(f64::MAX, f64::min)
        });
        let cause = format!(
            "z spans {z:.1} and y only {y:.1}, so y may be up; say --up y or --up z, or name the --engine"
        );
        let in_cm = lengths[2] == 1.0;
        // In centimetres, allow for the height of a jump.
        let tall = z * lengths[2] > if in_cm { 300.0 } else { 100.0 };
        if self.table.index(Role::Position(1)).is_none() || (y * 3.0 < z && tall) {
            self.doubt(cause);
        }
        Ok(Engine::Footwork)
    }

    /// Degrees per unit of the yaw column.
    pub(super) fn angle(&mut self) -> Result<f64, Fault> {
        let Some(index) = self.table.index(Role::Yaw) else {
            let unused = || self.fault("--angles has no effect: there is no yaw column");
            return self.options.angles.map_or(Ok(1.0), |_| Err(unused()));
        };
        if let Some(AngleUnit(degrees)) = self.stated(Role::Yaw, "--angles", self.options.angles)? {
            return Ok(degrees);
        }
        let yaws = || self.rows.iter().filter_map(|row| row.numbers[index]).map(f64::abs);
        let largest = yaws().fold(0.0, f64::max);
        if (1.0..6.3).contains(&largest) && yaws().any(|yaw| (yaw * 2.0).fract() != 0.0) {
            let name = &self.table.columns[index].name;
            self.doubt(format!("`{name}` is never beyond {largest:.2}, so it may be radians; say --angles rad or --angles deg"));
        }
        Ok(1.0)
    }
}
