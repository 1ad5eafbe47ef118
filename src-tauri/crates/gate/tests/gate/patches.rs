use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use countersign_core::{Headline, State, Verb};

use crate::fixture::Fixture;
use crate::git::survey;

const F: &str = "--- a/f\n+++ b/f\n";

impl Fixture {
    async fn patch(&self, root: &str, patch: impl AsRef<[u8]>) -> Headline {
        let applied = self.approve(&self.stage_patch(root, patch).await.unwrap()).await;
        assert_eq!(applied.state, State::Applied, "{applied:?}");
        applied.headline
    }

    async fn refuses(&self, patch: &str, cause: &str) {
        let error = self.stage_patch(".", patch).await.unwrap_err().to_string();
        assert!(error.contains(cause), "expected {cause:?} in {error:?}");
    }
}

#[tokio::test]
async fn recursive_diffs_create_and_delete_in_any_time_zone() {
    for zone in ["UTC", "XXX+3:30", "XXX-5:45"] {
        let f = Fixture::new().await;
        for side in ["site", "old"] {
            f.put(&format!("{side}/caf\u{e9} x"), "a\r\nb\r\n");
            f.put(&format!("{side}/gone/deep/f"), "bye");
        }
        f.put("new/caf\u{e9} x", "a\r\nc");
        f.put("new/in/f", "hello\n");
        let patch = f.shell("", &format!("TZ={zone} diff -ruN old new || true")).unwrap();
        let headline = f.patch(".", patch).await;
        assert_eq!(headline, Headline::new(Verb::Patch, f.at("site").to_str().unwrap()));
        assert_eq!(survey(&f.at("site")), survey(&f.at("new")));
    }
}

#[tokio::test]
async fn a_plain_diff_means_the_file_and_not_its_backup() {
    let f = Fixture::new().await;
    for names in ["src/f.orig src/f", "src/f src/f.new", "a/src/f b/src/f", "./src/f ./src/f"] {
        f.put("site/src/f", "a\n");
        let (old, new) = names.split_once(' ').unwrap();
        let headline = f.patch(".", format!("--- {old}\n+++ {new}\n@@ -1 +1 @@\n-a\n+b\n")).await;
        assert_eq!((headline.verb, f.read("site/src/f").unwrap()), (Verb::Change, "b\n".into()));
    }
}

#[tokio::test]
async fn a_series_of_commits_applies_in_order() {
    let f = Fixture::new().await;
    let script =
        "git init -q; seq 30 >f; seq 40 70 >g; git add -A; git commit -qm 0; cp f g ../site
        echo 31 >>f; git commit -qam 1; git mv f h; git commit -qm 2
        echo 32 >>h; git mv g f; git commit -qam 3; git format-patch --stdout -3; rm -r .git";
    f.patch(".", f.shell("outside", script).unwrap()).await;
    assert_eq!(survey(&f.at("site")), survey(&f.at("outside")));
}

#[tokio::test]
async fn hunks_as_models_write_them_apply_at_their_only_match() {
    let f = Fixture::new().await;
    for hunks in [
        "@@ -40,9 +40,9 @@\n b\n\n-c\n+C\n d\n",
        "@@ -1,1 +1,1 @@\n b\n\n-c\n+C\n",
        "@@ @@\n-c\n+C\n\n\n",
        "@@\n-c\n+C",
        "@@ ... @@\n-c\n+C\n d\n```\nThat is all.\n",
        "@@\n c\n-d\n+d\n@@\n-c\n+C\n d\n",
        &format!("@@\n-c\n+x\n\n{F}@@ -4 +4 @@\n-x\n+C\n"),
        "@@ -3,3 +3,3 @@\n\n-c\n+C\n--- a/f\n+++ b/f\n@@\n-d\n+d\n",
    ] {
        f.put("site/f", "a\nb\n\nc\nd\na\n");
        f.patch(".", format!("{F}{hunks}")).await;
        assert_eq!(f.read("site/f").unwrap(), "a\nb\n\nC\nd\na\n", "{hunks}");
    }
}

#[tokio::test]
async fn a_hunk_that_does_not_fit_is_named_with_the_reason() {
    let f = Fixture::new().await;
    f.put("site/f", "a\nb\r\nc\nd\na\n");
    for (hunks, cause) in [
        ("@@\n-c\n+C\n@@\n-a\n+A\n", "f: hunk 2 (line 6 of the patch) has line counts"),
        ("@@\n-a\n+A\n", "more than one place (lines 1 and 5)"),
        ("@@\n-z\n", r#"no line "z\n""#),
        ("@@\n-b\n", "line 2 differs only in whitespace or line ending"),
        ("@@\n c\n-a\n", r#"expects "a\n" at line 4"#),
        ("@@\n+z\n", "no context to place it by"),
        ("@@\n-c\n+C\nd\n-a\n", r#"line 6, "d", must start with"#),
        ("@@\n-c\n@@\n-c\n-d\n", "overlaps hunk 1"),
        ("@@\n c\n-d\n \n\\ No newline\n", "nothing on it"),
        ("@@\n c\n", "no line that starts with"),
        ("@@ -3,2 +3,1 @@\n c\n-d\n", "it must end the file"),
        ("@@ -1,2 +1,1 @@\n-c\n d\n", "says that it starts the file"),
    ] {
        f.refuses(&format!("{F}{hunks}"), cause).await;
    }
}

#[tokio::test]
async fn links_submodules_and_paths_out_of_bounds_are_refused() {
    let f = Fixture::new().await;
    f.put("site/real/f", "a\n");
    symlink("real", f.at("site/folder")).unwrap();
    symlink("real/f", f.at("site/link")).unwrap();
    let create = |name: &str| format!("--- /dev/null\n+++ {name}\n@@ -0,0 +1 @@\n+x\n");
    for (patch, cause) in [
        (create("b/real/../../outside/f"), "leaves the root"),
        (create(f.at("outside/f").to_str().unwrap()), "leaves the root"),
        (create("b/sub/.Git/hooks/pre-commit"), "is in .git"),
        (create("b/folder/g"), "behind a symbolic link"),
        (create("b/link"), "is a symbolic link"),
        (create("b/real/f"), "exists already"),
        (create("b/x") + &create("b/x/y"), "both a file and a folder"),
        ((0..1001).map(|it| create(&it.to_string())).collect(), "at most 1000 files"),
        ("diff --git a/l b/l\nnew file mode 120000\n".into(), "is a symbolic link"),
        ("diff --git a/m b/m\nindex 1..2 160000\n".into(), "is a submodule"),
        ("Binary files a/x and b/x differ\n".into(), "git diff --binary"),
        ("--- a/real/f\n+++ /dev/null\n@@ -1 +1 @@\n-a\n+b\n".into(), "all of its content"),
        ("Here you go.".into(), "holds no diff"),
    ] {
        f.refuses(&patch, cause).await;
    }
}

#[tokio::test]
async fn modes_change_the_executable_bits_alone_and_follow_a_rename() {
    let f = Fixture::new().await;
    for (name, mode) in [("site/f", 0o640), ("site/g", 0o700)] {
        f.put(name, name);
        fs::set_permissions(f.at(name), Permissions::from_mode(mode)).unwrap();
    }
    let patch = "diff --git a/f b/f\nold mode 100644\nnew mode 100755\n\
        diff --git a/g b/h\nold mode 100755\nnew mode 100644\nrename from g\nrename to h\n";
    f.patch(".", patch).await;
    let mode = |name| fs::metadata(f.at(name)).unwrap().mode() & 0o7777;
    assert_eq!([mode("site/f"), mode("site/h")], [0o750, 0o600]);
}

#[tokio::test]
async fn emptied_folders_go_but_never_the_root_or_a_workspace() {
    let f = Fixture::new().await;
    let delete = |name: &str| format!("--- a/{name}\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n");
    f.put("site/root/in/f", "x\n");
    assert_eq!(f.patch("root", delete("in/f")).await.verb, Verb::Delete);
    assert!(f.names_in("site/root").is_empty());
    f.put("site/root/f", "x\n");
    f.patch(f.at("").to_str().unwrap(), delete("site/root/f")).await;
    assert!(f.names_in("site").is_empty());
}

#[tokio::test]
async fn one_file_that_moved_keeps_all_from_changing() {
    let f = Fixture::new().await;
    f.put("site/f", "a\n");
    let patch = format!("{F}@@\n-a\n+b\n--- /dev/null\n+++ b/g\n@@\n+new\n");
    let staged = f.stage_patch(".", patch).await.unwrap();
    f.put("site/g", "mine\n");
    assert_eq!(f.approve(&staged).await.state, State::Stale);
    assert_eq!([f.read("site/f").unwrap(), f.read("site/g").unwrap()], ["a\n", "mine\n"]);
}

#[tokio::test]
async fn binary_data_cannot_grow_past_what_it_states_or_past_the_limit() {
    let f = Fixture::new().await;
    let script = "git init -q; head -c 1000000 /dev/zero >f; git add f; git diff --cached --binary";
    let patch = String::from_utf8(f.shell("outside", script).unwrap()).unwrap();
    f.refuses(&patch.replace("literal 1000000", "literal 10"), "not of the size").await;
    f.refuses(&patch.replace("literal 1000000", "literal 99999999999"), "64 MiB").await;
    let copies = (0..70).map(|it| format!("diff --git a/f b/{it}\ncopy from f\ncopy to {it}\n"));
    f.refuses(&(patch + &copies.collect::<String>()), "64 MiB").await;
}

#[tokio::test]
async fn many_hunks_apply_to_a_long_file_of_equal_lines() {
    let f = Fixture::new().await;
    f.put("site/f", "x\n".repeat(200_000));
    let hunk = |at: usize| format!("@@ -{0},3 +{0},3 @@\n x\n-x\n+y\n x\n", at * 10 + 2);
    f.patch(".", F.to_owned() + &(0..20_000).map(hunk).collect::<String>()).await;
    assert!(f.read("site/f").unwrap() == "x\nx\ny\nx\nx\nx\nx\nx\nx\nx\n".repeat(20_000));
}
