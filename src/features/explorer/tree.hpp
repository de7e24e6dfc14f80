// The shaders of the launch's folders and manifests. A page asks for the rows that it needs, with
// its unsaved texts, and the batch's cache is all that is kept of the answers.
#pragma once

#include "features/batch/producer.hpp"
#include "features/explorer/sources.hpp"

namespace shaderlens::explorer {

struct TreeRow {
  /// It stays the same while its files' names and its permutation do.
  std::string id;
  std::vector<std::string> files;
  std::string label;
  std::string permutation;
  /// A hash of all that its manifest says of it.
  std::string settings;

  bool operator==(const TreeRow&) const = default;
};

struct StampedFile {
  std::string path;
  std::string stamp;
};

struct MeasuredRow {
  std::string id;
  std::vector<BatchItem> items;
  /// Those that it was made from, among the files of its reply.
  std::vector<size_t> files;
};

struct MeasuredRows {
  std::vector<MeasuredRow> rows;
  std::vector<StampedFile> files;
};

class Tree {
 public:
  /// Adds the folders that the options name. Throws Error as a batch would.
  Tree(BatchOptions options, Folders& folders, Sources& sources);

  /// Looks for new and removed shaders, and reads the manifests again.
  std::vector<TreeRow> list();

  /// As many of the first as take a moment. One that is gone has no items.
  MeasuredRows measure(const std::vector<std::string>& ids,
                       const std::map<std::string, std::string>& texts);

  /// Throws Error if it is gone.
  batch::Work work_of(const std::string& id);

 private:
  struct Listing;

  std::shared_ptr<Listing> newest();

  BatchOptions options_;
  Sources& sources_;
  std::mutex mutex_;
  std::shared_ptr<Listing> listing_;
};

}  // namespace shaderlens::explorer
