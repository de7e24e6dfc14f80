#include "features/project/file_bytes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "base/files.hpp"
#include "compile/direct3d/container.hpp"
#include "compile/direct3d/translator.hpp"
#include "compile/sources/decode.hpp"

namespace shaderlens {

bool is_binary_file(const std::string& bytes) {
  return direct3d::is_bytecode(bytes) || direct3d::is_pdb(bytes);
}

std::string stored_bytes(const ProjectFile& file, const std::optional<std::string>& old) {
  if (file.is_binary) {
    return bytes_of(file);
  }
  if (!old) {
    return encode_as(file.text, file.form);
  }
  return with_plain_line_ends(decode_text(*old)) == file.text ? *old : encode_like(file.text, *old);
}

ProjectFile file_of(const std::string& name, const std::string& bytes, const std::string& path) {
  if (!is_binary_file(bytes)) {
    return {name, bytes.empty() ? "" : with_plain_line_ends(decode_source(bytes, path)), false,
            form_of(bytes)};
  }
  const std::span all(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  return {name, fmt::format("{:02x}", fmt::join(all, "")), true};
}

std::string bytes_of(const ProjectFile& file) {
  if (!file.is_binary) {
    return file.text;
  }
  std::string bytes;
  for (size_t at = 0; at < file.text.size(); at += 2) {
    const std::string_view digits = std::string_view(file.text).substr(at, 2);
    unsigned char byte = 0;
    if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr != digits.begin() + 2) {
      throw Error(Status::InputFailed, "a binary file must be given in hexadecimal", file.name);
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace shaderlens
