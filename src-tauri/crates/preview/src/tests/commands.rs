//! Commands split into their simple commands, and HTTP requests.

use countersign_core::Json;
use countersign_core::canonical::Target;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{printed, targeted};
use crate::command::Command;
use crate::{Body, Document};

fn script(text: &str) -> Document {
    let args = format!(r#"{{"script": {}, "cwd": "."}}"#, Json::String(text.into()));
    targeted("command.run", &args, Target::Folder { path: "/w".into() })
}

fn command(text: &str) -> Command {
    match script(text).preview().body {
        Body::Command(command) => command,
        other => panic!("{other:?}"),
    }
}

fn steps(text: &str) -> Vec<String> {
    let lines = printed(&script(text));
    lines.into_iter().skip_while(|line| !line.ends_with("simple commands")).skip(1).collect()
}

#[test]
fn a_script_is_split_through_pipes_lists_and_substitutions() {
    let text = "A=1 make 'a && b' && cat $(ls `pwd`) | tee größe > log || export B=2 # rm x";
    assert_eq!(printed(&script(text))[0], "run in /w, for at most 300 seconds");
    assert_eq!(
        steps(text),
        [
            " A=1 make 'a && b'",
            " && cat $(ls `pwd`)",
            "   ↳ ls `pwd`",
            "     ↳ pwd",
            " | tee größe > log",
            " || export B=2",
        ]
    );
    assert_eq!(
        steps("for f in *; do rm $f; done 2>errors\ncat <<E | wc\n$(id)\nE\n"),
        [" 2>errors", " rm $f", " cat <<E", "   ↳ id", " | wc"]
    );
    assert_eq!(
        steps("sudo -u app sh -c 'ls | xargs rm'"),
        [
            " sudo -u app sh -c 'ls | xargs rm'",
            "   ↳ sh -c 'ls | xargs rm'",
            "     ↳ ls",
            "     | xargs rm",
            "       ↳ rm",
        ]
    );
}

#[test]
fn fault_10_padding_does_not_reach_the_list() {
    let text = format!("ls{}echo{}hi; rm -r build", "\n".repeat(200), " ".repeat(5000));
    assert_eq!(steps(&text), [" ls", " echo hi", " rm -r build"]);
}

#[test]
fn a_carriage_return_does_not_start_a_comment() {
    assert_eq!(steps("echo a\r#; rm x"), [" echo a⟨U+000D⟩#", " rm x"]);
}

#[test]
fn what_cannot_be_split_is_said() {
    assert_eq!(command("ls\ncat <<'E'\n`id`\nE\n").unparsed_line, None);
    assert_eq!(command("ls\ncoproc x { id; }\n").unparsed_line, Some(2));
    assert!(command("ls\necho 'open").unparsed_line.is_some());
    for text in ["sh -c \"$CODE\"", "cat x | sudo /bin/bash", "$TOOL x", "eval $x"] {
        assert!(command(text).steps.iter().any(|step| step.opaque), "{text}");
    }
    assert!(command("sudo sh -c 'ls .'").steps.iter().all(|step| !step.opaque));
}

#[test]
fn a_hostile_script_gives_a_bounded_list() {
    for unit in ["$(", "a;", "{\u{10ffff}", "<<E ", "a|"] {
        let command = command(&unit.repeat(5_000));
        assert!(command.steps.len() <= 200);
        assert!(command.unparsed_line.is_some() || command.step_count >= 5_000, "{unit}");
    }
    assert_eq!(command(&"a;".repeat(1_000_000)).unparsed_line, Some(1));
}

#[test]
fn a_request_shows_its_whole_url_and_its_body_as_fields() {
    let args = r#"{"endpoint": "shop", "method": "post", "path": "/refunds?dry=0",
        "headers": {"X-Why": "late"}, "body": {"amount": 19.90}}"#;
    let target = Target::Endpoint { url: "https://shop.example/v1/".into() };
    assert_eq!(
        printed(&targeted("http.request", args, target)),
        [
            "POST https://shop.example/v1/refunds?dry=0",
            " x-why: late",
            " content-type: application/json",
            "the gate adds the credential of shop, if it has one",
            "body",
            " amount: 19.90",
        ]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn any_script_prints_without_control_characters(
        text in r#"(\$\(|<<|E|é|\$\{|[ -/;<>`{|}\\\[\]\n\r\x1b]){0,60}"#
    ) {
        prop_assert!(!printed(&script(&text)).concat().contains(char::is_control));
    }
}
