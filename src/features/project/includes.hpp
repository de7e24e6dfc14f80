// What a request's files include, as far as that can be told without a compiler.
#pragma once

#include <filesystem>

#include "shaderlens/request.hpp"

namespace shaderlens {

struct IncludeLine {
  unsigned line = 0;
  /// As it is written.
  std::string name;
  std::filesystem::path path;
};

struct UsedFile {
  /// Absolute and normal.
  std::filesystem::path path;
  /// As the compilers get it; empty for a binary.
  std::string text;
  /// Those that lead to a file.
  std::vector<IncludeLine> includes;
};

/// Each once, an input before its includes. An input that cannot be read is left out: its analysis
/// will say why.
std::vector<UsedFile> files_used_by(const Request& request);

}  // namespace shaderlens
