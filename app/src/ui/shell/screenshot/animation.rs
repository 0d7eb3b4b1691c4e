//! Encodes a GIF in which each image holds only what has changed.

use super::Drawn;
use super::quantise::quantise;
use footwork_analysis::Progress;
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, Rgba, RgbaImage};

/// A GIF counts in hundredths of a second, so this is exact.
pub(super) const GIF_MILLISECONDS: u32 = 40;
/// A pixel stays while no channel has changed by more than this, of 255. The 3D view's dither is less.
const TOLERANCE: u8 = 4;

/// Stops early once it is cancelled.
pub(super) fn encode_gif(
    bytes: &mut Vec<u8>,
    frames: &[usize],
    progress: &Progress,
    mut run: impl FnMut(usize) -> Drawn<RgbaImage>,
) -> Drawn<()> {
    progress.expect(frames.len());
    let mut gif = GifEncoder::new(&mut *bytes);
    gif.set_repeat(Repeat::Infinite)?;
    let (delay, mut shown) =
        (Delay::from_numer_denom_ms(GIF_MILLISECONDS, 1), RgbaImage::default());
    for &frame in frames.iter().take_while(|_| !progress.is_cancelled()) {
        let mut image = changes(&mut shown, run(frame)?);
        quantise(&mut image);
        gif.encode_frame(Frame::from_parts(image, 0, 0, delay))?;
        progress.advance();
    }
    drop(gif);
    if progress.is_cancelled() {
        return Ok(());
    }
    Ok(keep_each_image(bytes).ok_or("the GIF's encoder gave blocks that cannot be read")?)
}

/// `image`, transparent wherever `shown` is the same. The rest goes into `shown`.
fn changes(shown: &mut RgbaImage, mut image: RgbaImage) -> RgbaImage {
    let is_same = |a: &Rgba<u8>, b: &Rgba<u8>| (0..3).all(|i| a[i].abs_diff(b[i]) <= TOLERANCE);
    if shown.dimensions() != image.dimensions() {
        shown.clone_from(&image);
        return image;
    }
    for (old, new) in shown.pixels_mut().zip(image.pixels_mut()) {
        if is_same(old, new) { *new = Rgba([0; 4]) } else { *old = *new }
    }
    image
}

/// Sets each image's disposal method to "do not dispose". The `image` crate can only have it cleared.
fn keep_each_image(gif: &mut [u8]) -> Option<()> {
    const EXTENSION: u8 = 0x21;
    const GRAPHIC_CONTROL: u8 = 0xF9;
    const IMAGE: u8 = 0x2C;
    const TRAILER: u8 = 0x3B;
    let palette = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6_usize << (flags & 7) };
    let mut at = 13 + palette(*gif.get(10)?);
    loop {
        at += match gif.get_mut(at..)? {
            [EXTENSION, GRAPHIC_CONTROL, _, flags, ..] => {
                *flags = *flags & !0b11100 | 0b00100;
                2
            }
            [EXTENSION, ..] => 2,
            [IMAGE, descriptor @ ..] => 11 + palette(*descriptor.get(8)?),
            rest => return (*rest == [TRAILER]).then_some(()),
        };
        // Its data is in pieces that each begin with their length, up to an empty one.
        while let length @ 1.. = *gif.get(at)? {
            at += 1 + usize::from(length);
        }
        at += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::AnimationDecoder;

    #[test]
    fn a_still_background_is_stored_once_and_every_image_decodes_whole() {
        // A white bar moves over noise.
        let draw = |frame: usize| {
            RgbaImage::from_fn(100, 100, |x, y| {
                let grey =
                    if x as usize / 10 == frame { 255 } else { (x * x * 7 + x * y * 13 + y) % 199 };
                Rgba([grey as u8, grey as u8, grey as u8, 255])
            })
        };
        let encode = |frames: &[usize]| {
            let mut bytes = Vec::new();
            encode_gif(&mut bytes, frames, &Progress::default(), |it| Ok(draw(it))).unwrap();
            bytes
        };
        let gif = encode(&[0, 1, 2, 3, 4, 5]);
        assert!(gif.len() < 3 * encode(&[0]).len());
        let decoder = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(gif)).unwrap();
        let frames = decoder.into_frames().collect_frames().unwrap();
        assert!(frames.into_iter().map(Frame::into_buffer).eq((0..6).map(draw)));
    }
}
