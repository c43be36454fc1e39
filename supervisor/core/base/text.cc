#include "core/base/text.h"

#include <unistd.h>

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/base/files.h"

namespace cordon {
namespace {

struct CodePoint {
  char32_t value;
  size_t size;
};

// The well-formed UTF-8 sequence that starts a non-empty `text`.
std::optional<CodePoint> FirstCodePoint(absl::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return CodePoint{lead, 1};
  const size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < size) return std::nullopt;
  char32_t value = lead & (0x7f >> size);
  for (const char next : text.substr(1, size - 1)) {
    if ((next & 0xc0) != 0x80) return std::nullopt;
    value = value << 6 | (next & 0x3f);
  }
  constexpr char32_t kSmallestOfSize[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = value >= 0xd800 && value <= 0xdfff;
  if (value < kSmallestOfSize[size] || value > 0x10ffff || surrogate) {
    return std::nullopt;
  }
  return CodePoint{value, size};
}

bool CanDeceive(char32_t c) {
  return c < 0x20 || (c >= 0x7f && c <= 0x9f) || c == 0x061c ||
         (c >= 0x200b && c <= 0x200f) || (c >= 0x2028 && c <= 0x202e) ||
         (c >= 0x2066 && c <= 0x2069) || c == 0xfeff;
}

absl::Hex ByteInHex(char byte) {
  return absl::Hex(static_cast<unsigned char>(byte), absl::kZeroPad2);
}

}  // namespace

std::string Printable(absl::string_view text) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const std::optional<CodePoint> c = FirstCodePoint(text);
    if (c && !CanDeceive(c->value)) {
      out.append(text.data(), c->size);
    } else if (text[0] == '\n' || text[0] == '\t') {
      out += text[0] == '\n' ? "\\n" : "\\t";
    } else if (c && c->size > 1) {
      absl::StrAppend(&out, "\\u", absl::Hex(c->value, absl::kZeroPad4));
    } else {
      absl::StrAppend(&out, "\\x", ByteInHex(text[0]));
    }
    text.remove_prefix(c ? c->size : 1);
  }
  return out;
}

std::string ShellQuote(absl::string_view word) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("@%+=:,./_-", c);
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) {
    return std::string(word);
  }
  return absl::StrCat("'", absl::StrReplaceAll(word, {{"'", "'\\''"}}), "'");
}

std::string ShellJoin(const std::vector<std::string>& words) {
  return absl::StrJoin(words, " ", [](std::string* out, const auto& word) {
    *out += ShellQuote(word);
  });
}

void AppendJsonString(std::string& out, absl::string_view text) {
  const auto needs_care = [](char c) {
    return !absl::ascii_isprint(c) || c == '"' || c == '\\';
  };
  out += '"';
  while (true) {
    const size_t plain =
        std::find_if(text.begin(), text.end(), needs_care) - text.begin();
    out.append(text.data(), plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const std::optional<CodePoint> c = FirstCodePoint(text);
    if (!c) {
      absl::StrAppend(&out, "\\\\x", ByteInHex(text[0]));
    } else if (CanDeceive(c->value)) {
      absl::StrAppend(&out, "\\u", absl::Hex(c->value, absl::kZeroPad4));
    } else {
      if (c->size == 1) out += '\\';
      out.append(text.data(), c->size);
    }
    text.remove_prefix(c ? c->size : 1);
  }
  out += '"';
}

std::string PercentDecoded(absl::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '%' && i + 2 < text.size() &&
        absl::ascii_isxdigit(text[i + 1]) &&
        absl::ascii_isxdigit(text[i + 2])) {
      decoded += absl::HexStringToBytes(text.substr(i + 1, 2));
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

std::string Counted(size_t count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

void Say(absl::string_view message) {
  WriteAll(STDERR_FILENO, absl::StrCat("cordon: ", Printable(message), "\n"))
      .IgnoreError();
}

}  // namespace cordon
