# The names behind the file protections. In a name, `*` may stand at the start
# or at the end.

# Anything may be changed here, and nothing is journalled. $TMPDIR is added.
temp: [/tmp, /var/tmp, /dev/shm]

# May be opened. --allow-device adds more.
devices:
  - /dev/null
  - /dev/zero
  - /dev/full
  - /dev/random
  - /dev/urandom
  - /dev/tty

# Writing there would reconfigure the kernel, so nothing allows it.
kernel: [/proc, /sys]

# A directory with one of these names is disposable if it holds no tracked file,
# and git ignores it or it holds a marker.
disposable:
  names:
    - node_modules
    - target
    - build
    - build-*
    - builddir
    - _build
    - cmake-build-*
    - dist
    - out
    - obj
    - coverage
    - htmlcov
    - test-results
    - playwright-report
    - vendor
    - venv
    - .venv
    - .tox
    - .nox
    - __pycache__
    - '*.egg-info'
    - .pytest_cache
    - .mypy_cache
    - .ruff_cache
    - .gradle
    - .next
    - .nuxt
    - .svelte-kit
    - .turbo
    - .parcel-cache
    - .dart_tool
    - .zig-cache
    - zig-out
    - CMakeFiles
  markers:
    - CACHEDIR.TAG
    - pyvenv.cfg
    - CMakeCache.txt
    - cmake.check_cache
    - meson-private
    - maven-status
    - .package-lock.json
    - .modules.yaml
    - .yarn-integrity
    - .yarn-state.yml

# Untracked files that go without a question, and are kept. Where `starts` is
# given (in hex), the file must begin with one of those bytes; where `holds` is,
# its first block must contain that text.
build_output:
  - names: ['*.o', '*.os', '*.lo', '*.obj', '*.ko', '*.so', '*.dwo', '*.dwp', '*.debug', '*.elf',
            '*.node', core, core.*]
    executables: true  # Whatever their name.
    starts: [7f454c46]  # ELF
  - {names: ['*.a', '*.rlib'], starts: [213c617263683e, 213c7468696e3e]}
  - {names: ['*.o', '*.bc'], starts: [4243c0de]}  # LLVM bitcode
  - {names: ['*.class'], starts: [cafebabe]}
  - {names: [.coverage, '.coverage.*'], starts: [53514c69746520666f726d61742033]}  # SQLite
  - {names: ['*.dll'], starts: [4d5a]}
  - {names: ['*.pdb'], starts: [42534a42]}
  - {names: ['*.d'], holds: '.o:'}
  - {names: ['*.pyc', '*.gch', '*.gcda', '*.gcno', '*.tsbuildinfo']}

# The files beside a SQLite database share its fate. `logs` can hold rows that
# the database file lacks. The headers are given as for `build_output`.
sqlite:
  sidecars: [-journal, -wal, -shm]
  logs: [-wal, -journal]
  header: {starts: [53514c69746520666f726d61742033]}
  sidecar_header: {starts: [377f0682, 377f0683, d9d505f920a163d7, 18e22d00]}

# A file is written under its name with one of these endings, then renamed.
draft_endings: [.lock, .tmp, .new, .part, '~']

# Programs whose habits are known, if they lie where a run cannot write.
programs:
  git: [git]
  # They unlink a file in order to replace it. What they remove is kept.
  replacers:
    [tar, bsdtar, cpio, unzip, gzip, pigz, bzip2, xz, zstd, lz4, brotli, install, cp, patch,
     postgres]
  # Likewise. A hard link across zones fails as one across file systems does,
  # and most tools then copy. These cannot, so their user is told why.
  linkers: [ln, link]
  # They remove all that their operands name, so one question can cover it.
  removers: [rm, unlink]

# Files that make editors and other tools run code, at any depth. Each agent's
# profile adds its own.
settings:
  files:
    - .cursorignore
    - .cordonignore
    - .envrc
    - .pre-commit-config.yaml
    - '*.code-workspace'
    - .devcontainer.json
    - lefthook.yml
    - lefthook.yaml
    - lefthook.toml
    - lefthook.json
    - lefthook.jsonc
    - lefthook-local.*
    - .lefthook.*
    - .lefthook-local.*
  # All of a folder; or `only` these paths in it; never below those in `except`.
  folders:
    .cordon: {}
    .vscode: {}
    .zed: {}
    .husky: {}
    .lefthook: {}
    .lefthook-local: {}
    .config: {only: [lefthook*]}
    .devcontainer: {}
    .run: {}
    .idea:
      only:
        - runConfigurations
        - tools
        - workspace.xml
        - startup.xml
        - watcherTasks.xml
        - externalDependencies.xml
    .hg: {only: [hgrc, hgrc-not-shared, sharedpath]}
    .sl: {only: [config, hgrc*, sharedpath]}
    .jj:
      only:
        - workspace-config.toml
        - repo/config.toml
        - repo/store/git_target
        - repo/store/git/config
        - repo/store/git/hooks

# Which files in an agent's state folder are the user's work, and so show in
# `diff` and come back with `undo`: `documents`, and any existing file but
# `records` that is removed, or that lies at the top of the folder.
agent_state:
  documents: ['*.md', '*.mdc', '*.txt']
  records:
    ['.*', '*.json', '*.jsonl', '*.lock', '*.log', '*.tmp', '*.db', '*.sqlite', '*-wal', '*-shm',
     '*-journal', '*_id']

# Cordon's own programs, which are protected wherever they are installed.
own_files:
  - cordon
  - cordon-git-reader
  - cordon-model-client
  - cordon-notify
  - cordon-relay
  - cordon-secrets
  - cordon-shell
  - cordon-ui
  - libcordon-shim.so

# Protected even where writes outside the workspace are allowed.
startup_files:
  - ~/.profile
  - ~/.bashrc
  - ~/.bash_profile
  - ~/.bash_login
  - ~/.bash_logout
  - ~/.bash_aliases
  - ~/.zshrc
  - ~/.zshenv
  - ~/.zprofile
  - ~/.zlogin
  - ~/.gitconfig
  - ~/.config/git
  - ~/.config/fish
  - ~/.config/autostart
  - ~/.config/systemd
  - ~/.config/environment.d
  - ~/.ssh

# Tool recipes and agents' profiles name the credential files. These lie among
# them and hold no secret.
not_credentials: [~/.ssh/known_hosts, ~/.ssh/known_hosts2, ~/.ssh/config]
public_keys: {in: ~/.ssh, names: ['*.pub', allowed_signers]}

# Credentials that a refusal never advises revealing, and what it says instead.
key_stores:
  ~/.ssh: it may be a private key; if `ssh-add` has loaded it, `--secret ssh` lets ssh use it without showing it
  ~/.gnupg: it may be a private key
  ~/.password-store: it holds your passwords
  ~/.local/share/keyrings: it holds your passwords

# Credentials that a preset of --secret lends, by the end of their path.
lent_by_preset:
  /.git-credentials: git
  /git/credentials: git
  /gh/hosts.yml: github

# Tools try these as a matter of course and do without them, so a refusal is
# logged but not shown, and nobody is asked.
refused_quietly:
  # Names, outside the workspace.
  writes:
    - __pycache__
    - .lesshst*
    - lesshst*
    - .viminfo*
    - .bash_history*
    - .zsh_history*
    - .python_history*
    - .node_repl_history
    - .sqlite_history
    - .psql_history
    - .wget-hsts
    - .sudo_as_admin_successful
    - .package-cache
    - .global-cache
    - claude-code-url-handler.desktop
    - utmp
    - wtmp
  reads: [~/.npmrc, ~/.pgpass, ~/.netrc, ~/.pypirc, ~/.ssh]

# Readable under `readBoundary: workspace`.
system_reads:
  - /bin
  - /etc
  - /lib
  - /lib32
  - /lib64
  - /nix
  - /opt
  - /proc
  - /run/systemd/resolve
  - /sbin
  - /snap
  - /sys
  - /usr
  - /var/lib/dpkg
  - ~/.gitconfig
  - ~/.config/git
  - ~/.ssh/known_hosts
  - ~/.local/bin
  - ~/.local/lib
  - ~/.cursor/plugins
  - ~/.cursor/rules
  - ~/.cursor/skills

# Under /proc/PID, when the broker opens them.
process_files:
  # Of the run's own processes. Debuggers write to `mem`.
  writable: [mem, comm, oom_score_adj, oom_adj, coredump_filter, clear_refs]
  # Of any process, for `ps`.
  public: [stat, statm, status, cmdline, comm]
