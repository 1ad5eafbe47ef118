//! Results in the shape of their kind.

use countersign_core::{Json, Performer};

use crate::report::{FileState, Report};

fn report(kind: &str, performer: Performer, result: &str) -> Report {
    Report::new(kind, performer, &Json::parse(result.as_bytes()).unwrap())
}

#[test]
fn an_agent_cannot_report_in_the_shape_of_the_gate() {
    let result = r#"{"exit_code": 0, "stdout": "\u001b[2J", "stderr": "", "truncated": false}"#;
    let by_gate = report("command.run", Performer::Gate, result);
    assert!(matches!(by_gate, Report::Command { stdout, .. } if stdout[0].hidden));
    assert!(matches!(report("command.run", Performer::Agent, result), Report::Fields { .. }));
}

#[test]
fn files_that_need_a_look_come_first() {
    let result =
        r#"{"files": [{"path": "a", "state": "applied"}, {"path": "b", "state": "unknown"}]}"#;
    let report = report("file.patch", Performer::Gate, result);
    assert!(matches!(report, Report::Files { files } if files[0].state == FileState::Unknown));
}

#[test]
fn a_long_report_says_how_much_is_left_out() {
    let report = report("tool.x", Performer::Agent, &format!("[{}19.90]", "19.90,".repeat(999)));
    let Report::Fields { fields, more } = report else { panic!("{report:?}") };
    assert_eq!((fields.len(), more, fields[0].value[0].text.as_str()), (300, 700, "19.90"));
}
