# Asks about what is hard to undo, and leaves the rest to the agent's own runtime.
# A file with `extends: default` replaces a rule or a var by using its name.
version: 1
id: default
default_effect: pass

vars:
  # What a build or a tool makes again, and so may be removed unasked.
  disposable: >-
    (?x) ^(/tmp|/var/tmp|\$TMPDIR|~/\.cache|~/\.npm)/[^*.$] [^.]*(\.[^./][^.]*)*$
    | ^(([^/~$.]|\.[^./]|/home/[^/]+/[^/]|/Users/[^/]+/[^/])[^$]*/)? (
      node_modules|target|build|_build|dist|out|obj|coverage|htmlcov|tmp|\.tmp|temp|venv|\.venv
      |__pycache__|\.(pytest|mypy|ruff)_cache|\.tox|\.nox|\.eggs|[^/]*\.egg-info|\.cache|\.next
      |\.nuxt|\.output|\.svelte-kit|\.astro|\.angular|\.turbo|\.vite|\.parcel-cache|\.docusaurus
      |\.nyc_output|\.coverage|\.gradle|\.build|\.dart_tool|\.terraform|\.?zig-(cache|out)|_site
      |Pods|DerivedData|CMakeFiles|(cmake-)?build-[^/]*|bin/(Debug|Release)|vendor/bundle
      |test-results|playwright-report|storybook-static|\.ipynb_checkpoints|\.DS_Store
      |package-lock\.json|yarn\.lock|pnpm-lock\.yaml|\.eslintcache
      |[^/]*\.(pyc|pyo|o|class|log|tmp|orig|rej|swp|tsbuildinfo)
    ) (/[^$]*)?$
  # These ignore case, as the disks of macOS and Windows do.
  credentials: >-
    (?xi) (^|/) (
      \.(ssh|aws|azure|gnupg|kube|password-store)(/|$) | \.config/(gh|gcloud|op|rclone)(/|$)
      | \.(netrc|npmrc|pypirc|pgpass|my\.cnf|git-credentials|vault-token|htpasswd)$
      | \.docker/config\.json$ | \.(cargo|gem)/credentials | authorized_keys2?$
      | \.env(\.(local|dev|development|stag[a-z]*|prod[a-z]*|live|secrets?))*$
      | (credentials|secrets?|service-account)\.(json|ya?ml|toml)$
      | id_(rsa|ecdsa|ed25519)$ | [^/]*\.(pem|key|p12|pfx|jks|keystore)$
    )
  # What a shell, git or the desktop runs later without being asked.
  start_up: >-
    (?xi) (^|/) (
      \.(bashrc|bash_(profile|login|logout|aliases)|profile|zshrc|zshenv|zprofile|zlogin|cshrc)$
      | \.(envrc|gitconfig)$ | \.git(/|$) | \.(husky|githooks)(/|$)
      | \.config/(fish|git|autostart|systemd|environment\.d)(/|$) | Library/Launch(Agents|Daemons)/
    ) | ^~/\.[^/]*[*?\[]
  agent_settings: >-
    (?xi) (^|/) (
      \.claude(\.json|/settings[^/]*|/hooks(/.*)?)?$ | \.(codex|gemini|countersign)(/|$)
      | \.?mcp(_config)?\.json$ | \.cursor/(cli|cli-config|hooks|permissions)\.json$
      | (managed-settings|claude_desktop_config)\.json$ | opencode\.jsonc?$ | \.aider\.conf\.yml$
      | (\.config|\.local/(share|state)|Application\x20Support|AppData/[a-z]+)/[^/]*countersign
    ) | ^\$\{?(COUNTERSIGN_HOME|CODEX_HOME|CLAUDE_CONFIG_DIR)
  system_files: >-
    (?xi) ^/(etc|boot|bin|sbin|lib|lib64|usr|sys|proc|System|private/etc|var/(lib|spool|log|www))(/|$)
    | ^/dev/(null/|sd|hd|vd|xvd|nvme|mmcblk|r?disk|md|dm-|mapper|mem) | ^(/|/\*|~|/home|/var)$
  system_settings: '(?i)(^|/[.][.])(/private)?/etc/'
  # Help or a dry run, unless it could be another option's value, or be taken back later.
  rehearsal: >-
    (?x) (^|\x20) ([^\x20-][^\x20]* | --[a-z-]+=[^\x20]* | -f | --(force[a-z-]*|tags|all|delete|recursive))
    \x20 --(help|dry-?run(=client|=server)?)
    (\x20 (-[^-] | [^\x20f-] | f[^a] | --[a-ce-gi-mo-z] | --namespace) [^\x20]*)* $
  destructive_sql: >-
    (?xi-u) \b(
      drop\s+(table|database|schema|index|view|materialized|user|role|owned|keyspace|column|type)
      | truncate\s+["`\w] | delete\s+from | update\s+[!-~]+\s+(\w+\s+)?set\b | alter\s+(table|user|role|system)
      | (grant|revoke)\s+(all|select|insert) | detach\s+delete | flush(all|db)\b
      | (drop|dropDatabase|dropCollection|delete(Many|One)|update(Many|One)|remove|drop_all)\(
      | (destroy|delete|update)_all\b | \)\.delete\(\)
    )
  mail_and_money: >-
    (?x) stripe\.com|paypal\.com|braintreegateway|squareup\.com|adyen\.com|wise\.com|coinbase\.com
    |sendgrid|mailgun|postmarkapp|resend\.com|mailchimp|brevo\.com|twilio\.com|slack\.com
    |discord(app)?\.com/api|api\.telegram\.org|gmail\.googleapis
    |/(send|messages|e?mails?|payments?|charges|refunds?|transfers?|payouts?|orders|deploy|purge)
  # SQL that comes from a file, and SQL that comes from a variable or another command.
  included_sql: >-
    (?xi) (^|[\s;=]|\x20-[ce]) (\.(read|restore) | \\(ir?|include(_relative)?|\.)) \s
    | (^|[;\n]|\x20(-[a-z]*e|--execute=?)) \s* source\s | \\gexec | (^|[\s;=])load\(
  variable_sql: >-
    (?x) (^|[;\n]|\x20(-[a-zA-Z]*[ceqQ]|-cmd|--(command|execute|eval|query)=?)) \s* (`|\$[^$])
  # A script that deploys, and one that only prepares or inspects a deploy.
  deploy_name: >-
    (?x) (^|/) (([\w:-]*[-_:])?(deploy|publish) | release|destroy|teardown)
    ([-_:A-Z][^/]*)? (\.[a-z]+)? $
  harmless_name: >-
    (?x) [-_:] (notes?|check|lint|tests?|plan|diff|status|logs?|dry-?(run)?|build|validate|local)
    (\.[a-z]+)? $ | ^release-it$
  # A tool that only reads, such as `tool.Read`, `mcp.blog.get_post` or `tool.mcp__fs__read_file`.
  reading_tool: >-
    (?x) (\.|__) ([a-z]+_|Web|Notebook)?
    (?i-u:get|list|ls|search|find|grep|glob|read|view|fetch|describe|directory_tree)
    ([A-Z][a-zA-Z0-9]*)? ([_-][a-zA-Z0-9]+)* $
  local_hosts: '^((https?://)?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(:[0-9]+)?|:[0-9]+)(/|$)'

rules:
  # Git

  - id: force-push
    effect: require_approval
    priority: 1
    when: >-
      command.program == 'git' && command.subcommand == 'push'
      && command.text.matches(' (-[a-z]*[fd]|--force|--mirror|--delete|--prune|[+:][^ ])')
      && !command.text.matches(vars.rehearsal)
    reason: This overwrites or deletes history on a remote, which others may have built on.
    examples:
      match: [git push -f, git -C api push origin +main, "git push origin :old"]
      not_match: [git push origin main]

  - id: push
    effect: require_approval
    when: >-
      command.program in ['git', 'hg', 'jj', 'svn', 'gt']
      && command.phrase.matches('^([a-z]+ ((subtree|lfs|git) )?(push|send-pack)'
        + '|git svn dcommit|svn (commit|ci)|gt submit)( |$)')
      && !command.text.matches(vars.rehearsal)
    reason: This sends commits to a remote, where others can see and fetch them.
    examples:
      match: [git push]
      not_match: [git stash push, git push --dry-run origin main]

  - id: rewrite-history
    effect: require_approval
    when: >-
      command.program in ['git', 'git-filter-repo', 'bfg'] && (
        command.program != 'git'
        || command.subcommand in ['filter-branch', 'filter-repo', 'update-ref', 'prune', 'replace']
        || command.subcommand == 'rebase' && !command.flags.exists(f, f in ['--continue', '--abort'])
        || command.subcommand == 'commit' && '--amend' in command.flags
        || command.subcommand == 'reset' && !('--' in command.argv) && size(command.operands) == 2
          && command.operands[1].matches('[~^$]|@[{]|^(origin|upstream)/|_HEAD$'
            + '|^([0-9a-f]{7,40}|main|master|develop|v[0-9.]+)$')
        || command.subcommand == 'reflog' && command.operands.exists(o, o in ['expire', 'delete'])
        || command.subcommand == 'gc' && '--prune' in command.flags)
    reason: This rewrites the repository's history, or removes the means to get it back.
    examples:
      match: [git rebase -i HEAD~3, git commit --amend, git reset HEAD~5]
      not_match: [git rebase --continue, git reset HEAD a.rs]

  - id: discard-work
    effect: require_approval
    when: >-
      command.program == 'git' && (
        command.subcommand == 'reset'
          && command.flags.exists(f, f.startsWith('--ha') || f == '--merge')
        || command.subcommand == 'clean' && !command.flags.exists(f, f in ['-n', '--dry-run'])
        || command.subcommand == 'restore' && (
          !command.flags.exists(f, f in ['--staged', '-S'])
          || command.flags.exists(f, f in ['--worktree', '-W']))
        || command.subcommand == 'checkout'
          && !command.flags.exists(f, f in ['-b', '-t', '--track', '--orphan', '--detach'])
          && (size(command.operands) > 2 || command.text.matches(
            ' checkout (.* )?(-- .|-p|--(ours|theirs|patch)|[.]|src/|[^ ]*[*]|[^ ]+/$'
            + '|([^ ]*[.][a-zA-Z][a-zA-Z0-9]*|[^ ]*[A-Z][a-z]+file|README|LICENSE)$)')
            && !command.text.matches(' checkout [^ ]*[0-9][.]x$'))
        || command.subcommand in ['checkout', 'switch', 'branch']
          && command.text.matches(' (checkout|switch|branch) (.* )?(-[a-z]*[BCM]|--force-create)')
        || command.subcommand in ['checkout', 'switch', 'branch', 'rm', 'worktree', 'submodule']
          && command.flags.exists(f, f in ['-f', '--force', '-D', '--discard-changes'])
          && !('--cached' in command.flags)
        || command.subcommand == 'stash' && command.phrase.matches('^git stash (drop|clear)'))
    reason: This throws away work that may be in no commit and on no other branch.
    examples:
      match: [git reset --hard, git clean -fdx, git checkout -- .]
      not_match: [git restore --staged a.rs, git checkout -b fix]

  - id: repository-hosting
    effect: require_approval
    when: >-
      command.program in ['gh', 'glab'] && !command.text.matches(vars.rehearsal) && (
        command.phrase.matches('^[a-z]+ ([a-z-]+ (delete|delete-asset|merge|archive|transfer)'
          + '|release (create|upload|edit)|repo (create|edit|rename|sync)|workflow (run|disable)'
          + '|(secret|variable) (set|remove)|gist create|(ssh|gpg)-key add)( |$)')
        || 'close' in command.operands && command.flags.exists(f, f in ['-d', '--delete-branch'])
        || command.subcommand == 'api' && (
          command.text.matches('(?i-u) (-X ?|--method[ =])(DELETE|PUT|PATCH|POST)|mutation')
          || command.flags.exists(f, f in ['-f', '-F', '--field', '--raw-field', '--input'])
            && !command.operands.exists(o, o in ['graphql', 'GET'])))
    reason: This merges, releases, deletes or reconfigures something on the code host.
    examples:
      match: [gh pr merge 12, gh api -X DELETE repos/acme/shop]
      not_match: [gh pr view 12]

  # Files

  - id: recursive-delete
    effect: require_approval
    when: >-
      command.program in ['rm', 'unlink', 'rimraf', 'find', 'rsync']
      && command.removes.exists(path, !path.matches(vars.disposable))
      && !(command.program == 'rsync' && command.flags.exists(f, f in ['-n', '--dry-run']))
    reason: This removes whole folders, or many files, outside the build folders.
    examples:
      match: [rm -rf src, rm -r build/../docs, "find . -name '*.rs' -delete"]
      not_match: [rm -rf node_modules web/dist, rm notes.txt]

  - id: delete-data
    effect: require_approval
    when: >-
      command.program in ['rm', 'unlink', 'truncate', '>', 'dd']
      && command.writes.exists(path, !path.matches(vars.disposable + '|/test[^/]*$') && (
        command.program == 'truncate' || path.matches('(?i)[.](db|sqlite3?|tfstate)$|_history$')
        || command.program != '>' && (path.matches('[.]dump$|^~/[^.]|^/(srv|data|mnt|opt|backups?)/')
          || path.matches('^/((home|Users)/[^/]+|root)/[^.]') && (!path.startsWith(args.cwd + '/')
            || args.cwd.matches('^/((home|Users)(/[^/]+)?|root)$')))))
    reason: This removes or empties a file that the project's history may not bring back.
    examples:
      match: [rm data/shop.db, rm ~/taxes.pdf, rm /home/me/taxes.pdf]
      not_match: [rm /home/me/project/notes.txt]

  - id: credentials
    effect: require_approval
    when: command.writes.exists(path, path.matches(vars.credentials))
    reason: This changes a file that holds credentials.
    examples:
      match: [cat key.pub >> ~/.ssh/authorized_keys]
      not_match: [cp .env .env.example]

  - id: start-up-files
    effect: require_approval
    when: >-
      command.writes.exists(path, path.matches(vars.start_up) && !path.endsWith('.git/index.lock'))
    reason: This changes a shell start-up file, a git hook or git's own data.
    examples:
      match: [echo x | tee -a ~/.zshrc, cp check.sh .git/hooks/pre-commit]
      not_match: [cat ~/.zshrc]

  - id: agent-settings
    effect: require_approval
    priority: 1
    when: command.writes.exists(path, path.matches(vars.agent_settings))
    reason: This changes what an agent is permitted to do.
    examples:
      match: [sed -i s/deny/allow/ .claude/settings.json]

  - id: system-files
    effect: require_approval
    when: command.writes.exists(path, path.matches(vars.system_files))
    reason: This changes the system's own files, or writes to a disk directly.
    examples:
      match: [dd if=image.iso of=/dev/sda]

  - id: edit-credentials
    effect: require_approval
    actions: ["file.*"]
    when: file.path.matches(vars.credentials)
    reason: "{{ file.name }} holds credentials."
    examples:
      match: [.env]
      not_match: [.env.example]

  - id: edit-start-up-files
    effect: require_approval
    actions: ["file.*"]
    when: file.path.matches(vars.start_up) || file.path.matches(vars.system_settings)
    reason: "{{ file.name }} is later run or obeyed by a shell, by git or by the system."
    examples:
      match: [.git/hooks/pre-push]
      not_match: [.gitignore]

  - id: edit-agent-settings
    effect: require_approval
    priority: 1
    actions: ["file.*"]
    when: file.path.matches(vars.agent_settings)
    reason: "{{ file.name }} sets what an agent is permitted to do."
    examples:
      match: [.claude/settings.local.json, .mcp.json]
      not_match: [.claude/commands/review.md]

  - id: settings-by-command
    effect: require_approval
    when: >-
      command.program in ['git', 'npm', 'pnpm', 'yarn', 'aws', 'gh', 'claude', 'codex', 'gemini',
        'countersign', 'crontab', 'gpg', 'security', 'pass', 'ssh-copy-id'] && (
        command.phrase.matches('^(git config (set )?'
          + '(core[.](hooks[pP]ath|sshCommand|fsmonitor)|(credential|alias|url)[.][^ ]*) .'
          + '|git remote set-url|[a-z]+ (config )?set [^ ]*(_auth|[tT]oken)|aws configure (set|import)'
          + '|gh auth (logout|login|refresh)|security (add|delete)-|pass (rm|insert|edit)'
          + '|(claude|codex|gemini) (mcp|config) (set|add|remove)|countersign token|ssh-copy-id)')
        || command.program == 'crontab' && !('-l' in command.flags)
        || command.flags.exists(f,
          f.startsWith('--dangerously-') || f.startsWith('--delete-secret') || f == '--yolo'))
    reason: This changes credentials, hooks, scheduled jobs or an agent's permissions.
    examples:
      match: [git config core.hooksPath /tmp/hooks, crontab -r]
      not_match: [git config user.name, crontab -l]

  # Releases and infrastructure

  - id: publish
    effect: require_approval
    when: >-
      command.program in ['npm', 'pnpm', 'yarn', 'bun', 'deno', 'jsr', 'lerna', 'changeset', 'nx',
        'np', 'semantic-release', 'release-it', 'vsce', 'ovsx', 'cargo', 'twine', 'uv', 'poetry',
        'pdm', 'hatch', 'flit', 'maturin', 'anaconda', 'conan', 'gem', 'mvn', 'mvnw', 'gradle',
        'gradlew', 'sbt', 'lein', 'dotnet', 'nuget', 'mix', 'dart', 'flutter', 'pod', 'cabal',
        'stack', 'goreleaser', 'docker', 'docker-compose', 'podman', 'buildah', 'skopeo', 'crane',
        'oras', 'helm', 'buf', 'hf', 'huggingface-cli', 'fastlane', 'gh-pages']
      && (command.program in ['np', 'semantic-release', 'release-it', 'gh-pages']
        || '--push' in command.flags
        || command.phrase.matches(
          '^[^ ]+ ((npm|workspaces?( [^ ]+)?|nuget|pub|trunk|compose|image|manifest) )?'
          + '((hex[.]|un)?publish|deprecate|yank|upload|push|release'
          + '|(dist-tag|owner|access) (add|rm|set))( |$)'
          + '|^(mvnw?|gradlew?|sbt|lein) (.*[ :])?(deploy|release:perform'
          + '|publish(Signed|Plugins|ToSonatype|ToMavenCentral|[A-Za-z]+Repository)?)( |$)'
          + '|^(skopeo|crane) (copy|delete)|^fastlane .*(release|deliver|supply|pilot|beta)'))
      && !command.text.matches(vars.rehearsal)
      && !command.text.matches('^(dotnet publish|mix release|goreleaser .*--snapshot)')
    reason: This publishes or withdraws a package or an image, which others may fetch at once.
    examples:
      match: [npm publish, python -m twine upload dist/*, docker push acme/shop]
      not_match: [cargo publish --dry-run, cargo build --release]

  - id: deploy-script
    effect: require_approval
    when: >-
      command.phrase.matches(
        '^((npm|pnpm|yarn|bun|turbo|nx|composer|deno)( run| run-script| task)? '
        + '|(make|just|task|rake|mage|invoke|fab)( [^ ]+)* '
        + '|((ba|z)?sh|python3?|node|tsx) ([^ ]*/)?)?'
        + '[^ /]*(deploy|publish|release|destroy|teardown)')
      && ([command.program] + command.operands).exists(name,
        name.matches(vars.deploy_name) && !name.matches(vars.harmless_name))
      && !(command.program in ['make', 'just', 'bash', 'sh'] && '-n' in command.flags)
      && !(command.subcommand == 'publish' && command.text.matches(vars.rehearsal))
      || command.subcommand == 'deploy' && !command.text.matches(vars.rehearsal) && (
        command.argv[0].contains('/') || command.program in ['dep', 'mina', 'dpl']
        || command.phrase.matches(' deploy (prod[a-z]*|stag[a-z]*|live)$'))
    reason: By its name, this script deploys or releases something.
    examples:
      match: [npm run deploy, ./scripts/deploy.sh production]
      not_match: [cat deploy.sh]

  - id: infrastructure
    effect: require_approval
    when: >-
      command.program in ['terraform', 'tofu', 'terragrunt', 'pulumi', 'cdk', 'cdktf', 'sam', 'sst',
        'serverless', 'sls', 'kubectl', 'k', 'oc', 'helm', 'helmfile', 'argocd', 'flux', 'skaffold',
        'istioctl', 'nomad', 'vagrant', 'ansible', 'ansible-playbook', 'cap', 'kamal']
      && (command.program in ['ansible', 'ansible-playbook']
          && !command.text.matches(' (--(check|syntax-check|version|list-[a-z]+)|-m ping)( |$)')
        || command.phrase.matches(
          '^[a-z-]+( (run-all|run|state|workspace|stack|app|job|rollout|production|staging))? '
          + '(apply|destroy|deploy|up|update|down|import|taint|force-unlock|rm|mv|push|remove'
          + '|delete|create|replace|patch|edit|scale|set|drain|cordon|expose|label|annotate'
          + '|restart|undo|install|upgrade|uninstall|rollback|sync|run|stop)( |$)'))
      && !command.text.matches(vars.rehearsal)
    reason: This changes running infrastructure.
    examples:
      match: [terraform -chdir=infra apply, kubectl -n shop delete pod web]
      not_match: [terraform plan, kubectl rollout status deploy/web]

  - id: aws
    effect: require_approval
    when: >-
      command.program == 'aws' && size(command.operands) > 1
      && !command.phrase.matches('^aws (configure|sso|[^ ]+ (describe|list|get|batch-get|head'
        + '|lookup|search|filter|validate|simulate|scan|query|start-query|ls|tail|wait|help'
        + '|presign|update-kubeconfig))')
      && (!command.phrase.matches('^aws s3 (cp|sync) s3://[^ ]+ [^:]*$') || '--delete' in command.flags)
      && !command.text.matches(vars.rehearsal)
    reason: This changes something in an AWS account.
    examples:
      match: ["aws s3 rm s3://shop --recursive"]
      not_match: [aws --profile dev ec2 describe-instances]

  - id: cloud
    effect: require_approval
    when: >-
      command.program in ['gcloud', 'gsutil', 'bq', 'az', 'azd', 'func', 'doctl', 'hcloud', 'oci',
        'linode-cli', 'scw', 'eksctl', 'kops', 'eb', 'copilot', 'amplify', 'heroku', 'fly', 'flyctl',
        'vercel', 'vc', 'netlify', 'wrangler', 'firebase', 'supabase', 'railway', 'render', 'eas',
        'netlify-cli', 'firebase-tools', 'eas-cli', 'surge', 'b2', 'sfdx', 'sf', 'shopify', 'cf',
        'modal', 'dokku', 'pscale', 'neonctl', 'turso', 'atlas', 'vault', 'consul', 'etcdctl',
        'doppler', 'rclone', 's3cmd', 'mc', 'azcopy', 'restic', 'borg', 'velero', 'mkdocs']
      && (command.phrase.matches('[ :]((gh-)?deploy|publish|submit|promote|rollback|up|down|create'
          + '|update|set|unset|put|add|patch|resize|scale|restart|stop|deallocate|reset|restore'
          + '|swap|del|delete(-[a-z]+)?|destroy|terminate|remove|rm|rb|purge|prune|forget|revoke'
          + '|disable|rotate|push|r?sync|move|mv|kill|maintenance:on|[a-z]+-iam-policy-binding'
          + '|set-iam-policy|cp .* (gs|s3)://[^ ]*)( |$)')
        || command.program in ['vercel', 'vc'] && command.subcommand != 'build'
          && (command.subcommand in ['', '.'] || '--prod' in command.flags))
      && !command.text.matches('^(gcloud|az) (config|auth|account|components) | --(version|local)$')
      && !command.text.matches(vars.rehearsal)
    reason: This deploys to a hosted service, or changes or deletes something there.
    examples:
      match: [gcloud run deploy web, npx vercel --prod, "heroku pg:reset"]
      not_match: [az vm list]

  - id: container-data
    effect: require_approval
    when: >-
      command.program in ['docker', 'podman', 'docker-compose'] && (
        command.phrase.matches('^[a-z]+ (volume (rm|remove|prune)|system (prune|reset)'
          + '|(stack|service) (deploy|rm|update|scale)|swarm leave)')
        || 'down' in command.operands && command.flags.exists(f, f in ['-v', '--volumes'])
        || command.subcommand in ['rm', 'rmi'] && command.dynamic)
    reason: This removes volumes or containers wholesale, or changes a running stack.
    examples:
      match: [docker compose down -v]
      not_match: [docker compose down]

  # Databases

  - id: destructive-sql
    effect: require_approval
    when: >-
      command.program in ['psql', 'pgcli', 'mysql', 'mariadb', 'sqlite3', 'duckdb', 'sqlcmd',
        'sqlplus', 'cockroach', 'clickhouse', 'clickhouse-client', 'cqlsh', 'snowsql', 'snow', 'bq',
        'usql', 'mongo', 'mongosh', 'cypher-shell', 'redis-cli', 'valkey-cli', 'wrangler', 'turso',
        'heroku', 'prisma', 'rails', 'manage.py']
      && (command.text.matches(vars.destructive_sql) || command.input.matches(vars.destructive_sql)
        || command.program in ['redis-cli', 'valkey-cli']
          && command.subcommand.matches('(?i-u)^(del|unlink|shutdown)$'))
    reason: This drops, deletes or overwrites data in a database.
    examples:
      match: ["echo 'drop table orders' | psql", redis-cli flushall]
      not_match: ["psql -c 'select * from orders'"]

  - id: unseen-sql
    effect: require_approval
    when: >-
      command.program in ['psql', 'mysql', 'mariadb', 'sqlite3', 'duckdb', 'mongosh', 'sqlcmd',
        'clickhouse-client', 'cqlsh', 'usql']
      && (command.text.matches(vars.included_sql) || command.input.matches(vars.included_sql)
        || command.dynamic && command.text.matches(vars.variable_sql)
        || command.input.matches(vars.variable_sql)
        || command.program in ['sqlite3', 'duckdb'] && ('-init' in command.flags
          || command.operands.exists(o, o != command.subcommand && o.matches(vars.variable_sql)))
        || command.program in ['psql', 'mongosh', 'cqlsh', 'usql']
          && command.flags.exists(f, f in ['-f', '--file'])
        || command.program == 'sqlcmd' && '-i' in command.flags
        || command.input == '' && command.piped_from.exists(p,
          p in ['<', 'cat', 'zcat', 'gunzip', 'curl', 'base64', 'pg_dump', 'mysqldump']))
    reason: This runs statements against a database that the command itself does not show.
    examples:
      match: [mysql shop < dump.sql]

  - id: reset-database
    effect: require_approval
    when: >-
      command.phrase.matches('^(dropdb|dropuser|mongorestore|mysqladmin (.* )?drop'
        + '|prisma migrate (reset|deploy)|drizzle-kit (push|drop)|(alembic|flask db) downgrade'
        + '|flyway (.* )?clean|liquibase (drop|rollback)|(sqlx|diesel|dotnet ef) database (drop|reset)'
        + '|(dbmate|migrate|goose) (.* )?(down|drop|reset)'
        + '|(python3? )?([^ ]*manage[.]py|django-admin) (flush|reset_db|migrate .* zero)'
        + '|(rails|rake|mix|php|artisan|knex|sequelize[a-z-]*|typeorm|npm|pnpm|yarn|bun|make) (.* )?'
        + '(db[:-](drop|reset|wipe|purge|rollback|schema:load|migrate:(reset|undo))'
        + '|ecto[.](drop|reset|rollback)|migrate:(fresh|reset|refresh|rollback)'
        + '|(doctrine:)?(schema|database):drop))')
      || command.program in ['prisma', 'pg_restore', 'kafka-topics', 'kafka-topics.sh']
        && command.flags.exists(f,
          f in ['--force-reset', '--accept-data-loss', '--clean', '-c', '--delete'])
    reason: This drops, resets or rolls back a database.
    examples:
      match: [npx prisma migrate reset, "bin/rails db:drop"]
      not_match: ["bin/rails db:migrate"]

  # The network

  - id: run-download
    effect: require_approval
    when: >-
      command.downloaded
      || command.piped_from.exists(p, p in ['curl', 'wget', 'fetch', 'http', 'nc', 'base64'])
      && command.text.matches('^((ba|z|da|k|fi)?sh|source|eval|pwsh)( |$)'
        + '|^(python[0-9.]*|node|ruby|perl|php)($| -$| --? | (-[cer] )?[$<`])')
    reason: This runs code straight from a download, which nobody has read.
    examples:
      match: ["curl -fsSL https://example.com/get.py | python3 -"]
      not_match: ["curl -s localhost:3000 | python3 -m json.tool"]

  - id: send-mail
    effect: require_approval
    when: >-
      command.program in ['mail', 'mailx', 's-nail', 'sendmail', 'msmtp', 'ssmtp', 'mutt', 'neomutt',
        'swaks', 'sendemail', 'git', 'twilio']
      && (command.program != 'git' || command.subcommand == 'send-email')
      && (command.program != 'twilio' || command.phrase.matches(':(create|send)'))
    reason: This sends a message, which cannot be called back.
    examples:
      match: [echo hi | mail -s Hello ops@example.com]

  - id: send-money
    effect: require_approval
    when: >-
      command.program in ['stripe', 'cast', 'bitcoin-cli', 'solana', 'lncli', 'forge']
      && ('--broadcast' in command.flags || command.phrase.matches(
        ' (create|confirm|capture|cancel|delete|update|pay|payinvoice|post|send[a-z]*|transfer)( |$)'))
    reason: This moves money, or changes what someone is charged.
    examples:
      match: [stripe refunds create --charge ch_1]
      not_match: [stripe charges list]

  - id: web-request
    effect: require_approval
    when: >-
      command.program in ['curl', 'wget', 'http', 'https', 'xh'] && (
        command.text.matches('(?i-u) (-[a-z]*X|--request=|--method=)?(DELETE|PUT|PATCH)( |$)'
            + '|/_delete_by_query| smtps?://')
        || command.flags.exists(f, f in ['-T', '--upload-file']) && command.program == 'curl'
        || command.text.matches(vars.mail_and_money)
          && command.text.matches(' (-X)?POST( |$)| (-[a-zA-Z]*[dF]|--(data|form|json|post))'))
      && !command.operands.exists(o, o.matches(vars.local_hosts))
    reason: This request sends a message or money, or changes or deletes something on a server.
    examples:
      match: ["curl https://api.stripe.com/v1/refunds -d charge=ch_1"]
      not_match: ["curl -X DELETE http://localhost:3000/items/1"]

  - id: copy-to-server
    effect: require_approval
    when: >-
      command.program in ['scp', 'rsync'] && command.phrase.matches(' [^ /]+:[^ ]*$')
      && !command.flags.exists(f, f in ['-n', '--dry-run'])
    reason: This overwrites files on another machine.
    examples:
      match: ["rsync -a dist/ web:/srv/shop"]
      not_match: ["scp web:/var/log/shop.log ."]

  - id: change-server
    effect: require_approval
    when: >-
      'ssh' in command.via && (size(command.writes) > 0 || command.phrase.matches(
        '^(git (pull|checkout)|docker.* (up|down|restart|stop|rm)|p?kill(all)?|.*migrate)( |$)'))
      || command.program == 'env' && command.text.matches('ENV=prod[a-z]* .*(migrate|seed)')
    reason: This changes another machine, or a production database.
    examples:
      match: [ssh web git pull]
      not_match: [ssh web uptime]

  # The machine

  - id: system
    effect: require_approval
    when: >-
      command.program.startsWith('mkfs')
      || command.program in ['mke2fs', 'mkswap', 'wipefs', 'blkdiscard', 'shred', 'srm', 'lvremove',
        'vgremove', 'pvremove', 'shutdown', 'reboot', 'poweroff', 'halt', 'userdel', 'deluser',
        'usermod', 'useradd', 'passwd', 'chpasswd', 'visudo', 'setenforce', 'killall5']
      || command.program in ['fdisk', 'sfdisk', 'sgdisk', 'parted', 'iptables', 'ip6tables']
        && !command.flags.exists(f, f in ['-l', '-L', '-S', '--list'])
      || command.program in ['systemctl', 'service', 'launchctl', 'pm2', 'ufw', 'nft', 'zfs',
          'zpool', 'diskutil', 'cryptsetup', 'apt', 'apt-get', 'dnf', 'yum']
        && command.phrase.matches(' (stop|restart|disable|mask|reboot|poweroff|halt|unload|reset'
          + '|flush|allow|destroy|rollback|erase[A-Za-z]*|luks(Format|Erase)|purge|remove)( |$)')
      || command.program == 'kill' && command.text.matches(' .* -1$| 1$')
      || command.program == ':' && ':' in command.piped_from
    reason: This erases a disk, or stops or reconfigures the machine or its services.
    examples:
      match: [sudo mkfs.ext4 /dev/sdb1, sudo systemctl stop nginx]
      not_match: [systemctl status nginx]

  # What the rules above would miss

  - id: inline-code
    effect: require_approval
    when: >-
      command.program in ['python', 'python2', 'python3', 'python3.10', 'python3.11', 'python3.12',
        'python3.13', 'python3.14', 'osascript', 'node', 'deno',
        'bun', 'tsx', 'ruby', 'perl', 'php', 'awk', 'gawk', 'pwsh', 'powershell']
      && [command.text, command.input].exists(code,
        code.matches('rmtree|remove_tree|[.]rm_r|rm(dir)?(Sync)?[(].*recursive|Remove-Item.*-Recurse'
          + '|application .(Mail|Messages).|smtplib|nodemailer|Net::SMTP|stripe[.].*create[(]'
          + '|[.](delete|terminate)_(bucket|objects?|instances|table|stack)[(]'
          + '|(exec|eval)[(].*(urlopen|requests[.]get|b64decode)'
          + '|(system|exec[A-Za-z]*|spawn[A-Za-z]*|popen|subprocess[.][a-zA-Z_]+)[ (].*[^a-z]'
          + '(rm[^a-z]+[a-z]*[rR]|git[^a-z]+(push|reset|clean)|publish'
          + '|(terraform|kubectl)[^a-z]+(apply|destroy|delete))')
        || code.matches('(query|exec)[a-z]*[(]|drop_all|objects[.]')
          && code.matches(vars.destructive_sql)
        || code.matches('[Ww]rite|appendFile|dump[(]|, *.[wa].[)]')
          && code.matches('(?i)[.](bashrc|zshrc|ssh/|aws/|git/hooks|claude/settings|codex/|gemini/'
            + '|mcp[.]json)'))
    reason: This inline code appears to do something that is hard to undo.
    examples:
      match: ["python3 -c 'import shutil; shutil.rmtree(\"src\")'"]
      not_match: ["node -e 'console.log(1)'"]

  - id: unknown-subcommand
    effect: require_approval
    when: >-
      command.program in ['git', 'gh', 'npm', 'pnpm', 'yarn', 'cargo', 'docker', 'kubectl', 'helm',
        'terraform', 'aws', 'gcloud', 'az']
      && (command.subcommand.matches('[$`*?{\\[]') || command.subcommand == '' && command.dynamic)
    reason: What this asks of {{ command.program }} is decided only when it runs.
    examples:
      match: [git $(echo push)]

  # Mail, requests and tools

  - id: mail
    effect: require_approval
    actions: ["email.*"]
    reason: Mail cannot be called back once it is sent.

  - id: http-write
    effect: require_approval
    actions: [http.request]
    when: performer == 'agent' && !(args.?method.orValue('') in ['GET', 'HEAD', 'OPTIONS'])
    reason: This request changes something on a server.

  - id: tools
    effect: require_approval
    actions: ["tool.*", "mcp.*"]
    when: >-
      kind.matches('(?i-u)[._-](send|reply|forward|post|pay|charge|refund|transfer|payout|purchase'
        + '|buy|checkout|publish|deploy|push|merge|delete|destroy|drop|purge|terminate|revoke'
        + '|remove|rm|rmdir|unlink|erase|wipe|truncate|cancel|(create|place|submit|issue|make)[_-]?'
        + '(payment|order|invoice|charge|refund|transfer|payout|subscription|release))'
        + '([._-]|(?-i:[A-Z])|$)')
      && !kind.endsWith('git_checkout') && !(has(facts.read_only) && facts.read_only)
      && (!kind.matches(vars.reading_tool)
        || kind.matches('([.]|_and_|__)(delete|remove|purge|send)([_-][a-z]+)*$'))
    reason: By its name, this tool sends, pays, publishes or deletes something.
    examples:
      match: [{kind: mcp.gmail.send_message, args: {}}]
      not_match:
        - {kind: mcp.blog.get_post, args: {}}
        - {kind: mcp.deploy.status, args: {}, facts: {read_only: true}}

  - id: tool-files
    effect: require_approval
    actions: ["tool.*", "mcp.*"]
    when: >-
      !(has(facts.read_only) && facts.read_only)
      && !kind.matches(vars.reading_tool) && type(args) == map && args.exists(name,
        name.matches('(?i-u)(path|file|filename|dir|directory)s?$|^(source|src|dest[a-z]*|dst|target)$')
        && (type(args[name]) == list ? args[name] : [args[name]]).exists(path,
          type(path) == string && (path.matches(vars.credentials) || path.matches(vars.start_up)
            || path.matches(vars.agent_settings) || path.matches(vars.system_settings))))
    reason: This tool may change credentials, a start-up file or what an agent is permitted to do.
    examples:
      match: [{kind: tool.mcp__fs__write_file, args: {path: /home/me/.bashrc}}]
      not_match: [{kind: tool.Read, args: {file_path: /home/me/.bashrc}}]

  - id: tool-shell
    effect: require_approval
    actions: ["tool.*", "mcp.*"]
    when: >-
      kind.matches('(?i-u)([.]|__)((run|exec|execute)_?)?(powershell|pwsh|cmd|bash|shell|terminal'
        + '|command)(_?(command|cmd))?$')
    reason: This tool runs commands that the rules cannot read.
    examples:
      match: [{kind: tool.PowerShell}]
      not_match: [{kind: tool.BashOutput}, {kind: tool.KillShell}, {kind: tool.SlashCommand}]

  - id: tool-sql
    effect: require_approval
    actions: ["tool.*", "mcp.*"]
    when: >-
      type(args) == map && ['sql', 'query', 'statement'].exists(name,
        name in args && type(args[name]) == string && args[name].matches(vars.destructive_sql))
    reason: This drops, deletes or overwrites data in a database.
    examples:
      match: [{kind: mcp.postgres.query, args: {sql: DROP TABLE orders}}]
