//! Cuts an image's colours down to a GIF's palette. The encoder's own way samples the pixels, and
//! so loses the colour of a thin trail.

use image::{Rgba, RgbaImage};
use std::collections::BTreeMap;

/// One more is left for the transparent pixels.
const COLORS: usize = 255;

/// Colours that become one, each with its number of pixels.
struct Bucket {
    colors: Vec<([u8; 3], u64)>,
    /// The channel in which they differ most, and the middle of its range.
    split: (usize, u8),
    /// How much a split would gain. A large area counts for more, but far less than in proportion.
    gain: f64,
}

impl Bucket {
    fn new(colors: Vec<([u8; 3], u64)>) -> Self {
        let (mut split, mut widest) = ((0, 0), 0);
        for channel in 0..3 {
            let values = colors.iter().map(|(color, _)| color[channel]);
            let (low, high) = (values.clone().min().unwrap_or(0), values.max().unwrap_or(0));
            if high - low > widest {
                (split, widest) = ((channel, low.midpoint(high)), high - low);
            }
        }
        let pixels: u64 = colors.iter().map(|(_, count)| count).sum();
        Self { colors, split, gain: f64::from(widest) * (pixels as f64).powf(0.25) }
    }

    fn mean(&self) -> [u8; 3] {
        let pixels = self.colors.iter().map(|(_, count)| count).sum::<u64>().max(1);
        [0, 1, 2].map(|channel| {
            let each = self.colors.iter().map(|(color, count)| u64::from(color[channel]) * count);
            ((each.sum::<u64>() + pixels / 2) / pixels) as u8
        })
    }
}

/// Transparent pixels stay as they are.
pub(super) fn quantise(image: &mut RgbaImage) {
    let mut counts = BTreeMap::<[u8; 3], u64>::new();
    for &Rgba([red, green, blue, _]) in image.pixels().filter(|pixel| pixel[3] > 0) {
        *counts.entry([red, green, blue]).or_default() += 1;
    }
    let mut buckets = vec![Bucket::new(counts.into_iter().collect())];
    while buckets.len() < COLORS {
        let mixed = (0..buckets.len()).filter(|&index| buckets[index].gain > 0.0);
        let Some(index) = mixed.max_by(|&a, &b| buckets[a].gain.total_cmp(&buckets[b].gain)) else {
            return;
        };
        let Bucket { colors, split: (channel, middle), .. } = buckets.swap_remove(index);
        let (low, high) = colors.into_iter().partition(|(color, _)| color[channel] <= middle);
        buckets.extend([low, high].map(Bucket::new));
    }
    let mut means = BTreeMap::new();
    for bucket in &buckets {
        let mean = bucket.mean();
        means.extend(bucket.colors.iter().map(|&(color, _)| (color, mean)));
    }
    for Rgba([color @ .., _]) in image.pixels_mut().filter(|pixel| pixel[3] > 0) {
        *color = means.get(color).copied().unwrap_or(*color);
    }
}

#[test]
fn one_red_pixel_stays_red_among_thousands_of_blues() {
    let mut image = RgbaImage::from_fn(60, 60, |x, y| Rgba([x as u8, y as u8, 200, 255]));
    image.put_pixel(5, 5, Rgba([255, 0, 0, 255]));
    quantise(&mut image);
    assert_eq!(image[(5, 5)], Rgba([255, 0, 0, 255]));
    assert!(image[(30, 40)][1].abs_diff(40) <= 4);
    assert_eq!(std::collections::BTreeSet::from_iter(image.pixels().map(|it| it.0)).len(), COLORS);
}
