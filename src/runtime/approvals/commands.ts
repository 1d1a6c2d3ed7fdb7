import { basename } from "node:path";
import { parseShell, shellScriptOf } from "../../core/shell.ts";

const WRAPPERS =
  /^(sudo|doas|env|command|exec|nohup|nice|time|timeout|xargs|setsid|stdbuf|then|do|else|if|while|until|[!{])$/;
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
  const [wanted, command] = [unquoted(pattern), words.join(" ")];
  return matchesWildcard(wanted, command) || matchesWildcard(wanted, `${command} `);
}

/** Every program that a line might run: also behind `sudo`, `env`, `sh -c`, `eval` and substitutions. */
export function possibleCommands(line: string, depth = 0): string[][] {
  return parseShell(line).commands.flatMap((words) => {
    const [first = ""] = words;
    const wrapped = WRAPPERS.test(basename(first)) || ASSIGNMENT.test(first);
    const starts = wrapped ? words.slice(0, MAX_WRAPPER_WORDS).map((_, index) => words.slice(index)) : [words];
    return starts.flatMap(([program = "", ...rest]) => {
      const script = program === "eval" ? rest.join(" ") : shellScriptOf([program, ...rest]);
      const inner = script !== undefined && depth < MAX_NESTING ? possibleCommands(script, depth + 1) : [];
      return [[program, ...rest], [basename(program), ...rest], ...inner];
    });
  });
}

/** For deny and ask rules, read widely: any part of the line, with any further arguments. */
export function touchesCommand(pattern: string, line: string): boolean {
  const wanted = unquoted(pattern);
  return [line, ...possibleCommands(line).map((words) => words.join(" "))].some(
    (command) =>
      matchesWildcard(wanted, command) || [wanted, `${wanted} *`].some((p) => matchesWildcard(p, `${command} `)),
  );
}

const always = (): boolean => true;
const without = (flags: RegExp) => (words: string[]) => !words.some((word) => flags.test(word));

const READERS = new Map<string, (words: string[]) => boolean>([
  ...["ls", "cat", "head", "tail", "wc", "grep", "pwd", "stat", "nl", "cut"].map((name) => [name, always] as const),
  ["rg", without(/^--(pre|hostname-bin)/)],
  ["find", without(/^-(exec|ok|delete|fprint|fls)/)],
  [
    "sed",
    ([flag, script = "", ...files]) => flag === "-n" && /^\d+(,(\d+|\$))?p$/.test(script) && without(/^-/)(files),
  ],
  [
    "git",
    ([verb = "", ...rest]) =>
      /^(status|log|diff|show|blame|ls-files|rev-parse)$/.test(verb) && without(/^--(ou|ext|textc)/)(rest),
  ],
]);

/** Whether the command can only look, whatever files it is given. */
export function onlyReads([program = "", ...words]: readonly string[]): boolean {
  return READERS.get(program)?.(words) ?? false;
}
