//! Series of whole numbers, as zigzag varints of the difference from what was foreseen.

/// For each series, its last value and how that last changed.
pub(super) struct Forecast(Vec<(i64, i64)>, bool);

impl Forecast {
    /// One that `coasts` foresees the last change again; any other, no change.
    pub(super) fn new(coasts: bool) -> Self {
        Self(Vec::new(), coasts)
    }

    pub(super) fn of(&self, series: usize) -> i64 {
        self.0.get(series).map_or(0, |&(value, change)| value.wrapping_add(change))
    }

    pub(super) fn learn(&mut self, series: usize, value: i64) {
        match self.0.get_mut(series) {
            Some(known) => *known = (value, if self.1 { value.wrapping_sub(known.0) } else { 0 }),
            None => self.0.push((value, 0)),
        }
    }
}

pub(super) fn write_varint(value: i64, bytes: &mut Vec<u8>) {
    let mut rest = ((value << 1) ^ (value >> 63)) as u64;
    while rest >= 0x80 {
        bytes.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    bytes.push(rest as u8);
}

pub(super) fn read_varint(bytes: &mut std::slice::Iter<u8>) -> Option<i64> {
    let mut value = 0_u64;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.next()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some((value >> 1) as i64 ^ -((value & 1) as i64));
        }
    }
    None
}
