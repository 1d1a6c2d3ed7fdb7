import { type Command, forEachChild, parse, type Redirect, type SyntaxNode } from "unbash";

export interface ShellLine {
  /** Each simple command as its unquoted words, including those inside substitutions and loops. */
  commands: string[][];
  /** Every word that is not a program's name: arguments, redirected files and the lists of loops. */
  operands: string[];
  /** The text of here-documents and here-strings, which a shell would run. */
  inputs: string[];
  /** False when the words do not tell all that will happen: a variable, substitution, or redirection to a file. */
  plain: boolean;
  /** False after a syntax error or very deep nesting, when `commands` may lack some that a shell would run. */
  complete: boolean;
}

// Each nested substitution is scanned anew, so depth costs time. This allows about a dozen.
const MAX_DEPTH = 64;

/** Syntax that every shell reads the same way, and that adds nothing to the words as written. */
const PLAIN_SYNTAX = new Set<SyntaxNode["type"]>([
  "Script",
  "Statement",
  "AndOr",
  "Pipeline",
  "Command",
  "Assignment",
  "Word",
  "Literal",
  "Glob",
  "SingleQuoted",
  "DoubleQuoted",
  "FileDescriptor",
]);

function onlyDiscards({ operator, descriptor, target }: Redirect): boolean {
  // Bash reads `10>` as a descriptor, and dash as an argument.
  if (descriptor && descriptor.end - descriptor.pos > 1) return false;
  if (operator === ">&") return target?.text === "1" || target?.text === "2";
  return (operator === ">" || operator === "&>") && target?.text === "/dev/null";
}

function wordsOf(items: readonly (SyntaxNode | undefined)[]): string[] {
  return items.flatMap((item) => {
    if (item?.type === "Word") return item.value;
    if (item?.type !== "Assignment") return [];
    return item.value.type === "Word" && !item.append ? `${item.name}=${item.value.value}` : item.text;
  });
}

/** Bash reads `a &>file b` as one command. To a POSIX shell the `&` ends it, and `b` is another. */
function posixCommandsIn({ prefix, name, suffix }: Command): string[][] {
  const commands: string[][] = [];
  for (const item of [...prefix, name, ...suffix]) {
    if (item?.type === "Redirect" && item.operator.startsWith("&>")) commands.push([]);
    else commands.at(-1)?.push(...wordsOf([item]));
  }
  return commands.filter((words) => words.length > 0);
}

function noteCommand(command: Command, line: ShellLine): void {
  const words = wordsOf([...command.prefix, command.name, ...command.suffix]);
  if (words.length > 0) line.commands.push(words);
  for (const other of posixCommandsIn(command)) {
    line.commands.push(other);
    line.plain = false;
  }
}

function note(node: SyntaxNode, line: ShellLine): void {
  const isPlain = node.type === "Redirect" ? onlyDiscards(node) : PLAIN_SYNTAX.has(node.type);
  if (!isPlain) line.plain = false;
  if (node.type === "Script" && node.errors?.length) line.complete = false;
  if (node.type === "Command") noteCommand(node, line);
  if (node.type === "HereDocBody") line.inputs.push(node.text);
  if (node.type === "HereString" && node.target) line.inputs.push(node.target.value);
}

/** Reads a command line as a shell would, to apply permission rules. It never runs anything. */
export function parseShell(text: string): ShellLine {
  const line: ShellLine = { commands: [], operands: [], inputs: [], plain: true, complete: true };
  const pending: { node: SyntaxNode; depth: number }[] = [{ node: parse(text), depth: 0 }];
  for (const { node, depth } of pending) {
    if (depth > MAX_DEPTH) {
      line.complete = false;
      break;
    }
    note(node, line);
    forEachChild(node, (child) => {
      const isProgram = node.type === "Command" && child === node.name;
      if (child.type === "Word" && !isProgram) line.operands.push(child.value);
      pending.push({ node: child, depth: depth + 1 });
    });
  }
  line.plain &&= line.complete;
  return line;
}

export function isShell(program: string): boolean {
  return /(^|\/)(ba|z|da)?sh$/.test(program);
}

/** The script in `bash -lc SCRIPT` and its relatives. */
export function shellScriptOf(words: readonly string[]): string | undefined {
  const [program = "", flag = "", script] = words;
  return isShell(program) && /^-[a-z]*c[a-z]*$/.test(flag) ? script : undefined;
}
