// Error propagation. absl::Status carries failures that a person will read;
// Errno carries those that a confined program will see as errno.

#ifndef CORDON_CORE_BASE_STATUS_H_
#define CORDON_CORE_BASE_STATUS_H_

#include <cerrno>
#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace cordon {

// `status` with "`context`: " before its message.
absl::Status Annotate(const absl::Status& status, absl::string_view context);

class [[nodiscard]] Errno {
 public:
  constexpr Errno() = default;
  constexpr explicit Errno(int value) : value_(value) {}

  static Errno Last() { return Errno(errno); }
  // For calls that return a negative number and set errno.
  static Errno Of(long result) { return result < 0 ? Last() : Errno(); }

  bool ok() const { return value_ == 0; }
  int value() const { return value_; }
  // OK, or "`what`: No such file or directory".
  absl::Status ToStatus(absl::string_view what) const;

 private:
  int value_ = 0;
};

inline absl::Status ErrnoError(absl::string_view what) {
  return Errno::Last().ToStatus(what);
}

template <typename T>
class [[nodiscard]] ErrnoOr {
 public:
  // NOLINTBEGIN(google-explicit-constructor): converts as absl::StatusOr does.
  ErrnoOr(const T& value) : value_(value) {}
  ErrnoOr(T&& value) : value_(std::move(value)) {}
  ErrnoOr(Errno error) : error_(error) {}
  // NOLINTEND(google-explicit-constructor)

  bool ok() const { return value_.has_value(); }
  Errno status() const { return error_; }

  T& operator*() & { return *value_; }
  const T& operator*() const& { return *value_; }
  T&& operator*() && { return *std::move(value_); }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }

  T value_or(T otherwise) && {
    return std::move(value_).value_or(std::move(otherwise));
  }
  absl::StatusOr<T> ToStatusOr(absl::string_view what) && {
    if (!ok()) return error_.ToStatus(what);
    return *std::move(value_);
  }

 private:
  std::optional<T> value_;
  Errno error_;
};

}  // namespace cordon

#define CORDON_PASTE_INNER(a, b) a##b
#define CORDON_PASTE(a, b) CORDON_PASTE_INNER(a, b)

// Both macros take either family: Status and StatusOr, or Errno and ErrnoOr.
#define RETURN_IF_ERROR(expression)                   \
  do {                                                \
    if (auto failure = (expression); !failure.ok()) { \
      return failure;                                 \
    }                                                 \
  } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define CORDON_ASSIGN_OR_RETURN(result, target, expression) \
  auto result = (expression);                               \
  if (!result.ok()) return result.status();                 \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define ASSIGN_OR_RETURN(target, expression) \
  CORDON_ASSIGN_OR_RETURN(CORDON_PASTE(result_, __LINE__), target, expression)

#endif  // CORDON_CORE_BASE_STATUS_H_
