#include "programs/lsp/documents.hpp"

#include "shaderlens/files.hpp"

namespace shaderlens::lsp {

const OpenDocument* Documents::at_path(const std::string& path) const {
  for (const auto& [uri, document] : by_uri) {
    if (std::error_code ignored;
        document.path == path || std::filesystem::equivalent(document.path, path, ignored)) {
      return &document;
    }
  }
  return nullptr;
}

Text Documents::text_at(const std::string& path, Encoding encoding) const {
  try {
    const OpenDocument* document = at_path(path);
    return document == nullptr ? Text(read_text(path), encoding) : document->text;
  } catch (const Error&) {
    return {"", encoding};
  }
}

std::string Documents::uri_at(const std::string& path) const {
  const OpenDocument* document = at_path(path);
  return document == nullptr ? uri_of_path(path) : document->uri;
}

}  // namespace shaderlens::lsp
