#include "core/broker/resolve/resolver.h"

#include <linux/openat2.h>

#include <climits>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/processes.h"
#include "core/broker/resolve/descriptors.h"

namespace cordon {
namespace {

constexpr int kMaxLinks = 40;
constexpr absl::string_view kProc = "/proc";

// ELOOP if any name in `path` is a link.
ErrnoOr<UniqueFd> OpenDirectory(const std::string& path) {
  return OpenWithoutLinks(AT_FDCWD, path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

Errno LookUp(Node& node) {
  const ErrnoOr<FileInfo> info = StatAt(node.parent.get(), node.name);
  if (info.ok()) node.info = *info;
  return info.status().value() == ENOENT ? Errno() : info.status();
}

bool DiffersInside(const View& view, absl::string_view path) {
  return IsWithin(path, kProc) ||
         (!view.private_tmp.empty() && IsWithin(path, "/tmp"));
}

// Only with ".." at the start. A later ".." is never left to the kernel,
// because a directory that is moved meanwhile would make it lead somewhere else
// than its spelling says.
std::optional<std::string> Spell(const View& view, absl::string_view base,
                                 absl::string_view path) {
  while (absl::ConsumePrefix(&path, "../")) {
    base = Dirname(base);
    while (absl::ConsumePrefix(&path, "/")) {
    }
  }
  const absl::string_view name = Basename(path);
  if (name.empty() || name == "." || absl::StrContains(path, "..")) {
    return std::nullopt;
  }
  std::string spelled = JoinPath(base, path);
  if (absl::StrContains(spelled, "//") || absl::StrContains(spelled, "/./")) {
    spelled = NormalizePath(spelled);
  }
  if (spelled.size() >= PATH_MAX || DiffersInside(view, spelled)) {
    return std::nullopt;
  }
  return spelled;
}

// The usual case, with no link, in two calls.
std::optional<ErrnoOr<Node>> ResolvePlainly(const View& view,
                                            absl::string_view base,
                                            absl::string_view path,
                                            Follow follow) {
  std::optional<std::string> spelled = Spell(view, base, path);
  if (!spelled) return std::nullopt;
  Node node = {.name = std::string(Basename(*spelled)),
               .path = *std::move(spelled)};
  ErrnoOr<UniqueFd> parent = OpenDirectory(std::string(Dirname(node.path)));
  if (parent.status().value() == ELOOP) return std::nullopt;
  if (!parent.ok()) return parent.status();
  node.parent = *std::move(parent);
  if (const Errno error = LookUp(node); !error.ok()) return error;
  if (follow == Follow::kYes && node.info && node.info->is_symlink()) {
    return std::nullopt;
  }
  return node;
}

// Gives a pinned object its name, if `described` still leads to it.
Node NameObject(const View& view, UniqueFd object, const FileInfo& info,
                const std::string& described) {
  Node node;
  if (absl::StartsWith(described, "/") && !IsWithin(described, kProc)) {
    node.path =
        DiffersInside(view, described)
            ? JoinPath(view.private_tmp, RelativePath(described, "/tmp"))
            : described;
    node.name = node.path == "/" ? "." : std::string(Basename(node.path));
    ErrnoOr<UniqueFd> parent = OpenDirectory(std::string(Dirname(node.path)));
    if (parent.ok()) node.parent = *std::move(parent);
    if (node.is_nameless() || !LookUp(node).ok() || !node.info ||
        node.info->id != info.id) {
      node.parent.Reset();
    }
  }
  if (node.is_nameless()) node.path = described;
  // Where the caller's mounts are read-only, so is its descriptor's.
  if (view.is_read_only && !node.is_nameless() && node.Pin().ok() &&
      node.info->id == info.id) {
    return node;
  }
  node.info = info;
  node.object = std::move(object);
  return node;
}

// Walks one name at a time, as the kernel would for the caller.
class Walk {
 public:
  Walk(const View& view, const Caller& caller) : view_(view), caller_(caller) {}

  ErrnoOr<Node> Run(const std::string& base, const PathArgument& argument) {
    RETURN_IF_ERROR(GoTo(base));
    restrictions_ = argument.restrictions;
    top_ = path_;
    RETURN_IF_ERROR(Push(argument.path));
    Node::Last last = Node::Last::kRoot;
    while (!pending_.empty()) {
      std::string name = std::move(pending_.back());
      pending_.pop_back();
      if (name == "." || name == "..") {
        last = name == "." ? Node::Last::kDot : Node::Last::kDotDot;
        if (name == "..") RETURN_IF_ERROR(Climb());
        continue;
      }
      ASSIGN_OR_RETURN(std::optional<Node> node, Step(name, argument.follow));
      if (node) return *std::move(node);
      last = Node::Last::kDot;
    }
    Node node = {std::move(directory_), ".", path_, {}, last};
    node.process = process_;
    RETURN_IF_ERROR(LookUp(node));
    return node;
  }

 private:
  bool Restricted(uint64_t flags) const { return (restrictions_ & flags) != 0; }

  // Queues the names of a path or of a link's text.
  Errno Push(absl::string_view text) {
    if (pending_.empty()) trailing_slash_ |= absl::EndsWith(text, "/");
    const std::vector<absl::string_view> names = PathComponents(text);
    for (auto name = names.rbegin(); name != names.rend(); ++name) {
      pending_.emplace_back(*name);
    }
    if (!absl::StartsWith(text, "/")) return Errno();
    if (Restricted(RESOLVE_BENEATH)) return Errno(EXDEV);
    return GoTo(Restricted(RESOLVE_IN_ROOT) ? top_ : "/");
  }

  // `canonical` has no link in it.
  Errno GoTo(const std::string& canonical) {
    ASSIGN_OR_RETURN(directory_, OpenDirectory("/"));
    path_ = "/";
    process_ = ProcOwner::kNone;
    for (const absl::string_view name : PathComponents(canonical)) {
      RETURN_IF_ERROR(Enter(std::string(name)));
    }
    return Errno();
  }

  Errno Climb() {
    if (path_ == top_ && Restricted(RESOLVE_BENEATH)) return Errno(EXDEV);
    if (path_ == top_ && Restricted(RESOLVE_IN_ROOT)) return Errno();
    RETURN_IF_ERROR(StatAt(directory_.get(), ".").status());
    return GoTo(path_ == view_.private_tmp ? "/" : std::string(Dirname(path_)));
  }

  Errno Enter(const std::string& name) {
    std::string path = JoinPath(path_, name);
    constexpr int kFlags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    UniqueFd next;
    if (path == kProc && view_.has_own_proc) {
      next.Reset(openat(caller_.proc_fd(), "root/proc", kFlags));
    } else if (path == "/tmp" && !view_.private_tmp.empty()) {
      path = view_.private_tmp;
      ASSIGN_OR_RETURN(next, OpenDirectory(path));
    } else {
      next.Reset(openat(directory_.get(), name.c_str(), kFlags));
    }
    if (!next.valid()) return Errno::Last();
    if (path_ == kProc) process_ = WhoseDirectory(name, next.get());
    directory_ = std::move(next);
    path_ = std::move(path);
    return Errno();
  }

  // The supervisor may look into processes that the caller may not.
  ProcOwner WhoseDirectory(const std::string& name, int directory) const {
    pid_t pid;
    if (!absl::SimpleAtoi(name, &pid)) return ProcOwner::kNone;
    if (name == caller_.OwnPid()) return ProcOwner::kCaller;
    const bool in_tree =
        view_.has_own_proc ? pid != 1 : IsDescendant(pid, view_.root_pid);
    // The files of a process that is not dumpable belong to root.
    const ErrnoOr<FileInfo> memory = StatAt(directory, "mem");
    return in_tree && memory.ok() && memory->uid == geteuid()
               ? ProcOwner::kInTree
               : ProcOwner::kForeign;
  }

  // Returns the node if `name` ends the walk.
  ErrnoOr<std::optional<Node>> Step(const std::string& name, Follow follow) {
    const bool is_last = pending_.empty();
    const ErrnoOr<FileInfo> info = StatAt(directory_.get(), name);
    if (!info.ok() && (!is_last || info.status().value() != ENOENT)) {
      return info.status();
    }
    if (info.ok() && Restricted(RESOLVE_NO_XDEV)) {
      ASSIGN_OR_RETURN(const FileInfo here, StatAt(directory_.get()));
      if (here.device != info->device) return Errno(EXDEV);
    }
    const bool follows = !is_last || follow == Follow::kYes ||
                         (follow == Follow::kNo && trailing_slash_);
    if (info.ok() && info->is_symlink() && follows) {
      return FollowLink(name, *info);
    }
    const bool is_other_inside =
        path_ == "/" && DiffersInside(view_, "/" + name);
    if (!is_last || (is_other_inside && follow != Follow::kEntry)) {
      RETURN_IF_ERROR(Enter(name));
      return std::optional<Node>();
    }
    Node node = {std::move(directory_), name, JoinPath(path_, name)};
    if (info.ok()) node.info = *info;
    node.trailing_slash = trailing_slash_;
    node.process = process_;
    return std::optional(std::move(node));
  }

  ErrnoOr<std::optional<Node>> FollowLink(const std::string& name,
                                          const FileInfo& link) {
    if (++links_ > kMaxLinks || Restricted(RESOLVE_NO_SYMLINKS)) {
      return Errno(ELOOP);
    }
    if (process_ != ProcOwner::kNone) return FollowMagicLink(name);
    std::string text;
    if (path_ == kProc && name == "self") {
      text = caller_.OwnPid();
    } else if (path_ == kProc && name == "thread-self") {
      text = absl::StrCat(caller_.OwnPid(), "/task/", caller_.OwnTid());
    } else {
      // As fs.protected_symlinks: not another user's link in a place like /tmp.
      ASSIGN_OR_RETURN(const FileInfo here, StatAt(directory_.get()));
      if ((~here.mode & (S_ISVTX | S_IWOTH)) == 0 && link.uid != geteuid() &&
          link.uid != here.uid) {
        return Errno(EACCES);
      }
      ASSIGN_OR_RETURN(text, ReadLink(directory_.get(), name));
    }
    RETURN_IF_ERROR(Push(text));
    return std::optional<Node>();
  }

  // /proc/PID/fd/N and its kin lead to an object, not to a path.
  ErrnoOr<std::optional<Node>> FollowMagicLink(const std::string& name) {
    if (Restricted(RESOLVE_NO_MAGICLINKS)) return Errno(ELOOP);
    if (Restricted(RESOLVE_BENEATH | RESOLVE_IN_ROOT)) return Errno(EXDEV);
    if (process_ == ProcOwner::kForeign) return Errno(EACCES);
    UniqueFd object(openat(directory_.get(), name.c_str(), O_PATH | O_CLOEXEC));
    if (!object.valid()) return Errno::Last();
    ASSIGN_OR_RETURN(const FileInfo info, StatAt(object.get()));
    ASSIGN_OR_RETURN(const std::string described, DescribeObject(object.get()));
    if (!pending_.empty()) {
      if (!info.is_directory()) return Errno(ENOTDIR);
      RETURN_IF_ERROR(GoTo(described));
      return std::optional<Node>();
    }
    Node node = NameObject(view_, std::move(object), info, described);
    node.trailing_slash = trailing_slash_;
    if (Basename(path_) == "fd") {
      node.held = FindHeldAccess(directory_.get(), name, node.object.get());
    }
    return std::optional(std::move(node));
  }

  const View& view_;
  const Caller& caller_;
  uint64_t restrictions_ = 0;
  std::string top_;  // What RESOLVE_BENEATH and RESOLVE_IN_ROOT confine to.
  UniqueFd directory_;
  std::string path_;
  ProcOwner process_ = ProcOwner::kNone;
  std::vector<std::string> pending_;  // The next name is last.
  bool trailing_slash_ = false;
  int links_ = 0;
};

ErrnoOr<std::string> DescribeBase(const Caller& caller, int directory) {
  ErrnoOr<std::string> base = caller.DescribeFd(directory);
  if (base.status().value() != ENAMETOOLONG) return base;
  ASSIGN_OR_RETURN(const Caller::OpenFile file, caller.Pin(directory));
  return DescribeObject(file.fd.get());
}

ErrnoOr<Node> ResolveDescriptor(const View& view, const Caller& caller,
                                const PathArgument& argument) {
  const bool must_be_open = argument.form == PathArgument::Form::kOpenFile;
  if (must_be_open && argument.directory < 0) return Errno(EBADF);
  ASSIGN_OR_RETURN(Caller::OpenFile file, caller.Pin(argument.directory));
  if (must_be_open && (file.flags & O_PATH) != 0) return Errno(EBADF);
  ASSIGN_OR_RETURN(const FileInfo info, StatAt(file.fd.get()));
  // The caller's link is quicker to read than the supervisor's own. It may have
  // been swapped, so it counts only if it leads to the pinned object.
  if (const auto hint = caller.DescribeFd(argument.directory); hint.ok()) {
    Node node = NameObject(view, std::move(file.fd), info, *hint);
    if (!node.is_nameless()) return node;
    file.fd = std::move(node.object);
  }
  ASSIGN_OR_RETURN(const std::string described, DescribeObject(file.fd.get()));
  return NameObject(view, std::move(file.fd), info, described);
}

}  // namespace

Errno Node::Pin() {
  if (object.valid()) return Errno();
  object.Reset(
      openat(parent.get(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
  if (!object.valid()) return Errno::Last();
  ASSIGN_OR_RETURN(info, StatAt(object.get()));
  return Errno();
}

ErrnoOr<Node> Resolve(const View& view, const Caller& caller,
                      const PathArgument& argument) {
  if (argument.form != PathArgument::Form::kPath) {
    return ResolveDescriptor(view, caller, argument);
  }
  if (argument.path.empty()) return Errno(ENOENT);
  std::string base = "/";
  if (argument.path[0] != '/' ||
      (argument.restrictions & RESOLVE_IN_ROOT) != 0) {
    ASSIGN_OR_RETURN(base, DescribeBase(caller, argument.directory));
    if (!absl::StartsWith(base, "/")) return Errno(ENOTDIR);
    if (absl::EndsWith(base, " (deleted)")) {
      ASSIGN_OR_RETURN(const Caller::OpenFile file,
                       caller.Pin(argument.directory));
      ASSIGN_OR_RETURN(const FileInfo info, StatAt(file.fd.get()));
      if (!info.is_directory()) return Errno(ENOTDIR);
    }
  }
  if (argument.restrictions == 0) {
    if (auto node =
            ResolvePlainly(view, base, argument.path, argument.follow)) {
      return *std::move(node);
    }
  }
  return Walk(view, caller).Run(base, argument);
}

std::optional<std::string> SpelledPath(const View& view, const Caller& caller,
                                       const PathArgument& argument) {
  if (argument.form != PathArgument::Form::kPath ||
      argument.restrictions != 0) {
    return std::nullopt;
  }
  if (absl::StartsWith(argument.path, "/")) {
    return Spell(view, "/", argument.path);
  }
  const ErrnoOr<std::string> base = caller.DescribeFd(argument.directory);
  if (!base.ok() || !absl::StartsWith(*base, "/") ||
      absl::EndsWith(*base, " (deleted)")) {
    return std::nullopt;
  }
  return Spell(view, *base, argument.path);
}

}  // namespace cordon
