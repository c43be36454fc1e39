// Keeps untrusted bytes (paths, hosts, commands) inert wherever they are shown.

#ifndef CORDON_CORE_BASE_TEXT_H_
#define CORDON_CORE_BASE_TEXT_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace cordon {

// `text` for a terminal or a log line. Control characters, invisible and
// direction-changing code points and invalid UTF-8 become \n, \x1b, \u202e.
std::string Printable(absl::string_view text);

// `word` as one word of a POSIX shell, quoted only if it must be.
std::string ShellQuote(absl::string_view word);
std::string ShellJoin(const std::vector<std::string>& words);

// Appends `text` as a JSON string with its quotes. Whatever Printable escapes
// is escaped here too; a byte that is not UTF-8 becomes the four characters
// \xNN.
void AppendJsonString(std::string& out, absl::string_view text);

// "a%20b" as "a b". A stray "%" stays.
std::string PercentDecoded(absl::string_view text);

// "1 file", "2 files".
std::string Counted(size_t count, absl::string_view noun);

// Writes "cordon: `message`" to stderr as one Printable line.
void Say(absl::string_view message);

}  // namespace cordon

#endif  // CORDON_CORE_BASE_TEXT_H_
