#include "programs/cli/settings.hpp"

#include "shaderlens/diagnostic.hpp"

namespace shaderlens::cli {

void add_setting(const std::string& text, const std::string& usage,
                 std::vector<Setting>& settings) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos || equals + 1 == text.size()) {
    throw Error(Status::WrongUsage, usage + ", not `" + text + "`");
  }
  const Setting setting{text.substr(0, equals), text.substr(equals + 1)};
  std::erase_if(settings, [&](const Setting& earlier) { return earlier.name == setting.name; });
  settings.push_back(setting);
}

}  // namespace shaderlens::cli
