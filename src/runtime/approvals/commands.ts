import { basename } from "node:path";
import { isShell, parseShell } from "../../core/shell.ts";

const WRAPPERS = /^(sudo|doas|env|command|builtin|exec|nohup|nice|time|timeout|xargs|setsid|stdbuf)$/;
const ASSIGNMENT = /^\w+=/;
const MAX_NESTING = 4;
const MAX_WRAPPER_WORDS = 16;

/** `*` stands for any text; nothing else is special. Linear, since an agent chooses the text. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, position);
    if (found === -1) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

function unquoted(pattern: string): string {
  const { commands } = parseShell(pattern);
  return commands.length === 1 ? (commands[0] ?? []).join(" ") : pattern;
}

/** For allow rules, read narrowly: the words as they stand. `npm test *` also covers a bare `npm test`. */
export function coversCommand(pattern: string, words: readonly string[]): boolean {
  const wanted = unquoted(pattern);
  const command = words.join(" ");
  return matchesWildcard(wanted, command) || matchesWildcard(wanted, `${command} `);
}

/** All that a line might do, as far as its text tells. */
export interface Reach {
  /** Also those behind `sudo`, `env`, `sh -c`, `eval` and substitutions. */
  commands: string[][];
  /** The words that might name a file. */
  operands: string[];
  /** Text that could not be read to its end, as bare words. A command could begin at any of them. */
  unread: string[];
}

/** The command itself, and each command that it might be a wrapper for. */
function unwrap(words: string[]): string[][] {
  const [first = ""] = words;
  if (!WRAPPERS.test(basename(first)) && !ASSIGNMENT.test(first)) return [words];
  return words.slice(0, MAX_WRAPPER_WORDS).map((_, index) => words.slice(index));
}

function scriptsOf([program = "", ...rest]: string[], inputs: string[]): string[] {
  if (program === "eval") return [rest.join(" ")];
  if (!isShell(program)) return [];
  const flag = rest.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word));
  return flag === -1 ? inputs : rest.slice(flag + 1);
}

export function reachOf(line: string): Reach {
  const reach: Reach = { commands: [], operands: [], unread: [] };
  const depths = new Map([[line, 0]]);
  for (const [script, depth] of depths) {
    const { commands, operands, inputs, complete } = parseShell(script);
    if (!complete || depth === MAX_NESTING) {
      const bareWords = script.replace(/\\\n|["'\\]/g, "").split(/[\s;&|()`<>]+/);
      reach.unread.push(bareWords.join(" "));
      for (const word of bareWords) reach.operands.push(word);
    }
    for (const operand of operands) reach.operands.push(operand);
    for (const [program = "", ...rest] of commands.flatMap(unwrap)) {
      reach.commands.push([program, ...rest], [basename(program), ...rest]);
      if (depth === MAX_NESTING) continue;
      for (const inner of scriptsOf([program, ...rest], inputs)) if (!depths.has(inner)) depths.set(inner, depth + 1);
    }
  }
  return reach;
}

/** For deny and ask rules, read widely: any part of the line, with any further arguments. */
export function touchesCommand(pattern: string, line: string): boolean {
  const wanted = unquoted(pattern);
  const { commands, unread } = reachOf(line);
  const begins = (command: string): boolean =>
    matchesWildcard(wanted, command) ||
    matchesWildcard(wanted, `${command} `) ||
    matchesWildcard(`${wanted} *`, `${command} `);
  return (
    begins(line) ||
    commands.some((words) => begins(words.join(" "))) ||
    unread.some((text) => matchesWildcard(`* ${wanted} *`, ` ${text} `))
  );
}

const ALWAYS_READ = new Set(["ls", "cat", "head", "tail", "wc", "grep", "pwd", "stat", "nl", "cut"]);

function lacks(flags: RegExp, words: readonly string[]): boolean {
  return !words.some((word) => flags.test(word));
}

function sedOnlyPrints([flag, script = "", ...files]: readonly string[]): boolean {
  return flag === "-n" && /^\d+(,(\d+|\$))?p$/.test(script) && lacks(/^-/, files);
}

function gitOnlyReads([verb = "", ...rest]: readonly string[]): boolean {
  return /^(status|log|diff|show|blame|ls-files|rev-parse)$/.test(verb) && lacks(/^--(ou|ext|textc)/, rest);
}

/** Whether the command can only look, whatever files it is given. */
export function onlyReads([program = "", ...words]: readonly string[]): boolean {
  if (program === "rg") return lacks(/^--(pre|hostname-bin)/, words);
  if (program === "find") return lacks(/^-(exec|ok|delete|fprint|fls)/, words);
  if (program === "sed") return sedOnlyPrints(words);
  if (program === "git") return gitOnlyReads(words);
  return ALWAYS_READ.has(program);
}
