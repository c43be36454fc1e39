#include "core/policy/network/proxy_settings.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/text.h"

namespace cordon {
namespace {

// Errors leave the URL out, since it may hold a password.
absl::StatusOr<std::optional<Proxy>> ParseProxyUrl(absl::string_view url) {
  if (const size_t end = url.find("://"); end != url.npos) {
    if (!absl::EqualsIgnoreCase(url.substr(0, end), "http")) {
      return absl::UnimplementedError(
          "only an http:// proxy can be used; change the proxy variable, or "
          "add the host to NO_PROXY");
    }
    url.remove_prefix(end + 3);
  }
  Proxy proxy;
  if (const size_t at = url.rfind('@'); at != url.npos) {
    std::string login = PercentDecoded(url.substr(0, at));
    if (!absl::StrContains(login, ':')) login += ':';
    proxy.fields = absl::StrCat("Proxy-Authorization: Basic ",
                                absl::Base64Escape(login), "\r\n");
    url.remove_prefix(at + 1);
  }
  absl::StatusOr<Destination> server = ParseDestination(url);
  if (!server.ok()) {
    return absl::InvalidArgumentError("the proxy variable names no host");
  }
  proxy.server = *std::move(server);
  if (proxy.server.port == kAnyPort) proxy.server.port = kHttpPort;
  return proxy;
}

}  // namespace

ProxySettings::ProxySettings(
    const std::function<std::string(const char*)>& get_variable) {
  const auto first_of = [&](std::initializer_list<const char*> names) {
    for (const char* name : names) {
      std::string value(absl::StripAsciiWhitespace(get_variable(name)));
      if (!value.empty()) return value;
    }
    return std::string();
  };
  http_ = first_of({"http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"});
  https_ = first_of({"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"});
  const std::string bypass = first_of({"no_proxy", "NO_PROXY"});
  for (const absl::string_view word :
       absl::StrSplit(bypass, absl::ByAnyChar(", "), absl::SkipEmpty())) {
    bypass_all_ |= word == "*";
    auto pattern = DomainPattern::Parse(absl::StripPrefix(word, "."));
    if (!pattern.ok()) continue;
    // Here a bare name covers the names below it.
    if (pattern->kind == DomainPattern::Kind::kName) {
      pattern->kind = DomainPattern::Kind::kSubtree;
    }
    bypass_.push_back(*std::move(pattern));
  }
}

std::string ProxySettings::UrlFor(const Destination& destination) const {
  const bool is_web =
      destination.port == kHttpPort || destination.port == kHttpsPort;
  const std::string& url =
      destination.port == kHttpPort || (!is_web && https_.empty()) ? http_
                                                                   : https_;
  const auto matches = [&](const DomainPattern& pattern) {
    return pattern.Matches(destination);
  };
  return bypass_all_ || std::any_of(bypass_.begin(), bypass_.end(), matches)
             ? ""
             : url;
}

absl::StatusOr<std::optional<Proxy>> ProxySettings::For(
    const Destination& destination) const {
  const std::string url = UrlFor(destination);
  if (url.empty()) return std::nullopt;
  return ParseProxyUrl(url);
}

}  // namespace cordon
