#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;

layout(buffer_reference) buffer Arguments { uvec4 dispatch; uint draw[8]; };
layout(buffer_reference) readonly buffer Order { Arguments arguments; uint groups; };
layout(push_constant) uniform Push { Order order; };

void main() {
  order.arguments.dispatch = uvec4(order.groups, 1, 1, 0);
  order.arguments.draw[0] = 6;
  order.arguments.draw[1] = 1;
}
