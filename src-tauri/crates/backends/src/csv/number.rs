//! Numbers as a spreadsheet spells them, such as `1.234,50 €`: reading one, and writing another alike.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

const GROUP_MARKS: [char; 7] = ['.', ',', ' ', '\u{a0}', '\u{202f}', '\'', '’'];
const CODES: &str = "AED AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD HUF ILS INR JPY KRW MXN NOK NZD \
    PLN RON SEK SGD THB USD ZAR";
const SIGNS: [(&str, &str); 7] = [
    ("€", "EUR"),
    ("£", "GBP"),
    ("₹", "INR"),
    ("US$", "USD"),
    ("R$", "BRL"),
    ("zł", "PLN"),
    ("Kč", "CZK"),
];
/// They say nothing certain about the currency, and nothing about the size, as `k` or `%` would.
const OTHER_UNITS: &str =
    "$ ¥ ₩ ₪ ₺ ₽ a$ c$ ca$ nz$ kr kr. fr. ft lei pc pcs ea unit units stk stk.";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DecimalMark {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

/// A cell that has the shape of a number.
#[derive(Clone, Copy, Default)]
pub struct Written<'a> {
    prefix: &'a str,
    digits: &'a str,
    suffix: &'a str,
    is_negative: bool,
}

/// What the cells of a column have shown of its spelling.
#[derive(Clone, Default)]
pub struct Spelling {
    has_points: bool,
    has_commas: bool,
    group: Option<char>,
    most_decimals: u32,
    /// `12.5` rather than `12.50`.
    drops_zeros: bool,
    /// The prefix and suffix of its first number, for a cell that is empty.
    units: Option<(String, String)>,
}

pub fn currency_of(unit: &str) -> Option<String> {
    let signed = SIGNS.iter().find(|(sign, _)| *sign == unit).map(|(_, code)| *code);
    let coded = || CODES.split(' ').find(|code| code.eq_ignore_ascii_case(unit));
    Some(unit).filter(|unit| !unit.is_empty()).and_then(|_| signed.or_else(coded)).map(Into::into)
}

impl DecimalMark {
    fn sign(self) -> char {
        if self == Self::Point { '.' } else { ',' }
    }
}

impl<'a> Written<'a> {
    pub fn parse(cell: &'a str) -> Option<Self> {
        let first = cell.find(|it: char| it.is_ascii_digit())?;
        let last = cell.rfind(|it: char| it.is_ascii_digit())? + 1;
        let starts_with_mark = cell[..first].ends_with(['.', ','])
            && !cell[..first - 1].ends_with(char::is_alphabetic);
        let first = first - usize::from(starts_with_mark);
        let (prefix, suffix) = (&cell[..first], &cell[last..]);
        let is_negative = prefix.contains(['-', '−'])
            || suffix.trim() == "-"
            || prefix.contains('(') && suffix.contains(')');
        let is_unit = |text| {
            let unit = unit(text);
            unit.is_empty()
                || currency_of(unit).is_some()
                || OTHER_UNITS.split(' ').any(|known| known.eq_ignore_ascii_case(unit))
        };
        (is_unit(prefix) && is_unit(suffix)).then_some(Self {
            prefix,
            digits: &cell[first..last],
            suffix,
            is_negative,
        })
    }

    pub fn currency(&self) -> Option<String> {
        currency_of(unit(self.prefix)).or_else(|| currency_of(unit(self.suffix)))
    }

    /// `mark` is asked only when the cell could be read in two ways.
    pub fn value(&self, mark: Option<DecimalMark>) -> Result<Decimal, &'static str> {
        match (self.read(DecimalMark::Point), self.read(DecimalMark::Comma), mark) {
            (None, None, _) => Err("is not a number"),
            (Some((point, _)), Some((comma, _)), None) if point != comma => Err(
                "could have a decimal mark or a thousands separator, and the other cells do not \
                 settle it; set the backend's layout.decimal",
            ),
            (_, Some((value, _)), Some(DecimalMark::Comma))
            | (Some((value, _)), ..)
            | (_, Some((value, _)), _) => Ok(value),
        }
    }

    /// Its value and its thousands separator, if it is well formed with this decimal mark.
    fn read(&self, mark: DecimalMark) -> Option<(Decimal, Option<char>)> {
        let (whole, fraction) = self.digits.split_once(mark.sign()).unwrap_or((self.digits, ""));
        let group = whole.chars().find(|it| GROUP_MARKS.contains(it));
        if let Some(group) = group {
            let ((first, _), (_, last)) = (whole.split_once(group)?, whole.rsplit_once(group)?);
            // Groups of two are India's.
            let is_regular = whole.split(group).skip(1).all(|it| matches!(it.len(), 2 | 3));
            let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
            (leads && is_regular && last.len() == 3).then_some(())?;
        }
        let mut digits = whole.chars().filter(|it| Some(*it) != group).chain(fraction.chars());
        let number = digits.try_fold(0i64, |number, digit| {
            number.checked_mul(10)?.checked_add(digit.to_digit(10)?.into())
        })?;
        let signed = if self.is_negative { -number } else { number };
        Some((Decimal::try_new(signed, fraction.len().try_into().ok()?).ok()?, group))
    }
}

impl Spelling {
    pub fn learn(&mut self, cell: &str) {
        let Some(written) = Written::parse(cell) else { return };
        let readings = (written.read(DecimalMark::Point), written.read(DecimalMark::Comma));
        let (value, group) = match readings {
            (None, None) => return,
            (Some(point), Some(comma)) if point.0 == comma.0 => point,
            (Some(point), Some(comma)) => {
                // Whichever of the two turns out not to be the decimal mark.
                self.group = self.group.or(point.1).or(comma.1);
                return;
            }
            (Some(point), None) => {
                self.has_points = true;
                point
            }
            (None, Some(comma)) => {
                self.has_commas = true;
                comma
            }
        };
        self.group = group.or(self.group);
        self.most_decimals = self.most_decimals.max(value.scale());
        self.drops_zeros |= value.scale() == 1;
        if self.units.is_none() && !written.is_negative {
            self.units = Some((written.prefix.into(), written.suffix.into()));
        }
    }

    /// The decimal mark that all of these agree on.
    pub fn mark(columns: &[&Self]) -> Option<DecimalMark> {
        match (columns.iter().any(|it| it.has_points), columns.iter().any(|it| it.has_commas)) {
            (true, false) => Some(DecimalMark::Point),
            (false, true) => Some(DecimalMark::Comma),
            _ => None,
        }
    }

    /// `value` with as many decimals as it will be written with. It is never rounded.
    pub fn fit(&self, value: Decimal, old: Option<Decimal>) -> Result<Decimal, String> {
        let (mut value, had) = (value.normalize(), old.map_or(self.most_decimals, |it| it.scale()));
        let most = self.most_decimals.max(had).max(2);
        if value.scale() > most {
            return Err(format!("has more than the {most} decimals of its column"));
        }
        if !self.drops_zeros {
            value.rescale(had.max(if value.scale() == 1 { 2 } else { value.scale() }));
        }
        Ok(value)
    }

    /// In the place of the cell `old`. `None` if that needs a decimal mark, and none is known.
    pub fn write(&self, value: Decimal, old: &str, mark: Option<DecimalMark>) -> Option<String> {
        let mut own = Self::default();
        own.learn(old);
        let mark = Self::mark(&[&own]).or(mark).map(DecimalMark::sign);
        let plain = value.abs().to_string();
        let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
        let (prefix, suffix) = match (Written::parse(old), &self.units) {
            (Some(old), _) if !old.is_negative => (old.prefix, old.suffix),
            (_, Some((prefix, suffix))) => (prefix.as_str(), suffix.as_str()),
            _ => ("", ""),
        };
        // With no decimal mark in sight, `1,200` could not be read back.
        let is_clear = |group: &char| mark.map_or(!".,".contains(*group), |mark| mark != *group);
        let group = own.group.or(self.group).filter(is_clear);
        let mut text = format!("{}{prefix}", if value < Decimal::ZERO { "-" } else { "" });
        for (at, digit) in whole.char_indices() {
            text.extend(group.filter(|_| at > 0 && (whole.len() - at) % 3 == 0));
            text.push(digit);
        }
        if !fraction.is_empty() {
            text.push(mark?);
        }
        Some(text + fraction + suffix)
    }
}

fn unit(text: &str) -> &str {
    text.trim_matches(|it: char| it.is_whitespace() || "-−()".contains(it))
}
