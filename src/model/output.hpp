// What one run of a pipeline wrote.
#pragma once

#include "model/run.hpp"

namespace shaderlens {

struct Output {
  std::string name;
  /// Its index is a render target's location, and otherwise means nothing.
  Written written;
  /// For a buffer that has no format.
  std::vector<NumberField> fields;
  /// The NaNs and infinities that the shader wrote and the format cannot hold.
  uint64_t hidden_non_finite = 0;

  [[nodiscard]] bool is_buffer() const { return written.kind == Written::Kind::Buffer; }
};

}  // namespace shaderlens
