//! Where a mail's links lead, and whether their text says otherwise.

use std::collections::HashSet;
use std::sync::LazyLock;

use countersign_core::text::{self, Piece};
use regex::Regex;
use serde::Serialize;
use ts_rs::TS;
use url::{Host, Url};

use crate::excerpt;

const MAX_PLAIN_LINKS: usize = 1000;
const MAX_URL_CHARS: usize = 2000;
const MAX_TEXT_CHARS: usize = 200;
/// `report.pdf` names a file, not a host.
const FILE_ENDINGS: [&str; 18] = [
    "csv", "doc", "docx", "gif", "htm", "html", "jpeg", "jpg", "js", "json", "log", "pdf", "png",
    "pptx", "txt", "xlsx", "xml", "yaml",
];

static PLAIN_LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i-u:https?)://[^\s<>"]*[^\s<>".,;:!?)\]']"#).expect("a valid pattern")
});

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "MailLink")]
pub struct Link {
    /// What marks it in the drawn HTML. A link of the plain-text part has none.
    pub number: Option<usize>,
    /// Empty when it is the address itself.
    pub text: Vec<Piece>,
    pub url: Vec<Piece>,
    /// In ASCII, as it is looked up. `None` for an address that names no host.
    pub host: Option<String>,
    /// The other host that its text names.
    pub claims: Option<Vec<Piece>>,
}

#[derive(Default)]
pub struct Links {
    pub all: Vec<Link>,
    urls: HashSet<String>,
}

impl Links {
    /// Gives its number.
    pub fn add(&mut self, text: &str, url: &str) -> usize {
        let number = self.all.len() + 1;
        self.urls.insert(url.to_owned());
        self.all.push(Link::new(Some(number), text, url));
        number
    }

    /// Adds those that the HTML does not have too, and gives how many it had no room for.
    pub fn add_plain(&mut self, text: &str) -> usize {
        if !text.contains("://") {
            return 0;
        }
        let found = PLAIN_LINK.find_iter(text).map(|found| found.as_str());
        let mut new = found.filter(|&url| self.urls.insert(url.to_owned()));
        self.all.extend(new.by_ref().take(MAX_PLAIN_LINKS).map(|url| Link::new(None, url, url)));
        new.count()
    }
}

impl Link {
    fn new(number: Option<usize>, text: &str, url: &str) -> Self {
        let host = real_host(url);
        let is_honest = |named: &String| {
            let Ok(named) = Host::parse(named).map(|it| it.to_string()) else { return false };
            let named = named.trim_start_matches("www.");
            host.as_ref().is_some_and(|host| host == named || host.ends_with(&format!(".{named}")))
        };
        let claims = text.split_whitespace().filter_map(named_host).find(|it| !is_honest(it));
        Self {
            number,
            text: excerpt::line(if text == url { "" } else { text }, MAX_TEXT_CHARS),
            url: excerpt::line(url, MAX_URL_CHARS),
            claims: claims.map(|named| excerpt::line(&named, MAX_TEXT_CHARS)),
            host: host.map(|host| text::clip(&host, MAX_URL_CHARS)),
        }
    }
}

fn real_host(url: &str) -> Option<String> {
    let url = Url::parse(url).ok()?;
    match url.scheme() {
        "mailto" => Some(Host::parse(url.path().rsplit_once('@')?.1).ok()?.to_string()),
        "http" | "https" | "ftp" => url.host_str().map(|host| host.trim_end_matches('.').into()),
        _ => None,
    }
}

/// The host that a reader would take a word to name.
fn named_host(word: &str) -> Option<String> {
    let unseen = |it: &char| !it.is_alphanumeric() && text::hidden(&it.to_string()).count() > 0;
    let word: String = word.chars().filter(|it| !unseen(it)).collect();
    let (rest, is_url) = match word.split_once("://") {
        Some((_, rest)) => (rest, true),
        None => (word.split('/').next()?.rsplit('@').next()?, false),
    };
    let mut names = rest.split(|it: char| !it.is_alphanumeric() && !matches!(it, '.' | '-' | '_'));
    let name = names.find(|name| name.trim_matches('.').contains('.') || is_url)?;
    let (_, ending) = name.trim_matches('.').rsplit_once('.')?;
    let is_domain = ending.chars().count() > 1
        && ending.chars().all(char::is_alphabetic)
        && !FILE_ENDINGS.contains(&ending.to_lowercase().as_str());
    (is_url || is_domain).then(|| name.trim_matches('.').to_owned())
}
