// The explorers that the editor has opened. Each serves one pipeline, until the editor closes.
#pragma once

#include "programs/lsp/documents.hpp"
#include "programs/lsp/task.hpp"

namespace shaderlens::lsp {

class Explorers {
 public:
  Explorers(Client& client, Events& events);
  Explorers(const Explorers&) = delete;
  Explorers& operator=(const Explorers&) = delete;
  ~Explorers();

  /// Shows the saved file at the place of `line`, and answers the request `id` with the address.
  /// `entry` is one of the document's. Throws Error if that file is not on disk.
  void open(const Json& id, const OpenDocument& document, const EntryView& entry, unsigned line);

  [[nodiscard]] bool is_starting() const { return task_.is_running(); }

 private:
  struct Explorer;

  void show(const Json& id, const std::string& address);

  Client& client_;
  /// The one that was last used is the last.
  std::vector<std::shared_ptr<Explorer>> running_;
  Task task_;
};

}  // namespace shaderlens::lsp
