// The shader that is tuned: its files, where its time goes, and what of it may be edited.
#pragma once

#include "features/outputs/rig.hpp"
#include "features/tune/syntax/syntax.hpp"

namespace shaderlens::tuning {

struct SubjectFile {
  /// As a report calls it.
  std::string name;
  std::filesystem::path path;
  std::string bytes;
  /// In UTF-8, with LF line ends.
  std::string text;
  bool is_editable = false;
};

/// A file's index and a line.
using FileLine = std::pair<size_t, unsigned>;

/// It must stay where it is made, since its syntax points into its files.
struct TunedShader {
  /// `report` is the pipeline's analysis. The stage that is tuned is its last.
  TunedShader(const outputs::BuiltPipeline& pipeline, const Report& report, const Scene& scene,
              bool edits_headers);
  TunedShader(const TunedShader&) = delete;
  TunedShader& operator=(const TunedShader&) = delete;
  ~TunedShader() = default;

  /// Its index, if a report's name for a file is one of these.
  [[nodiscard]] std::optional<size_t> file_named(const std::string& name) const;
  /// Whether only this pipeline's entry points reach it, in a file that may be edited.
  [[nodiscard]] bool may_edit(const Function& function) const;
  [[nodiscard]] bool is_entry(const Function& function) const;
  /// Of the lines from one lexeme to another, with what they call.
  [[nodiscard]] double share_of(size_t file, size_t first, size_t last) const;
  /// Whether those lexemes, or a function that they reach, have one of the words.
  [[nodiscard]] bool reaches_word(size_t file, size_t first, size_t last,
                                  std::string_view words) const;
  /// For a helper in that file: it is in no source, and no other file gets it.
  [[nodiscard]] std::string unused_name(std::string wanted, size_t file) const;
  /// `sky.hlsl:12`.
  [[nodiscard]] std::string place_of(size_t file, size_t lexeme) const;
  [[nodiscard]] std::string text_of(size_t file, const Expression& expression) const;

  const outputs::BuiltPipeline& built;
  const Source& source;
  spirv::Reflection reflection;
  std::array<uint32_t, 3> groups{};
  std::vector<SubjectFile> files;
  Syntax syntax;
  /// The largest share of any card's time that each line has, alone and with what it calls.
  std::map<FileLine, std::pair<double, double>> shares;
  /// The functions that other entry points of its files reach.
  std::set<std::string_view> shared_functions;
  bool is_glsl = false;
  /// It is GLSL for Vulkan or a recent OpenGL, which can ask for extensions.
  bool takes_extensions = false;
};

/// The executable that stands for the stage; null if there is none.
const Shader* primary_shader(const TargetResult& result, Stage stage);

}  // namespace shaderlens::tuning
