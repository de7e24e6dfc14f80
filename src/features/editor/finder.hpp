// Which pipelines an open file is shown within: its own, or for a header those of a shader that
// includes it.
#pragma once

#include "features/editor/includers.hpp"
#include "features/editor/pipelines.hpp"

namespace shaderlens::editor {

class PipelineFinder {
 public:
  /// Throws as Homes does.
  explicit PipelineFinder(AnnotatorOptions options) : homes_(std::move(options)) {}

  /// Throws Error if the file's settings or its text keep its entry points from being found.
  /// `watched` is as in Surroundings.
  Selection select(const std::string& path, const EditorState& state, const UnsavedTexts& texts,
                   Stamps& watched);

  /// Whether a project or manifest above it has come, gone or changed since its last selection.
  bool has_other_settings(const std::string& path);

  /// Forgets all that a new or saved file may have changed, and the files that are closed.
  void look_again(const EditorState& state);

 private:
  struct Known {
    HomeList homes;
    /// Of the shaders that include it, once they were looked for.
    std::optional<std::vector<Host>> includers;
    /// A header stays within the same shader until the user chooses another.
    std::string shader;
  };

  std::vector<Host> find_includers(const Surroundings& around, const HomeList& homes);

  Homes homes_;
  Includers includers_;
  std::map<std::string, Known> known_;
};

}  // namespace shaderlens::editor
