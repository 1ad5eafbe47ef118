//! An element's inline style, less whatever could load something or keep text from being read.

use csscolorparser::Color;
use cssparser::{Delimiter, ParseError, Parser};

/// Below this ratio of brightness, text cannot be told from its background.
const MIN_CONTRAST: f32 = 1.5;
const MIN_FONT_PIXELS: f32 = 6.0;
/// A larger gap could push text out of sight.
const MAX_GAP_PIXELS: f32 = 120.0;
const MAX_WIDTH_PIXELS: f32 = 1200.0;
/// How long 1em and 100% are taken to be.
const FONT_PIXELS: f32 = 14.0;

/// What an element inherits.
#[derive(Clone)]
pub struct Look {
    ink: Color,
    paper: Color,
    font_pixels: f32,
}

impl Default for Look {
    fn default() -> Self {
        let (ink, paper) = (Color::new(0., 0., 0., 1.), Color::new(1., 1., 1., 1.));
        Self { ink, paper, font_pixels: FONT_PIXELS }
    }
}

impl Look {
    pub fn is_legible(&self) -> bool {
        let [ink, paper] = [&over(&self.ink, &self.paper), &self.paper].map(|colour| {
            let [red, green, blue, _] = colour.to_linear_rgba();
            0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
        });
        ink.max(paper) / ink.min(paper) >= MIN_CONTRAST && self.font_pixels >= MIN_FONT_PIXELS
    }
}

#[derive(Default)]
pub struct Style {
    pub look: Look,
    /// Declarations that are safe to draw.
    pub kept: String,
    /// It keeps the element from being seen.
    pub hides: bool,
    /// It gives the element a box, which in a line of text could cover the lines around it.
    pub paints: bool,
    /// Properties that were left out, though they may change what is seen.
    pub dropped: Vec<String>,
    /// Values that would fetch something.
    pub remote: Vec<String>,
}

impl Style {
    pub fn new(inherited: &Look, css: &str) -> Self {
        let mut style = Self { look: inherited.clone(), ..Self::default() };
        let mut parser = Parser::new(css);
        while !parser.is_exhausted() {
            let declaration = parser.parse_until_after(Delimiter::Semicolon, |parser| {
                let name = parser.expect_ident()?.to_ascii_lowercase();
                parser.expect_colon()?;
                let start = parser.position();
                while parser.next().is_ok() {}
                Ok::<_, ParseError<()>>((name, parser.slice_from(start)))
            });
            if let Ok((name, value)) = declaration {
                style.declare(inherited, &name, value);
            }
        }
        style
    }

    fn declare(&mut self, inherited: &Look, name: &str, written: &str) {
        let lower = written.to_ascii_lowercase();
        let value = lower.trim().trim_end_matches("!important").trim();
        if value.contains("url(") || value.contains("image-set(") {
            return self.remote.push(written.trim().to_owned());
        }
        let family = name.split('-').next().unwrap_or(name);
        let length = pixels(value, FONT_PIXELS);
        let lengths_within = |most| {
            let mut lengths = value.split_whitespace().filter_map(|it| pixels(it, FONT_PIXELS));
            lengths.all(|length| (0.0..=most).contains(&length))
        };
        let kept = match (name, family) {
            ("color", _) => colour(value).map(|ink| {
                self.look.ink = ink;
                self.look.ink.to_css_hex().to_string()
            }),
            ("background" | "background-color", _) => colour(value).map(|paper| {
                self.look.paper = over(&paper, &inherited.paper);
                self.look.paper.to_css_hex().to_string()
            }),
            ("font-size", _) => pixels(value, inherited.font_pixels).map(|size| {
                self.look.font_pixels = size.min(MAX_GAP_PIXELS);
                format!("{}px", self.look.font_pixels)
            }),
            _ if hides(name, value, length) => return self.hides = true,
            _ if !is_plain(value) => None,
            ("display", _) => match value {
                "block" => Some(value.into()),
                "inline" | "inline-block" => Some("inline-block".into()),
                _ => None,
            },
            ("line-height", _) => {
                let lines = value.parse().ok().or(length.map(|it| it / self.look.font_pixels));
                lines.filter(|lines: &f32| (1.0..=4.0).contains(lines)).map(|it| it.to_string())
            }
            ("width" | "max-width", _) => {
                let least = if value.ends_with('%') { FONT_PIXELS / 10.0 } else { FONT_PIXELS };
                length
                    .is_none_or(|it| (least..=MAX_WIDTH_PIXELS).contains(&it))
                    .then(|| value.into())
            }
            ("font-family" | "font-style" | "font-weight" | "list-style-type", _)
            | ("text-align" | "text-transform" | "vertical-align", _) => Some(value.into()),
            ("text-decoration", _) => lengths_within(2.0).then(|| value.into()),
            ("border-radius", _) => Some(value.into()),
            (_, "border" | "margin" | "padding") if !name.starts_with("border-image") => {
                lengths_within(MAX_GAP_PIXELS).then(|| value.into())
            }
            _ => None,
        };
        self.paints |= kept.is_some() && matches!(family, "background" | "border" | "padding");
        match kept {
            Some(value) => self.kept.push_str(&format!("{name}:{value};")),
            None => self.dropped.push(name.to_owned()),
        }
    }
}

fn hides(name: &str, value: &str, length: Option<f32>) -> bool {
    match name {
        "display" => value == "none",
        "visibility" => matches!(value, "hidden" | "collapse"),
        "mso-hide" => value == "all",
        "opacity" => value.parse().is_ok_and(|opacity: f32| opacity < 0.2),
        "max-height" | "max-width" => !value.ends_with('%') && length.is_some_and(|it| it < 2.0),
        "left" | "top" | "text-indent" | "margin-left" | "margin-top" => {
            length.is_some_and(|length| length < -MAX_GAP_PIXELS)
        }
        _ => false,
    }
}

/// Words, colours and lengths in units that [`pixels`] knows: no escape, comment or calculation.
fn is_plain(value: &str) -> bool {
    let value = value.replace("rgba(", " ").replace("rgb(", " ");
    let is_number =
        |word: &&str| word.starts_with(|it: char| it.is_ascii_digit() || "+-.".contains(it));
    value.chars().all(|it| it.is_ascii_alphanumeric() || " #%,.-'\")".contains(it))
        && value
            .split([' ', ',', ')'])
            .filter(is_number)
            .all(|word| word == "-apple-system" || pixels(word, FONT_PIXELS).is_some())
}

fn pixels(value: &str, em: f32) -> Option<f32> {
    let units =
        [("px", 1.), ("pt", 4. / 3.), ("rem", FONT_PIXELS), ("em", em), ("%", em / 100.), ("", 1.)];
    let scaled = |(unit, scale): (&str, f32)| {
        Some(value.strip_suffix(unit)?.parse::<f32>().ok()? * scale).filter(|it| it.is_finite())
    };
    units.into_iter().find_map(scaled)
}

fn colour(value: &str) -> Option<Color> {
    csscolorparser::parse(value).ok().map(|colour| colour.clamp())
}

fn over(top: &Color, under: &Color) -> Color {
    Color { a: 1.0, ..under.interpolate_rgb(top, top.a) }
}
