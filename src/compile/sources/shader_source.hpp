// One input, read, with all that its compiler must be told.
#pragma once

#include <array>
#include <future>
#include <map>
#include <string>
#include <vector>

#include "compile/direct3d/translator.hpp"
#include "compile/sources/staging.hpp"
#include "compile/spirv/module.hpp"

namespace shaderlens {

/// What HLSL says for Direct3D, and its compilers leave out of SPIR-V.
struct HlslAttributes {
  std::string root_signature;
  /// The numbers in `[WaveSize]`: one; or the least, the most, and perhaps the preferred.
  std::vector<unsigned> wave_size;
  /// It places resources with `vk::` attributes, so its registers are not what Vulkan sees.
  bool has_vulkan_bindings = false;
};

/// What the compiler calls Shadertoy's Common file, and the code that we put around the user's.
constexpr const char* common_file_name = "<common>";
constexpr const char* wrapper_file_name = "<shadertoy>";

struct Shadertoy {
  /// Empty if there is no Common file.
  std::string common_path;
  std::string common_text;
  /// What follows `sampler` in each channel's type.
  std::array<std::string, 4> channels;
};

/// Stands among the flags for a pasted line that was meant to make DXIL. Unlike the route itself,
/// it gives way where DXC is not to be had.
constexpr const char* prefer_dxil_flag = "--prefer-dxil";

struct Source {
  /// As the user spelled it.
  std::string path;
  Language language = Language::Hlsl;
  /// As its compiler is to get it. Empty for a binary.
  std::string text;
  std::shared_ptr<const StagedFiles> files;
  /// The staged file does not hold `text` as it is here.
  bool is_recoded = false;
  /// Set for Shadertoy code, whose language is GLSL.
  std::optional<Shadertoy> shadertoy;
  /// Only for SPIR-V, which needs no compiler.
  spirv::Module module;
  /// Only for Direct3D bytecode.
  direct3d::Bytecode bytecode;
  Compiler compiler = Compiler::Glslang;
  /// The one in force.
  Route route = Route::Spirv;
  Stage stage = Stage::Fragment;
  std::string entry;
  std::string profile;
  /// One of FXC's that was asked for, and that `profile` stands in for.
  std::string old_profile;
  /// Those of the request's other sources.
  std::vector<Stage> other_stages;
  CompileOptions options;
  std::chrono::seconds time_limit{};
  /// How its compiles start: beside others, or when their result is needed.
  std::launch launch = std::launch::async;
  HlslAttributes attributes;
  /// What the preprocessor made of it, if it had to be asked.
  std::string expanded;
};

}  // namespace shaderlens
