#version 460
layout(local_size_x = 64) in;

layout(binding = 0) uniform Settings { uint steps; };
layout(binding = 1) buffer Motes { float motes[]; };

void main() {
  float place = motes[gl_GlobalInvocationID.x];
  for (uint step = 0; step < steps; ++step) {
    place += 0.01 * sin(3.0 * place);  // each step
  }
  motes[gl_GlobalInvocationID.x] = place;
}
