#version 460
#extension GL_GOOGLE_include_directive : require
#include "chain.glsl"

// A blur that keeps to what lies as far away.
void main() {
  vec4 own = texelFetch(source, PIXEL, 0);
  vec4 sum = vec4(0);
  for (int y = -3; y <= 3; ++y) {
    for (int x = -3; x <= 3; ++x) {
      vec4 other = textureLod(source, UV + vec2(x, y) / SIZE, 0);
      sum += vec4(other.rgb, 1) * exp(-abs(other.a - own.a) - 0.1 * float(x * x + y * y));
    }
  }
  imageStore(result, PIXEL, vec4(sum.rgb / sum.a, own.a));
}
