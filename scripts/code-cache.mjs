// Saves the bytecode of each of the command's chunks, for src/core/code-cache.ts.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Module } from "node:module";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

const folder = join(import.meta.dirname, "..", "dist", "chunks");

/** No start waits for these. Bytecode and maps are twice the size of a source, and would make the install large. */
const ON_DEMAND = /node_modules\/(undici|tar|ws|openid-client|@modelcontextprotocol|@pydantic|@secretlint)\//;

function isOnDemand(mapFile) {
  const { sources = [] } = existsSync(mapFile) ? JSON.parse(readFileSync(mapFile, "utf8")) : {};
  const own = sources.filter((source) => !source.includes("node_modules"));
  return own.length <= 2 && sources.some((source) => ON_DEMAND.test(source));
}

for (const name of readdirSync(folder).filter((file) => file.endsWith(".cjs"))) {
  const filename = join(folder, name);
  if (isOnDemand(`${filename}.map`)) {
    rmSync(`${filename}.map`);
    continue;
  }
  // V8 would otherwise leave each function until its first call.
  setFlagsFromString("--no-lazy");
  const script = new Script(Module.wrap(readFileSync(filename, "utf8")), { filename });
  // The bytecode is stamped with the flags, which must be those of an ordinary start.
  setFlagsFromString("--lazy");
  writeFileSync(`${filename}.v8`, script.createCachedData());
}
