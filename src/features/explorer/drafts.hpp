// Unsaved edits, one file each, so that they outlast their page and the server. What they hold is
// the page's business.
#pragma once

#include "features/explorer/folders.hpp"

namespace shaderlens::explorer {

struct KeptDraft {
  std::string id;
  /// The file or folder that it is an edit of.
  std::string path;
  /// Empty to forget it.
  std::string content;
};

void keep_draft(const std::filesystem::path& store, const KeptDraft& draft);

/// Those of paths within the folders, the oldest first.
std::vector<KeptDraft> drafts_within(const std::filesystem::path& store, const Folders& folders);

}  // namespace shaderlens::explorer
