#version 460
#extension GL_GOOGLE_include_directive : require
#include "chain.glsl"

void main() {
  vec3 colour = texelFetch(source, PIXEL, 0).rgb;
  colour *= 1.0 - 0.8 * dot(UV - 0.5, UV - 0.5);
  imageStore(result, PIXEL, vec4(colour / (1.0 + luma(colour)), 1));
}
