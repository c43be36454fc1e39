# Which changes to git's own files need no question. Git reads them later,
# outside the sandbox. A key is judged by its effect there: it needs approval if it
# can name a program, load other settings, or make a command lose work.

# Keys, in lower case, under the condition that their value must meet. A '*'
# stands for any section's subsection or any name. The first condition with a
# matching key decides, and a key under none is never harmless.
harmless_keys:
  never:
    - branch.*.mergeoptions  # -s NAME runs git-merge-NAME.
    - gc.recentobjectshook
    - gc.repackfilterto  # A directory to write to.
    # These make `git gc` drop what could still be recovered.
    - gc.pruneexpire
    - gc.reflogexpire
    - gc.reflogexpireunreachable
    - gc.repackfilter
    - gc.worktreepruneexpire
  # A remote's name, a path, or a URL with one of `url_schemes`.
  location:
    - branch.*.pushremote
    - branch.*.remote
    - checkout.defaultremote
    - extensions.partialclone
    - remote.*.pushurl
    - remote.*.url
    - remote.pushdefault
    - submodule.*.url
  # The work tree that the git dir belongs to anyway.
  own_work_tree:
    - core.worktree
  # One of `alias_commands`, with none of `alias_options`.
  plain_alias:
    - alias.*
  # Without "+", a pattern, or another branch as its target.
  plain_push:
    - remote.*.push
  # With no target, or one below `fetch_targets`.
  plain_fetch:
    - remote.*.fetch
  # One of `standard_values`.
  standard_value:
    - filter.*.clean
    - filter.*.process
    - filter.*.smudge
  # Letters, digits and dashes: no "!command", path or URL.
  word:
    - extensions.refstorage
    - submodule.*.update
  # Switching these on is left to the user.
  disabled:
    - core.fsmonitor
    - lfs.allowincompletepush
    - remote.*.mirror
  any:
    - advice.*
    - am.threeway
    - apply.ignorewhitespace
    - apply.whitespace
    - author.email
    - author.name
    - blame.*
    - branch.*
    - branch.*.*
    - checkout.guess
    - checkout.thresholdforparallelism
    - checkout.workers
    - color.*
    - color.*.*
    - column.*
    - commit.cleanup
    - commit.gpgsign
    - commit.status
    - commit.verbose
    - committer.email
    - committer.name
    - core.abbrev
    - core.autocrlf
    - core.bare
    - core.bigfilethreshold
    - core.checkstat
    - core.commentchar
    - core.commitgraph
    - core.compression
    - core.deltabasecachelimit
    - core.eol
    - core.filemode
    - core.ignorecase
    - core.logallrefupdates
    - core.longpaths
    - core.loosecompression
    - core.multipackindex
    - core.packedgitlimit
    - core.packedgitwindowsize
    - core.precomposeunicode
    - core.preloadindex
    - core.quotepath
    - core.repositoryformatversion
    - core.safecrlf
    - core.sparsecheckout
    - core.sparsecheckoutcone
    - core.splitindex
    - core.symlinks
    - core.trustctime
    - core.untrackedcache
    - core.whitespace
    - diff.algorithm
    - diff.colormoved
    - diff.colormovedws
    - diff.context
    - diff.indentheuristic
    - diff.interhunkcontext
    - diff.mnemonicprefix
    - diff.noprefix
    - diff.relative
    - diff.renamelimit
    - diff.renames
    - diff.statgraphwidth
    - diff.submodule
    - diff.wserrorhighlight
    - extensions.objectformat
    - extensions.relativeworktrees
    - extensions.worktreeconfig
    - feature.experimental
    - feature.manyfiles
    - fetch.negotiationalgorithm
    - fetch.parallel
    - fetch.prune
    - fetch.recursesubmodules
    - fetch.showforcedupdates
    - fetch.writecommitgraph
    - filter.*.required
    - format.pretty
    - gc.*
    - gpg.format
    - gpg.mintrustlevel
    - grep.*
    - http.lowspeedlimit
    - http.lowspeedtime
    - http.maxrequests
    - http.postbuffer
    - http.version
    - i18n.*
    - index.skiphash
    - index.sparse
    - index.threads
    - index.version
    - init.defaultbranch
    - lfs.*.access
    - lfs.*.contenttype
    - lfs.*.locksverify
    - lfs.*.maxretries
    - lfs.*.maxretrydelay
    - lfs.*.maxverifies
    - lfs.activitytimeout
    - lfs.basictransfersonly
    - lfs.cachecredentials
    - lfs.concurrenttransfers
    - lfs.dialtimeout
    - lfs.fetchexclude
    - lfs.fetchinclude
    - lfs.fetchrecentalways
    - lfs.fetchrecentcommitsdays
    - lfs.fetchrecentrefsdays
    - lfs.fetchrecentremoterefs
    - lfs.forceprogress
    - lfs.keepalive
    - lfs.largefilewarning
    - lfs.lockignoredfiles
    - lfs.locksverify
    - lfs.repositoryformatversion
    - lfs.setlockablereadonly
    - lfs.skipdownloaderrors
    - lfs.tlstimeout
    - lfs.tustransfers
    - log.abbrevcommit
    - log.date
    - log.decorate
    - log.excludedecoration
    - log.follow
    - log.mailmap
    - log.showroot
    - maintenance.auto
    - maintenance.strategy
    - merge.autostash
    - merge.conflictstyle
    - merge.directoryrenames
    - merge.ff
    - merge.log
    - merge.renamelimit
    - merge.renames
    - merge.renormalize
    - merge.stat
    - merge.verbosity
    - pack.*
    - pretty.*
    - protocol.version
    - pull.ff
    - pull.rebase
    - push.autosetupremote
    - push.default
    - push.followtags
    - push.negotiate
    - push.recursesubmodules
    - push.useforceifincludes
    - rebase.abbreviatecommands
    - rebase.autosquash
    - rebase.autostash
    - rebase.forkpoint
    - rebase.missingcommitscheck
    - rebase.stat
    - rebase.updaterefs
    - receive.denycurrentbranch
    - receive.denynonfastforwards
    - remote.*.followremotehead
    - remote.*.gh-resolved
    - remote.*.partialclonefilter
    - remote.*.promisor
    - remote.*.prune
    - remote.*.skipfetchall
    - remote.*.tagopt
    - repack.*
    - rerere.autoupdate
    - rerere.enabled
    - splitindex.*
    - stash.showpatch
    - stash.showstat
    - status.*
    - submodule.*.active
    - submodule.*.branch
    - submodule.*.fetchrecursesubmodules
    - submodule.*.ignore
    - submodule.*.shallow
    - submodule.active
    - submodule.fetchjobs
    - submodule.propagatebranches
    - submodule.recurse
    - tag.gpgsign
    - tag.sort
    - transfer.unpacklimit
    - user.email
    - user.name
    - user.signingkey
    - user.useconfigonly
    - versionsort.suffix

# A refusal of these says that they lose work, rather than that they run code.
destructive_keys:
  [gc.pruneexpire, gc.reflogexpire, gc.reflogexpireunreachable, gc.repackfilter,
   gc.worktreepruneexpire, gc.*.reflogexpire, gc.*.reflogexpireunreachable,
   lfs.allowincompletepush, remote.*.fetch, remote.*.mirror, remote.*.push]

# A fetch into refs/heads would overwrite or prune the user's own branches.
fetch_targets:
  [refs/changes/, refs/merge-requests/, refs/notes/, refs/pull/, refs/remotes/,
   refs/tags/]

# What `git lfs install` sets. Each only calls the installed program.
standard_values:
  filter.lfs.clean: [git-lfs clean -- %f, git-lfs clean %f]
  filter.lfs.process: [git-lfs filter-process, git-lfs filter-process --skip]
  filter.lfs.smudge:
    [git-lfs smudge -- %f, git-lfs smudge --skip -- %f, git-lfs smudge %f]

# Hooks that may be made, or may replace one another. <name> is the hook's name,
# and <message> is any text that a shell leaves alone between double quotes.
standard_hooks:
  lfs:
    names: [post-checkout, post-commit, post-merge, pre-push]
    scripts:
      - |
        #!/bin/sh
        command -v git-lfs >/dev/null 2>&1 || { echo >&2 "<message>"; exit 2; }
        git lfs <name> "$@"
      - |
        #!/bin/sh
        command -v git-lfs >/dev/null 2>&1 || { printf >&2 "\n%s\n\n" "<message>"; exit 2; }
        git lfs <name> "$@"
      - |
        #!/bin/sh
        git lfs <name> "$@"

# Other programs that keep a repository. What they remove is saved, and needs no
# question, unless an argument matches `discarding`: those commands remove what
# was never stored. In a git dir, only the paths in `in_git_dir` pass.
other_tools:
  interpreters: [python*]  # Then the script's name counts.
  programs:
    git-lfs: {in_git_dir: [lfs/*]}
    jj: {in_git_dir: [refs/*, logs/*, '*.lock', '*_HEAD']}
    hg: {discarding: [pur*, clea*]}
    sl: {discarding: [pur*, clea*], in_git_dir: [sl/*, refs/*, '*.lock']}

# Where those have a repository, its top level is the default workspace.
other_repositories: [.hg, .jj, .sl]

# Git runs git-remote-SCHEME for any other.
url_schemes: [file, git, git+ssh, http, https, ssh, ssh+git]

alias_commands: [add, blame, branch, checkout, commit, diff, log, reset,
                 restore, shortlog, show, stash, status, switch, tag]
# Beginnings, since git accepts abbreviations: --output, --ext-diff.
alias_options: [--ou, --ext]

# Protected one by one where core.hooksPath is the work tree itself.
hook_names:
  [applypatch-msg, commit-msg, fsmonitor-watchman, post-applypatch,
   post-checkout, post-commit, post-index-change, post-merge, post-receive,
   post-rewrite, post-update, pre-applypatch, pre-auto-gc, pre-commit,
   pre-merge-commit, pre-push, pre-rebase, pre-receive, prepare-commit-msg,
   proc-receive, push-to-checkout, reference-transaction, sendemail-validate,
   update]
