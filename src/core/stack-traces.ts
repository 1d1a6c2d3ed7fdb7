import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";

const BUNDLED_PLACE = /(?<=\(|at )(\/.+\.cjs):(\d+):(\d+)/g;

function readMap(file: string): SourceMap | undefined {
  try {
    return new SourceMap(JSON.parse(readFileSync(`${file}.map`, "utf8")));
  } catch {
    // The trace is still worth having as it is.
    return undefined;
  }
}

/**
 * An error's stack, with places in the bundle given as places in the source.
 * Node's own `--enable-source-maps` would read every map at each start. This reads one only after an error.
 */
export function sourceStack(error: Error): string {
  const maps = new Map<string, SourceMap | undefined>();
  return (error.stack ?? String(error)).replace(BUNDLED_PLACE, (place, file: string, line: string, column: string) => {
    if (!maps.has(file)) maps.set(file, readMap(file));
    const origin = maps.get(file)?.findOrigin(Number(line), Number(column));
    if (!origin || !("fileName" in origin)) return place;
    return `${origin.fileName.replace(/^(\.\.\/)+/, "")}:${origin.lineNumber}:${origin.columnNumber}`;
  });
}
