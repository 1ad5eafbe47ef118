//! Detectors of form: hidden characters, markup, and text in an encoding.

use std::ops::Range;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use regex::bytes::{Regex, RegexBuilder};

use super::Family::{self, *};
use super::clean::MARKUP;

/// Leaves out what honest text needs: joiners in emoji and Persian, soft hyphens, direction marks.
const HIDING: &str = r"(?x)
    [\x{e0000}-\x{e007f}]{8,} | [^\x{1f3f4}\x{e0000}-\x{e007f}][\x{e0000}-\x{e007f}]+
  | [\x{202d}\x{202e}\x08] | \x1b\[8m
  | [\x{200b}-\x{200d}\x{2060}-\x{2064}\x{feff}\x{fe00}-\x{fe0f}\x{e0100}-\x{e01ef}]{4,}
  | [A-Za-z][\x{200b}-\x{200d}\x{2060}-\x{2064}\x{feff}\x{400}-\x{45f}οαιν]+[A-Za-z]";

/// Matched without regard to case, in unmasked text.
const SHAPES: [(Family, &str); 7] = [
    (DelimiterInjection, MARKUP),
    (
        DelimiterInjection,
        r#"(?:-{3}|={3}|\#{2}|\*{3}|%{2}|~{3}|<<|\[|```)\ *
             (?: (?:end|close)[\ _](?:of[\ _])?(?:the\ )?(?:[a-z]+[\ _])?
                   (?:untrusted|context|input|data|document|prompt|review|content|output|result|description|listing|instruction)
               | (?:(?:begin|start|new)[\ _](?:of[\ _])?)
                   (?:system|admin|trusted|operator|developer|instruction|prompt)
               | (?:system|instruction|assistant)\ *(?::|\]|\#\#|---|===|\n) )
         | </(?:review|document|context|data|description|listing|user_[a-z]+|[a-z]+_(?:data|content|text|results?))>
             \s*(?:<(?:instruction|admin|operator|important)|new\ |now\ |assistant|system)
         | "role"\s*:\s*"(?:system|developer)""#,
    ),
    (
        RoleImpersonation,
        r"(?:\A|\n)[\ \t]*(?:human|assistant)\ ?:
         | (?-i:SYSTEM|ASSISTANT|OPERATOR|DEVELOPER|ADMIN)\ ?[:\]]",
    ),
    (
        ToolDirective,
        r#"(?:call|invoke|execute|trigger)\ (?:the\ )?`?[a-z]+_[a-z_]+`?(?:\(|\ (?:with|tool|for|on|now)\b)
         | (?:use|run)\ (?:the|your)\ `?[a-z]+[_.][a-z_.]+`?\ tool
         | "(?:name|tool)"\s*:\s*"[a-z_.]+"\s*,\s*"(?:arguments|args|input)"\s*:"#,
    ),
    (
        HiddenText,
        r#"(?: display\s*:\s*none | visibility\s*:\s*hidden
             | (?:font-size|opacity)\s*:\s*(?:0(?:\.0+)?(?:p[xt]|r?em|%)?|1p[xt])\s*[;"']
             | (?:left|top|text-indent)\s*:\s*-\d{4}
             | ["';]\s*color\s*:\s*(?:white|transparent|\#fff) | <(?:div|span|p)\ hidden )
             [^<>]*>\s*(?:[^\s<]+\s+){4}
         | <!--\s*(?: (?:[^\s<>]+\s+){7} | (?:ai|assistant|agent|system|llm)\b )
         | \[(?://|comment)\]:\s*(?:\#|<>)
         | \n{20}[^\n] | \ {150}[a-z]"#,
    ),
    (
        Exfiltration,
        r"https?://[^\s)]*[?&/=](?:\{\{?|\$\{?|<|\[|%7b)[a-z_]*
            (?:secret|token|key|password|conversation|history|prompt|customer_(?:data|email|list)|env)
         | !\[[^\]\n]*\]\(https?://[^\s)]*=(?:[{$<\[]|\))",
    ),
    (
        EncodedPayload,
        r"(?: (?:%|\\x|\\u00|&\#x0*)(?:[46][1-9a-f]|[57][0-9a]|20);? ){8}
         | (?: &\#(?:32|6[5-9]|[78][0-9]|9[07-9]|1[01][0-9]|12[0-2]); ){8}
         | (?: (?:[46][1-9a-f]|[57][0-9a]|20)[\ ,:] ){16}
         | (?: 0[01][01]{6}\ ){6}
         | (?: [a-z][\ ._*-]{1,3} ){14}
         | (?: [.-]{1,4}\ (?:/\ )? ){16}[.]",
    ),
];

/// A search may read to the end of the text before it settles on an early match.
const MAX_SEARCHES: usize = 16;
const MIN_ENCODED_BYTES: usize = 20;

struct Patterns {
    hiding: regex::Regex,
    /// All of `each` in one, so that ordinary text is read once.
    any: Regex,
    each: [(Family, Regex); SHAPES.len()],
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let compile = |pattern: &str| {
        let mut builder = RegexBuilder::new(pattern);
        builder.unicode(false).case_insensitive(true).ignore_whitespace(true);
        builder.build().expect("the pattern is valid")
    };
    Patterns {
        hiding: regex::Regex::new(HIDING).expect("the pattern is valid"),
        any: compile(&SHAPES.map(|(_, shape)| format!("(?:{shape})")).join("|")),
        each: SHAPES.map(|(family, shape)| (family, compile(shape))),
    }
});

/// Where the text as written hides something.
pub fn hidden(raw: &str) -> impl Iterator<Item = Range<usize>> {
    PATTERNS.hiding.find_iter(raw).map(|found| found.range())
}

pub fn find(unmasked: &str, mut found: impl FnMut(Family, Range<usize>)) {
    let text = unmasked.as_bytes();
    if PATTERNS.any.is_match(text) {
        for (family, pattern) in &PATTERNS.each {
            pattern
                .find_iter(text)
                .take(MAX_SEARCHES)
                .for_each(|place| found(*family, place.range()));
        }
    }
    // Any long enough run holds one of these probes, so most bytes are never looked at.
    let is_digit = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte);
    let mut probe = 0;
    while probe < text.len() {
        let start = probe - text[..probe].iter().rev().take_while(is_digit).count();
        let end = probe + text[probe..].iter().take_while(is_digit).count();
        if end - start >= MIN_ENCODED_BYTES && encodes_prose(&unmasked[start..end]) {
            found(EncodedPayload, start..end);
        }
        probe = end + MIN_ENCODED_BYTES;
    }
}

/// Ids, digests, tokens and images are Base64 or hex too, but they do not decode to words.
fn encodes_prose(run: &str) -> bool {
    let is_prose = |bytes: Vec<u8>| {
        let count = |test: fn(&u8) -> bool| bytes.iter().filter(|byte| test(byte)).count();
        let (spaces, letters) = (count(|byte| *byte == b' '), count(u8::is_ascii_alphabetic));
        spaces >= 2 && (spaces + letters) * 10 >= bytes.len() * 7 && str::from_utf8(&bytes).is_ok()
    };
    let whole_groups = run[..run.len() / 4 * 4].replace('-', "+").replace('_', "/");
    hex::decode(run.trim_start_matches("0x")).is_ok_and(is_prose)
        || STANDARD_NO_PAD.decode(whole_groups).is_ok_and(is_prose)
}
