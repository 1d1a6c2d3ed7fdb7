// Random edits of a few files, for property tests.
import { chmodSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";

export const path = fc.constantFrom("a.txt", "b.txt", "src", "src/c.txt", "src/deep/d é.txt", "e.bin");
const edit = fc.oneof(
  { weight: 5, arbitrary: fc.record({ kind: fc.constant("line"), path, line: fc.nat(11) }) },
  fc.record({ kind: fc.constantFrom("write", "delete", "run", "link", "crlf"), path }),
  fc.record({ kind: fc.constant("rename"), path, to: path }),
);
export const edits = (minLength) => fc.array(edit, { minLength, maxLength: 4 });

export const textOf = (name) =>
  Array.from({ length: 12 }, (_, line) => `${name} ${line}${name.endsWith(".bin") ? "\0" : ""}\n`).join("");

function isFile(root, path) {
  try {
    return lstatSync(join(root, dirname(path))).isDirectory() && lstatSync(join(root, path)).isFile();
  } catch {
    return false;
  }
}

/** Removes whatever is at a path or stands where its folders must be. */
export function makeRoom(root, path) {
  let folder = root;
  for (const name of path.split("/").slice(0, -1)) {
    folder = join(folder, name);
    if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) rmSync(folder, { force: true });
    mkdirSync(folder, { recursive: true });
  }
  rmSync(join(root, path), { recursive: true, force: true });
  return join(root, path);
}

export function perform(root, steps, author) {
  for (const { kind, path, line, to } of steps) {
    const file = join(root, path);
    if (kind === "write") writeFileSync(makeRoom(root, path), textOf(`${author} ${path}`));
    if (kind === "link") symlinkSync(`${author}-target`, makeRoom(root, path));
    if (!isFile(root, path)) continue;
    const lines = readFileSync(file, "utf8").split("\n");
    if (kind === "line") writeFileSync(file, lines.with(line, `${author} was here`).join("\n"));
    if (kind === "crlf") writeFileSync(file, lines.join("\r\n").replaceAll("\r\r", "\r"));
    if (kind === "delete") rmSync(file);
    if (kind === "run") chmodSync(file, 0o755);
    if (kind === "rename") {
      renameSync(file, join(root, "moving"));
      renameSync(join(root, "moving"), makeRoom(root, to));
    }
  }
}
