#version 460
#extension GL_GOOGLE_include_directive : require
#include "chain.glsl"

#ifndef LAMPS
#define LAMPS 64
#endif

void main() {
  vec4 own = texelFetch(source, PIXEL, 0);
  vec3 place = vec3(2.0 * UV - 1.0, 1.0) * own.a;
  vec3 light = vec3(0.5);
  [[dont_unroll]] for (int lamp = 0; lamp < LAMPS; ++lamp) {
    vec3 towards = vec3(lamp % 8 - 4, 0.5, lamp / 8) - place;
    float square = dot(towards, towards);
    light += pow(max(towards.y * inversesqrt(square), 0.0), 8.0) / (1.0 + square);  // each lamp
  }
  imageStore(result, PIXEL, vec4(own.rgb * light, own.a));
}
