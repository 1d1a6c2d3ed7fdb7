import { pickEnvironment } from "../../core/environment.ts";
import { sha256 } from "../../core/security.ts";
import type { SpareTerms } from "../../projects/api.ts";
import type { SetupConditions } from "../context.ts";

/** These only tell one terminal or login from the next, so they may differ. */
const TERMINAL_SPECIFIC =
  /^(TERM\w*|COLORTERM|WINDOWID|WT_\w+|ITERM_\w+|KITTY_\w+|WEZTERM_\w+|ALACRITTY_\w+|VSCODE_\w+|TMUX\w*|STY|GPG_TTY|SSH_(TTY|CLIENT|CONNECTION)|XDG_SESSION_ID)$/;

/** What must be the same for a spare's set-up to stand for a run's own. */
export function termsOf({ env, settings, policy, userConfig }: SetupConditions): SpareTerms {
  const { setup, setup_inputs } = policy.config;
  const variables = Object.entries(pickEnvironment(env, (name) => !TERMINAL_SPECIFIC.test(name))).sort();
  const confinement = [userConfig, policy.config].map(({ rules, sandbox }) => ({ rules, sandbox }));
  const profile = settings.permissions === "sandbox" ? confinement : settings.permissions;
  return { key: sha256(JSON.stringify([setup, profile, variables])), inputs: setup ? setup_inputs : [] };
}
