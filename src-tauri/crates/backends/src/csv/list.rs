//! A list as it stands: its products, and the figures in their cells.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use countersign_core::text::{clip, has_hidden};
use rust_decimal::Decimal;

use super::Layout;
use super::encoding::{self, Charset};
use super::header::{Header, key};
use super::number::{DecimalMark, Spelling, Written, currency_of};
use super::record::{OpenQuote, Record, line_of};
use crate::{Refusal, Result};

const MAX_ID_BYTES: usize = 100;
/// How many rows decide whether a column holds words or figures.
const SAMPLE_ROWS: usize = 1000;
const TOTALS: [&str; 6] = ["total", "totals", "subtotal", "grand total", "summe", "gesamt"];

pub struct List<'a> {
    text: &'a str,
    pub charset: Charset,
    pub header: Header,
    layout: &'a Layout,
    /// Where each product's record starts.
    starts: Vec<usize>,
    /// The first row with each id, and the second if there is one.
    by_id: HashMap<Cow<'a, str>, (usize, Option<usize>)>,
    spellings: Vec<(usize, Spelling)>,
}

pub struct Row<'a> {
    pub id: Cow<'a, str>,
    pub record: Record<'a>,
}

/// Gives `job` the list that these bytes hold.
pub fn with<T>(bytes: &[u8], layout: &Layout, job: impl FnOnce(&List) -> Result<T>) -> Result<T> {
    let unreadable = |why| Refusal::invalid(format!("the list cannot be read: {why}"));
    let (text, charset) = encoding::decode(bytes).map_err(unreadable)?;
    job(&List::parse(&text, charset, layout).map_err(unreadable)?)
}

impl<'a> List<'a> {
    fn parse(
        text: &'a str,
        charset: Charset,
        layout: &'a Layout,
    ) -> std::result::Result<Self, String> {
        let header = Header::find(text, layout)?;
        let figures = [header.price, header.stock, header.cost].into_iter().flatten();
        let mut spellings: Vec<_> = figures.map(|column| (column, Spelling::default())).collect();
        let (mut starts, mut by_id) = (Vec::new(), HashMap::new());
        for record in Record::all(text, header.end, header.delimiter) {
            let record = record.map_err(|OpenQuote(at)| {
                format!("a quote opens on line {} and is never closed", line_of(text, at))
            })?;
            let id = id_of(&record, &header);
            if !is_product(&id, &record, &header) {
                continue;
            }
            let start = record.start();
            starts.push(start);
            (by_id.entry(id))
                .and_modify(|(_, second): &mut (_, Option<_>)| *second = second.or(Some(start)))
                .or_insert((start, None));
            if !overflows(&record, &header) {
                spellings.iter_mut().for_each(|(column, it)| it.learn(&record.value(*column)));
            }
        }
        Ok(Self { text, charset, header, layout, starts, by_id, spellings })
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> {
        self.starts.iter().map(|&start| self.row_at(start))
    }

    /// The one row that has this id.
    pub fn row(&self, id: &str) -> Result<Row<'a>> {
        let Some(&(first, second)) = self.by_id.get(id) else {
            let loose = |id: &str| id.trim().trim_start_matches('0').to_lowercase();
            let wanted = loose(id);
            let near = self.by_id.keys().filter(|it| loose(it) == wanted).min();
            let hint = near.map_or("search for it".into(), |it| format!("did you mean {it:?}?"));
            return Err(Refusal::not_found(format!(
                "no row has the id {:?}; {hint}",
                clip(id, 100)
            )));
        };
        match second {
            None => Ok(self.row_at(first)),
            Some(second) => Err(Refusal::invalid(format!(
                "the id {id:?} is on lines {} and {}; the list's owner must give each row its own",
                line_of(self.text, first),
                line_of(self.text, second)
            ))),
        }
    }

    fn row_at(&self, start: usize) -> Row<'a> {
        let record = Record::at(self.text, start, self.header.delimiter).expect("it was read once");
        Row { id: id_of(&record, &self.header), record }
    }

    /// Says where the trouble is. It quotes no words from the list, as a refusal is not fenced.
    pub fn fault(&self, row: &Row, why: impl std::fmt::Display) -> Refusal {
        let line = line_of(self.text, row.record.start());
        Refusal::invalid(format!("{} (line {line}): {why}", row.id))
    }

    /// An error if its cells may not be under their headings.
    pub fn check_width(&self, row: &Row) -> std::result::Result<(), String> {
        if overflows(&row.record, &self.header) {
            return Err("it has more cells than the header; one may lack its quotes".into());
        }
        Ok(())
    }

    /// `None` for an empty cell.
    pub fn figure(&self, row: &Row, column: usize) -> std::result::Result<Option<Decimal>, String> {
        self.check_width(row)?;
        let cell = row.record.value(column);
        if cell.trim().is_empty() {
            return Ok(None);
        }
        let field = key(&self.header.headings[column]);
        let written =
            Written::parse(&cell).ok_or_else(|| format!("its {field} is not a number"))?;
        written.value(self.mark(column)).map(Some).map_err(|why| {
            let shown: String = cell.chars().filter(|it| !it.is_alphabetic()).take(30).collect();
            format!("its {field}, {}, {why}", shown.trim())
        })
    }

    pub fn spelling(&self, column: usize) -> &Spelling {
        &self.spellings.iter().find(|(it, _)| *it == column).expect("a column of figures").1
    }

    fn mark(&self, column: usize) -> Option<DecimalMark> {
        let of_all = || Spelling::mark(&self.spellings.iter().map(|it| &it.1).collect::<Vec<_>>());
        self.layout.decimal.or(Spelling::mark(&[self.spelling(column)])).or_else(of_all)
    }

    /// `value` as this cell would hold it.
    pub fn spell(&self, row: &Row, column: usize, value: Decimal) -> Result<String> {
        // Where the comma is the decimal mark, spreadsheets put something else between cells.
        let usual = (self.header.delimiter == b',').then_some(DecimalMark::Point);
        let mark = self.mark(column).or(usual.filter(|_| value.scale() > 0));
        self.spelling(column).write(value, &row.record.value(column), mark).ok_or_else(|| {
            self.fault(
                row,
                "the list does not show its decimal mark; set the backend's layout.decimal",
            )
        })
    }

    pub fn currency(&self, row: &Row, column: usize) -> Option<String> {
        let of_row = || {
            let cell = row.record.value(self.header.currency?);
            currency_of(cell.trim()).or_else(|| is_code(&cell).then(|| cell.into()))
        };
        (Written::parse(&row.record.value(column)).and_then(|it| it.currency()))
            .or_else(|| self.header.currency_of(column))
            .or_else(of_row)
            .or_else(|| self.layout.currency.clone())
    }

    pub fn name(&self, row: &Row<'a>) -> Option<Cow<'a, str>> {
        Some(row.record.value(self.header.name?)).filter(|name| !name.is_empty())
    }

    /// The columns beside the id and the known figures, each by a name that only it has.
    pub fn other_fields(&self) -> Vec<(String, usize)> {
        let keys: Vec<_> = self.header.headings.iter().map(|heading| key(heading)).collect();
        let is_alone = |key: &String| keys.iter().filter(|it| *it == key).count() == 1;
        (keys.iter().cloned().zip(0..))
            .filter(|(key, at)| !key.is_empty() && !self.header.roles().any(|it| it == *at))
            .filter(|(key, _)| is_alone(key))
            .collect()
    }

    /// Those that hold words. Any other figure could be money, which no guardrail would then check.
    pub fn listing_fields(&self) -> Vec<(String, usize)> {
        let sample: Vec<_> = self.rows().take(SAMPLE_ROWS).collect();
        let holds_words = |column| {
            let cells = sample.iter().map(|row| row.record.value(column));
            let (figures, words): (Vec<_>, Vec<_>) = (cells.filter(|cell| !cell.trim().is_empty()))
                .partition(|cell| Written::parse(cell.trim_end_matches('%')).is_some());
            figures.is_empty() || figures.len() < words.len()
        };
        let mut fields = self.other_fields();
        fields.retain(|(_, column)| {
            Some(*column) == self.header.name
                || !self.header.sounds_like_money(*column) && holds_words(*column)
        });
        fields
    }

    /// The file's bytes with these parts of its text replaced.
    pub fn spliced(&self, mut splices: Vec<(Range<usize>, String)>) -> Result<Vec<u8>> {
        splices.sort_by_key(|(range, _)| range.start);
        let (mut text, mut kept) = (String::with_capacity(self.text.len()), 0);
        for (range, replacement) in splices {
            text += &self.text[kept..range.start];
            text += &replacement;
            kept = range.end;
        }
        self.charset.encode(&(text + &self.text[kept..])).map_err(Refusal::invalid)
    }
}

pub fn is_code(text: &str) -> bool {
    text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_uppercase())
}

/// Exports write `="007"` or `'007` so that a spreadsheet keeps the zeros.
fn id_of<'a>(record: &Record<'a>, header: &Header) -> Cow<'a, str> {
    fn bare(cell: &str) -> &str {
        let cell = cell.trim();
        let guarded = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
        guarded.or(cell.strip_prefix('\'')).unwrap_or(cell)
    }
    match record.value(header.id) {
        Cow::Borrowed(cell) => bare(cell).into(),
        Cow::Owned(cell) => bare(&cell).to_owned().into(),
    }
}

/// Not a blank row, a repeated header, a total, or a remark on a line of its own.
fn is_product(id: &str, record: &Record, header: &Header) -> bool {
    let stands_alone =
        || (0..record.width()).all(|it| it == header.id || record.value(it).is_empty());
    let is_remark =
        record.width() == 1 || id.starts_with("# ") || id.contains(' ') && stands_alone();
    let is_label = id == header.headings[header.id]
        || TOTALS.iter().any(|total| total.eq_ignore_ascii_case(id.trim_end_matches(':')));
    // Ids reach the agent outside the fence.
    let is_plain = (1..=MAX_ID_BYTES).contains(&id.len()) && !id.contains('\n') && !has_hidden(id);
    is_plain && !is_remark && !is_label
}

fn overflows(record: &Record, header: &Header) -> bool {
    (header.headings.len()..record.width()).any(|column| !record.value(column).is_empty())
}
