//! Raster images, known by their content. Only the header is read here.

use imagesize::ImageType;
use serde::Serialize;
use ts_rs::TS;

/// A small file can ask for gigabytes once it is decoded.
const MAX_PIXELS: usize = 25_000_000;
const MAX_SIDE: usize = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[ts(export, rename = "FileImage")]
pub struct Image {
    /// The subtype of its media type.
    pub format: &'static str,
    pub width: usize,
    pub height: usize,
    pub drawable: bool,
}

impl Image {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let format = match imagesize::image_type(bytes).ok()? {
            ImageType::Bmp => "bmp",
            ImageType::Gif => "gif",
            ImageType::Jpeg => "jpeg",
            ImageType::Png => "png",
            ImageType::Webp => "webp",
            _ => return None,
        };
        let imagesize::ImageSize { width, height } = imagesize::blob_size(bytes).ok()?;
        let drawable = width.max(height) <= MAX_SIDE && width * height <= MAX_PIXELS;
        Some(Self { format, width, height, drawable })
    }
}
