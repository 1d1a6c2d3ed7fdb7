import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";

/** Every file's bytes and permissions, every link and every empty folder, apart from git's own. */
export function contentOf(root: string, folder = "", content: Record<string, string> = {}): Record<string, string> {
  const names = readdirSync(join(root, folder)).filter((name) => folder || name !== ".git");
  if (folder && names.length === 0) content[folder] = "empty folder";
  for (const name of names) {
    const path = join(folder, name);
    const entry = lstatSync(join(root, path));
    if (entry.isDirectory()) contentOf(root, path, content);
    else if (entry.isSymbolicLink()) content[path] = `link to ${readlinkSync(join(root, path))}`;
    else content[path] = `${(entry.mode & 0o777).toString(8)} ${readFileSync(join(root, path), "latin1")}`;
  }
  return content;
}
