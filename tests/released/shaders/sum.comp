#version 450
#include "gain.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { int count; float total; };
void main() {
  for (int i = 0; i < count; ++i) total = gain(sin(total));
#ifdef CLAMPED
  total = min(total, 1.0);
#endif
}
