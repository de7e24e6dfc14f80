#include "base/files.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>
#include <sstream>
#include <system_error>

#include "shaderlens/diagnostic.hpp"

namespace shaderlens {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

std::string last_error() {
  return std::generic_category().message(errno);
}

std::optional<std::string> recode(std::string bytes, const char* encoding, const char* wanted) {
  iconv_t converter = iconv_open(wanted, encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    return std::nullopt;
  }
  std::string text(bytes.size() * 3, '\0');
  char* from = bytes.data();
  char* to = text.data();
  size_t from_left = bytes.size();
  size_t to_left = text.size();
  iconv(converter, &from, &from_left, &to, &to_left);
  iconv_close(converter);
  text.resize(text.size() - to_left);
  return from_left == 0 ? std::optional(text) : std::nullopt;
}

/// UTF-16 without a mark shows by the zero bytes of its first two letters. Damaged UTF-16 is
/// read byte by byte, and its zeros then have it refused.
const char* encoding_of(const std::string& bytes) {
  const auto has_zeros_at = [&](size_t first) {
    return bytes.size() >= 4 && bytes.size() % 2 == 0 && bytes[first] == 0 &&
           bytes[first + 2] == 0 && bytes[1 - first] != 0 && bytes[3 - first] != 0;
  };
  if ((bytes.starts_with("\xff\xfe") || has_zeros_at(1)) && recode(bytes, "UTF-16LE", "UTF-8")) {
    return "UTF-16LE";
  }
  if ((bytes.starts_with("\xfe\xff") || has_zeros_at(0)) && recode(bytes, "UTF-16BE", "UTF-8")) {
    return "UTF-16BE";
  }
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) {
    return "UTF-8";
  }
  for (const char* encoding : {"UTF-8", "WINDOWS-1252"}) {
    if (recode(bytes, encoding, "UTF-8")) {
      return encoding;
    }
  }
  return "ISO-8859-1";
}

/// With its mark, if it has one.
std::string as_utf8(const std::string& bytes) {
  const char* encoding = encoding_of(bytes);
  return encoding == std::string_view("UTF-8") ? bytes
                                               : recode(bytes, encoding, "UTF-8").value_or(bytes);
}

}  // namespace

std::string read_file(const std::filesystem::path& path, size_t limit) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw Error(Status::InputFailed, "this is a folder, not a file", path);
  }
  note_read(path);
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw Error(Status::InputFailed, "cannot read the file: " + last_error(), path);
  }
  std::string bytes;
  std::array<char, 65536> buffer{};
  while (file.read(buffer.data(), buffer.size()).gcount() > 0) {
    bytes.append(buffer.data(), static_cast<size_t>(file.gcount()));
    if (bytes.size() > limit) {
      throw Error(Status::InputFailed,
                  "the file is larger than the limit of " + std::to_string(limit >> 20) + " MiB",
                  path);
    }
  }
  return bytes;
}

std::string read_text(const std::filesystem::path& path) {
  return decode_text(read_file(path));
}

std::string decode_text(const std::string& bytes) {
  // Editors keep the mark while they save the rest in a code page.
  const std::string text =
      as_utf8(bytes.starts_with(utf8_mark) ? bytes.substr(utf8_mark.size()) : bytes);
  return text.starts_with(utf8_mark) ? text.substr(utf8_mark.size()) : text;
}

std::string encode_like(const std::string& text, const std::string& sample) {
  const std::string decoded = as_utf8(sample);
  const bool has_returns = decoded.find("\r\n") != std::string::npos;
  std::string result(decoded.starts_with(utf8_mark) ? utf8_mark : "");
  for (const char letter : text) {
    result.append(letter == '\n' && has_returns ? "\r" : "").push_back(letter);
  }
  return recode(result, "UTF-8", encoding_of(sample)).value_or(result);
}

std::string with_plain_line_ends(std::string text) {
  if (text.find('\n') == std::string::npos) {
    std::ranges::replace(text, '\r', '\n');
  }
  std::string plain;
  plain.reserve(text.size());
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\r' || text[at + 1] != '\n') {
      plain += text[at];
    }
  }
  return plain;
}

std::vector<std::string> split_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (line.ends_with('\r')) {
      line.pop_back();
    }
    lines.push_back(std::move(line));
  }
  return lines;
}

bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
  std::error_code inner_error;
  std::error_code outer_error;
  const std::filesystem::path rest =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path), inner_error)
          .lexically_relative(
              std::filesystem::weakly_canonical(std::filesystem::absolute(folder), outer_error));
  return !inner_error && !outer_error && !rest.empty() && *rest.begin() != "..";
}

}  // namespace shaderlens
