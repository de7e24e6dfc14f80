// RGA never writes the path that it is given: it adds the device and the stage, by rules that
// differ from mode to mode and from file to file.
#pragma once

#include "programs/rga/arguments.hpp"

namespace shaderlens::rga {

/// The options that ask for a file, by their long names.
const std::vector<std::string>& output_options();

/// Where that option's file goes. The stage plays no part for a binary.
std::string output_path(const Arguments& arguments, const std::string& option,
                        const std::string& device, Stage stage);

}  // namespace shaderlens::rga
