#version 460
#extension GL_GOOGLE_include_directive : require
#include "chain.glsl"

float height(vec2 place) {
  float sum = 0.0;
  for (int octave = 0; octave < 4; ++octave) {
    sum += sin(place.x + 1.7 * cos(place.y)) / float(2 << octave);
    place = mat2(1.6, 1.2, -1.2, 1.6) * place;
  }
  return sum;
}

// Marches to the ground; the sky's rays end at once. Alpha is the distance.
void main() {
  vec3 ray = normalize(vec3(2.0 * UV.x - 1.0, 0.3 - UV.y, 1.0));
  float far = 0.1;
  for (int step = 0; step < 96 && far < 40.0; ++step) {
    vec3 place = vec3(0, 2, 0) + far * ray;
    float gap = place.y - height(place.xz);
    if (gap < 0.002 * far) break;
    far += 0.5 * gap;
  }
  vec3 sand = vec3(2.0, 1.4, 0.7) * (0.6 + 0.4 * height(far * ray.xz));
  imageStore(result, PIXEL, vec4(mix(sand, vec3(0.4, 0.6, 1.5), min(far / 40.0, 1.0)), far));
}
