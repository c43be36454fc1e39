#include "relay/secrets/vault.h"

#include <optional>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "config/secrets/placeholder.h"
#include "core/policy/secrets/secret_value.h"

namespace cordon::secrets {
namespace {

constexpr absl::string_view kBasicScheme = "Basic ";

// Past this many, the base64 needles of the value alone still apply.
constexpr size_t kMaxBasicLogins = 32;

// "user:password"
std::optional<std::string> BasicLoginOf(absl::string_view field) {
  std::string login;
  if (!absl::StartsWithIgnoreCase(field, kBasicScheme) ||
      !absl::Base64Unescape(field.substr(kBasicScheme.size()), &login)) {
    return std::nullopt;
  }
  return login;
}

}  // namespace

Vault::Vault(const std::vector<std::string>& placeholders)
    : needles_(std::make_shared<NeedleSet>(std::vector<Needle>())) {
  for (const std::string& placeholder : placeholders) {
    entries_.push_back({.placeholder = placeholder, .mask = placeholder});
  }
}

void Vault::SetValue(size_t index, const std::string& value) {
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_.at(index);
  if (!entry.value.empty() || value.size() < kMinSecretBytes) return;
  entry.value = value;
  if (entry.mask.size() != value.size()) {
    entry.mask = MakePlaceholder(entry.placeholder, value);
  }
  AddNeedles(NeedlesOf(value, entry.mask));
}

bool Vault::IsMentioned(size_t index, absl::string_view field) const {
  const std::string login = BasicLoginOf(field).value_or("");
  const std::lock_guard lock(mutex_);
  const Entry& entry = entries_.at(index);
  const auto is_in = [&entry](absl::string_view text) {
    return absl::StrContains(text, entry.placeholder) ||
           absl::StrContains(text, entry.mask);
  };
  return is_in(field) || is_in(login);
}

bool Vault::IsPlaceholder(size_t index, absl::string_view text) const {
  const std::lock_guard lock(mutex_);
  return text == entries_.at(index).placeholder;
}

std::string Vault::Fill(const std::vector<size_t>& indexes,
                        absl::string_view field) {
  const std::lock_guard lock(mutex_);
  std::vector<std::pair<absl::string_view, absl::string_view>> to_value;
  std::vector<std::pair<absl::string_view, absl::string_view>> to_mask;
  for (const size_t index : indexes) {
    const Entry& entry = entries_.at(index);
    to_value.emplace_back(entry.placeholder, entry.value);
    to_value.emplace_back(entry.mask, entry.value);
    to_mask.emplace_back(entry.placeholder, entry.mask);
  }
  const std::string login = BasicLoginOf(field).value_or("");
  const std::string filled = absl::StrReplaceAll(login, to_value);
  if (filled == login) return absl::StrReplaceAll(field, to_value);

  // An echo of the whole login is masked whole, so that it works if it is sent
  // back, as Git LFS does.
  const std::string encoded = absl::Base64Escape(filled);
  const std::string mask =
      absl::Base64Escape(absl::StrReplaceAll(login, to_mask));
  if (mask.size() == encoded.size() && basic_logins_.size() < kMaxBasicLogins &&
      basic_logins_.insert(encoded).second) {
    AddNeedles({{encoded, mask}});
  }
  return absl::StrCat(kBasicScheme, encoded);
}

std::shared_ptr<const NeedleSet> Vault::needles() const {
  const std::lock_guard lock(mutex_);
  return needles_;
}

void Vault::AddNeedles(std::vector<Needle> needles) {
  const std::vector<Needle>& known = needles_->needles();
  needles.insert(needles.end(), known.begin(), known.end());
  needles_ = std::make_shared<NeedleSet>(std::move(needles));
}

absl::string_view Scrubber::Feed(absl::string_view bytes) {
  return Scrub(bytes, NeedleSet::More::kMayFollow);
}

absl::string_view Scrubber::Finish(absl::string_view bytes) {
  return Scrub(bytes, NeedleSet::More::kNone);
}

absl::string_view Scrubber::Scrub(absl::string_view bytes,
                                  NeedleSet::More more) {
  const std::shared_ptr<const NeedleSet> needles = vault_.needles();
  if (!holds_bytes() && needles->Passes(bytes, more)) return bytes;
  buffer_.erase(0, released_).append(bytes.data(), bytes.size());
  const NeedleSet::Masked masked = needles->Mask(buffer_, more);
  released_ = masked.final_bytes;
  has_found_ |= masked.has_found;
  return {buffer_.data(), released_};
}

}  // namespace cordon::secrets
