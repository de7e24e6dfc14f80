// Bundles the extension, with the licences of what the bundle holds, into shaderlens.vsix.
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.cjs",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
  tsconfigRaw: {},
  metafile: true,
});

const folders = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const licences = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return `${name} ${version}\n\n${readFileSync(join(folder, file), "utf8")}`;
});
writeFileSync("dist/licences.txt", licences.join("\n\n"));

await createVSIX({
  packagePath: "shaderlens.vsix",
  dependencies: false,
  allowMissingRepository: true,
});
