// From the hosts of a file to the requests that are analysed for it.
#pragma once

#include "features/editor/homes.hpp"

namespace shaderlens::editor {

struct Pipeline {
  /// With all the cards of its settings.
  Request request;
  /// What its manifest, project or file calls it, if anything.
  std::string label;
};

struct Selection {
  /// None if no host has an entry point.
  std::vector<Pipeline> pipelines;
  /// As in FileView.
  std::vector<std::string> shaders;
  std::string shader;
  std::string settings_file;
  std::vector<std::string> inferred_folders;
  bool is_header = false;
};

struct Surroundings {
  const std::string& path;
  const EditorState& state;
  const UnsavedTexts& texts;
  /// One of Selection::shaders, or anything else for the first.
  std::string chosen;
  /// Where no entry point is found, this gets the files that could change that.
  Stamps& watched;
};

/// For a file that is an input of its hosts: a pipeline for each of its entry points, from the
/// chosen permutation where that has it. Throws Error if the entry points cannot be told. With
/// `checks_syntax`, it also does if there are none and the compiler finds a mistake.
Selection select_own(const std::vector<Host>& hosts, const Surroundings& around,
                     bool checks_syntax);

/// For a header: the pipelines of the chosen host, or else of the first that really includes it.
Selection select_including(const std::vector<Host>& hosts, const Surroundings& around);

}  // namespace shaderlens::editor
