#version 460
layout(location = 0) in vec2 corner;
layout(location = 0) out vec2 uv;
layout(location = 1) out float glow;
layout(push_constant) uniform Push { vec4 edges; float depth; float opacity; };

void main() {
  gl_Position = vec4(mix(edges.xy, edges.zw, corner), depth, 1);
  uv = corner;
  glow = corner.x;
  for (int wave = 0; wave < 40; ++wave) {
    glow = 0.9 + 0.1 * cos(glow * float(wave) + corner.y);
  }
}
