// Paths of the server's files, which have forward slashes.

const partsOf = (path: string) => path.split("/").filter((part) => part !== "" && part !== ".");

/** The absolute path that `name` means in `folder`. */
export function resolve(folder: string, name: string): string {
  const parts: string[] = [];
  for (const part of partsOf(name.startsWith("/") ? name : `${folder}/${name}`)) {
    if (part === "..") parts.pop();
    else parts.push(part);
  }
  return `/${parts.join("/")}`;
}

export function relative(folder: string, path: string): string {
  const [from, to] = [partsOf(folder), partsOf(path)];
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return [...from.slice(shared).map(() => ".."), ...to.slice(shared)].join("/") || ".";
}
