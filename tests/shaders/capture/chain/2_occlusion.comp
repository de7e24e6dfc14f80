#version 460
#extension GL_GOOGLE_include_directive : require
#include "chain.glsl"

// The sky has none.
void main() {
  vec4 own = textureLod(source, UV, 0);
  float hidden = 0.0;
  if (own.a < 40.0) {
    for (int tap = 0; tap < 24; ++tap) {
      float turn = 2.4 * float(tap);
      vec2 offset = sqrt(float(tap + 1)) * vec2(cos(turn), sin(turn)) * 0.01 / own.a;
      hidden += smoothstep(0.0, 0.3, own.a - textureLod(source, UV + offset, 0).a);
    }
  }
  imageStore(result, PIXEL, vec4(own.rgb * (1.0 - hidden / 32.0), own.a));
}
