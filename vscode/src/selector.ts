// Which documents are shaders. Few of these languages are known to VS Code itself, so names count too.

const languages = ["hlsl", "glsl", "wgsl", "slang", "shaderlab"];
const extensions = [
  ...["hlsl", "hlsli", "fx", "fxh", "usf", "ush", "shader", "compute", "cginc"],
  ...["glsl", "glsli", "vert", "tesc", "tese", "geom", "frag", "comp", "vsh", "fsh"],
  ...["rgen", "rint", "rahit", "rchit", "rmiss", "rcall", "mesh", "task"],
  ...["slang", "slangh", "wgsl", "spvasm"],
];

type Filter = { scheme: string; language: string } | { scheme: string; pattern: string };

/** A text from git's history is left out, since its includes and its saved file are today's. */
export function shaderSelector(furtherPatterns: string[]): Filter[] {
  const patterns = [`**/*.{${extensions.join(",")}}`, ...furtherPatterns];
  return [
    ...["file", "untitled"].flatMap((scheme) =>
      languages.map((language) => ({ scheme, language })),
    ),
    ...patterns.map((pattern) => ({ scheme: "file", pattern })),
  ];
}
