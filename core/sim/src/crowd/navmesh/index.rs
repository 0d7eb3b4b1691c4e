//! A grid that lists the rectangles which reach into each cell.

use glam::DVec2;

/// Cells are this many centimetres across, or more so that there are at most this many a side.
const CELL: f64 = 200.0;
const MAX_CELLS: f64 = 256.0;

pub(super) struct Index {
    low: DVec2,
    cell: f64,
    width: usize,
    cells: Vec<Vec<u32>>,
}

impl Index {
    pub(super) fn over(rectangles: Vec<[DVec2; 2]>) -> Self {
        let [low, high] = rectangles
            .iter()
            .copied()
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .unwrap_or_default();
        let cell = CELL.max((high - low).max_element() / MAX_CELLS);
        let of = |point: DVec2| ((point - low) / cell).to_array().map(|cell| cell as usize);
        let [width, height] = of(high).map(|last| last + 1);
        let mut cells = vec![Vec::new(); width * height];
        for (index, corners) in rectangles.into_iter().enumerate() {
            let [[left, top], [right, bottom]] = corners.map(of);
            for row in top..=bottom {
                cells[row * width + left..=row * width + right]
                    .iter_mut()
                    .for_each(|cell| cell.push(index as u32));
            }
        }
        Self { low, cell, width, cells }
    }

    pub(super) fn at(&self, point: DVec2) -> &[u32] {
        let cell = (point - self.low) / self.cell;
        let inside =
            cell.min_element() >= 0.0 && cell.x < self.width as f64 && cell.y <= MAX_CELLS + 1.0;
        inside
            .then(|| self.cells.get(cell.y as usize * self.width + cell.x as usize))
            .flatten()
            .map_or(&[], Vec::as_slice)
    }
}
