import { existsSync, readFileSync } from "node:fs";
import { createRequire, Module } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

// Compiling the bundle is a quarter of a start, so the build saves V8's bytecode beside each chunk. Node 20 has no
// compile cache of its own. V8 refuses bytecode that another version made, and then compiles the source as usual.

/** Makes `require` load the chunks in this folder from their bytecode. Code in them cannot use a native `import()`. */
export function useCodeCache(folder: string): void {
  const requireOther = createRequire(join(folder, "chunk.cjs"));
  const loaded = new Map<string, { exports: unknown }>();

  function requireFromChunk(name: string): unknown {
    return name.startsWith("./") ? loadChunk(join(folder, name)) : requireOther(name);
  }

  function loadChunk(filename: string): unknown {
    const known = loaded.get(filename);
    if (known) return known.exports;
    const chunk = { exports: {} };
    loaded.set(filename, chunk);
    const cachedData = existsSync(`${filename}.v8`) ? readFileSync(`${filename}.v8`) : undefined;
    const script = new Script(Module.wrap(readFileSync(filename, "utf8")), { filename, cachedData });
    script.runInThisContext()(chunk.exports, requireFromChunk, chunk, filename, folder);
    return chunk.exports;
  }

  const { extensions } = requireOther;
  extensions[".cjs"] = (module, filename) => {
    if (dirname(filename) === folder) module.exports = loadChunk(filename);
    else extensions[".js"](module, filename);
  };
}
