import { isDeepStrictEqual } from "node:util";
import { type ProjectConfig, SETUP_INPUTS } from "../../contracts/settings.ts";
import { pickEnvironment } from "../../core/environment.ts";
import { sha256 } from "../../core/security.ts";
import type { Inputs, Recipe } from "../../projects/api.ts";
import type { SetupConditions } from "../context.ts";

/** These only tell one terminal or login from the next, so they may differ. */
const TERMINAL_SPECIFIC =
  /^(TERM\w*|COLORTERM|WINDOWID|WT_\w+|ITERM_\w+|KITTY_\w+|WEZTERM_\w+|ALACRITTY_\w+|VSCODE_\w+|TMUX\w*|STY|GPG_TTY|SSH_(TTY|CLIENT|CONNECTION)|XDG_SESSION_ID)$/;

export function inputsOf({ setup, setup_inputs }: ProjectConfig): Inputs {
  return { inputs: setup ? setup_inputs : [], isExact: !isDeepStrictEqual(setup_inputs, SETUP_INPUTS) };
}

/** What must be the same for another worktree's set-up to stand for a run's own. */
export function recipeOf({ env, settings, policy, userConfig }: SetupConditions): Recipe {
  const { setup } = policy.config;
  const variables = Object.entries(pickEnvironment(env, (name) => !TERMINAL_SPECIFIC.test(name))).sort();
  const confinement = [userConfig, policy.config].map(({ rules, sandbox }) => ({ rules, sandbox }));
  const profile = settings.permissions === "sandbox" ? confinement : settings.permissions;
  return { key: sha256(JSON.stringify([setup, profile, variables])), ...inputsOf(policy.config) };
}
