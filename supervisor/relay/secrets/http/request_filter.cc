#include "relay/secrets/http/request_filter.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/text.h"
#include "core/policy/builtin.h"
#include "core/policy/secrets/secret_policy.h"
#include "relay/secrets/http/graphql.h"

namespace cordon::secrets {
namespace {

constexpr absl::string_view kReceivePack = "git-receive-pack";

// `authority` is HOST or HOST:PORT, and nothing that could be read otherwise.
bool NamesHost(absl::string_view authority, const std::string& host) {
  const size_t colon = authority.rfind(':');
  if (colon != authority.npos &&
      authority.find_first_not_of("0123456789", colon + 1) == authority.npos) {
    authority = authority.substr(0, colon);
  }
  if (absl::ConsumePrefix(&authority, "["))
    absl::ConsumeSuffix(&authority, "]");
  const std::optional<IpAddress> address = IpAddress::Parse(authority);
  const std::string named =
      address ? address->ToString() : NormalizeHostName(authority).value_or("");
  return named == host || (IsLoopbackHost(host) && IsLoopbackHost(named));
}

bool MentionsReceivePack(absl::string_view text) {
  return absl::StrContains(absl::AsciiStrToLower(text), kReceivePack);
}

}  // namespace

void RequestFilter::Advance(absl::string_view& input, std::string& to_server,
                            std::string& to_client) {
  while (state_ != State::kForwarded && state_ != State::kRefused) {
    const absl::StatusOr<MessageReader::Piece> piece = reader_->Read(input);
    if (piece.ok() && piece->kind == MessageReader::Piece::Kind::kNeedsInput) {
      return;
    }
    const absl::Status status =
        piece.ok() ? Step(*piece, to_server, to_client)
                   : Refuse(secret_rule::kProtocol,
                            absl::StrCat("the request is not valid HTTP/1 (",
                                         piece.status().message(), ")"));
    if (!status.ok()) {
      // Otherwise the server's reply may have begun.
      if (state_ != State::kForwarding) to_client += RefusalResponse(status);
      state_ = State::kRefused;
    }
  }
}

absl::Status RequestFilter::Step(const MessageReader::Piece& piece,
                                 std::string& to_server,
                                 std::string& to_client) {
  if (state_ == State::kReadingHead) {
    RETURN_IF_ERROR(Admit(to_server, to_client));
  } else if (state_ == State::kForwarding) {
    AppendBody(to_server, head().framing, piece.body);
  }
  if (state_ == State::kHolding) {
    absl::StrAppend(&held_, piece.body);
    RETURN_IF_ERROR(ReviewHeldBody(to_server));
  }
  if (!reader_->is_done()) return absl::OkStatus();
  if (state_ == State::kDiscarding) {
    to_client += MakeResponse(
        200, "OK", "application/x-git-receive-pack-result", rejection_);
    state_ = State::kRefused;
  } else {
    AppendEndOfBody(to_server, head().framing);
    state_ = State::kForwarded;
  }
  return absl::OkStatus();
}

absl::Status RequestFilter::Admit(std::string& to_server,
                                  std::string& to_client) {
  Head& request = reader_->head();
  RETURN_IF_ERROR(CheckTarget());
  if (origin_.takes_only_own_key) RETURN_IF_ERROR(CheckKeys());
  RemoveUnsafeOffers();
  RETURN_IF_ERROR(FillInValues());

  // Also without a placeholder: a cookie could carry the login by now.
  if (request.framing != Framing::kNoBody &&
      (MentionsReceivePack(path_) ||
       MentionsReceivePack(request.Get("Content-Type")))) {
    push_.emplace();
  }
  const bool is_graphql =
      origin_.is_github && !used_.empty() && absl::EndsWith(path_, "/graphql");
  if (!push_ && !is_graphql) {
    RETURN_IF_ERROR(ReportChange({}));
    StartForwarding(to_server);
    return absl::OkStatus();
  }
  if (!request.Get("Content-Encoding").empty()) {
    return Refuse(secret_rule::kProtocol,
                  "its body must be checked, and is compressed");
  }
  if (absl::EqualsIgnoreCase(request.Get("Expect"), "100-continue")) {
    request.Remove("Expect");
    to_client += "HTTP/1.1 100 Continue\r\n\r\n";
  }
  // So that the server reads the body as it was read here.
  if (!push_) request.Set("Content-Type", "application/json");
  state_ = State::kHolding;
  return absl::OkStatus();
}

// One address can serve many sites, and picks among them by these.
absl::Status RequestFilter::CheckTarget() {
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(head().target, absl::MaxSplits('?', 1));
  path_ = PercentDecoded(parts.first);
  query_ = std::string(parts.second);
  if (!absl::StartsWith(parts.first, "/") || head().method == "CONNECT" ||
      absl::StrContains(parts.first, '#') ||
      std::any_of(path_.begin(), path_.end(), absl::ascii_iscntrl)) {
    return Refuse(secret_rule::kProtocol, "its target is not a plain path");
  }
  const std::string host = head().Get("Host");
  if (!NamesHost(host, origin_.destination.host)) {
    return Refuse(secret_rule::kScope,
                  absl::StrCat("it asks that server for another host, \"",
                               host.substr(0, 100), "\""));
  }
  return absl::OkStatus();
}

absl::Status RequestFilter::CheckKeys() {
  const BuiltinNode& places = BuiltinPolicies()["logins"]["api_keys"];
  const auto is_own = [this](absl::string_view key) {
    if (absl::StartsWithIgnoreCase(key, "Bearer ")) {
      key.remove_prefix(key.find(' ') + 1);
    }
    return key.empty() ||
           std::any_of(origin_.credentials.begin(), origin_.credentials.end(),
                       [&](size_t index) {
                         return origin_.vault.IsPlaceholder(index, key);
                       });
  };
  bool has_other_key = false;
  for (const auto& [name, value] : head().fields) {
    // CGI and its heirs give both spellings one name.
    const std::string spelled =
        absl::StrReplaceAll(absl::AsciiStrToLower(name), {{"_", "-"}});
    has_other_key |= places["fields"].Contains(spelled) && !is_own(value);
  }
  for (const absl::string_view parameter :
       absl::StrSplit(query_, absl::ByAnyChar("&;"))) {
    const std::pair<absl::string_view, absl::string_view> parts =
        absl::StrSplit(parameter, absl::MaxSplits('=', 1));
    has_other_key |= places["parameters"].Contains(
                         absl::AsciiStrToLower(PercentDecoded(parts.first))) &&
                     !is_own(parts.second);
  }
  if (has_other_key) {
    return Refuse(secret_rule::kForeignKey,
                  "it carries a key other than the user's, so its data would "
                  "reach somebody else's account");
  }
  reader_->head().Remove("Cookie");  // It could name another account too.
  return absl::OkStatus();
}

// Takes out what would make the reply unreadable, or the request other than it
// seems.
void RequestFilter::RemoveUnsafeOffers() {
  Head& request = reader_->head();
  // A part of a compressed body cannot be inflated.
  const bool takes_gzip =
      absl::StrContains(request.Get("Accept-Encoding"), "gzip") &&
      request.Get("Range").empty();
  request.Set("Accept-Encoding", takes_gzip ? "gzip" : "identity");
  if (!absl::EqualsIgnoreCase(request.Get("Upgrade"), "websocket")) {
    request.Remove("Upgrade");
  }
  for (const char* name :
       {"TE", "HTTP2-Settings", "Sec-WebSocket-Extensions"}) {
    request.Remove(name);
  }
  if (origin_.is_github) request.Remove("X-HTTP-Method-Override");
}

absl::Status RequestFilter::FillInValues() {
  Head& request = reader_->head();
  Fields query = {request.method, path_};
  for (const size_t index : origin_.credentials) {
    if (std::any_of(request.fields.begin(), request.fields.end(),
                    [&](const auto& field) {
                      return origin_.vault.IsMentioned(index, field.second);
                    })) {
      used_.push_back(index);
      query.push_back(absl::StrCat(index));
    }
  }
  if (used_.empty()) return absl::OkStatus();
  const Record answer = origin_.supervisor.Ask(Kind::kUse, query);
  if (answer.kind != Kind::kYes) return absl::PermissionDeniedError(answer[0]);
  for (size_t i = 0; i < used_.size(); ++i) {
    origin_.vault.SetValue(used_[i], answer[i]);
  }
  for (auto& [name, value] : request.fields) {
    if (absl::EqualsIgnoreCase(name, "Host") ||
        absl::EqualsIgnoreCase(name, "Content-Length")) {
      continue;
    }
    std::string filled = origin_.vault.Fill(used_, value);
    if (filled != value) filled_fields_.push_back(name);
    value = std::move(filled);
  }
  return absl::OkStatus();
}

absl::Status RequestFilter::ReviewHeldBody(std::string& to_server) {
  if (!push_) {
    if (held_.size() > kMaxGraphqlBytes) {
      return Refuse(secret_rule::kProtocol,
                    "a GraphQL request is limited to 4 MiB");
    }
    if (!reader_->is_done()) return absl::OkStatus();
    RETURN_IF_ERROR(ReportChange(
        query_.empty() ? MutationsIn(held_)
                       : std::vector<std::string>{kUnreadableMutation}));
    StartForwarding(to_server);
    return absl::OkStatus();
  }
  const absl::StatusOr<bool> is_listed = push_->Read(held_);
  if (!is_listed.ok()) {
    return Refuse(secret_rule::kProtocol, is_listed.status().message());
  }
  if (!*is_listed) {
    return reader_->is_done()
               ? Refuse(secret_rule::kProtocol, "the push ends early")
               : absl::OkStatus();
  }
  // The server may not take it for a push at all.
  RETURN_IF_ERROR(ReportChange({kUnreadableMutation}));
  const std::string repository(
      absl::StripSuffix(path_, absl::StrCat("/", kReceivePack)));
  if (std::optional<std::string> rejection =
          ReviewPush(origin_.supervisor, repository, *push_,
                     [this] { return FetchDefaultBranch(); })) {
    rejection_ = *std::move(rejection);
    state_ = State::kDiscarding;
  } else {
    StartForwarding(to_server);
  }
  return absl::OkStatus();
}

absl::Status RequestFilter::ReportChange(
    const std::vector<std::string>& mutations) {
  if (used_.empty() || head().method == "GET") return absl::OkStatus();
  Fields query = {head().method, path_};
  query.insert(query.end(), mutations.begin(), mutations.end());
  const Record answer = origin_.supervisor.Ask(Kind::kChange, query);
  return answer.kind == Kind::kYes ? absl::OkStatus()
                                   : absl::PermissionDeniedError(answer[0]);
}

// Only the fields that hold a login are copied: others could change the answer.
std::string RequestFilter::FetchDefaultBranch() const {
  absl::string_view repository = head().target;
  if (!query_.empty() || !absl::ConsumeSuffix(&repository, kReceivePack)) {
    return kUnknownDefaultBranch;
  }
  Head request = {
      .method = "GET",
      .target = absl::StrCat(repository, "info/refs?service=git-upload-pack")};
  for (const std::string& name : filled_fields_) {
    request.Set(name, head().Get(name));
  }
  for (const char* name : {"Host", "Authorization"}) {
    if (!head().Get(name).empty()) request.Set(name, head().Get(name));
  }
  request.Set("User-Agent", "git/cordon");
  return origin_.fetch_default_branch(request);
}

void RequestFilter::StartForwarding(std::string& to_server) {
  to_server += head().ToString();
  AppendBody(to_server, head().framing, std::exchange(held_, {}));
  state_ = State::kForwarding;
}

absl::Status RequestFilter::Refuse(const char* rule,
                                   absl::string_view reason) const {
  origin_.supervisor.Ask(Kind::kRefused,
                         {rule, std::string(reason), head().method, path_});
  return absl::PermissionDeniedError(reason);
}

std::string RefusalResponse(const absl::Status& refusal) {
  const std::string body =
      absl::StrCat("Cordon stopped this request: ", refusal.message(), "\n");
  return absl::IsPermissionDenied(refusal)
             ? MakeResponse(403, "Forbidden", "text/plain", body)
             : MakeResponse(502, "Bad Gateway", "text/plain", body);
}

}  // namespace cordon::secrets
