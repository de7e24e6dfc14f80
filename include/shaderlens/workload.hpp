// How much a pipeline runs on, and with which inputs.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "shaderlens/defaulted.hpp"

namespace shaderlens {

struct Setting {
  std::string name;
  /// A vector's components have commas between them.
  std::string value;
};

/// What to run. Whatever is left empty gets a default, and the result says which.
struct Workload {
  /// Workgroups, for a compute shader.
  std::optional<std::array<unsigned, 3>> dispatch;
  /// Of the render targets and of 2D images.
  std::optional<std::array<unsigned, 2>> resolution;
  /// For a vertex shader.
  std::optional<unsigned> vertices;
  /// Of each array that has no size.
  std::optional<unsigned> elements;
  /// Another gives other made-up inputs.
  Defaulted<unsigned, 1> seed;
  /// Uniforms, members of buffers, vertex attributes and varyings, by name.
  std::vector<Setting> values;
  /// Paths by name: a picture file for a texture or image, raw bytes for a buffer or `vertices`.
  std::vector<Setting> files;
  /// By the name of a texture, its format, size and filter: `rgba16f,2048x2048,trilinear`.
  std::vector<Setting> textures;
  /// The path of a captured event's inputs, which stand for all that the fields above do not give.
  std::optional<std::string> replay;
};

/// Take `X[,Y[,Z]]` and `WIDTHxHEIGHT`. They throw Error for any other text.
std::array<unsigned, 3> read_dispatch(const std::string& text);
std::array<unsigned, 2> read_resolution(const std::string& text);

}  // namespace shaderlens
