#include "programs/lsp/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <httplib.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace shaderlens::lsp {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

bool is_first_byte(unsigned char byte) {
  return (byte & 0xc0) != 0x80;
}

size_t units_in(std::string_view text, Encoding encoding) {
  const auto starts_pair = [](unsigned char byte) { return byte >= 0xf0; };
  if (encoding == Encoding::Utf8) {
    return text.size();
  }
  return std::ranges::count_if(text, is_first_byte) +
         (encoding == Encoding::Utf16 ? std::ranges::count_if(text, starts_pair) : 0);
}

bool is_in_word(unsigned char byte) {
  return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
}

}  // namespace

Text::Text(std::string_view given, Encoding encoding)
    : encoding_(encoding), has_mark_(given.starts_with(byte_order_mark)) {
  given.remove_prefix(has_mark_ ? byte_order_mark.size() : 0);
  for (size_t end = 0; (end = given.find_first_of("\r\n")) != std::string_view::npos;) {
    const size_t length = given.substr(end).starts_with("\r\n") ? 2 : 1;
    line_end_ = line_end_.empty() ? given.substr(end, length) : line_end_;
    plain_.append(given.substr(0, end)).push_back('\n');
    starts_.push_back(plain_.size());
    given.remove_prefix(end + length);
  }
  plain_.append(given);
  line_end_ = line_end_.empty() ? "\n" : line_end_;
}

unsigned Text::clamped(unsigned line) const {
  return std::clamp(line, 1U, static_cast<unsigned>(starts_.size()));
}

std::string_view Text::text_of(unsigned line) const {
  const std::string_view rest = std::string_view(plain_).substr(starts_[clamped(line) - 1]);
  return rest.substr(0, rest.find('\n'));
}

Json Text::position(unsigned line, size_t byte) const {
  const size_t mark = has_mark_ && clamped(line) == 1 ? units_in(byte_order_mark, encoding_) : 0;
  return {{"line", clamped(line) - 1},
          {"character", mark + units_in(text_of(line).substr(0, byte), encoding_)}};
}

Json Text::end_of(unsigned line) const {
  return position(line, std::string_view::npos);
}

Json Text::range_at(unsigned line, unsigned column) const {
  const std::string_view text = text_of(line);
  size_t start = std::min(text.find_first_not_of(" \t"), text.size());
  size_t end = text.size();
  if (column != 0) {
    const auto is_at_column = [&](char byte) { return is_first_byte(byte) && --column == 0; };
    start = std::ranges::find_if(text, is_at_column) - text.begin();
    end = std::find_if_not(text.begin() + static_cast<std::ptrdiff_t>(start), text.end(),
                           is_in_word) -
          text.begin();
    end = std::max(end, start + 1);
  }
  return {{"start", position(line, start)}, {"end", position(line, end)}};
}

Json Text::edits_to(const std::string& changed) const {
  Json edits = Json::array();
  for (const LineEdit& edit : edits_between(plain_, changed)) {
    // Line by line, the editor keeps its marks and hints where they were.
    if (edit.lines.size() == edit.end - edit.first) {
      for (unsigned line = edit.first; line < edit.end; ++line) {
        edits.push_back({{"range", {{"start", position(line, 0)}, {"end", end_of(line)}}},
                         {"newText", edit.lines[line - edit.first]}});
      }
      continue;
    }
    std::string text = fmt::to_string(fmt::join(edit.lines, line_end_));
    const std::string gap = edit.lines.empty() ? "" : line_end_;
    // The last line has no end, so an edit that reaches it takes the end before it instead.
    const bool is_last = edit.end > starts_.size();
    const bool follows_line = is_last && edit.first > 1;
    edits.push_back({{"range",
                      {{"start", follows_line ? end_of(edit.first - 1) : position(edit.first, 0)},
                       {"end", is_last ? end_of(edit.end) : position(edit.end, 0)}}},
                     {"newText", (follows_line ? gap : "") + text + (is_last ? "" : gap)}});
  }
  return edits;
}

std::string path_of_uri(const std::string& uri, const std::string& language) {
  constexpr std::string_view scheme = "file:";
  std::string path = uri.starts_with(scheme) ? uri.substr(scheme.size()) : "";
  if (path.starts_with("//")) {
    path.erase(0, path.find('/', 2));
  }
  if (!path.starts_with('/')) {
    return fmt::format("/unsaved/{}/untitled.{}", std::hash<std::string>()(uri),
                       httplib::encode_uri_component(language));
  }
  return std::filesystem::path(httplib::decode_uri_component(path)).lexically_normal();
}

std::string uri_of_path(const std::string& path) {
  std::string uri = "file://";
  for (const std::filesystem::path& part : std::filesystem::path(path).relative_path()) {
    uri += "/" + httplib::encode_path_component(part);
  }
  return uri;
}

}  // namespace shaderlens::lsp
