// Hashes that tell whether a result can still be right.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "shaderlens/request.hpp"

namespace shaderlens {

/// What can be known of a request's files before any compiler has run.
struct InputScan {
  /// Of the request and of these files.
  std::string hash;
  std::set<std::filesystem::path> files;
  /// No file is named through a macro.
  bool is_complete = true;
};

/// Nothing if a file cannot be read, or the result depends on one that no compiler would list.
std::optional<InputScan> scan_inputs(const Request& request);

/// The hash of a scan that is complete; else nothing.
std::optional<std::string> fingerprint_inputs(const Request& request);

/// Of files that an analysis read and its scan lacks, and of every file that a compiler might find
/// in their place. Paths start at the request's folder. Nothing if one cannot be read.
std::optional<std::string> fingerprint_files(const std::vector<std::string>& files,
                                             const InputScan& scan, const Request& request);

/// Of this library, and of the builds of the compilers and of the drivers for these targets.
std::string fingerprint_tools(const std::vector<std::string>& targets);

/// Of the rates and the cost file that a target's costs come from.
std::string fingerprint_costs(const std::string& target, const std::string& cost_file);

}  // namespace shaderlens
