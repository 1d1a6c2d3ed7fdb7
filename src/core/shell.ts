export interface ShellLine {
  /** Each simple command as its unquoted words, including those inside substitutions. */
  commands: string[][];
  /** False when the words do not tell all that will happen: a variable, substitution, or redirection to a file. */
  plain: boolean;
}

const TOKEN =
  /(?<discard>(?:[12]?>&[12]|[12&]?>\s*\/dev\/null)(?=$|[\s;|&]))|'(?<single>[^']*)'|"(?<double>(?:[^"\\]|\\[\s\S])*)"|\\(?<escaped>[\s\S])|(?<separator>[;&|\n()`])|(?<redirect>[<>])|(?<space>[ \t]+)|(?<other>[\s\S])/g;

/** Reads a command line just far enough to apply permission rules. It never runs anything. */
export function parseShell(line: string): ShellLine {
  const commands: string[][] = [];
  let words: string[] = [];
  let word: string | undefined;
  let plain = true;

  const endWord = (): void => {
    if (word !== undefined) words.push(word);
    word = undefined;
  };
  const endCommand = (): void => {
    endWord();
    if (words.length > 0) commands.push(words);
    words = [];
  };

  for (const { groups = {} } of line.matchAll(TOKEN)) {
    const { single, double, escaped, separator, redirect, other } = groups;
    if (separator !== undefined) {
      if ("()`".includes(separator)) plain = false;
      endCommand();
    } else if (double !== undefined) {
      const unescaped = double.replace(/\\[\s\S]/g, "");
      if (/\$[\w({@*#?!$-]|`/.test(unescaped)) plain = false;
      if (/\$\(|`/.test(unescaped)) commands.push(...parseShell(double).commands);
      word = (word ?? "") + double.replace(/\\([$`"\\])/g, "$1");
    } else if (escaped !== "\n") {
      const piece = single ?? escaped ?? other;
      // An unmatched quote, an expansion or a comment would make the shell read the rest differently.
      if (redirect !== undefined || (other !== undefined && /["'$#{]/.test(other))) plain = false;
      if (piece === undefined) endWord();
      else word = (word ?? "") + piece;
    }
  }
  endCommand();
  return { commands, plain };
}

/** The script in `bash -lc SCRIPT` and its relatives. */
export function shellScriptOf(words: readonly string[]): string | undefined {
  const [program = "", flag = "", script] = words;
  return /(^|\/)(ba|z|da)?sh$/.test(program) && /^-[a-z]*c[a-z]*$/.test(flag) ? script : undefined;
}
