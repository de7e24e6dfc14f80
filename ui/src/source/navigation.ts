// Where an include or a name in the source leads.
import type { Place } from "../model/result.ts";
import { draft } from "../state/project.ts";
import { fileNamed, lineMapOf, shader, usedFiles } from "../state/view.ts";

export const includePattern =
  /^\s*(?:#\s*include|(?:__)?import|__include)\s*(["<][^">]*[">]|[\w.]+)/;

export function includedAt(file: string, line: number): Place | undefined {
  const { latest } = draft.peek();
  const compiled = lineMapOf(latest, file).toCompiled(line);
  const found = latest?.files.get(file)?.includes.find((each) => each.line === compiled);
  return found && { file: found.name, line: 1 };
}

/**
 * The head of a function, macro or structure. Of several, it takes the nearest above code that the
 * compiler made of it, since others may be overloads or switched off.
 */
export function definitionOf(word: string): Place | undefined {
  const head = new RegExp(
    `^\\s*(#\\s*define\\s+${word}\\b|(struct|class)\\s+${word}\\b[^;]*$|` +
      `(?!return\\b|else\\b)[\\w\\s<>,:\\[\\]]*[\\w>\\]]\\s+(\\w+::)?${word}\\s*\\([^;]*($|\\{))`,
  );
  const heads = usedFiles
    .peek()
    .flatMap((file) =>
      (fileNamed(file).text ?? "")
        .split("\n")
        .flatMap((text, index) =>
          text.includes(word) && head.test(text) ? { file, line: index + 1 } : [],
        ),
    );
  const whole = new RegExp(`\\b${word}\\b`);
  const code = shader.peek()?.locations.find((each) => whole.test(each.function));
  return heads.findLast(({ file, line }) => file === code?.file && line <= code.line) ?? heads[0];
}
