// What origins.patch calls. Every file of dxil-spirv is compiled with this header before it.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace shaderlens {

/// The bytecode instruction at hand, counted from 1; 0 for none. Whatever is made takes it.
extern unsigned origin;

struct Mark {
  /// In the words or the text that is being written.
  size_t position;
  unsigned origin;
};

extern std::vector<Mark> marks;

inline void mark(size_t position, unsigned own) {
  marks.push_back({position, own});
}

/// What a pass adds beside an instruction belongs to that one.
inline void inherit(unsigned& own, unsigned neighbour) {
  own = own == 0 ? neighbour : own;
}

class OriginScope {
 public:
  explicit OriginScope(unsigned own) : outer_(std::exchange(origin, own)) {}
  OriginScope(const OriginScope&) = delete;
  OriginScope& operator=(const OriginScope&) = delete;
  ~OriginScope() { origin = outer_; }

 private:
  unsigned outer_;
};

}  // namespace shaderlens
