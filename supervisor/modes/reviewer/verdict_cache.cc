#include "modes/reviewer/verdict_cache.h"

#include <fcntl.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/base/file_info.h"
#include "core/base/files.h"
#include "core/base/hash.h"
#include "core/base/path.h"
#include "core/base/text.h"

namespace cordon::modes {
namespace {

constexpr absl::Duration kVerdictLifetime = absl::Hours(24);
constexpr size_t kMaxVerdictFileBytes = 4 << 20;

// A file opens with its whole key, so its name's hash need not be a strong one.
std::string Opening(const CacheKey& key) {
  std::string text = R"({"v":1)";
  for (const auto& [name, value] : {std::pair{"task", &key.task},
                                    {"reviewer", &key.reviewer},
                                    {"instructions", &key.instructions},
                                    {"call", &key.call}}) {
    absl::StrAppend(&text, ",\"", name, "\":");
    AppendJsonString(text, *value);
  }
  return text;
}

std::string VerdictPath(const UserDirs& dirs, absl::string_view opening) {
  return absl::StrCat(dirs.state, "/reviews/", absl::Hex(Fnv1a64(opening)),
                      ".json");
}

bool IsFresh(const std::string& path) {
  const ErrnoOr<FileInfo> info = StatAt(AT_FDCWD, path);
  return info.ok() && absl::Now() - absl::FromUnixNanos(info->modified_ns) <
                          kVerdictLifetime;
}

}  // namespace

std::optional<Review> FindVerdict(const UserDirs& dirs, const CacheKey& key) {
  const std::string opening = Opening(key);
  const std::string path = VerdictPath(dirs, opening);
  if (!IsFresh(path)) return std::nullopt;
  const absl::StatusOr<std::string> text = ReadFile(path, kMaxVerdictFileBytes);
  if (!text.ok() || !absl::StartsWith(*text, opening)) return std::nullopt;
  auto record =
      nlohmann::json::parse(*text, nullptr, /*allow_exceptions=*/false);
  if (!record.is_object() || !record["reason"].is_string()) return std::nullopt;
  return Review{record["verdict"] == "allow", record["reason"]};
}

absl::Status StoreVerdict(const UserDirs& dirs, const CacheKey& key,
                          const Review& review) {
  std::string text = Opening(key);
  const std::string path = VerdictPath(dirs, text);
  const std::string directory(Dirname(path));
  for (const std::string& name : NamesIn(AT_FDCWD, directory)) {
    const std::string other = JoinPath(directory, name);
    if (!IsFresh(other)) unlink(other.c_str());
  }
  absl::StrAppend(&text, R"(,"verdict":")", review.allows ? "allow" : "block",
                  R"(","reason":)");
  AppendJsonString(text, review.reason);
  return WriteFileAtomically(path, text + "}\n");
}

}  // namespace cordon::modes
