//! The cells that differ between two CSV files, as spreadsheets save them.

use std::ops::Range;

use csv::{ByteRecord, ReaderBuilder};

use super::align::align;
use super::{Change, Counts, MAX_VALUE_CHARS, PAGE_ROWS, Page, Pair, Row, Value, read_sides};
use crate::excerpt;

/// Of two that fit equally, the later wins: a comma may be a decimal mark.
const DELIMITERS: [u8; 4] = [b'|', b',', b';', b'\t'];
const SAMPLE_RECORDS: usize = 100;
const MAX_RECORDS: usize = 500_000;
const MAX_COLUMNS: usize = 200;
const PAGE_CELLS: usize = 2000;
/// Unchanged rows shown on each side of a change.
const CONTEXT: usize = 2;
/// Is read as a record of its own unless a quote is left open, which the reader lets pass.
const END: &[u8] = b"\n\0";

/// One side's file.
#[derive(Default)]
struct Grid {
    title: Option<Vec<u8>>,
    /// As wide as the widest record.
    header: ByteRecord,
    /// Each with the line that it starts on.
    records: Vec<(usize, ByteRecord)>,
}

pub struct Cells {
    grids: [Grid; 2],
    columns: Vec<Pair<usize>>,
    /// With how many unchanged rows are left out above each.
    rows: Vec<(Pair<usize>, Change, usize)>,
}

fn records(bytes: impl std::io::Read, delimiter: u8) -> impl Iterator<Item = ByteRecord> {
    let reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(bytes);
    reader.into_byte_records().map_while(Result::ok)
}

/// The most common number of fields above one, after how many of the first records have it.
fn usual_width(bytes: &[u8], delimiter: u8) -> (usize, usize) {
    let sample = records(bytes, delimiter).take(SAMPLE_RECORDS);
    let widths: Vec<_> = sample.map(|record| record.len()).filter(|&width| width > 1).collect();
    let votes = |&width: &usize| (widths.iter().filter(|&&other| other == width).count(), width);
    widths.iter().map(votes).max().unwrap_or((0, 1))
}

impl Grid {
    fn read(bytes: &[u8]) -> Option<Self> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let delimiter = DELIMITERS.into_iter().max_by_key(|&it| usual_width(bytes, it).0)?;
        let (mut line, mut counted) = (1, 0);
        let mut all = Vec::new();
        for record in records(std::io::Read::chain(bytes, END), delimiter).take(MAX_RECORDS) {
            // A record's position lies before the line breaks that lead up to it.
            let from = usize::try_from(record.position()?.byte()).ok()?.min(bytes.len());
            let start = from + bytes[from..].iter().take_while(|it| b"\r\n".contains(it)).count();
            let ends_line = |&at: &usize| {
                bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')
            };
            line += (counted..start).filter(ends_line).count();
            counted = start;
            all.push((line, record));
        }
        all.pop().filter(|(_, last)| last.as_slice() == &END[1..])?;

        // A spreadsheet pads a title to the table's width, so it is told by its empty cells.
        let filled = |record: &ByteRecord| record.iter().filter(|cell| !cell.is_empty()).count();
        let sample = &all[..all.len().min(SAMPLE_RECORDS)];
        let fullest = sample.iter().map(|(_, record)| filled(record)).max()?;
        let width = usual_width(bytes, delimiter).1.min(fullest);
        let is_header = |record: &ByteRecord| filled(record) * 2 > fullest && record.len() >= width;
        let header_at = sample.iter().position(|(_, record)| is_header(record))?;
        let records = all.split_off(header_at + 1);
        let mut header = all.pop()?.1;
        let widest = records.iter().map(|(_, record)| record.len()).fold(header.len(), usize::max);
        if widest > MAX_COLUMNS {
            return None;
        }
        (header.len()..widest).for_each(|_| header.push_field(b""));
        let title_line = |(_, record): &(usize, ByteRecord)| {
            record.iter().filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(&delimiter)
        };
        let title: Vec<_> = all.iter().map(title_line).filter(|line| !line.is_empty()).collect();
        Some(Self { title: (!title.is_empty()).then(|| title.join(&b'\n')), header, records })
    }

    fn cell(&self, record: usize, column: usize) -> &[u8] {
        self.records[record].1.get(column).unwrap_or_default()
    }
}

impl Cells {
    pub fn new(sides: [&[u8]; 2]) -> Option<Self> {
        let grids = read_sides(sides, Grid::read)?.map(Option::unwrap_or_default);
        let all = |count: fn(&Grid) -> usize| -> [Range<usize>; 2] {
            grids.each_ref().map(|grid| 0..count(grid))
        };
        let mut columns = Vec::new();
        let name = |side: usize, column: usize| grids[side].header[column].to_vec();
        align(all(|grid| grid.header.len()), &[&name], &|_, _| true, &mut columns);

        let shared: Vec<_> = columns.iter().filter_map(|&[old, new]| Some([old?, new?])).collect();
        let key = |columns: &[[usize; 2]], side: usize, record: usize| {
            let cells = columns.iter().map(|column| grids[side].cell(record, column[side]));
            cells.collect::<Vec<_>>().join(&0)
        };
        let whole = |side, record| key(&shared, side, record);
        let first = |side, record| key(&shared[..shared.len().min(1)], side, record);
        let alike = |old, new| {
            let is_same = |it: &&[usize; 2]| grids[0].cell(old, it[0]) == grids[1].cell(new, it[1]);
            shared.iter().filter(is_same).count() * 2 >= shared.len()
        };
        let mut pairs = Vec::new();
        align(all(|grid| grid.records.len()), &[&whole, &first], &alike, &mut pairs);

        let mut cells = Self { grids, columns, rows: Vec::new() };
        let changes: Vec<_> = pairs.iter().map(|&pair| cells.change(pair)).collect();
        let mut skipped = 0;
        for (at, pair) in pairs.into_iter().enumerate() {
            let near = &changes[at.saturating_sub(CONTEXT)..changes.len().min(at + CONTEXT + 1)];
            if near.iter().all(|change| *change == Change::Same) {
                skipped += 1;
            } else {
                cells.rows.push((pair, changes[at], std::mem::take(&mut skipped)));
            }
        }
        Some(cells)
    }

    fn cells(&self, row: Pair<usize>) -> impl Iterator<Item = Pair<&[u8]>> {
        self.columns.iter().map(move |column| {
            [0, 1].map(|side| Some(self.grids[side].cell(row[side]?, column[side]?)))
        })
    }

    fn change(&self, row: Pair<usize>) -> Change {
        let is_same = |[old, new]: Pair<&[u8]>| old.unwrap_or_default() == new.unwrap_or_default();
        match row {
            [None, _] => Change::Added,
            [_, None] => Change::Removed,
            _ if self.cells(row).all(is_same) => Change::Same,
            _ => Change::Changed,
        }
    }

    pub fn page(&self, first: usize) -> Page {
        let row = |&(pair, change, skipped): &(Pair<usize>, Change, usize)| {
            let line = |side: usize| Some(self.grids[side].records[pair[side]?].0.to_string());
            Row {
                change,
                label: excerpt::line(&line(1).or(line(0)).unwrap_or_default(), MAX_VALUE_CHARS),
                skipped,
                values: self.cells(pair).map(Value::new).collect(),
            }
        };
        let name = |column: &Pair<usize>| {
            Value::new([0, 1].map(|side| self.grids[side].header.get(column[side]?)))
        };
        let title = self.grids.each_ref().map(|grid| grid.title.as_deref());
        let page_rows = PAGE_ROWS.min(PAGE_CELLS / self.columns.len().max(1));
        Page {
            title: title.iter().any(Option::is_some).then(|| Value::new(title)),
            columns: self.columns.iter().map(name).collect(),
            rows: self.rows.iter().skip(first).take(page_rows).map(row).collect(),
            first,
            page_rows,
            total: self.rows.len(),
            counts: Counts::of(self.rows.iter().map(|row| row.1)),
        }
    }
}
