//! Encodes a GIF in which each image holds only what has changed.

use super::Drawn;
use super::quantise::quantise;
use footwork_analysis::Progress;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::{Rgba, RgbaImage};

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
    let images = frames.iter().take_while(|_| !progress.is_cancelled()).map(|&frame| run(frame));
    let mut images = images.peekable();
    let (width, height) = match images.peek() {
        Some(Ok(first)) => (first.width().try_into()?, first.height().try_into()?),
        _ => return images.try_for_each(|image| image.map(drop)),
    };
    let (mut gif, mut shown) = (Encoder::new(bytes, width, height, &[])?, RgbaImage::default());
    gif.set_repeat(Repeat::Infinite)?;
    for image in images {
        let mut image = changes(&mut shown, image?);
        quantise(&mut image);
        let frame = Frame::from_rgba(width, height, &mut image);
        let delay = (GIF_MILLISECONDS / 10) as u16;
        gif.write_frame(&Frame { delay, dispose: DisposalMethod::Keep, ..frame })?;
        progress.advance();
    }
    Ok(())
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
        assert!(frames.into_iter().map(image::Frame::into_buffer).eq((0..6).map(draw)));
    }
}
