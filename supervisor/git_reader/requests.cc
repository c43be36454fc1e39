#include "git_reader/requests.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/base/encoding.h"
#include "git_reader/index.h"
#include "git_reader/index_flags.h"
#include "git_reader/refs.h"

namespace cordon::git_reader {
namespace {

namespace protocol = git::protocol;
using git::Stored;

// For contents that are in neither HEAD nor the index, of which one command may
// ask about thousands.
constexpr size_t kMaxCommitsSearchedForContents = 2'000;
constexpr size_t kMaxListedCommits = 20;
constexpr size_t kAbbreviatedIdSize = 8;

int64_t NumberIn(const std::string& field) {
  int64_t number = 0;
  return absl::SimpleAtoi(field, &number) ? number : 0;
}

// The pointer that Git LFS commits in place of contents with this hash.
std::string LfsPointer(const std::string& hex, size_t size) {
  return absl::StrCat("version https://git-lfs.github.com/spec/v1\noid sha256:",
                      hex, "\nsize ", size, "\n");
}

}  // namespace

absl::StatusOr<Answer> RequestHandler::Handle(const protocol::Fields& request,
                                              absl::string_view file) {
  if (request.size() < 3) return absl::InvalidArgumentError("short request");
  const std::string& key = request[1];
  const Arguments arguments = Arguments(request).subspan(3);
  const auto is = [&](absl::string_view name, size_t argument_count) {
    return request[0] == name && arguments.size() == argument_count;
  };
  hash_size_ = NumberIn(request[2]);
  if (is(protocol::kIndexDigest, 0) || is(protocol::kIndexPaths, 0)) {
    const auto read = [this](const std::string& name) {
      return files_.Text(name);
    };
    const auto listing = ListIndex(read("index"), hash_size_, read);
    if (!listing) return absl::DataLossError("the index cannot be read");
    return request[0] == protocol::kIndexDigest
               ? Answer{{absl::StrCat(listing->digest)}}
               : Answer{{""}, EncodeStrings(listing->paths)};
  }
  if (is(protocol::kMarkEntries, 1) || is(protocol::kUnmarkEntries, 0)) {
    return EditIndex(arguments, file);
  }

  if (repository_ == nullptr || repository_->key != key) {
    repository_ = std::make_unique<Repository>(key, files_);
  }

  if (is(protocol::kBlobId, 0)) {
    return Answer{
        {absl::BytesToHexString(IdOf(ObjectType::kBlob, file, hash_size_))}};
  }

  if (is(protocol::kSnapshot, 0)) {
    snapshots_[key] = ObjectSet::Load(files_);
    return Answer{{""}};
  }
  if (is(protocol::kAddedObjects, 2)) {
    return AddedObjects(NumberIn(arguments[0]), NumberIn(arguments[1]) != 0);
  }
  repository_->store.Refresh();
  if (is(protocol::kFindStored, 2)) {
    return Answer{{absl::StrCat(
        static_cast<int>(FindStored(arguments[0], arguments[1], file)))}};
  }
  if (is(protocol::kHistory, 2)) {
    return History(ParseId(arguments[0]), ParseId(arguments[1]));
  }
  if (is(protocol::kFindVersion, 5)) {
    return Answer{{protocol::Flag(FindVersion(arguments, file))}};
  }
  return absl::InvalidArgumentError("unknown request");
}

absl::StatusOr<Answer> RequestHandler::EditIndex(Arguments arguments,
                                                 absl::string_view file) {
  ByteReader reader(file);
  const auto list = DecodeStrings(reader.Counted(4));
  if (!list) return absl::InvalidArgumentError("no list of paths");
  const PathSet paths(list->begin(), list->end());
  std::optional<std::string> edited =
      arguments.empty() ? UnmarkEntries(reader.rest(), hash_size_, paths,
                                        files_.Text("index"))
                        : MarkEntries(reader.rest(), hash_size_, paths,
                                      NumberIn(arguments[0]));
  if (edited) *edited += Digest(hash_size_, *edited);
  return Answer{{""}, std::move(edited)};
}

Stored RequestHandler::FindStored(const std::string& git_dir,
                                  const std::string& path,
                                  absl::string_view contents) {
  const auto find = [&](absl::string_view bytes) {
    return FindBlob(git_dir, path, IdOf(ObjectType::kBlob, bytes, hash_size_));
  };
  if (contents.size() > kMaxObjectBytes) return Stored::kUnknown;
  if (const Stored exact = find(contents); IsHeldByGit(exact)) return exact;
  if (absl::StrContains(contents, "\r\n") &&
      IsHeldByGit(find(absl::StrReplaceAll(contents, {{"\r\n", "\n"}})))) {
    return Stored::kConverted;
  }
  const std::string hex = absl::BytesToHexString(Digest(kSha256Size, contents));
  const std::unique_ptr<Mapping> in_lfs = files_.Map(absl::StrCat(
      "lfs/objects/", hex.substr(0, 2), "/", hex.substr(2, 2), "/", hex));
  if (in_lfs != nullptr && in_lfs->bytes() == contents &&
      IsHeldByGit(find(LfsPointer(hex, contents.size())))) {
    return Stored::kConverted;
  }
  const bool may_be_elsewhere = files_.Map("objects/info/alternates") ||
                                files_.Map("reftable/tables.list");
  return may_be_elsewhere ? Stored::kUnknown : Stored::kNo;
}

Stored RequestHandler::FindBlob(const std::string& git_dir,
                                const std::string& path, const ObjectId& blob) {
  if (repository_->store.Read(blob) == nullptr) return Stored::kNo;
  CommitGraph& graph = repository_->graph;
  const auto holds_it = [&](const Commit& commit) {
    const std::optional<TreeEntry> entry = graph.EntryAt(commit, path);
    return entry && entry->id == blob;
  };
  if (graph.AnyCommit({ReadHead(files_, git_dir)}, 1, holds_it)) {
    return Stored::kCommitted;
  }
  bool staged = false;
  if (const auto index = files_.Map(git_dir + "index")) {
    ForEachIndexEntry(index->bytes(), hash_size_, [&](const IndexEntry& entry) {
      staged |= entry.path == path && entry.object == blob;
    });
  }
  if (staged) return Stored::kStaged;
  return graph.AnyCommit(ReadTips(files_, git_dir),
                         kMaxCommitsSearchedForContents, holds_it)
             ? Stored::kCommitted
             : Stored::kNo;
}

absl::StatusOr<Answer> RequestHandler::History(const ObjectId& tip,
                                               const ObjectId& base) {
  CommitGraph& graph = repository_->graph;
  const CommitGraph::CommitPtr newest = graph.Read(tip);
  if (newest == nullptr) return absl::NotFoundError("no such commit");
  const auto [reaches_base, commits] = graph.Subtract(newest, graph.Read(base));
  Answer answer = {
      {protocol::Flag(reaches_base), absl::StrCat(commits.size())}};
  for (const auto& commit :
       absl::MakeConstSpan(commits).subspan(0, kMaxListedCommits)) {
    answer.fields.push_back(absl::StrCat(
        absl::BytesToHexString(commit->id).substr(0, kAbbreviatedIdSize), " ",
        commit->subject));
  }
  return answer;
}

Answer RequestHandler::AddedObjects(int64_t since_ns, bool use_snapshot) {
  std::optional<ObjectSet> earlier;
  if (use_snapshot) earlier.swap(snapshots_[repository_->key]);
  if (!earlier) earlier = ObjectSet::Load(files_, since_ns);
  const std::optional<ObjectSet> now = ObjectSet::Load(files_);
  const auto added = earlier && now ? now->AddedSince(*earlier) : std::nullopt;
  return {{""}, added.value_or(absl::StrCat(protocol::kAnyObject, "\n"))};
}

bool RequestHandler::FindVersion(Arguments arguments, absl::string_view added) {
  const std::string& git_dir = arguments[0];
  const std::string& path = arguments[1];
  const ObjectId blob = ParseId(arguments[2]);
  const bool executable = NumberIn(arguments[3]) != 0;
  const int64_t before_ns = NumberIn(arguments[4]);

  const absl::flat_hash_set<absl::string_view> by_runs =
      absl::StrSplit(added, '\n');
  const std::optional<ObjectSet>& snapshot = snapshots_[repository_->key];
  const std::optional<ObjectSet> older =
      before_ns == 0 ? std::nullopt : ObjectSet::Load(files_, before_ns);
  const auto is_users = [&](const ObjectId& id) {
    return snapshot && snapshot->Contains(id) &&
           (before_ns == 0 || (older && older->Contains(id))) &&
           !by_runs.contains(absl::BytesToHexString(id));
  };
  if (by_runs.contains(protocol::kAnyObject)) return false;
  if (!blob.empty() && !is_users(blob)) return false;

  CommitGraph& graph = repository_->graph;
  const auto has_version = [&](const Commit& commit) {
    const std::optional<TreeEntry> entry = graph.EntryAt(commit, path);
    return entry && entry->id == blob &&
           (blob.empty() || entry->mode == "100755" ||
            (entry->mode == "100644" && !executable));
  };
  // A commit that only inherits the version may be the user's next one on top
  // of a run's.
  const auto introduces_version = [&](const Commit& commit) {
    return is_users(commit.id) && has_version(commit) &&
           std::none_of(commit.parents.begin(), commit.parents.end(),
                        [&](const ObjectId& id) {
                          const auto parent = graph.Read(id);
                          return parent != nullptr && has_version(*parent);
                        });
  };
  std::vector<ObjectId> tips = ReadTips(files_, git_dir);
  const std::vector<ObjectId> visited =
      ReadReflog(files_, git_dir + "logs/HEAD");
  tips.insert(tips.end(), visited.begin(), visited.end());
  return graph.AnyCommit(tips, kMaxWalkedCommits, introduces_version);
}

}  // namespace cordon::git_reader
