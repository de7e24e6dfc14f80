// Publishes the views' remarks. An open file has its own view's, and any other file has those of
// all the views that read it.
#pragma once

#include "programs/lsp/documents.hpp"

namespace shaderlens::lsp {

class DiagnosticsPublisher {
 public:
  /// Sends what has changed. `renewed` is the URI of a document that is to get its own in any case.
  void update(const Documents& documents, const Client& client, const std::string& renewed = {});

 private:
  /// By URI. None is empty.
  std::map<std::string, Json> sent_;
};

/// Whether all its files still have the texts that it was found for.
bool still_applies(const Patch& patch, const Documents& documents);

}  // namespace shaderlens::lsp
