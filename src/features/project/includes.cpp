#include "features/project/includes.hpp"

#include <algorithm>
#include <set>

#include "compile/languages/source.hpp"

namespace shaderlens {
namespace {

std::vector<IncludeLine> includes_of(const TreeFile& file, const FileTree& tree) {
  std::vector<IncludeLine> includes;
  unsigned line = 1;
  size_t counted_to = 0;
  for (const Reference& reference : file.references) {
    const size_t begin = reference.directive.begin;
    line += static_cast<unsigned>(std::ranges::count(
        std::string_view(file.text).substr(counted_to, begin - counted_to), '\n'));
    counted_to = begin;
    if (reference.file) {
      includes.push_back({line, reference.directive.name, tree.files[*reference.file].path});
    }
  }
  return includes;
}

}  // namespace

std::vector<UsedFile> files_used_by(const Request& request) {
  const FileAccess access(request);
  std::vector<UsedFile> files;
  std::set<std::filesystem::path> seen;
  for (const Input& input : request.inputs) {
    try {
      const ReadInput read = read_input(input, request, access);
      for (const TreeFile& file : read.tree.files) {
        if (seen.insert(file.path).second) {
          files.push_back({file.path, read.language == Language::Bytecode ? "" : file.text,
                           includes_of(file, read.tree)});
        }
      }
      if (read.dump && !read.dump->script.empty() && seen.insert(read.dump->script).second) {
        files.push_back({read.dump->script});
      }
    } catch (const Error&) {
      continue;
    }
  }
  return files;
}

}  // namespace shaderlens
