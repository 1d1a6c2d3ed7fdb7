#!/usr/bin/env node
import { VERSION } from "./core/version.ts";

const PASSTHROUGH = ["codex", "claude", "gemini", "opencode"];

const [first = "", ...rest] = process.argv.slice(2);

// The two quickest paths load nothing that they do not need.
if ((first === "--version" || first === "-V") && rest.length === 0) {
  void import("node:fs")
    .then(({ writeFileSync }) => writeFileSync(1, `${VERSION}\n`))
    .catch(async (error) => (await import("./cli/terminal/stdout.ts")).leaveForOutput(error));
} else if (PASSTHROUGH.includes(first)) {
  void import("./cli/starting/passthrough.ts").then(({ passThrough }) => passThrough(first, rest));
} else {
  void import("./core/code-cache.ts").then(async ({ useCodeCache }) => {
    useCodeCache(`${import.meta.dirname}/chunks`);
    const { main } = await import("./cli/main.ts");
    await main(process.argv.slice(2));
  });
}
