#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba16f) uniform writeonly image2D result;
layout(binding = 2) buffer Values { vec4 values[]; };

#define PIXEL ivec2(gl_GlobalInvocationID.xy)
#define SIZE vec2(gl_NumWorkGroups.xy * 8u)
#define UV ((vec2(PIXEL) + 0.5) / SIZE)

float luma(vec3 colour) { return dot(colour, vec3(0.21, 0.72, 0.07)); }
