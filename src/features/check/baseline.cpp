// A baseline's file: the JSON of a batch with its lines, less what would change for no reason.
#include <filesystem>

#include "base/files.hpp"
#include "features/batch/items.hpp"
#include "shaderlens/check.hpp"

namespace shaderlens {
namespace {

namespace fs = std::filesystem;

void change_paths(BatchItem& item, const std::function<std::string(const std::string&)>& change) {
  for (std::string& file : item.files) {
    file = change(file);
  }
  for (ShaderSummary& shader : item.shaders) {
    shader.file = change(shader.file);
    for (LineSummary& line : shader.lines) {
      line.file = change(line.file);
    }
  }
}

}  // namespace

std::vector<BatchItem> read_baseline(const std::string& path) {
  std::vector<BatchItem> items = batch::read_batch(path).items;
  const fs::path folder = fs::absolute(path).parent_path();
  const fs::path here = fs::current_path();
  for (BatchItem& item : items) {
    change_paths(item, [&](const std::string& file) {
      return (folder / file).lexically_normal().lexically_proximate(here);
    });
  }
  return items;
}

void write_baseline(const std::string& path, const std::vector<BatchItem>& items) {
  const fs::path folder = fs::absolute(path).lexically_normal().parent_path();
  std::string text = R"({"schema":1,"items":[)";
  const char* separator = "\n";
  for (BatchItem item : items) {
    if (item.status != ItemStatus::Ok) {
      continue;
    }
    change_paths(item, [&](const std::string& file) {
      return fs::absolute(file).lexically_normal().lexically_proximate(folder);
    });
    Json object = batch::item_json(item);
    for (const char* field : {"order", "message", "diagnostics"}) {
      object.erase(field);
    }
    text += std::exchange(separator, ",\n") + compact_json(object);
  }
  replace_file(path, text + "\n]}\n");
}

}  // namespace shaderlens
