#include "features/explorer/drafts.hpp"

#include <algorithm>
#include <ostream>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/json.hpp"

namespace shaderlens::explorer {

void keep_draft(const std::filesystem::path& store, const KeptDraft& draft) {
  namespace fs = std::filesystem;
  const fs::path path = store / (hash_of(draft.id) + ".json");
  if (draft.content.empty()) {
    fs::remove(path);
    return;
  }
  fs::create_directories(store);
  fs::permissions(store, fs::perms::owner_all);
  write_whole(path, [&](std::ostream& stream) {
    stream << compact_json({{"id", draft.id}, {"path", draft.path}, {"content", draft.content}});
  });
}

std::vector<KeptDraft> drafts_within(const std::filesystem::path& store, const Folders& folders) {
  namespace fs = std::filesystem;
  std::multimap<fs::file_time_type, KeptDraft> by_time;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(store, error)) {
    try {
      const Json object = Json::parse(read_file(entry.path(), limits::result_bytes));
      if (KeptDraft draft{object.at("id"), object.at("path"), object.at("content")};
          entry.path().extension() == ".json" && folders.has(draft.path)) {
        by_time.emplace(entry.last_write_time(error), std::move(draft));
      }
    } catch (const std::exception&) {
      // Another explorer has just taken it.
      continue;
    }
  }
  std::vector<KeptDraft> drafts;
  for (auto& [time, draft] : by_time) {
    drafts.push_back(std::move(draft));
  }
  return drafts;
}

}  // namespace shaderlens::explorer
