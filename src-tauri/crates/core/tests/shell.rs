//! How scripts are read: by example, and against a real bash.

use countersign_core::shell::{Command, MAX_SCRIPT_BYTES, Script};

fn read(script: &str) -> Script {
    Script::of_text(script, "/home/dev/app")
}

fn last(script: &str) -> Command {
    read(script).commands.pop().expect(script)
}

/// The lines of a table for which `holds` does not, with `↵` for a line break.
fn failing(table: &str, holds: impl Fn(&Script) -> bool) -> Vec<&str> {
    let lines = table.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.filter(|line| !holds(&read(&line.replace('↵', "\n")))).collect()
}

#[test]
fn a_command_is_seen_wherever_it_stands() {
    let table = r#"
        git status && rm -rf x
        a | b || (c; rm -rf x) &
        if a; then b; elif c; then d; else rm -rf x; fi
        while a; do case $b in c) rm -rf x;; esac; done
        for ((i = 0; i < 2; i++)); do rm -rf x; done
        f() { rm -rf x; }
        echo "a $(rm -rf x)"
        echo `echo \`rm -rf x\``
        echo `a` `rm -rf x`
        echo ${a:-$(rm -rf x)} $((1 + 2))
        [[ -n $(rm -rf x) && -f y ]]
        a=($(rm -rf x) b)
        diff <(rm -rf x) y
        cat <<E↵`rm -rf x`↵E
        cat <<E↵  $(a) b↵  $(rm -rf x) "↵E
        nix develop .#ci -c rm -rf x
        cat <<E > out && rm -rf x↵text↵E
        cat <<'E' | sh↵rm -rf x↵E
        bash <<< 'rm -rf x'
        echo 'rm -rf x' | sudo sh
        eval 'rm -rf' x
        trap 'rm -rf x' EXIT
        bash -euo pipefail -lc "sh -c 'rm -rf x'"
        env -u A B=1 sudo -u root nice -n 5 timeout -s KILL 5 nohup rm -rf x
        env -S 'rm -rf' x
        su - root -c 'rm -rf x'
        command exec time busybox rm -rf x
        watch -n 1 'rm -rf x'
        ls | xargs -n 1 -I {} rm -rf x
        find . -exec true \; -execdir rm -rf x \;
        uv run --with a poetry run bundle exec npx -y rm -rf x
        ssh -p 22 host 'cd /; rm -rf x'
        ssh host <<E↵rm -rf x↵E
        docker compose -f a.yml exec -T -u root db rm -rf x
        kubectl -n a exec web -c app -- rm -rf x
        git submodule foreach 'rm -rf x'
        GIT_EDITOR='rm -rf x' git commit
        r''m "-rf" x
        ls↵\rm -rf x
        $'\x72\155' -rf x
        r\↵m -rf x
        rm 2>/dev/null -rf x
        rm {-rf,x}
        F=-rf; rm $F x
        echo \ #; rm -rf x
    "#;
    let sees = |script: &Script| {
        !script.opaque && script.commands.iter().any(|it| it.argv == ["rm", "-rf", "x"])
    };
    assert_eq!(failing(table, sees), [""; 0]);
}

#[test]
fn what_is_decided_only_when_it_runs_is_opaque() {
    let table = r#"
        $TOOL x
        T=rm; $T x
        "$(which rm)" x
        {rm,-rf,x}
        /bin/r? x
        /bin/r[m] x
        sudo $TOOL
        curl example.com | sh
        bash < script
        bash <(curl example.com)
        source /dev/stdin
        sh -c "echo $A"
        eval "$A"
        eval echo *
        HOME='; rm x'; sh -c "ls $HOME"
        read HO''ME; $HOME/x
        printf '\x72m x' | sh
        echo ls | { read -n 1; sh; }
        ls | xargs sh -c
        ls | xargs env
        ls | xargs -I % sh -c 'echo %'
        find . -exec {} \;
        git -c alias.s=push s
        echo ${a@P}
        a='b[$(rm x)]'; echo $((a))
        [ a || rm x ]
        echo a\↵#; rm x
        cat <<E↵Ex '↵E↵rm x↵'
        echo 'open
    "#;
    assert_eq!(failing(table, |script| script.opaque), [""; 0]);
}

#[test]
fn everyday_lines_are_not_opaque() {
    let table = r#"
        git commit -m "$(cat <<'EOF'↵Fix `it` (don't wait)↵↵  Größe $5↵EOF↵)"
        for f in *.rs; do wc -l "$f"; done
        cd x && FOO=1 npm test 2>&1 | tail
        source .venv/bin/activate && . "$HOME/.cargo/env"
        $HOME/.cargo/bin/cargo build \↵  --release # why
        [ -f a ] && [[ $a =~ ^(b|c)$ ]] || ! grep -q a b
        while IFS= read -r line; do echo "${line%.*}"; done < list
        cat > a.py <<EOF↵  print("$A", $(date))↵↵EOF↵python a.py
        cat <<-EOF↵	a↵	EOF
        cat > empty <<EOF↵EOF
        python3 - <<'PY' 2>&1 | tail -5↵print(1)↵PY
        export PATH="$PWD/bin:$PATH"; unset A; declare -a b=(1 2)
        i=$((i + 1)); ((i++)); echo "${#a[@]}" "$?" "cost: 5$"
        command -v bash && bash --version && bash scripts/test.sh
        ssh -T git@github.com
        time (make -j2)
        git log --format='%h %s' @{u}..HEAD -- '*.rs' > /dev/null
        find . \( -name a -o -name b \) -exec grep -l x {} +
        curl -s localhost:3000/a?b=1 | jq '.[] | .id'
    "#;
    assert_eq!(failing(table, |script| !script.opaque), [""; 0]);
}

#[test]
fn prefixes_and_redirections_are_commands_of_their_own() {
    let script = read("P=1; A=1 sudo git status 2>&1 >'a b' </dev/null");
    let texts: Vec<_> = script.commands.iter().map(|it| it.text.as_str()).collect();
    assert_eq!(
        texts,
        ["= P=1", "env A=1 sudo git status", "sudo git status", "git status", "> a b"]
    );
    assert_eq!(script.commands[4].line(), "> 'a b'");
    let argv = ["bash", "-lc", "ls; pwd"].map(String::from);
    assert_eq!(Script::of_argv(&argv, "/").commands[2].argv, ["pwd"]);
}

#[test]
fn fields_are_flat() {
    let push = last("sudo /usr/bin/git -C x -c k=v push -fu origin --repo=y");
    assert_eq!((push.subcommand.as_str(), push.phrase.as_str()), ("push", "git push origin"));
    assert_eq!(push.flags, ["-C", "-c", "-fu", "-f", "-u", "--repo"]);
    assert_eq!(push.via, ["sudo"]);
    assert!(Command::FIELDS.iter().all(|name| push.field(name).is_some()));
    assert_eq!(last("docker exec -i db psql <<E\ndrop table a;\nE").input, "drop table a;\n");
    assert_eq!(last("curl a | gunzip | python").piped_from, ["curl", "gunzip"]);
    assert!(last("wget https://example.com/a.sh && ./a.sh").downloaded);
    assert!(!last("curl example.com > a.json && python b.py a.json").downloaded);
    assert!(last("rm $(ls)").dynamic && !last("rm ~/*").dynamic);
}

#[test]
fn paths_follow_the_folder_and_doubt_it() {
    for (script, removes) in [
        ("rm -r build/../src", &["src"][..]),
        ("cd web && rm -r dist", &["web/dist"]),
        ("cd /tmp/a; rm -r src", &["src", "/tmp/a/src"]),
        ("cd /tmp/a || rm -r src", &["src", "/tmp/a/src"]),
        ("! cd /tmp/a && rm -r src", &["src", "/tmp/a/src"]),
        ("(cd /tmp/a) && rm -r src", &["src"]),
        ("cd $A && rm -r ../build", &["$A/../build"]),
        ("rm -r . ../.. $HOME/a", &[".", "..", "~/a"]),
        ("D=dist; rm -r $D/a", &["dist/a"]),
        ("a && D=dist; rm -r $D/a", &["dist/a", "$D/a"]),
        ("D=dist; read D; rm -r $D", &["dist", "$D"]),
        ("AB=dist; read A''B; rm -r $AB", &["dist", "$AB"]),
        ("for d in a b; do rm -r $d; done", &["a", "b"]),
        ("find . -name '*.o' | xargs rm", &["**/*.o"]),
        ("find . ! -name '*.o' -delete", &["**/*"]),
        ("find . -delete -name '*.o'", &["**/*"]),
    ] {
        assert_eq!(last(script).removes, removes, "{script}");
    }
    assert_eq!(last("cp -r a/b ~/.ssh").writes, ["~/.ssh", "~/.ssh/b"]);
    assert_eq!(last("sed -i.bak s/a/b/ /c").writes, ["/c"]);
    assert_eq!(last("sed -n p /c").writes, [""; 0]);
}

#[test]
fn limits_make_a_script_opaque() {
    for unit in ["$(", "a;", "<<E ", "a|", "sudo ", "eval ", "( ", "${a:-", "cd a;", "a&&"] {
        assert!(read(&format!("{}a", unit.repeat(20_000))).opaque, "{unit}");
    }
    assert!(read(&format!("{}a{}", "$(".repeat(500), ")".repeat(500))).opaque);
    assert!(read(&"a".repeat(MAX_SCRIPT_BYTES + 1)).opaque);
    assert!(!read(&format!("{}a", "a b && ".repeat(2_000))).opaque);
    assert!(!read(&format!("cat > a <<'E'\n{}E", "let a = $(b);\n".repeat(15_000))).opaque);
}

/// The scripts are made of `stub`, which logs its arguments, and of wrappers that only start it.
#[cfg(target_os = "linux")]
mod against_bash {
    use std::os::unix::fs::PermissionsExt;
    use std::{fs, process};

    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    const NAMES: &[&str] = &["stub", "s''tub", r"\stub", r"$'\x73tub'", "\"stu\"b", "st\\\nub"];
    const PIECES: &[&str] = &[
        "a",
        "-b",
        "é",
        "'c d'",
        "\"e; f\"",
        r"\ ",
        r"\;",
        r#""\"\g""#,
        r"$'\t\101\''",
        "''",
        "h#",
        "{i,j}",
        "k=l",
        r"\$m",
        "'$(n)'",
        "\\\n",
        r"\\",
    ];
    /// `@` is a script, and `%` one in quotes.
    const FRAMES: &[&str] = &[
        "@\n@",
        "{ @\n} && { @\n}",
        "( @\n) | cat",
        "if true; then @\nfi",
        "for v in 1; do @\ndone",
        ": \"$( @\n)\"",
        "cat <( @\n)",
        "bash -c %",
        "eval %",
        "bash <<< %",
        "env A=1 nice -n 1 bash -ec %",
        "timeout 60 bash -c % 2>&1",
        "find . -maxdepth 0 -exec bash -c % \\;",
        "case a in a) @\n;; esac",
    ];

    /// Nothing here names a path, starts a job or defines a function.
    const TOKENS: &[&str] = &[
        "stub", " stub a", "\nstub b", ";stub c", " ", "\n", "'", "\"", "\\", "\\\n", "#", "`",
        "$(stub", "(stub", ")", "$'", "$", "${v:-", "}", "{ ", "|", "&&", " <<E", " <<'E'",
        "\nE\n", "E", " <<<", "v=", "[ ", " ]", "[[ ", " ]]", "! ", " 2>&1", " == ", "\t",
    ];

    fn scripts() -> impl Strategy<Value = String> {
        let word = prop::collection::vec(select(PIECES), 1..4).prop_map(|parts| parts.concat());
        let simple = (select(NAMES), prop::collection::vec(word, 0..4))
            .prop_map(|(name, words)| format!("{name} {}", words.join(" ")));
        simple.prop_recursive(3, 8, 1, |inner| {
            (select(FRAMES), inner).prop_map(|(frame, script)| {
                let quoted = format!("'{}'", script.replace('\'', r"'\''"));
                frame.replace('@', &format!("{script}\n")).replace('%', &quoted)
            })
        })
    }

    fn logged(script: &str) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let stub = folder.path().join("stub");
        fs::write(&stub, "#!/bin/sh\nIFS='|'; printf '%s\\0' \"$#|$*\" >> log\n").unwrap();
        fs::set_permissions(&stub, fs::Permissions::from_mode(0o755)).unwrap();
        let mut bash = process::Command::new("bash");
        bash.args(["-c", script]).current_dir(&folder).env_clear();
        bash.env("PATH", format!("{}:/usr/bin:/bin", folder.path().display())).output().unwrap();
        let log = fs::read_to_string(folder.path().join("log")).unwrap_or_default();
        log.split_terminator('\0').map(String::from).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(11),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn what_is_read_is_what_bash_runs(text in scripts()) {
            let script = super::read(&text);
            prop_assume!(!script.opaque);
            let stubs = script.commands.iter().filter(|it| it.program == "stub");
            let line = |argv: &[String]| format!("{}|{}", argv.len(), argv.join("|"));
            let read: Vec<_> = stubs.map(|it| line(&it.argv[1..])).collect();
            prop_assert_eq!(read, logged(&text));
        }

        #[test]
        fn no_jumble_runs_a_command_unseen(
            jumbles in prop::collection::vec(prop::collection::vec(select(TOKENS), 2..10), 8)
        ) {
            for text in jumbles.iter().map(|tokens| tokens.concat()) {
                let script = super::read(&text);
                let seen = script.commands.iter().filter(|it| it.program == "stub").count();
                prop_assert!(script.opaque || logged(&text).len() <= seen, "{text:?}");
            }
        }
    }
}
