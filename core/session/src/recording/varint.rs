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

/// The most differences that are taken of a column.
const MAX_ORDER: usize = 3;

/// A table of whole numbers, given row by row, as columns. Each is an order and then varints: for
/// order 0 its one value, and else the column with differences taken that many times.
pub(super) fn pack_columns(table: &[i64], width: usize) -> Vec<u8> {
    let bits = |column: &[i64]| -> u32 {
        column.iter().map(|n| 64 - n.unsigned_abs().leading_zeros()).sum()
    };
    let (mut bytes, mut best, mut next) =
        (Vec::with_capacity(table.len()), Vec::<i64>::new(), Vec::new());
    for column in 0..width.min(table.len()) {
        best.clear();
        best.extend(table[column..].iter().step_by(width));
        let mut order = 0;
        if best.iter().all(|&value| value == best[0]) {
            best.truncate(1);
        }
        let mut least = u32::MAX;
        while order < MAX_ORDER.min(best.len() - 1) {
            next.clone_from(&best);
            for (change, pair) in next[order + 1..].iter_mut().zip(best[order..].windows(2)) {
                *change = pair[1].wrapping_sub(pair[0]);
            }
            let size = bits(&next);
            if size >= least {
                break;
            }
            (order, least) = (order + 1, size);
            std::mem::swap(&mut best, &mut next);
        }
        bytes.push(order as u8);
        best.iter().for_each(|&value| write_varint(value, &mut bytes));
    }
    bytes
}

/// Column by column. None if `bytes` are not such a table.
pub(super) fn unpack_columns(bytes: &[u8], width: usize, rows: usize) -> Option<Vec<i64>> {
    let mut table = Vec::with_capacity(width.min(bytes.len()) * rows);
    let mut bytes = bytes.iter();
    for _ in 0..width {
        let (order, first) = (usize::from(*bytes.next()?), table.len());
        if order == 0 {
            table.resize(first + rows, read_varint(&mut bytes)?);
            continue;
        }
        for _ in 0..rows {
            table.push(read_varint(&mut bytes)?);
        }
        for start in (0..order).rev() {
            let mut sum = 0_i64;
            for value in table[first..].get_mut(start..)? {
                sum = sum.wrapping_add(*value);
                *value = sum;
            }
        }
    }
    Some(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_come_back_as_they_were_and_a_smooth_one_takes_a_byte_a_row() {
        for rows in [1, 2, 3, 60] {
            let row =
                |n: i64| [7, n * n * 1000, n * n * n, [i64::MIN, i64::MAX][n as usize % 2], n / 20];
            let table: Vec<_> = (0..rows).flat_map(row).collect();
            let columns: Vec<_> =
                (0..5).flat_map(|column| (0..rows).map(move |n| row(n)[column])).collect();
            let bytes = pack_columns(&table, 5);
            assert_eq!(unpack_columns(&bytes, 5, rows as usize), Some(columns));
            assert_eq!(unpack_columns(&bytes[..bytes.len() - 1], 5, rows as usize), None);
        }
        let parabola: Vec<_> = (0..60).map(|n| n * n * 1000).collect();
        assert!(pack_columns(&parabola, 1).len() < 66);
    }
}
