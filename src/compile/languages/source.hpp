// One input, read, with all that its compiler must be told.
#pragma once

#include <array>
#include <future>
#include <string>
#include <vector>

#include "compile/languages/hlsl_attributes.hpp"
#include "compile/languages/staging.hpp"
#include "compile/spirv/module.hpp"
#include "shaderlens/result.hpp"

namespace shaderlens {

struct Shadertoy {
  /// Empty if there is no Common file.
  std::string common_path;
  std::string common_text;
  /// What follows `sampler` in each channel's type.
  std::array<std::string, 4> channels;
};

struct Source {
  /// As the user spelled it.
  std::string path;
  Language language = Language::Hlsl;
  /// As its compiler is to get it. Empty for a SPIR-V binary.
  std::string text;
  std::shared_ptr<const StagedFiles> files;
  /// The staged file does not hold `text` as it is here.
  bool is_recoded = false;
  /// Set for Shadertoy code, whose language is GLSL.
  std::optional<Shadertoy> shadertoy;
  /// Only for SPIR-V, which needs no compiler.
  spirv::Module module;
  Compiler compiler = Compiler::Glslang;
  Stage stage = Stage::Fragment;
  std::string entry;
  std::string profile;
  CompileOptions options;
  std::chrono::seconds time_limit{};
  /// How its compiles start: beside others, or when their result is needed.
  std::launch launch = std::launch::async;
  HlslAttributes attributes;
  /// What the preprocessor made of it, if it had to be asked.
  std::string expanded;
};

/// An input's file with all that it may include; nothing is run.
struct ReadInput {
  std::string bytes;
  /// Without an answer, the text is no shader, or needs `--language`.
  std::optional<Language> language;
  FileTree tree;
};

/// Throws Error if it cannot be read, or is neither text nor SPIR-V.
ReadInput read_input(const Input& input, const Request& request, const FileAccess& access);

/// Adds an assumption about the source's file.
void assume(Report& report, const Source& source, const std::string& value);

void note(Report& report, const std::string& message);

/// Every entry point that the input could mean, each with its stage where that can be told.
/// Throws Error if it cannot be read or preprocessed.
std::vector<Input> find_entry_points(const Input& input, const Request& request);

/// Reads the files and infers what the request leaves open, adding to the report's assumptions and
/// notes. Throws Error if an input settles too little, or is of a kind that is not taken.
std::vector<Source> load_sources(const Request& request, Report& report);

/// The same, for a caller that wants to know afterwards which files were read.
std::vector<Source> load_sources(const Request& request,
                                 const std::shared_ptr<const FileAccess>& access, Report& report);

}  // namespace shaderlens
