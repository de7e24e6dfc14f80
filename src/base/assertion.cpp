#include "base/assertion.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "shaderlens/diagnostic.hpp"

namespace shaderlens {

void fail_assertion(const char* condition, std::source_location place) {
  throw Error(
      Status::ToolFailed,
      fmt::format("this is a bug in shaderlens, please report it: `{}` does not hold at {}:{}",
                  condition, std::filesystem::path(place.file_name()).filename().string(),
                  place.line()));
}

}  // namespace shaderlens
