#include <fcntl.h>

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "config/secrets/plan_builder.h"
#include "core/base/files.h"
#include "core/base/path.h"
#include "core/policy/builtin.h"

namespace cordon::config {
namespace {

constexpr size_t kMaxTrustFileBytes = 8 << 20;

// Reads each file once, under however many names it is listed.
class PemFiles {
 public:
  explicit PemFiles(std::string directory) : directory_(std::move(directory)) {}

  absl::Status Append(absl::string_view name, std::string& pem) {
    const std::string path = CanonicalPath(JoinPath(directory_, name));
    if (!seen_.insert(path).second) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::string text,
                     ReadFile(path, kMaxTrustFileBytes));
    absl::StrAppend(&pem, text, "\n");
    return absl::OkStatus();
  }

  void AppendFolder(const std::string& folder, std::string& pem) {
    for (const std::string& name : NamesIn(AT_FDCWD, folder)) {
      Append(JoinPath(folder, name), pem).IgnoreError();
    }
  }

 private:
  const std::string directory_;
  std::set<std::string> seen_;
};

}  // namespace

absl::Status AddTrustStores(PlanBuilder& builder) {
  const BuiltinNode& trust = BuiltinPolicies()["logins"]["trust"];
  SecretPlan& plan = builder.plan();
  ASSIGN_OR_RETURN(const std::string directory, CurrentDirectory());
  PemFiles files(directory);

  // As in OpenSSL, it takes both variables to leave the system's store out.
  const std::string folders = GetEnv("SSL_CERT_DIR");
  if (folders.empty() || GetEnv("SSL_CERT_FILE").empty()) {
    for (const BuiltinNode& path : trust["system_files"]) {
      if (files.Append(path.text(), plan.trusted.system).ok()) break;
    }
  }
  for (const absl::string_view folder :
       absl::StrSplit(folders, ':', absl::SkipEmpty())) {
    files.AppendFolder(std::string(folder), plan.trusted.own);
  }
  for (const auto& [list, file] :
       {std::pair{"replacing", secret_file::kAllCertificates},
        std::pair{"adding", secret_file::kAddedCertificates}}) {
    for (const std::string& variable : trust[list].Strings()) {
      const std::string own = GetEnv(variable.c_str());
      // A stale variable of some other tool should not stop the run.
      const absl::Status status =
          own.empty() ? absl::OkStatus() : files.Append(own, plan.trusted.own);
      if (variable == "SSL_CERT_FILE")
        RETURN_IF_ERROR(Annotate(status, variable));
      plan.variables[variable] = builder.PathOf(file);
    }
  }
  const std::string store = builder.PathOf(secret_file::kJavaKeyStore);
  for (const BuiltinNode& option : trust["java"]) {
    const char* quote = absl::StrContains(store, ' ') ? "\"" : "";
    plan.options[std::string(option.key())] =
        absl::StrCat(option.text(), quote, store, quote);
  }
  return absl::OkStatus();
}

}  // namespace cordon::config
