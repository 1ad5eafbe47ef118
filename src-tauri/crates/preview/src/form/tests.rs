use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const ORDER: &str = r#"{"id":12345678901234567890,"code":"007","gift":false,"note":null,"items":[{"price":19.90},{"price":1E3},{"price":-0.0}]}"#;
const MAIL: &str = r#"{"to":"ops@example.com","cc":["\"Desk, Front\" <desk@example.com>"],"subject":"Hi","text":"one\r\ntwo\r\n","html":"<p>one</p>","attachments":[{"filename":"a.txt","content":"a"},{"filename":"b.txt","content":"bb"}]}"#;

fn form(kind: &str, args: &str) -> Form {
    Form::new(kind, Json::parse(args.as_bytes()).unwrap()).unwrap()
}

fn edit(form: &Form, typed: &[(&str, &str)], left_out: &[&str]) -> Result<String, String> {
    let fields = form.page(0).fields;
    let number = |path: &str| fields.iter().find(|field| field.path == path).unwrap().number;
    let changes = Changes {
        typed: typed.iter().map(|&(path, text)| (number(path), text.to_owned())).collect(),
        left_out: left_out.iter().map(|path| number(path)).collect(),
    };
    form.args(changes).map(|args| args.to_string()).map_err(|error| error.to_string())
}

fn shown(field: &Field) -> Option<&str> {
    match &field.value {
        Value::Line { text }
        | Value::Number { text }
        | Value::Boolean { text }
        | Value::Text(Typable { text, .. }) => Some(text),
        _ => None,
    }
}

#[test]
fn values_are_shown_as_they_were_written() {
    let fields = form("tool.order", ORDER).page(0).fields;
    let texts: Vec<_> = fields.iter().filter_map(shown).collect();
    assert_eq!(texts, ["12345678901234567890", "007", "false", "19.90", "1E3", "-0.0"]);
}

#[test]
fn typed_values_keep_their_spelling_and_type() {
    let typed = [("id", " 98765432109876543210 "), ("code", "0070"), ("items[1].price", "21.50")];
    let expected = ORDER
        .replace("12345678901234567890", "98765432109876543210")
        .replace("007", "0070")
        .replace("19.90", "21.50");
    assert_eq!(edit(&form("tool.order", ORDER), &typed, &[]).unwrap(), expected);
}

#[test]
fn a_value_of_another_type_is_refused_by_name() {
    let order = form("tool.order", ORDER);
    for text in ["007", "", "1,5", "\"1\"", "true", "1}", "NaN"] {
        let error = edit(&order, &[("items[2].price", text)], &[]).unwrap_err();
        assert!(error.contains("items[2].price") && error.contains("must be a number"), "{error}");
    }
    assert!(edit(&order, &[("gift", "1")], &[]).unwrap_err().contains("true or false"));
    assert!(edit(&order, &[("note", "x")], &[]).is_err());
    assert!(edit(&order, &[], &["code"]).is_err());
}

#[test]
fn a_row_that_is_left_out_takes_its_typing_with_it() {
    let typed = [("items[2].price", "oops"), ("items[3].price", "5")];
    let edited = edit(&form("tool.order", ORDER), &typed, &["items[2]"]).unwrap();
    assert!(edited.ends_with(r#""items":[{"price":19.90},{"price":5}]}"#), "{edited}");
}

#[test]
fn a_long_list_comes_in_pages_and_a_bare_value_is_one_field() {
    let list = form("tool.sum", &format!("[{}1]", "0,".repeat(FIELDS_PER_PAGE)));
    assert_eq!(list.page(0).fields.len(), FIELDS_PER_PAGE);
    let last = list.page(FIELDS_PER_PAGE);
    assert_eq!((last.total, shown(&last.fields[0])), (FIELDS_PER_PAGE + 1, Some("1")));
    assert_eq!(edit(&form("tool.say", "1.0"), &[("args", "1.00")], &[]).unwrap(), "1.00");
}

#[test]
fn hidden_characters_go_to_the_editor_that_marks_them() {
    let page = form("tool.pay", r#"{"to":"p\u0430y\u202e"}"#).page(0);
    let Value::Text(typable) = &page.fields[0].value else { panic!("{page:?}") };
    assert_eq!(typable.hidden, BTreeSet::from(['\u{430}', '\u{202e}']));
}

#[test]
fn mail_changes_only_what_was_touched() {
    let mail = form("email.send", MAIL);
    let edited = edit(&mail, &[("text", "one\n2\n")], &["attachments"]).unwrap();
    let first_attachment = r#"{"filename":"a.txt","content":"a"},"#;
    assert_eq!(edited, MAIL.replace("two", "2").replace(first_attachment, ""));
    let edited = edit(&mail, &[("html", " \n")], &[]).unwrap();
    assert_eq!(edited, MAIL.replace(r#""html":"<p>one</p>","#, ""));
}

#[test]
fn recipients_are_split_outside_quoted_names() {
    let mail = form("email.send", MAIL);
    let typed = [("bcc", r#""A \", B" <a@example.com>; b@example.com,"#)];
    let edited = edit(&mail, &typed, &[]).unwrap();
    assert!(edited.ends_with(r#""bcc":["\"A \\\", B\" <a@example.com>","b@example.com"]}"#));
    let respaced = edit(&mail, &[("to", " ops@example.com, "), ("bcc", " ")], &[]);
    assert_eq!(respaced.unwrap_err(), EditError::Unchanged.to_string());
}

fn any_json() -> impl Strategy<Value = Json> {
    let bare = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::Bool),
        r"-?(0|[1-9][0-9]{0,24})(\.[0-9]{1,4})?([eE][+-]?[0-9]{1,3})?".prop_map(Json::Number),
        "[0a \r\n\t\u{feff}\u{202e}ü]{0,8}".prop_map(Json::String),
    ];
    bare.prop_recursive(3, 30, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Json::Array),
            prop::collection::vec(("[a-z]{1,3}", inner), 0..4)
                .prop_map(|members| Json::Object(Box::new(members.into_iter().collect()))),
        ]
    })
}

fn texts(form: &Form) -> Vec<(usize, String)> {
    let fields = form.page(0).fields;
    fields.iter().filter_map(|field| Some((field.number, shown(field)?.to_owned()))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(20), ..Default::default() })]

    #[test]
    fn a_form_sent_back_as_shown_changes_nothing(args in any_json()) {
        let form = Form::new("tool.any", args).unwrap();
        let changes = Changes { typed: texts(&form).into_iter().collect(), ..Changes::default() };
        prop_assert!(matches!(form.args(changes), Err(EditError::Unchanged)));
    }

    #[test]
    fn retyping_one_value_changes_that_value_alone(args in any_json(), pick: prop::sample::Index) {
        let form = Form::new("tool.any", args).unwrap();
        let mut expected = texts(&form);
        if expected.is_empty() {
            return Ok(());
        }
        let (number, text) = pick.get_mut(&mut expected);
        *text = match text.as_str() {
            "true" => "false",
            "false" => "true",
            _ => "70000000000000000000000000000.10",
        }
        .to_owned();
        let changes = Changes { typed: [(*number, text.clone())].into(), ..Changes::default() };
        let edited = Form::new("tool.any", form.args(changes).unwrap()).unwrap();
        prop_assert_eq!(texts(&edited), expected);
        let is_number = |field: &Field| matches!(field.value, Value::Number { .. });
        let numbers = |form: &Form| form.page(0).fields.iter().map(is_number).collect::<Vec<_>>();
        prop_assert_eq!(numbers(&edited), numbers(&form));
    }

    #[test]
    fn unticking_a_row_removes_its_fields_alone(args in any_json(), pick: prop::sample::Index) {
        let form = Form::new("tool.any", Json::Array(vec![args])).unwrap();
        let fields = form.page(0).fields;
        let row = *pick.get(&fields).rows.last().unwrap();
        let edited = form.args(Changes { left_out: [row].into(), ..Changes::default() }).unwrap();
        let after = Form::new("tool.any", edited).unwrap().page(0).fields;
        let kept = fields.iter().filter(|field| !field.rows.contains(&row));
        prop_assert!(kept.map(shown).eq(after.iter().map(shown)));
    }
}
