#include "base/tools.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "base/cancellation.hpp"
#include "base/process.hpp"
#include "shaderlens/diagnostic.hpp"

namespace shaderlens {

namespace fs = std::filesystem;

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

const fs::path& own_binary() {
  static const fs::path path = [] {
    Dl_info info{};
    const bool is_known = dladdr(reinterpret_cast<void*>(&setting), &info) != 0;
    const fs::path loaded = is_known && info.dli_fname != nullptr ? info.dli_fname : "";
    const bool is_shared = loaded.filename().string().find(".so") != std::string::npos;
    return is_shared ? fs::canonical(loaded) : fs::read_symlink("/proc/self/exe");
  }();
  return path;
}

fs::path tool_path(const fs::path& relative) {
  if (const std::string folder = setting("SHADERLENS_TOOLS"); !folder.empty()) {
    return fs::absolute(folder) / relative;
  }
  return own_binary().parent_path().parent_path() / "libexec/shaderlens" / relative;
}

fs::path cache_folder() {
  if (std::string own = setting("SHADERLENS_CACHE"); !own.empty()) {
    return own;
  }
  const std::string caches = setting("XDG_CACHE_HOME");
  return fs::path(caches.empty() ? setting("HOME") + "/.cache" : caches) / "shaderlens";
}

void provision(const std::string& part) {
  const fs::path script = tool_path("provision");
  if (!fs::exists(script)) {
    throw Error(Status::ToolFailed, part + " is not installed in " + script.parent_path().string());
  }
  // Whatever comes next will need it too.
  const CancellationScope to_the_end({});
  if (run({.program = script, .arguments = {part}, .attended = true}).exit_status != 0) {
    throw Error(Status::ToolFailed, "setting up " + part + " failed");
  }
}

}  // namespace shaderlens
