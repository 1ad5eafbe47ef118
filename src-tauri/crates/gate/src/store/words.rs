//! The two forms of the full-text index. SQLite's FTS5 splits and folds words itself; for
//! PostgreSQL the same is done here, since its own parser would keep paths and addresses whole.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::sql::{self, Readers, Statement};

/// Within what PostgreSQL takes as one word.
const MAX_WORD_BYTES: usize = 1000;
/// Within what it takes as one vector.
const MAX_FOLDED_BYTES: usize = 1_000_000;
/// With more words than this that begin alike, FTS5's own merging of their matches is no slower.
const MAX_COMPLETIONS: u32 = 16;

/// What is searched for. Every phrase must be there, and the last may be unfinished. Nothing in it
/// is query syntax.
pub(super) struct Words<'a> {
    phrases: Vec<&'a str>,
    is_stem: bool,
    /// Every indexed word that the last phrase begins, if they are known.
    completions: Vec<String>,
}

impl<'a> Words<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let phrases = text.split_whitespace().filter(|it| it.contains(char::is_alphanumeric));
        let phrases = Vec::from_iter(phrases);
        // One letter begins so many words that it would read most of the index to say nothing.
        let is_stem = phrases.last()?.chars().filter(|it| it.is_alphanumeric()).count() > 1;
        Some(Self { phrases, is_stem, completions: Vec::new() })
    }

    /// FTS5 reads every match of a stem before it gives the first, but streams those of whole words.
    pub async fn completed(mut self, readers: &Readers) -> sqlx::Result<Self> {
        // Beyond these, only FTS5 knows how it splits and folds a word.
        let is_plain = |word: &str| word.bytes().all(|it| it.is_ascii_alphanumeric());
        let stem = self.phrases.last().filter(|it| self.is_stem && is_plain(it));
        let Some(stem) = stem.filter(|_| !readers.is_postgres()) else { return Ok(self) };
        let select = sql::query(
            "WITH RECURSIVE next (word) AS (
                SELECT (SELECT term FROM search_words WHERE term >= $1 LIMIT 1)
                UNION ALL
                SELECT (SELECT term FROM search_words WHERE term >= word || char(1) LIMIT 1)
                FROM next WHERE instr(word, $1) = 1 LIMIT $2)
             SELECT word FROM next WHERE instr(word, $1) = 1",
        );
        let select = select.bind(stem.to_ascii_lowercase()).bind(MAX_COMPLETIONS + 1);
        let words: Vec<String> = select.fetch_all(readers).await?;
        if words.len() <= MAX_COMPLETIONS as usize && words.iter().all(|word| is_plain(word)) {
            self.completions = words;
        }
        Ok(self)
    }

    fn for_fts5(&self) -> String {
        let quoted = |phrase: &str| format!("\"{}\"", phrase.replace(['"', '\0'], " "));
        let mut phrases = Vec::from_iter(self.phrases.iter().copied().map(quoted));
        if self.completions.is_empty() {
            return phrases.join(" ") + if self.is_stem { "*" } else { "" };
        }
        phrases.pop();
        let any = Vec::from_iter(self.completions.iter().map(|word| quoted(word))).join(" OR ");
        if phrases.is_empty() { any } else { format!("{} AND ({any})", phrases.join(" ")) }
    }

    /// Adds a condition on the table `search`.
    pub fn push_match(&self, sql: &mut Statement, readers: &Readers) {
        if !readers.is_postgres() {
            sql.push("search MATCH ").push_bind(self.for_fts5());
            return;
        }
        let (mut terms, mut in_order) = (Vec::new(), Vec::new());
        for (place, phrase) in self.phrases.iter().enumerate() {
            let is_open = self.is_stem && place + 1 == self.phrases.len();
            let (star, end) = if is_open { (":*", "%") } else { ("", " %") };
            let phrase = folded(phrase);
            if phrase.contains(' ') {
                in_order.push(format!("% {phrase}{end}"));
            }
            if !phrase.is_empty() {
                terms.push(format!("'{}'{star}", phrase.replace(' ', "' & '")));
            }
        }
        sql.push("words @@ CAST(").push_bind(terms.join(" & ")).push(" AS tsquery)");
        if !in_order.is_empty() {
            sql.push(" AND ' ' || text || ' ' LIKE ALL (").push_bind(in_order).push(")");
        }
    }
}

/// Replaces what the index holds of each action. An entry is its `seq`, `changed_seq` and text.
pub(super) fn indexing(entries: Vec<(i64, i64, String)>, readers: &Readers) -> Statement {
    if !readers.is_postgres() {
        let replace = sql::query(
            "DELETE FROM search WHERE rowid IN (
                SELECT changed_seq FROM json_each($1) JOIN searchable ON action = value ->> 0);
             INSERT INTO search (rowid, text) SELECT value ->> 1, value ->> 2 FROM json_each($1);
             INSERT OR REPLACE INTO searchable SELECT value ->> 0, value ->> 1 FROM json_each($1)",
        );
        return replace
            .bind(serde_json::to_string(&entries).expect("numbers and strings serialise"));
    }
    let columns = entries.into_iter().map(|(seq, changed, text)| (seq, changed, folded(&text)));
    let (seqs, changes, texts): (Vec<_>, Vec<_>, Vec<_>) = columns.collect();
    let replace = sql::query(
        "DELETE FROM search WHERE rowid IN (SELECT changed_seq FROM searchable WHERE action = ANY ($1));
         INSERT INTO search (rowid, text) SELECT * FROM unnest($2, $3);
         INSERT INTO searchable SELECT * FROM unnest($1, $2)
            ON CONFLICT (action) DO UPDATE SET changed_seq = excluded.changed_seq",
    );
    replace.bind(seqs).bind(changes).bind(texts)
}

/// Its runs of letters and digits, in lower case and without accents, parted by spaces.
fn folded(text: &str) -> String {
    let is_accent = |it: &char| ('\u{300}'..='\u{36f}').contains(it);
    let bare = text.nfd().filter(|it| !is_accent(it)).nfc().flat_map(char::to_lowercase);
    let bare: String = bare.map(|it| if it == 'ς' { 'σ' } else { it }).collect();
    let words = bare.split(|it: char| !it.is_alphanumeric() || is_combining_mark(it));
    let words = words.filter(|word| !word.is_empty());
    let words = words.map(|word| &word[..word.floor_char_boundary(MAX_WORD_BYTES)]);
    let all = Vec::from_iter(words).join(" ");
    all[..all.floor_char_boundary(MAX_FOLDED_BYTES)].trim_end().to_owned()
}
