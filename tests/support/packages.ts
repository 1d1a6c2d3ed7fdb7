import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { Header } from "tar";
import { writeFile } from "./agents.ts";

export const skillText = (name: string, extra = "") =>
  `---\nname: ${name}\ndescription: Greets with plums.\n${extra}---\nSay hello.\n`;

/** One folder that Claude Code, Codex and Gemini CLI each take as a plugin. */
export function writePlugin(folder: string, version = "1.0.0"): string {
  const manifest = JSON.stringify({ name: "hello", version, skills: "./skills/" });
  for (const file of [".claude-plugin/plugin.json", ".codex-plugin/plugin.json", "gemini-extension.json"])
    writeFile(join(folder, file), manifest);
  writeFile(join(folder, "skills/greet/SKILL.md"), skillText("greet"));
  return folder;
}

/** A .tar.gz with any paths, also those that tar itself would refuse to write. */
export function tarball(files: Record<string, string | { link: string }>): Buffer {
  const blocks = Object.entries(files).flatMap(([path, content]) => {
    const body = Buffer.from(typeof content === "string" ? content : "");
    const header = new Header({
      path,
      mode: 0o644,
      size: body.length,
      mtime: new Date(0),
      ...(typeof content === "string" ? { type: "File" } : { type: "SymbolicLink", linkpath: content.link }),
    });
    header.encode();
    return [header.block, body, Buffer.alloc((512 - (body.length % 512)) % 512)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

/** Every file under a folder, with its content. */
export function filesUnder(folder: string): Record<string, string> {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(
    entries.map(({ parentPath, name }) => [
      relative(folder, join(parentPath, name)),
      readFileSync(join(parentPath, name), "utf8"),
    ]),
  );
}
