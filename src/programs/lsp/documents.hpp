// The files that the editor has open.
#pragma once

#include "programs/lsp/client.hpp"

namespace shaderlens::lsp {

struct OpenDocument {
  std::string uri;
  std::string path;
  Json version;
  Text text;
  std::optional<Language> language;
  /// Its last, which may be of an older text.
  std::shared_ptr<const FileView> view;
  bool is_fresh = false;
  /// One of FileView::shaders, if the user has chosen.
  std::string shader;
  /// What its last search found.
  std::vector<Patch> patches;
  /// That of its last complete view.
  Json lens_version;

  [[nodiscard]] bool is_done() const { return is_fresh && view->is_complete; }
};

struct Documents {
  /// Null unless it is open. A link and its target are the same file.
  [[nodiscard]] const OpenDocument* at_path(const std::string& path) const;

  /// That of the editor, or else that on disk. It is empty if the file cannot be read.
  [[nodiscard]] Text text_at(const std::string& path, Encoding encoding) const;

  [[nodiscard]] std::string uri_at(const std::string& path) const;

  std::map<std::string, OpenDocument> by_uri;
};

}  // namespace shaderlens::lsp
