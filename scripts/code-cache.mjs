// Saves the bytecode of each of the command's chunks, for src/core/code-cache.ts.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { Module } from "node:module";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

const folder = join(import.meta.dirname, "..", "dist", "chunks");

for (const name of readdirSync(folder).filter((file) => file.endsWith(".cjs"))) {
  const filename = join(folder, name);
  // V8 would otherwise leave each function until its first call.
  setFlagsFromString("--no-lazy");
  const script = new Script(Module.wrap(readFileSync(filename, "utf8")), { filename });
  // The bytecode is stamped with the flags, which must be those of an ordinary start.
  setFlagsFromString("--lazy");
  writeFileSync(`${filename}.v8`, script.createCachedData());
}
