//! Random trees, real `git diff` output, and a comparison with real `git apply`.

use std::fs;

use countersign_core::State;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::fixture::Fixture;
use crate::git::{Tree, plant, survey};

const CASES: usize = 60;
const NAMES: [&str; 10] = [
    "f",
    "a/f",
    "b/deep/er/g",
    "with space.txt",
    "d i r/x b/y",
    "caf\u{e9}/\u{65e5}",
    "q\"uo\\te",
    "tab\there",
    "-dash",
    "ends ",
];
const LINES: [&[u8]; 10] =
    [b"", b"x", b"x", b"y", b"-- a", b"++ b", b"@@ -1 +1 @@", b"\\ z", b"- ", b"caf\xe9"];
/// Options of `git diff`, and those that `git apply` then needs.
const STYLES: [(&str, &str); 6] = [
    ("diff --cached", ""),
    ("diff --cached -U1 -C --find-copies-harder", ""),
    ("diff --cached -U0", "--unidiff-zero"),
    ("diff --cached --no-prefix", "-p0"),
    ("-c core.quotepath=off -c diff.suppressBlankEmpty=true diff --cached -U2", ""),
    ("format-patch --stdout -1", ""),
];

struct Random(TestRng);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0.random_range(0..limit)
    }

    fn content(&mut self) -> Vec<u8> {
        let mut content = match self.below(8) {
            0 => Vec::new(),
            1 => (0..2000).map(|_| self.0.random::<u8>()).chain([0]).collect(),
            kind => {
                let ending: &[u8] = if kind == 2 { b"\r\n" } else { b"\n" };
                (0..self.below(40)).flat_map(|_| [LINES[self.below(10)], ending].concat()).collect()
            }
        };
        content.truncate(content.len().saturating_sub(usize::from(self.below(5) == 0)));
        content
    }

    fn edited(&mut self, content: &[u8], edits: usize) -> Vec<u8> {
        let mut lines: Vec<_> = content.split_inclusive(|&it| it == b'\n').map(Vec::from).collect();
        for _ in 0..edits {
            let at = self.below(lines.len() + 1);
            let end = lines.len().min(at + self.below(3));
            let new = (0..self.below(3)).map(|_| [LINES[self.below(10)], b"\n"].concat());
            lines.splice(at..end, new.collect::<Vec<_>>());
        }
        lines.concat()
    }

    fn tree(&mut self) -> Tree {
        let file = |_| (NAMES[self.below(10)].to_owned(), (self.content(), self.below(5) == 0));
        (0..5).map(file).collect()
    }

    fn changed(&mut self, tree: &Tree) -> Tree {
        let mut changed = Tree::from([("new/file".into(), (self.content(), self.below(2) == 0))]);
        for (name, (content, executable)) in tree {
            let edits = self.below(5);
            let file = (self.edited(content, edits), *executable != (self.below(5) == 0));
            let moved = format!("moved/{name}");
            let names = [vec![], vec![&moved], vec![name, &moved]];
            for name in names.get(self.below(7)).unwrap_or(&vec![name]) {
                changed.insert(name.to_string(), file.clone());
            }
        }
        changed
    }
}

/// Until a hunk starts past a file's first line, nothing shows that a diff was made with `-U0`.
fn skips_lines(patch: &[u8]) -> bool {
    let patch = String::from_utf8_lossy(patch);
    let mut ranges = patch.lines().filter_map(|line| line.strip_prefix("@@ -")?.split(' ').next());
    ranges.any(|range| range == "1,0" || !matches!(range.split(',').next(), Some("0" | "1")))
}

#[tokio::test]
async fn the_result_is_that_of_git_apply() {
    let f = Fixture::new().await;
    let mut random = Random(TestRng::from_seed(RngAlgorithm::ChaCha, &[3; 32]));
    let mut outcomes = [0, 0];
    for case in 0..CASES {
        let (style, options) = STYLES[case % STYLES.len()];
        let before = random.tree();
        let _ = fs::remove_dir_all(f.at("made"));
        plant(&f.at("made/old"), &before);
        plant(&f.at("made/new"), &random.changed(&before));
        let commit = if style.starts_with("format") { "git commit -qm new -m '- why'" } else { "" };
        let script = format!(
            "cd old; git init -q --template=; git add -A; git commit -qm old; mv .git ../new
             cd ../new; git add -A; {commit}
             git {style} --binary"
        );
        let patch = f.shell("made", &script).unwrap();
        let is_plain = options == "--unidiff-zero" && !skips_lines(&patch);
        let options = if is_plain { "" } else { options };

        // Files that have moved on since the diff was made call for offsets, or for a refusal.
        let mut drifted = before.clone();
        drifted.values_mut().for_each(|file| file.0 = random.edited(&file.0, 1));
        // A hunk that ends in empty lines is also tried without them, where git would give up.
        // And with `-U0`, git lets a hunk that ends the file land before the end, joining two lines.
        let joins = style.contains("-U0") && String::from_utf8_lossy(&patch).contains("\\ No new");
        let rounds = if joins || style.contains("suppressBlankEmpty") { 1 } else { 2 };
        for (round, tree) in [before, drifted].iter().enumerate().take(rounds) {
            let root = f.at(&format!("site/{case}-{round}"));
            plant(&root, tree);
            let expected = f.git_apply(tree, &patch, options);
            let staged = f.stage_patch(root.to_str().unwrap(), &patch).await;
            let context =
                format!("case {case}-{round}: {staged:?}\n{}", String::from_utf8_lossy(&patch));
            assert_eq!(staged.is_ok(), expected.is_some(), "{context}");
            outcomes[usize::from(staged.is_ok())] += round;
            if let (Ok(staged), Some(expected)) = (staged, expected) {
                assert_eq!(f.approve(&staged).await.state, State::Applied, "{context}");
                assert_eq!(survey(&root), expected, "{context}");
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 5), "refused and applied: {outcomes:?}");
}
