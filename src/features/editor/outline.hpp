// What a file includes, defines and calls, as far as its words tell without a preprocessor.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace shaderlens::editor {

struct FileOutline {
  /// Of the files that it includes or imports, as they are written.
  std::vector<std::string> includes;
  /// For each function or structure at its top level, the functions that it calls.
  std::map<std::string, std::set<std::string>> calls;
};

FileOutline outline_file(const std::string& path, const std::string& text);

/// Those of `header`'s functions, and of all in `files` that call them, however indirectly. `main`
/// is left out, since every shader has its own.
std::set<std::string> names_that_lead_to(const FileOutline& header,
                                         const std::vector<const FileOutline*>& files);

}  // namespace shaderlens::editor
