// A file as the editor has it, and places in it as the protocol counts them.
#pragma once

#include <array>
#include <vector>

#include "programs/lsp/channel.hpp"
#include "shaderlens/editor.hpp"

namespace shaderlens::lsp {

/// What a position's `character` counts.
enum class Encoding : uint8_t { Utf8, Utf16, Utf32 };

constexpr std::array<std::string_view, 3> encoding_names = {"utf-8", "utf-16", "utf-32"};

/// Its functions take lines and columns from 1, and take any that is past the end for the last.
class Text {
 public:
  /// A line may end in LF, CRLF or CR.
  Text(std::string_view given, Encoding encoding);

  /// With LF line ends, and no byte order mark.
  [[nodiscard]] const std::string& plain() const { return plain_; }

  [[nodiscard]] Json end_of(unsigned line) const;

  /// The word at a column, which counts characters. Without a column it is all the line's code.
  [[nodiscard]] Json range_at(unsigned line, unsigned column = 0) const;

  /// As TextEdits, with the file's own line ends.
  [[nodiscard]] Json edits_to(const std::string& changed) const;

 private:
  [[nodiscard]] unsigned clamped(unsigned line) const;
  [[nodiscard]] std::string_view text_of(unsigned line) const;
  [[nodiscard]] Json position(unsigned line, size_t byte) const;

  Encoding encoding_;
  std::string plain_;
  /// Of each line in `plain_`.
  std::vector<size_t> starts_ = {0};
  std::string line_end_;
  bool has_mark_ = false;
};

/// A text that is no file yet gets a path in a folder that does not exist, with `language` as its
/// extension.
std::string path_of_uri(const std::string& uri, const std::string& language = {});

std::string uri_of_path(const std::string& path);

}  // namespace shaderlens::lsp
