import { dirname, resolve } from "node:path";
import { isInside } from "../../core/paths.ts";

const READ_ONLY = /read-only file system|EROFS/i;
const NO_ROUTE =
  /EAI_AGAIN|ENETUNREACH|Network is unreachable|Temporary failure in name resolution|Could not resolve host/i;
// An agent's output can be endless, and the first words of a complaint are enough.
const MAX_SCANNED_LENGTH = 16 * 1024;

export interface Limits {
  worktree: string;
  home: string;
  hidden: readonly string[];
  /** Exceptions inside the hidden folders, among others. */
  readable: readonly string[];
  /** What no rule can make writable. */
  neverWritten: readonly string[];
  withheld: readonly string[];
}

function pathsIn(text: string, { home }: Limits): string[] {
  const written = text.match(/(?<![\w.:/-])(?:~|\$HOME|\$\{HOME\})?\/[^\s'"`‘’:;,()<>|&]+/g) ?? [];
  return written.map((path) => resolve(path.replace(/^(~|\$HOME|\$\{HOME\})/, home)));
}

function explainWrite(line: string, limits: Limits): string {
  const path = pathsIn(line, limits).findLast((one) => !/^\/(usr\/)?bin\/\w*sh$/.test(one));
  if (!path || isInside(limits.worktree, path)) {
    return "The sandbox refused a write. In the worktree, `.git`, hooks, agents' settings and what a deny rule names are read-only. A rule such as `allow edit .claude/` opens the settings or hooks that it names.";
  }
  if (limits.neverWritten.some((one) => isInside(one, path))) {
    return `The sandbox refused to write ${path}. No rule allows that; it takes another --permissions profile.`;
  }
  const allowed = limits.neverWritten.some((one) => isInside(dirname(path), one)) ? path : dirname(path);
  return `The sandbox refused to write ${path}. To allow it from the next run on, see that ${allowed} exists and run: giga rule add allow edit ${allowed}`;
}

/** Says why a command's output shows a failure, where the sandbox is the cause. */
export function explainOutput(output: string, limits: Limits): string[] {
  const lines = output.slice(0, MAX_SCANNED_LENGTH).split("\n");
  const writes = lines.filter((line) => READ_ONLY.test(line)).map((line) => explainWrite(line, limits));
  if (!lines.some((line) => NO_ROUTE.test(line))) return writes;
  return [
    ...writes,
    "A program tried to reach the network directly. In the sandbox it has to use the proxy in HTTPS_PROXY.",
  ];
}

/** Says what a command or a tool call will not find, since a hidden file or variable only looks empty. */
export function explainTarget(target: string, limits: Limits): string[] {
  const text = target.slice(0, MAX_SCANNED_LENGTH);
  const isHiddenBy = (hidden: string, path: string): boolean =>
    isInside(hidden, path) && !limits.readable.some((shown) => isInside(hidden, shown) && isInside(shown, path));
  const named = pathsIn(text, limits);
  const files = limits.hidden
    .filter((hidden) => named.some((path) => isHiddenBy(hidden, path)))
    .map(
      (path) =>
        `The sandbox hides ${path}. If it is a credential file, this shows it: giga rule add allow read ${path}`,
    );
  const words = new Set(text.match(/\w+/g));
  const variables = limits.withheld
    .filter((name) => words.has(name))
    .map((name) => `The sandbox leaves out the variable ${name}. To pass it in, add it to sandbox.env in config.toml.`);
  return [...files, ...variables];
}
