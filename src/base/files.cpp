#include "base/files.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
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

/// By the text of a line, its ends in their order.
using LineEnds = std::multimap<std::string, const char*>;

std::string encode_lines(const std::string& text, const std::string& form, LineEnds ends) {
  const char* usual = form.ends_with("CRLF") ? "\r\n" : "\n";
  usual = form.ends_with("CR") ? "\r" : usual;
  std::string result(form.find("BOM") == std::string::npos ? "" : utf8_mark);
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    const char* end = usual;
    if (const auto own = ends.lower_bound(line); own != ends.end() && own->first == line) {
      end = own->second;
      ends.erase(own);
    }
    result += line + (stream.eof() ? "" : end);
  }
  for (const char* encoding : {"UTF-16LE", "UTF-16BE", "WINDOWS-1252", "ISO-8859-1"}) {
    if (form.starts_with(encoding)) {
      return recode(result, "UTF-8", encoding).value_or(result);
    }
  }
  return result;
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

std::string form_of(const std::string& bytes) {
  const std::string text = as_utf8(bytes);
  const auto returns = std::ranges::count(text, '\r');
  const auto feeds = std::ranges::count(text, '\n');
  std::string form = encoding_of(bytes);
  form = form == "UTF-8" ? "" : " " + form;
  form += text.starts_with(utf8_mark) ? " BOM" : "";
  if (2 * returns > feeds) {
    form += feeds == 0 ? " CR" : " CRLF";
  }
  return form.erase(0, 1);
}

std::string encode_as(const std::string& text, const std::string& form) {
  return encode_lines(text, form, {});
}

std::string encode_like(const std::string& text, const std::string& sample) {
  LineEnds ends;
  std::istringstream stream(decode_text(sample));
  for (std::string line; std::getline(stream, line) && !stream.eof();) {
    const bool has_return = line.ends_with('\r');
    ends.emplace(line.substr(0, line.size() - (has_return ? 1 : 0)), has_return ? "\r\n" : "\n");
  }
  return encode_lines(text, form_of(sample), std::move(ends));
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
