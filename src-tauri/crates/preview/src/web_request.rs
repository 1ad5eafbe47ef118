//! An HTTP request as it will go out, but for the credential.

use countersign_core::Json;
use countersign_core::canonical::Target;
use countersign_core::text::Piece;
use serde::Serialize;
use ts_rs::TS;

use crate::document::Sheets;
use crate::kinds::http_request::HttpRequest;
use crate::overview::reveal_path;
use crate::section::Section;
use crate::{excerpt, fields};

const MAX_HEADER_CHARS: usize = 1000;

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "HttpPreview")]
pub struct WebRequest {
    pub method: String,
    pub endpoint: Vec<Piece>,
    /// The path alone when the agent sends it, since the gate then knows no address.
    pub url: Vec<Piece>,
    pub gate_sends: bool,
    pub headers: Vec<Header>,
    /// The sheet with the body's fields, if it is JSON.
    pub fields: Option<usize>,
    /// The sheet with the body, if it was given as text.
    pub text: Option<usize>,
    /// The sheet with all the arguments, if a header is too long to list whole.
    pub arguments: Option<usize>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export, rename = "HttpHeader")]
pub struct Header {
    pub name: Vec<Piece>,
    pub value: Vec<Piece>,
}

impl Header {
    pub(crate) fn new(name: &str, value: &str) -> Self {
        let [name, value] = [name, value].map(|text| excerpt::line(text, MAX_HEADER_CHARS));
        Self { name, value }
    }
}

impl WebRequest {
    pub(crate) fn new(
        request: &HttpRequest,
        args: &Json,
        target: Option<&Target>,
        sheets: &mut Sheets,
    ) -> Self {
        let base = match target {
            Some(Target::Endpoint { url }) => Some(url.as_str()),
            _ => None,
        };
        let text = request.body.as_ref().and_then(Json::as_str);
        let parsed = text.and_then(|text| Json::parse(text.as_bytes()).ok());
        let json = if text.is_some() { parsed.as_ref() } else { request.body.as_ref() };
        let headers = || request.headers.iter().map(|(name, it)| (name.as_str(), it.as_bytes()));
        let is_cut = headers().any(|(name, value)| name.len().max(value.len()) > MAX_HEADER_CHARS);
        Self {
            method: request.method.to_string(),
            endpoint: excerpt::line(&request.endpoint, MAX_HEADER_CHARS),
            url: reveal_path(&request.url(base.unwrap_or_default())),
            gate_sends: base.is_some(),
            headers: headers()
                .map(|(name, value)| Header::new(name, &String::from_utf8_lossy(value)))
                .collect(),
            fields: json.map(|json| sheets.add(fields::section(json))),
            text: text.map(|text| sheets.add(Section::listing("", text.as_bytes()))),
            arguments: is_cut.then(|| sheets.add(fields::section(args))),
        }
    }
}
