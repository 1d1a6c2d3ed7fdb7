import { join } from "node:path";
import { parse, stringify } from "smol-toml";
import * as z from "zod";
import type { Environment } from "../../../core/environment.ts";
import { entriesOf, readTextIfPresent } from "../../../core/files.ts";
import { isRecord } from "../../../core/json-codec.ts";
import { parseYaml, toYaml } from "../../../core/yaml.ts";
import { holdsSecret, namesSecret, withoutSignIns } from "./credentials.ts";
import { CARGO_HOME, GRADLE_HOME } from "./stores.ts";

// The private home gets a copy of each package manager's settings, so that the user's mirrors still work.
// The copy has no credentials, and nothing that leads out of the sandbox: a proxy, a cache or a build folder.

const LEADS_OUTSIDE =
  /^(systemProp\.)?https?\.(non)?proxy|^(no|https?)?[-_]?proxy(_servers)?$|^(cache|store|global|target|build|temp)[-_]?(dir|folder)?$|^(prefix|env|GO(PATH|BIN|CACHE|MODCACHE|AUTH))$/i;
const SETTING_LINE = /^\s*"?([^=\s"]+?)"?\s*(?:=|:\s|\s)\s*(.*)$/;
const REFERENCE = /^"?\$\{(?:env\.)?(\w+)[-:?]*\}"?$/;

/** `passed` are the variables that the user has named in `sandbox.env`. */
type Cleaner = (text: string, passed: readonly string[]) => string | Promise<string>;

function isKept(name: string, value: unknown, passed: readonly string[]): boolean {
  const variable = typeof value === "string" ? REFERENCE.exec(value.trim())?.[1] : undefined;
  if (variable) return passed.includes(variable);
  const isSecret = namesSecret(name) || (typeof value === "string" && holdsSecret(value));
  return !isSecret && !LEADS_OUTSIDE.test(name);
}

/** Comments go too, since people keep old tokens in them. */
const cleanLines = (text: string, passed: readonly string[], isKnown = /./): string =>
  text
    .split(/\r?\n/)
    .filter((line) => {
      const [, name, value] = SETTING_LINE.exec(line) ?? [];
      return !/^\s*[#;!]/.test(line) && (!name || (isKnown.test(name) && isKept(name, value, passed)));
    })
    .join("\n");

function pruned(value: unknown, passed: readonly string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => pruned(item, passed));
  if (!isRecord(value)) return value;
  const kept = Object.entries(value).filter(([name, entry]) => isKept(name, entry, passed));
  return Object.fromEntries(kept.map(([name, entry]) => [name, pruned(entry, passed)]));
}

const cleanToml: Cleaner = (text, passed) => stringify(pruned(parse(text), passed));

const cleanYaml: Cleaner = async (text, passed) => toYaml(pruned(await parseYaml("", text, z.unknown()), passed) ?? {});

// People keep any secret here, under names of their own. So only Gradle's own settings and addresses stay.
const cleanGradleProperties: Cleaner = (text, passed) =>
  cleanLines(text, passed, /^(org\.gradle|android|kotlin|systemProp)\.|(url|mirror|repo|repository)$/i);

const cleanGradleScript: Cleaner = (text) =>
  text
    .replace(/\bcredentials\s*(\([^)]*\))?\s*\{[^}]*\}/g, "")
    .replace(/^.*$/gm, (line) =>
      namesSecret(line) || holdsSecret(line) ? line.replace(/"[^"]*"|'[^']*'/g, '""') : line,
    );

/** A Maven profile's properties are the user's own too, so only addresses, versions and Maven's settings stay. */
const KNOWN_PROPERTY = /^(maven|project|java|jdk)\.|(url|repository|version|home)$/i;

const cleanXml: Cleaner = (text, passed) => {
  const isFromVariable = (server: string): boolean =>
    isKept("password", /<password>([^<]*)</.exec(server)?.[1], passed) && !/<(passphrase|configuration)>/.test(server);
  const keptProperty = (element: string, name: string, value: string): string =>
    KNOWN_PROPERTY.test(name) && isKept(name, value, passed) ? element : "";
  return text
    .replace(/<!--.*?-->|<(proxies|localRepository|packageSourceCredentials|apikeys|config)>.*?<\/\1>/gs, "")
    .replace(/<server>.*?<\/server>/gs, (server) => (isFromVariable(server) ? server : ""))
    .replace(/(?<=<properties>).*?(?=<\/properties>)/gs, (all) =>
      all.replace(/<([\w.-]+)>(.*?)<\/\1>/gs, keptProperty),
    );
};

interface SettingsFile {
  /** In the home folder. One in `.config` follows XDG_CONFIG_HOME. */
  path: string;
  clean: Cleaner;
  /** Where the user's own is, when a variable has moved it. */
  movedTo?: string | undefined;
}

function settingsFiles(env: Environment, home: string): SettingsFile[] {
  const cargo = env.CARGO_HOME ?? join(home, ".cargo");
  const gradle = env.GRADLE_USER_HOME ?? join(home, ".gradle");
  const inFolder = (folder: string, copies: string, name: string, clean: Cleaner): SettingsFile => ({
    path: join(copies, name),
    movedTo: join(folder, name),
    clean,
  });
  const gradleScripts = entriesOf(join(gradle, "init.d")).map(({ name }) => join("init.d", name));
  const plain = (clean: Cleaner, ...paths: string[]): SettingsFile[] => paths.map((path) => ({ path, clean }));
  return [
    { path: ".npmrc", clean: cleanLines, movedTo: env.npm_config_userconfig ?? env.NPM_CONFIG_USERCONFIG },
    { path: ".config/pip/pip.conf", clean: cleanLines, movedTo: env.PIP_CONFIG_FILE },
    { path: ".config/uv/uv.toml", clean: cleanToml, movedTo: env.UV_CONFIG_FILE },
    ...plain(cleanLines, ".yarnrc", ".config/pnpm/rc", ".pip/pip.conf", ".config/go/env", ".tool-versions"),
    ...plain(cleanToml, ".bunfig.toml", ".config/pypoetry/config.toml", ".config/mise/config.toml"),
    ...plain(cleanYaml, ".yarnrc.yml", ".condarc"),
    ...plain(cleanXml, ".m2/settings.xml", ".m2/toolchains.xml", ".nuget/NuGet/NuGet.Config"),
    ...["config.toml", "config"].map((name) => inFolder(cargo, CARGO_HOME, name, cleanToml)),
    inFolder(gradle, GRADLE_HOME, "gradle.properties", cleanGradleProperties),
    ...["init.gradle", "init.gradle.kts", ...gradleScripts].map((name) =>
      inFolder(gradle, GRADLE_HOME, name, cleanGradleScript),
    ),
    { path: ".bundle/config", clean: (text, passed) => cleanLines(text, passed, /^BUNDLE_MIRROR__/) },
  ];
}

/** The copies, by their path in the private home. A file that its own tool could not read either has none. */
export async function toolSettings(
  env: Environment,
  home: string,
  passed: readonly string[],
): Promise<Map<string, string>> {
  const config = env.XDG_CONFIG_HOME ?? join(home, ".config");
  const copies = new Map<string, string>();
  for (const { path, clean, movedTo } of settingsFiles(env, home)) {
    const source =
      movedTo ?? (path.startsWith(".config/") ? join(config, path.slice(".config/".length)) : join(home, path));
    try {
      const text = readTextIfPresent(source);
      if (text) copies.set(path, withoutSignIns(await clean(text, passed)));
    } catch {}
  }
  return copies;
}

/** The files that the copies name and that their tools will want to read: certificates, and folders of packages. */
export function filesNamedInSettings(copies: ReadonlyMap<string, string>): string[] {
  const naming = /^\s*(?:cafile|cert|cainfo|find-links|directory|local-registry)\s*=\s*"?(\/[^"\n]+)/gm;
  return [...copies.values()].flatMap((text) => [...text.matchAll(naming)].flatMap(([, path]) => path?.trim() ?? []));
}
