#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(location = 0) in vec2 uv;
layout(location = 1) in float glow;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Settings { uint steps; uint upper; uint lower; };
layout(binding = 2) uniform sampler blocky;
layout(binding = 3) uniform texture2D skins[];
layout(push_constant) uniform Push { vec4 edges; float depth; float opacity; };

void main() {
  uint skin = gl_FragCoord.y < 16.0 ? upper : lower;
  vec3 texel = texture(nonuniformEXT(sampler2D(skins[skin], blocky)), 1.5 * uv).rgb;  // each pixel
  colour = vec4(texel * glow, opacity);
}
