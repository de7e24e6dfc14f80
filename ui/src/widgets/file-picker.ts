import type { SourceFile } from "../model/types.ts";

function encodingOf(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "UTF-16LE";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "UTF-16BE";
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return "UTF-8";
  } catch {
    return "WINDOWS-1252";
  }
}

async function read(file: File): Promise<SourceFile> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  if (text.includes("\0")) throw new Error(`${file.name} is not text`);
  const form = [encoding, text.startsWith("\ufeff") && "BOM", text.includes("\r\n") && "CRLF"];
  const plain = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  return { name: file.name, text: plain, form: form.filter(Boolean).join(" ") };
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
