// A small engine's tree, whose shaders share headers in other folders.
import { execFileSync } from "node:child_process";
import type { Explorer } from "./explorer.ts";

const shader = (body: string, includes: string) => `#version 450
${includes}
layout(location = 0) out vec4 colour;
void main() {
  ${body}
}
`;

export const config = "#define STEPS 40\n";

export function writeEngine(explorer: Explorer): void {
  explorer.write("engine/config.h", config);
  explorer.write(
    "engine/library/waves.glsl",
    `float waves(float x) {
  for (int step = 0; step < STEPS; ++step) {
    x = sin(x) + float(step);
  }
  return x;
}
`,
  );
  const includes = '#include "../config.h"\n#include "waves.glsl"';
  explorer.write(
    "engine/passes/water.frag",
    shader("colour = vec4(waves(gl_FragCoord.x));", includes),
  );
  explorer.write(
    "engine/passes/foam.frag",
    shader("colour = vec4(waves(gl_FragCoord.x), waves(gl_FragCoord.y), 0, 1);", includes),
  );
  explorer.write("engine/passes/flat.frag", shader("colour = vec4(1);", ""));
}

export function commitEngine(explorer: Explorer, message: string): void {
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const words of [["init"], ["add", "."], [...identity, "commit", "-m", message]]) {
    execFileSync("git", words, { cwd: `${explorer.folder}/engine`, stdio: "pipe" });
  }
}
