#version 450
#include "gain.glsl"
layout(constant_id = 0) const int STEPS = 1;
layout(binding = 0) uniform Look { float tint; int count; };
layout(location = 0) out vec4 colour;
void main() {
  colour = vec4(gain(tint) * STEPS);
  for (int i = 0; i < count; ++i) colour.x = sin(colour.x);
}
