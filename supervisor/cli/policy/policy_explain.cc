#include <sys/stat.h>
#include <unistd.h>

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/policy/policy_options.h"
#include "commands/domains/host_rules.h"
#include "commands/policy/judge_path.h"
#include "core/approval/grants.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/policy/network/network_policy.h"

namespace cordon::cli {
namespace {

struct Finding {
  absl::string_view op;
  std::string target;
  Verdict verdict;
};

void ExplainPath(const Rules& rules, const std::string& path,
                 std::vector<Finding>& findings) {
  ApplicableGrants grants(rules.files.dirs, rules.files.workspace, "");
  const auto add = [&](Op op, const std::string& target, Verdict verdict) {
    if (verdict.outcome == Outcome::kAsk) {
      if (const auto grant =
              grants.Find({.op = op, .target = target}, verdict)) {
        verdict = {Outcome::kAllow,
                   verdict.rule,
                   {Level::kUser, absl::StrCat("grant ", grant->id)}};
      }
    }
    findings.push_back({Name(op), target, std::move(verdict)});
  };
  const auto judge = [&](Op op, FileOp file_op) {
    const Judgement judgement = JudgePath(rules.files, file_op, path);
    add(op, judgement.target, judgement.verdict);
  };
  judge(Op::kRead, FileOp::kRead);
  if (!PathExists(path)) return judge(Op::kCreate, FileOp::kCreate);
  judge(Op::kWrite, FileOp::kWrite);
  judge(Op::kDelete, FileOp::kDelete);
  if (struct stat info;
      stat(path.c_str(), &info) == 0 && S_ISSOCK(info.st_mode)) {
    const std::string socket = CanonicalPath(path);
    add(Op::kConnect, socket,
        NetworkPolicy(rules.network).JudgeUnixSocket(socket));
  }
}

// `key.pem` could be either a host or a file yet to be made, and is then
// explained as both.
absl::StatusOr<std::vector<Finding>> Explain(const Rules& rules,
                                             const std::string& subject) {
  ASSIGN_OR_RETURN(const std::string directory, CurrentDirectory());
  const std::string path =
      ExpandPath(subject, directory, rules.files.dirs.home);
  const bool is_url = absl::StrContains(subject, "://");
  const bool is_path =
      !is_url && (subject.find_first_of(".~") == 0 ||
                  absl::StrContains(subject, '/') || PathExists(path));
  std::vector<Finding> findings;
  if (!is_path) {
    const absl::StatusOr<Destination> host = ParseDestination(subject);
    if (is_url) RETURN_IF_ERROR(host.status());
    if (host.ok()) {
      ASSIGN_OR_RETURN(const net::HostRules hosts, net::HostRules::Read(rules));
      findings.push_back({"connect", host->ToString(), hosts.Judge(*host)});
      if (absl::StrContains(subject, ':')) return findings;
    }
  }
  ExplainPath(rules, path, findings);
  return findings;
}

std::string FindingsText(const std::vector<Finding>& findings) {
  std::string text;
  absl::string_view heading;
  for (const auto& [op, target, verdict] : findings) {
    if (std::exchange(heading, target) != target) {
      absl::StrAppend(&text, Printable(target), "\n");
    }
    std::string line =
        absl::StrFormat("  %-8s%-6srule %s, %s", op, Name(verdict.outcome),
                        verdict.rule.name(), Describe(verdict.source));
    if (verdict.outcome != Outcome::kAllow) {
      absl::StrAppend(
          &line, ": ", verdict.reason,
          verdict.remedy.empty() ? "" : "; to allow: ", verdict.remedy);
    }
    absl::StrAppend(&text, Printable(line), "\n");
  }
  return text;
}

std::string FindingsJson(const std::vector<Finding>& findings) {
  std::string json = "[";
  for (const auto& [op, target, verdict] : findings) {
    absl::StrAppend(&json, json.size() > 1 ? "," : "", "{\"op\":\"", op, "\"");
    const auto add = [&json](absl::string_view key, absl::string_view value) {
      absl::StrAppend(&json, ",\"", key, "\":");
      AppendJsonString(json, value);
    };
    const bool allowed = verdict.outcome == Outcome::kAllow;
    add("target", target);
    add("verdict", Name(verdict.outcome));
    add("rule", verdict.rule.name());
    add("source", Describe(verdict.source));
    add("reason", allowed ? "" : verdict.reason);
    add("remedy", allowed ? "" : verdict.remedy);
    json += "}";
  }
  return json + "]\n";
}

class PolicyExplain : public Command {
 public:
  std::vector<Argument> Arguments() override {
    return options_.After({{.names = "TARGET",
                            .destination = &subject_,
                            .help = "A path, HOST[:PORT] or a URL.",
                            .presence = Argument::Presence::kRequired},
                           {"--json", &json_, "Print a JSON array."}});
  }

  absl::StatusOr<int> Run() override {
    ASSIGN_OR_RETURN(const config::Loaded loaded, options_.Load());
    ASSIGN_OR_RETURN(const std::vector<Finding> findings,
                     Explain(loaded.rules, subject_));
    RETURN_IF_ERROR(WriteAll(STDOUT_FILENO, json_ ? FindingsJson(findings)
                                                  : FindingsText(findings)));
    return 0;
  }

 private:
  PolicyOptions options_;
  std::string subject_;
  bool json_ = false;
};

}  // namespace

CommandInfo PolicyExplainInfo() {
  return {
      "policy explain",
      "Say what a run could do with a path or a host, and why.",
      {"cordon policy explain .env", "cordon policy explain github.com:443"},
      Make<PolicyExplain>};
}

}  // namespace cordon::cli
