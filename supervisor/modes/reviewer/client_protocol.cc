#include "modes/reviewer/client_protocol.h"

#include <cstdint>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "config/run_mode.h"
#include "modes/excerpt.h"

namespace cordon::modes {
namespace {

constexpr size_t kMaxAnswerTextBytes = 1000;

// A job's fields, in order, with a NUL between two. The headers come last.
enum JobField {
  kJobProvider,
  kJobProxyUrl,
  kJobAddress,
  kJobUrl,
  kJobBody,
  kJobHeaders
};

// An answer is "KIND SECONDS TEXT".
constexpr absl::string_view kAnswerAllows = "A";
constexpr absl::string_view kAnswerBlocks = "B";
constexpr absl::string_view kAnswerRetry = "R";
constexpr absl::string_view kAnswerFailed = "F";

}  // namespace

std::string EncodeModelJob(const ModelJob& job) {
  std::vector<std::string> fields = {std::string(Name(job.provider)),
                                     job.proxy_url, job.address,
                                     job.request.url, job.request.body};
  fields.insert(fields.end(), job.request.headers.begin(),
                job.request.headers.end());
  return absl::StrJoin(fields, absl::string_view("", 1));
}

absl::StatusOr<ModelJob> DecodeModelJob(absl::string_view bytes) {
  const std::vector<std::string> fields =
      absl::StrSplit(bytes, absl::ByChar('\0'));
  if (fields.size() < kJobHeaders)
    return absl::InvalidArgumentError("a short job");
  ModelJob job = {.request = {fields[kJobUrl],
                              {fields.begin() + kJobHeaders, fields.end()},
                              fields[kJobBody]},
                  .proxy_url = fields[kJobProxyUrl],
                  .address = fields[kJobAddress]};
  if (fields[kJobProvider] == Name(ReviewerProvider::kAnthropic)) {
    job.provider = ReviewerProvider::kAnthropic;
  }
  return job;
}

std::string EncodeModelAnswer(const ModelAnswer& answer) {
  const int64_t seconds = absl::ToInt64Seconds(answer.retry_after);
  const absl::StatusOr<Review>& review = answer.review;
  if (review.ok()) {
    return absl::StrCat(review->allows ? kAnswerAllows : kAnswerBlocks, " 0 ",
                        review->reason);
  }
  return absl::StrCat(
      absl::IsUnavailable(review.status()) ? kAnswerRetry : kAnswerFailed, " ",
      seconds, " ", review.status().message());
}

ModelAnswer DecodeModelAnswer(absl::string_view bytes) {
  const std::vector<absl::string_view> fields =
      absl::StrSplit(bytes, absl::MaxSplits(' ', 2));
  uint32_t seconds = 0;
  if (fields.size() != 3 || !absl::SimpleAtoi(fields[1], &seconds)) {
    return {absl::UnavailableError("the model client ended without an answer")};
  }
  const std::string text = Shortened(fields[2], kMaxAnswerTextBytes);
  if (fields[0] == kAnswerAllows || fields[0] == kAnswerBlocks) {
    return {Review{fields[0] == kAnswerAllows, text}};
  }
  return {fields[0] == kAnswerRetry ? absl::UnavailableError(text)
                                    : absl::FailedPreconditionError(text),
          absl::Seconds(seconds)};
}

}  // namespace cordon::modes
