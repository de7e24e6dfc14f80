// From RGA's options to what is compiled.
#pragma once

#include "programs/rga/devices.hpp"

namespace shaderlens::rga {

/// Compiles where that is the way to find a root signature or the vertex inputs. Throws Error.
Request make_request(const Arguments& arguments, const std::vector<Device>& devices);

/// Sets the state that a .gpso file's `text` gives. Throws Error, which names `path`.
void apply_gpso(const std::string& text, const std::string& path, Request& request);

/// The report of a trial on the first target. Throws Error if that fails.
Report try_first_target(Request request);

}  // namespace shaderlens::rga
