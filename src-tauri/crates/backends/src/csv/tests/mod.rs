mod only_approved_cells;
mod refusals;
mod spellings;

use std::fs;

use countersign_core::{Digest, Json};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;

struct Saved {
    list: CsvList,
    folder: TempDir,
}

fn call(operation: &str, input: Value) -> Call {
    Call { operation: operation.into(), input: Json::of(&input) }
}

fn price(id: &str, price: &str) -> Call {
    call("price_update", json!({ "items": [{ "id": id, "price": price }] }))
}

fn restock(id: &str, add: i32) -> Call {
    call("inventory_action", json!({ "items": [{ "id": id, "add": add }] }))
}

fn rename(id: &str, name: &str) -> Call {
    call("listing_update", json!({ "items": [{ "id": id, "field": "name", "value": name }] }))
}

fn run<T>(job: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(job)
}

impl Saved {
    fn new(bytes: impl AsRef<[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("list.csv");
        fs::write(&path, bytes).unwrap();
        Self { list: CsvList { path, layout: Layout::default() }, folder }
    }

    fn bytes(&self) -> Vec<u8> {
        fs::read(&self.list.path).unwrap()
    }

    fn text(&self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }

    fn read(&self, operation: &str, input: Value) -> Value {
        let reading = run(self.list.read(call(operation, input))).unwrap();
        serde_json::from_str(&Json::of(&reading).to_string()).unwrap()
    }

    fn approve(&self, call: Call) -> Approved {
        let Description { items, version, .. } = run(self.list.describe(call.clone())).unwrap();
        let [key, mark] = ["action", "mark"].map(String::from);
        Approved { call, items, version, key, hash: Digest::ZERO, mark }
    }

    fn apply(&self, change: &Approved) -> Result<Applied> {
        run(self.list.apply(change.clone()))
    }

    fn change(&self, call: Call) {
        assert_eq!(self.apply(&self.approve(call)).unwrap().state, AppliedState::Applied);
    }

    fn refusal(&self, call: Call) -> String {
        run(self.list.describe(call)).unwrap_err().message
    }
}

const LIST: &str = "SKU,Name,Price (EUR),Cost,Qty,Sale price,Weight,Notes\n\
    007,Kettle,100.00,60.00,4,90.00,1.2,Boils fast\n\
    7,Mug,12.00,,300,,0.3,\n";

#[test]
fn a_description_has_the_lists_own_figures_and_a_reverse_that_restores_its_bytes() {
    let saved = Saved::new(LIST);
    let Description { summary, items, facts, .. } =
        run(saved.list.describe(price("007", "80"))).unwrap();
    assert_eq!(summary, "Reprice Kettle");
    let item = r#"[{"target":"007","field":"price","before":"100.00","after":"80.00","currency":"EUR","row":"/items/0","value":"/items/0/price"}]"#;
    assert_eq!(Json::of(&items).to_string(), item);
    let margins = json!({ "007": { "before": "40.0", "after": "25.0" } });
    assert_eq!(facts.get("margins").unwrap().decode::<Value>().unwrap(), margins);

    for change in [price("007", "80"), restock("7", -20), rename("7", "Mug, \"tall\"")] {
        let facts = run(saved.list.describe(change.clone())).unwrap().facts;
        saved.change(change);
        assert_ne!(saved.text(), LIST);
        saved.change(facts.get("undo").unwrap().decode().unwrap());
        assert_eq!(saved.text().replace("\"Mug\"", "Mug"), LIST);
    }
}

#[test]
fn reads_keep_words_apart_from_figures_and_only_a_whole_record_counts_as_one() {
    let saved = Saved::new(LIST);
    let kettle =
        json!({ "id": "007", "price": "100.00", "cost": "60.00", "stock": 4, "currency": "EUR" });
    let expected = json!({
        "facts": { "products": [kettle], "total": 1 },
        "untrusted": { "007": { "name": "Kettle" } },
        "ids": ["007"], "full_ids": [],
    });
    assert_eq!(saved.read("search", json!({ "text": "FAST kettle" })), expected);
    assert_eq!(saved.read("search", json!({ "max_stock": 4 })), expected);
    assert_eq!(saved.read("search", json!({ "limit": 1 }))["facts"]["next_offset"], 1);
    assert_eq!(saved.read("search", json!({ "offset": 1 }))["ids"], json!(["7"]));
    let whole = saved.read("get_products", json!({ "ids": ["007"] }));
    assert_eq!(whole["full_ids"], json!(["007"]));
    assert_eq!(whole["untrusted"]["007"]["notes"], "Boils fast");
}

#[test]
fn what_the_columns_cannot_support_is_absent() {
    let names = |text| -> Vec<_> {
        run(Saved::new(text).list.operations()).unwrap().into_iter().map(|it| it.name).collect()
    };
    assert_eq!(names("sku,price\n"), ["search", "get_products", "price_update"]);
    assert_eq!(names("sku,name,qty\n")[2..], ["inventory_action", "listing_update"]);
}

#[test]
fn only_a_change_to_a_touched_cell_makes_it_stale() {
    let saved = Saved::new(LIST);
    let (kettle, mug) = (saved.approve(price("007", "90")), saved.approve(price("7", "13")));
    let edited = LIST.replace("12.00", "12.50").replace("007,", "9,Lamp,45.00\n007,");
    fs::write(&saved.list.path, &edited).unwrap();
    assert_eq!(saved.apply(&mug).unwrap_err().code, "stale");
    assert_eq!(saved.apply(&kettle).unwrap().state, AppliedState::Applied);
    assert_eq!(saved.text(), edited.replace("100.00", "90.00"));
}

#[test]
fn a_repeated_restock_adds_once() {
    let saved = Saved::new(LIST);
    let change = saved.approve(restock("7", 50));
    for _ in 0..2 {
        assert_eq!(saved.apply(&change).unwrap().state, AppliedState::Applied);
    }
    assert_eq!(saved.text(), LIST.replace("300", "350"));
}

#[test]
fn changes_made_at_once_all_land() {
    let text =
        |stock| (0..8).fold("sku,qty\n".to_owned(), |all, id| format!("{all}{id},{stock}\n"));
    let saved = &Saved::new(text(1));
    std::thread::scope(|scope| {
        for id in 0..8 {
            scope.spawn(move || saved.change(restock(&id.to_string(), 1)));
        }
    });
    assert_eq!(saved.text(), text(2));
}

#[test]
fn a_list_that_is_open_in_a_spreadsheet_is_left_alone() {
    let saved = Saved::new(LIST);
    fs::write(saved.folder.path().join(".~lock.list.csv#"), "").unwrap();
    let Applied { state, message, .. } = saved.apply(&saved.approve(price("7", "13"))).unwrap();
    assert_eq!((state, saved.text().as_str()), (AppliedState::Failed, LIST));
    assert!(message.unwrap().contains("open in a spreadsheet"));
}

#[cfg(unix)]
#[test]
fn a_link_and_the_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let mut saved = Saved::new(LIST);
    let real = std::mem::replace(&mut saved.list.path, saved.folder.path().join("link.csv"));
    symlink(&real, &saved.list.path).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    saved.change(price("7", "13"));
    assert_eq!(fs::read_to_string(&real).unwrap(), LIST.replace("12.00", "13.00"));
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(saved.folder.path()).unwrap().count(), 2);

    fs::set_permissions(&real, PermissionsExt::from_mode(0o440)).unwrap();
    assert_eq!(saved.apply(&saved.approve(price("7", "14"))).unwrap().state, AppliedState::Failed);
}
