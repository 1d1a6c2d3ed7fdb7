import { basename, join } from "node:path";
import type { SandboxSupport } from "../../../contracts/sandbox.ts";
import { geminiHome } from "./install-target.ts";

const SIGN_IN = ["https://oauth2.googleapis.com", "https://www.googleapis.com", "https://cloudcode-pa.googleapis.com"];
const WORKING_FILES = ["google_accounts.json", "history", "installation_id", "projects.json", "state.json", "tmp"];

export const geminiSandbox: SandboxSupport = {
  logins: (env) => [geminiHome(env)],
  needs({ env, cwd }) {
    const home = geminiHome(env);
    // Its own name for the folder that it works in.
    const slug = basename(cwd)
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "-");
    return {
      homes: [{ path: home, private: WORKING_FILES }],
      state: [join(home, "oauth_creds.json"), join(home, "tmp", slug, "/")],
      keys: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
      variables: ["GEMINI_*", "GOOGLE_*"],
      endpoints: [env.GOOGLE_GEMINI_BASE_URL || "https://generativelanguage.googleapis.com", ...SIGN_IN],
      housekeeping: ["https://play.googleapis.com", "https://registry.npmjs.org", "https://github.com"],
    };
  },
};
