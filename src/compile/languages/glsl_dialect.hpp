// GLSL as written for OpenGL, OpenGL ES and WebGL, made acceptable to a Vulkan compiler.
#pragma once

#include <string>

#include "compile/languages/source.hpp"

namespace shaderlens {

struct OpenGlDialect {
  /// With adapted text and flags. Every token keeps its line and column.
  Source source;
  /// The original cannot be Vulkan GLSL.
  bool is_certain = false;
  /// It gives locations to the values that pass between the stages.
  bool places_varyings = false;
  std::string description;
};

OpenGlDialect adapt_opengl_dialect(const Source& source);

}  // namespace shaderlens
