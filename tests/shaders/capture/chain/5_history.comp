#version 460
#extension GL_GOOGLE_include_directive : require
#include "chain.glsl"

// Blends with the frame before, within the colours of the neighbours.
void main() {
  vec3 least = vec3(1e4);
  vec3 most = vec3(0);
  for (int tap = 0; tap < 9; ++tap) {
    vec3 other = textureLod(source, UV + vec2(tap % 3 - 1, tap / 3 - 1) / SIZE, 0).rgb;
    least = min(least, other);
    most = max(most, other);
  }
  uint index = PIXEL.y * uint(SIZE.x) + PIXEL.x;
  vec3 blended = mix(clamp(values[index].rgb, least, most), texelFetch(source, PIXEL, 0).rgb, 0.1);
  values[index] = vec4(blended, 1);
  imageStore(result, PIXEL, vec4(blended, 1));
}
