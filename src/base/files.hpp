// Reading the user's files, and a place for the compilers to write theirs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/limits.hpp"
#include "base/temporary_folder.hpp"
#include "shaderlens/files.hpp"

namespace shaderlens {

/// The bytes of a file. Throws Error, naming the cause, if it cannot be read or is over `limit`.
std::string read_file(const std::filesystem::path& path, size_t limit = limits::file_bytes);

/// For a temporary file. Throws Error, naming the cause, if it cannot write all of `bytes`.
void write_file(const std::filesystem::path& path, const std::string& bytes);

/// As write_whole(), but without waiting for the disk: for a file that can be made again.
void replace_file(const std::filesystem::path& path, const std::string& bytes);

/// `bytes` as UTF-8 without a byte order mark. Takes UTF-8, UTF-16 and Windows-1252.
std::string decode_text(const std::string& bytes);

/// How a text is stored, in words such as `WINDOWS-1252 CRLF` or `UTF-16LE BOM`. Empty for UTF-8
/// with LF and no mark.
std::string form_of(const std::string& bytes);

/// `text`, which has LF line ends, in such a form. It stays UTF-8 if that encoding lacks one of its
/// letters.
std::string encode_as(const std::string& text, const std::string& form);

/// The same in the form of `sample`. If that mixes its line ends, each line keeps the one it had.
std::string encode_like(const std::string& text, const std::string& sample);

/// With LF for each CRLF, and for each CR of a text that has no LF.
std::string with_plain_line_ends(std::string text);

/// Without their ends, which may be LF or CRLF.
std::vector<std::string> split_lines(const std::string& text);

}  // namespace shaderlens
