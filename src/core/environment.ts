export type Environment = Record<string, string>;

const NEUTRAL = /^(PATH|HOME|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LC_\w+|XDG_\w+|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))$/;
// These differ between two terminals of one user, or tie git to the caller's repository.
const CALLER_SPECIFIC =
  /^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)|GIGALOOM_(RUN_TOKEN|PROCESS|TERMINAL|WORKER_TOKEN))$/;

export function pickEnvironment(env: NodeJS.ProcessEnv, keep: (name: string) => boolean): Environment {
  const picked: Environment = {};
  for (const [name, value] of Object.entries(env)) if (value !== undefined && keep(name)) picked[name] = value;
  return picked;
}

/** Enough to find programs and the user's git settings, and no credentials. */
export function minimalEnvironment(env: NodeJS.ProcessEnv): Environment {
  return pickEnvironment(env, (name) => NEUTRAL.test(name));
}

/** A caller's environment as it should reach an agent that works in another folder. */
export function portableEnvironment(env: NodeJS.ProcessEnv): Environment {
  return pickEnvironment(env, (name) => !CALLER_SPECIFIC.test(name));
}
