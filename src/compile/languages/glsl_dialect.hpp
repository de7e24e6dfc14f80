// GLSL as written for OpenGL, OpenGL ES and WebGL, made acceptable to a Vulkan compiler.
#pragma once

#include <map>
#include <string>

#include "compile/sources/shader_source.hpp"

namespace shaderlens {

struct OpenGlDialect {
  /// With adapted text and flags. Every token keeps its line and column.
  Source source;
  /// The original cannot be Vulkan GLSL.
  bool is_certain = false;
  /// It gives locations to the values that pass between the stages.
  bool places_varyings = false;
  std::string description;
  /// The user's words, by the made-up ones that stand for them.
  std::map<std::string, std::string> original_words;
};

OpenGlDialect adapt_opengl_dialect(const Source& source);

/// The compiler's error about the adapted source, without the made-up words.
Error in_original_words(const Error& error, const OpenGlDialect& dialect);

}  // namespace shaderlens
