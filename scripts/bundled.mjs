// A bundler plugin that records which libraries end up in a build, for the notices and the SBOM.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./setup.mjs";

export const RECORDS = join(root, "dist", ".bundled");

const LAST_PACKAGE = /^(.*node_modules\/((?:@[^/]+\/)?[^/]+))\//;

const installed = (name) => join(root, "node_modules", name);

/** Some libraries are published as bundles themselves. Their source maps name what is inside. */
function embeddedIn(file) {
  if (!existsSync(`${file}.map`)) return [];
  const { sources = [] } = JSON.parse(readFileSync(`${file}.map`, "utf8"));
  const names = sources.flatMap((source) => LAST_PACKAGE.exec(source)?.[2] ?? []);
  // FormatJS generates these as it builds. They are part of its packages, under their licence.
  return names.filter((name) => !name.startsWith("@formatjs_generated/")).map(installed);
}

/** A style sheet's imports are inlined before the bundler sees them. */
function importedByStyles(file) {
  const imports = readFileSync(file, "utf8").matchAll(/^@import "((?:@[\w-]+\/)?[\w-]+)/gm);
  return Array.from(imports, ([, name]) => installed(name));
}

function librariesIn(file) {
  const folder = LAST_PACKAGE.exec(file)?.[1];
  if (folder) return [folder, ...embeddedIn(file)];
  return file.endsWith(".css") ? importedByStyles(file) : [];
}

export function recordLibraries(build) {
  return {
    name: "record-libraries",
    writeBundle(_, bundle) {
      const modules = Object.values(bundle).flatMap((output) => Object.entries(output.modules ?? {}));
      const kept = modules.filter(([id, { renderedLength }]) => renderedLength > 0 || id.endsWith(".css"));
      const files = kept.map(([id]) => id).filter((id) => !id.startsWith("\0") && existsSync(id));
      mkdirSync(RECORDS, { recursive: true });
      writeFileSync(join(RECORDS, `${build}.json`), JSON.stringify([...new Set(files.flatMap(librariesIn))]));
    },
  };
}
