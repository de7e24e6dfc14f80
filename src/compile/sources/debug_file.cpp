#include "compile/sources/debug_file.hpp"

#include <algorithm>

#include "compile/direct3d/container.hpp"

namespace shaderlens {

std::optional<std::filesystem::path> find_debug_file(const std::filesystem::path& path,
                                                     std::string_view bytes,
                                                     const FileAccess& access) {
  using direct3d::find_part;
  std::vector<std::filesystem::path> names;
  try {
    if (!direct3d::is_container(bytes) || find_part(bytes, "ILDB") || find_part(bytes, "SPDB")) {
      return std::nullopt;
    }
    if (const std::optional<direct3d::Bytes> part = find_part(bytes, "ILDN")) {
      std::string name = part->text_at(4);
      std::ranges::replace(name, '\\', '/');
      names.push_back(std::filesystem::path(name).filename());
    }
  } catch (const direct3d::Damage&) {
    // Its analysis will say so.
    return std::nullopt;
  }
  names.push_back(path.filename().replace_extension(".pdb"));
  names.push_back(path.filename() += ".pdb");
  for (const std::filesystem::path& name : names) {
    for (const std::filesystem::path& found : access.spellings_of(name, path.parent_path())) {
      if (found != path && access.is_file(found) && access.allows(found)) {
        return found;
      }
    }
  }
  return std::nullopt;
}

}  // namespace shaderlens
