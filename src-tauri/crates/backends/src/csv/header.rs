//! Finds a list's header, its delimiter, and what each column holds.

use countersign_core::text::clip;

use super::Layout;
use super::number::currency_of;
use super::record::Record;

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
const MAX_TITLE_RECORDS: usize = 50;
const MAX_COLUMNS: usize = 500;

/// Headings as [`key`] spells them, without `_`. An earlier group wins over a later one.
type Names = &'static [&'static str];
const ID: Names = &[
    "sku variantsku productsku sellersku",
    "itemnumber itemno itemcode itemid productcode productid productnumber partnumber partno \
     articlenumber articleno stockcode artikelnummer artikelnr artnr référence referencia",
    "id code ref reference código codice",
    "ean upc gtin isbn barcode",
];
const PRICE: Names = &[
    "price",
    "unitprice retailprice sellingprice salesprice regularprice listprice variantprice preis \
     verkaufspreis vkpreis vk prix prixdevente precio prezzo prijs preço pris",
];
const STOCK: Names = &[
    "stock",
    "quantity qty onhand qtyonhand quantityonhand inventory stockquantity stockqty stocklevel \
     variantinventoryqty bestand lagerbestand menge quantité cantidad existencias voorraad",
    "instock available",
];
const COST: Names = &[
    "cost",
    "unitcost costprice costperitem purchaseprice einkaufspreis ekpreis ek coût prixdachat coste",
];
const NAME: Names = &[
    "name title productname itemname producttitle",
    "product item bezeichnung artikel désignation nom nombre nome naam",
    "description",
];
const CURRENCY: Names = &["currency währung devise moneda valuta"];

pub struct Header {
    pub delimiter: u8,
    /// Where the rows begin.
    pub end: usize,
    /// As written.
    pub headings: Vec<String>,
    pub id: usize,
    pub price: Option<usize>,
    pub stock: Option<usize>,
    pub cost: Option<usize>,
    pub name: Option<usize>,
    pub currency: Option<usize>,
}

impl Header {
    pub fn find(text: &str, layout: &Layout) -> Result<Self, String> {
        let body = text.trim_start_matches('\u{feff}');
        let delimiters = declared_delimiter(body).map_or(DELIMITERS.to_vec(), |it| vec![it]);
        let candidates = delimiters.into_iter().filter_map(|delimiter| {
            let records = Record::all(text, text.len() - body.len(), delimiter);
            (records.take(MAX_TITLE_RECORDS).flatten())
                .filter(|record| record.width() <= MAX_COLUMNS)
                .find_map(|it| Some((it.start(), Self::read(&it, delimiter, layout).transpose()?)))
        });
        let Some((_, header)) = candidates.min_by_key(|(start, _)| *start) else {
            return Err(format!(
                "none of its first {MAX_TITLE_RECORDS} rows is a header of at most {MAX_COLUMNS} \
                 columns, with one for ids ({}) and one for prices ({}) or stock ({}); name them \
                 under the backend's `layout`",
                layout.id.as_deref().unwrap_or("such as SKU"),
                layout.price.as_deref().unwrap_or("such as Price"),
                layout.stock.as_deref().unwrap_or("such as Quantity"),
            ));
        };
        header
    }

    /// `None` if the record is no header.
    fn read(record: &Record, delimiter: u8, layout: &Layout) -> Result<Option<Self>, String> {
        let headings: Vec<String> =
            (0..record.width()).map(|column| record.value(column).trim().into()).collect();
        let find = |chosen: &Option<String>, names| matching(&headings, chosen.as_deref(), names);
        let (id, price, stock) =
            (find(&layout.id, ID), find(&layout.price, PRICE), find(&layout.stock, STOCK));
        if id.is_empty() || price.is_empty() && stock.is_empty() {
            return Ok(None);
        }
        let one = |role: &str, chosen: &Option<String>, found: Vec<usize>| match (chosen, &*found) {
            (Some(chosen), []) => {
                Err(format!("it has no column {chosen:?}, as layout.{role} says"))
            }
            (_, [first, second, ..]) => Err(format!(
                "both {:?} and {:?} could be its {role} column; name one as layout.{role}, or \
                 rename one",
                headings[*first], headings[*second]
            )),
            _ => Ok(found.first().copied()),
        };
        // Only a label, so any will do.
        let name = find(&layout.name, NAME).into_iter().take(1).collect();
        let header = Self {
            delimiter,
            end: record.end(),
            id: one("id", &layout.id, id)?.expect("one was found"),
            price: one("price", &layout.price, price)?,
            stock: one("stock", &layout.stock, stock)?,
            cost: one("cost", &layout.cost, find(&layout.cost, COST))?,
            name: one("name", &layout.name, name)?,
            currency: find(&None, CURRENCY).first().copied(),
            headings,
        };
        let roles: Vec<_> = header.roles().collect();
        match roles.iter().enumerate().find(|(at, column)| roles[..*at].contains(column)) {
            Some((_, &column)) => {
                Err(format!("`layout` gives the column {:?} two uses", header.headings[column]))
            }
            None => Ok(Some(header)),
        }
    }

    /// The columns that are not about the listing.
    pub fn roles(&self) -> impl Iterator<Item = usize> {
        [Some(self.id), self.price, self.stock, self.cost, self.currency].into_iter().flatten()
    }

    /// As in `Price (EUR)` or `price_eur`.
    pub fn currency_of(&self, column: usize) -> Option<String> {
        words(&self.headings[column]).find_map(currency_of)
    }

    /// Such as `Sale price`, which must not change under the name of a listing field.
    pub fn sounds_like_money(&self, column: usize) -> bool {
        let key = key(&self.headings[column]);
        ["price", "cost", "preis", "prix", "precio", "prezzo", "prijs", "discount"]
            .iter()
            .any(|word| key.contains(word))
    }
}

/// `Tax Category` is the field `tax_category`, which is how guardrails name it.
pub fn key(heading: &str) -> String {
    let parts = heading.split(|it: char| !it.is_alphanumeric()).filter(|part| !part.is_empty());
    clip(&parts.collect::<Vec<_>>().join("_").to_lowercase(), 64)
}

fn words(heading: &str) -> impl Iterator<Item = &str> {
    heading.split(|it: char| it.is_whitespace() || "_-,/()[]（）".contains(it))
}

fn matching(headings: &[String], chosen: Option<&str>, names: Names) -> Vec<usize> {
    let those = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..headings.len()).filter(|&column| fits(&headings[column])).collect()
    };
    let found = match chosen {
        Some(chosen) => vec![those(&|it| it == chosen), those(&|it| key(it) == key(chosen))],
        None => (names.iter())
            .map(|group| those(&|it| group.split(' ').any(|name| name == bare(it))))
            .collect(),
    };
    found.into_iter().find(|columns| !columns.is_empty()).unwrap_or_default()
}

/// Without a unit or a currency.
fn bare(heading: &str) -> String {
    let before_unit = heading.split(['(', '[', '（']).next().unwrap_or_default();
    let named: String = words(before_unit).filter(|word| currency_of(word).is_none()).collect();
    key(&named).replace('_', "")
}

/// Excel's first line `sep=;`.
fn declared_delimiter(text: &str) -> Option<u8> {
    let (name, rest) = text.trim_start_matches('"').as_bytes().split_at_checked(4)?;
    let is_usable = |byte: &u8| *byte == b'\t' || byte.is_ascii_punctuation() && *byte != b'"';
    rest.first().copied().filter(|byte| name.eq_ignore_ascii_case(b"sep=") && is_usable(byte))
}
