#include "features/editor/inference.hpp"

#include <algorithm>

#include "compile/languages/source.hpp"
#include "shaderlens/names.hpp"

namespace shaderlens::editor {
namespace {

namespace fs = std::filesystem;

/// The nearest first. Outside a workspace, the top is the folder above the shader's.
std::vector<fs::path> folders_to_try(const fs::path& shader, const EditorState& state) {
  const auto is_in_workspace = [&](const fs::path& path) {
    return std::ranges::any_of(state.folders,
                               [&](const std::string& top) { return is_within(path, top); });
  };
  std::vector<fs::path> folders;
  const size_t least = is_in_workspace(shader) ? 0 : 2;
  fs::path folder = shader.parent_path();
  for (size_t depth = 0; folder.has_relative_path() && (depth < least || is_in_workspace(folder));
       ++depth, folder = folder.parent_path()) {
    folders.insert(folders.end(), {folder, folder / "include"});
  }
  return folders;
}

std::vector<std::string> missing_includes(const Request& request, const FileAccess& access) {
  std::vector<std::string> names;
  const ReadInput read = read_input(request.inputs.front(), request, access);
  for (const TreeFile& file : read.tree.files) {
    for (const Reference& reference : file.references) {
      const Directive& directive = reference.directive;
      if (!reference.file && reference.problem.empty() && !directive.name.empty() &&
          directive.kind != Directive::Kind::Line) {
        names.push_back(directive.name);
      }
    }
  }
  return names;
}

}  // namespace

void infer_language(const EditorState& state, Request& request) {
  Input& input = request.inputs.front();
  if (const auto known = state.languages.find(input.path);
      known != state.languages.end() && !input.path.ends_with(name_of(known->second)) &&
      !read_input(input, request, FileAccess(request)).language) {
    input.language = known->second;
  }
}

std::vector<std::string> infer_include_folders(const EditorState& state, Request& request) {
  const FileAccess access(request);
  std::vector<std::string> added;
  for (std::vector<std::string> missing; !(missing = missing_includes(request, access)).empty();) {
    const std::vector<fs::path> folders = folders_to_try(request.inputs.front().path, state);
    const auto found = std::ranges::find_if(folders, [&](const fs::path& folder) {
      return std::ranges::count(added, folder.native()) == 0 &&
             std::ranges::any_of(missing, [&](const std::string& name) {
               return access.is_file(access.locate(name, folder));
             });
    });
    if (found == folders.end()) {
      break;
    }
    added.push_back(*found);
    request.options.include_folders.push_back(*found);
  }
  return added;
}

}  // namespace shaderlens::editor
