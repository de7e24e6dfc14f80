import type { SourceFile } from "../model/types.ts";

function decode(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

async function read(file: File): Promise<SourceFile> {
  const text = decode(new Uint8Array(await file.arrayBuffer()));
  if (text.includes("\0")) throw new Error(`${file.name} is not text`);
  return { name: file.name, text: text.replace(/\r\n?/g, "\n") };
}

/** Asks the browser for text files. Gives none if the user cancels. */
export async function pickFiles(): Promise<SourceFile[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  await new Promise((resolve) => {
    input.onchange = input.oncancel = resolve;
    input.click();
  });
  return Promise.all([...(input.files ?? [])].map(read));
}
