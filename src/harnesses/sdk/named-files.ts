import { isAbsolute, resolve } from "node:path";
import type { Environment } from "../../core/environment.ts";
import { isFile } from "../../core/files.ts";
import { parseShell } from "../../core/shell.ts";

// An agent's settings can name files outside its home. These find them, so that the sandbox can show them.

const VARIABLE = /\$\{?([A-Za-z_]\w*)\}?/g;
const SCRIPT = /\.([cm]?[jt]s|py|rb|pl|(ba|z)?sh)$/;

const withHome = (written: string, env: Environment): string => written.replace(/^~(?=\/|$)/, env.HOME ?? "/");

/** Paths as settings write them: `~` is the home folder. A relative one starts at `base`, and without that is left out. */
export function pathsFrom(written: readonly (string | undefined)[], env: Environment, base?: string): string[] {
  const paths = written.flatMap((path) => (path ? withHome(path, env) : []));
  return paths.filter((path) => base || isAbsolute(path)).map((path) => resolve(base ?? "/", path));
}

function filesAmong(words: readonly string[], env: Environment): string[] {
  const expanded = words.map((word) => word.replace(VARIABLE, (whole, name: string) => env[name] ?? whole));
  return pathsFrom(expanded, env).filter(isFile);
}

/** The programs and scripts that commands run. Any other file that they name could be a secret. */
function scriptsRunBy(commands: readonly (readonly string[])[], env: Environment): string[] {
  const words = commands.flatMap((command) => command.filter((word, index) => index === 0 || SCRIPT.test(word)));
  return filesAmong(words, env);
}

/** The same for the hooks and MCP servers anywhere in some settings: each `command`, with its `args`. */
export function scriptsIn(settings: unknown, env: Environment): string[] {
  if (typeof settings !== "object" || settings === null) return [];
  const { command, args = [] }: { command?: unknown; args?: unknown } = settings;
  const words = [command, args].flat().filter((word) => typeof word === "string");
  const lines = typeof command === "string" ? parseShell(command).commands : [];
  const inner = Object.values(settings).flatMap((value) => scriptsIn(value, env));
  return [...scriptsRunBy([words, ...lines], env), ...inner];
}

/** What a shell line that prints the agent's key names. */
export function keyHelperNeeds(line: string, env: Environment): { keys: string[]; reads: string[] } {
  const { commands, operands } = parseShell(line);
  return { keys: variablesIn(line), reads: filesAmong([...commands.flat(), ...operands], env) };
}

export function variablesIn(text: string): string[] {
  return [...text.matchAll(VARIABLE)].flatMap(([, name]) => name ?? []);
}
