import { isUtf8 } from "node:buffer";

// To git a path is bytes. A name that is not UTF-8 is spelled with octal escapes, as git prints it: caf\351.txt.
// So is a name that already looks spelled, which keeps every name apart from every other.
const ESCAPE = /\\([0-3][0-7]{2})/g;

const isSpelled = (name: string): boolean => name.search(ESCAPE) !== -1;
const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;

function nameText(latin1: string): string {
  const bytes = Buffer.from(latin1, "latin1");
  return isUtf8(bytes) && !isSpelled(latin1) ? bytes.toString() : latin1.replace(/[\\\x80-\xff]/g, octal);
}

export function pathText(bytes: Buffer): string {
  return bytes.toString("latin1").split("/").map(nameText).join("/");
}

export function pathBytes(path: string): Buffer {
  if (!isSpelled(path)) return Buffer.from(path);
  const latin1 = Buffer.from(path).toString("latin1");
  return Buffer.from(
    latin1.replace(ESCAPE, (_, digits: string) => String.fromCharCode(Number.parseInt(digits, 8))),
    "latin1",
  );
}

/** Whether a path can be an argument of a command, which Node always sends as UTF-8. */
export const isPlainPath = (path: string): boolean => !isSpelled(path);

/** A path inside a folder, as the file system takes it. */
export function onDisk(folder: string, path: string): Buffer {
  return Buffer.concat([Buffer.from(`${folder}/`), pathBytes(path)]);
}

/** The fields of git's `-z` output. */
export function splitFields(output: Buffer): string[] {
  if (isUtf8(output) && !output.includes("\\")) return output.toString().split("\0").slice(0, -1);
  const fields = output.toString("latin1").split("\0").slice(0, -1);
  return fields.map((field) => pathText(Buffer.from(field, "latin1")));
}

/** Input for git's `-z --stdin`. */
export function joinFields(fields: readonly string[]): Buffer {
  return pathBytes(fields.map((field) => `${field}\0`).join(""));
}

/** For the few commands that read a path a line, and have no `-z`. */
export function quotePath(path: string): string {
  const latin1 = pathBytes(path).toString("latin1");
  return `"${latin1.replace(/[^\w./-]/g, octal)}"`;
}

/** A line of a patch, with any bytes that are not UTF-8 spelled out, so that a change to them shows. */
export function lineText(bytes: Buffer): string {
  return isUtf8(bytes) ? bytes.toString() : bytes.toString("latin1").replace(/[\x80-\xff]/g, octal);
}

/** The folders that lead to a path, outermost first. */
export function foldersOf(path: string): string[] {
  const names = path.split("/").slice(0, -1);
  return names.map((_, index) => names.slice(0, index + 1).join("/"));
}

/** Tells whether a path is one of these, or lies in one of them. The empty path is the whole project. */
export function coveredBy(selected: Iterable<string>): (path: string) => boolean {
  const set = new Set(selected);
  return (path) => set.has("") || set.has(path) || foldersOf(path).some((folder) => set.has(folder));
}
