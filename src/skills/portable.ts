import type { Origin, Package } from "../contracts/plugins.ts";
import type { Manifest, Skill } from "./manifest.ts";

/** A skill as something to install. A built-in one has no folder, so its file is written out. */
export function asPackage({ name, description, instructions, folder }: Manifest & Pick<Skill, "folder">): Package {
  const text = `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n\n${instructions}\n`;
  const origin: Origin = folder ? { type: "folder", path: folder } : { type: "files", files: { "SKILL.md": text } };
  return { kind: "skill", name, description, version: "", origin };
}
