// Where the worker, the bundled compilers and the drivers are.
#pragma once

#include <filesystem>
#include <string>

namespace shaderlens {

/// The value of an environment variable; empty if it is not set.
std::string setting(const char* name);

/// The shared library, or the program that this code is linked into.
const std::filesystem::path& own_binary();

/// `relative` within $SHADERLENS_TOOLS, or else within ../libexec/shaderlens from own_binary().
std::filesystem::path tool_path(const std::filesystem::path& relative);

/// $SHADERLENS_CACHE, or else our folder among the user's caches.
std::filesystem::path cache_folder();

/// Has the checkout's set-up script build or download `part`. Throws Error if it cannot.
void provision(const std::string& part);

}  // namespace shaderlens
