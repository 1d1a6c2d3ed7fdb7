/** Why a command could not do its work, as opposed to doing it and failing. */
export interface Cause {
  message: string;
  remedy: string;
}

export const inFull = ({ message, remedy }: Cause): string => `${message} ${remedy}`;

/** A remedy that ends in a command is followed by a new line, so that the command can be copied. */
export const joinRemedies = (remedies: readonly string[]): string =>
  remedies
    .map((remedy) => remedy + (remedy.endsWith(".") ? " " : "\n"))
    .join("")
    .trimEnd();

const COMMAND_NOT_FOUND = 127;

// As dash, BusyBox and bash begin a complaint: `/bin/sh: 1: `, `/bin/sh: ` and `/bin/sh: line 1: `.
const COMPLAINT = /^(?<shell>\/bin\/sh|sh): (?:(?:line )?\d+: )?(?<text>.*)$/gm;
const NOT_FOUND = /^(?<program>\S+): (?:command )?not found$/;
const BASH_SYNTAX = /^(Bad substitution|set: Illegal option -o pipefail|Syntax error: (?:"\("|redirection) unexpected)/;
const BASH_BUILTINS = new Set(["[[", "declare", "pushd", "popd", "shopt", "function"]);

const needsBash = (what: string): Cause => ({
  message: `Commands run in /bin/sh, which does not understand ${what}.`,
  remedy: "Write the command as `bash -c '…'`, or in plain sh.",
});

export function explainMissing(program: string): Cause {
  if (program === "source") {
    return {
      message: "Commands run in /bin/sh, which has no `source`.",
      remedy: "Write `. ./FILE` in its place, or `bash -c '…'`.",
    };
  }
  if (BASH_BUILTINS.has(program)) return needsBash(`\`${program}\``);
  if (program.includes("/")) {
    return {
      message: `There is no ${program} in the worktree, or the program on its #! line is missing.`,
      remedy: "Commit the file, or have the project's `setup` make it.",
    };
  }
  return {
    message: `\`${program}\` is not installed, or is not on this run's PATH.`,
    remedy: `Install \`${program}\`, or start the run from a terminal where it works.`,
  };
}

/**
 * Reads the shell's own complaints in a command's output. Our shell is always named `/bin/sh`. A complaint of another,
 * such as a package script's, counts only when it ended the command, since scripts also probe for optional programs.
 */
export function causeOfFailure(output: string, exitCode: number): Cause | undefined {
  for (const { groups: { shell, text = "" } = {} } of output.matchAll(COMPLAINT)) {
    if (shell !== "/bin/sh" && exitCode !== COMMAND_NOT_FOUND) continue;
    const program = NOT_FOUND.exec(text)?.groups?.program;
    if (program && (exitCode !== 0 || program === "source" || BASH_BUILTINS.has(program))) {
      return explainMissing(program);
    }
    if (BASH_SYNTAX.test(text)) return needsBash("this bash syntax");
  }
  return undefined;
}
