//! Telling a file's format from its first bytes.

/// What a file holds.
pub(super) enum ImageFormat {
    Png,
    /// A format whose decoder is behind the Cargo feature of the same name.
    Optional(&'static str),
    /// An image format that has no decoder here, by its usual name.
    Other(&'static str),
    /// What Git leaves in place of a large file that was not fetched.
    LfsPointer,
    Text,
    Unknown,
}

const OPTIONAL_FORMATS: &[(&str, usize, &[u8])] =
    &[("GIF", 0, b"GIF8"), ("WebP", 8, b"WEBP"), ("QOI", 0, b"qoif"), ("Aseprite", 4, b"\xe0\xa5")];

/// The name of a format, and the offset and bytes of its signature.
const OTHER_FORMATS: &[(&str, usize, &[u8])] = &[
    ("TIFF", 0, b"II*\0"),
    ("TIFF", 0, b"MM\0*"),
    ("AVIF", 4, b"ftypavi"),
    ("HEIF", 4, b"ftyphei"),
    ("HEIF", 4, b"ftypmif1"),
    ("JPEG XL", 0, b"\xff\x0a"),
    ("JPEG XL", 4, b"JXL "),
    ("JPEG 2000", 4, b"jP  "),
    ("ICO", 0, b"\0\0\x01\0"),
    ("DDS", 0, b"DDS "),
    ("KTX", 0, b"\xabKTX"),
    ("OpenEXR", 0, b"v/1\x01"),
    ("Photoshop", 0, b"8BPS"),
    ("GIMP", 0, b"gimp xcf"),
];

impl ImageFormat {
    pub(super) fn of(bytes: &[u8]) -> Self {
        let head = &bytes[..bytes.len().min(512)];
        let has = |offset: usize, signature: &[u8]| {
            head.get(offset..).is_some_and(|rest| rest.starts_with(signature))
        };
        // Also true of a file that ends inside the signature, which is then reported as truncated.
        let begins = |signature: &[u8]| head.iter().zip(signature).all(|(a, b)| a == b);
        let is_text =
            head.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace());

        if begins(b"\x89PNG") {
            Self::Png
        } else if begins(b"\xff\xd8\xff") {
            Self::Optional("JPEG")
        } else if let Some((name, ..)) = OPTIONAL_FORMATS.iter().find(|it| has(it.1, it.2)) {
            Self::Optional(name)
        } else if has(0, b"version https://git-lfs") {
            Self::LfsPointer
        } else if is_text && head.windows(4).any(|tag| tag == b"<svg") {
            Self::Other("SVG")
        } else if is_text {
            Self::Text
        } else if has(0, b"BM") {
            Self::Other("BMP")
        } else if bytes.ends_with(b"TRUEVISION-XFILE.\0") {
            Self::Other("TGA")
        } else {
            let known = OTHER_FORMATS.iter().find(|(_, offset, signature)| has(*offset, signature));
            known.map_or(Self::Unknown, |(name, ..)| Self::Other(name))
        }
    }
}
