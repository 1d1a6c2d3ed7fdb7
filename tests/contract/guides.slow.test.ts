import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { MADE_UP_KEY, quickAgentsPath } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { addRemote } from "../support/remotes.ts";
import { openShop } from "../support/shop.ts";
import { linesMissing, stepsOf, typeIn } from "../support/transcripts.ts";
import { GIGA } from "../support/world.ts";

const ROOT = join(import.meta.dirname, "../..");
// That one needs a forge and a reviewer. Its story is in tests/integration/following.slow.test.ts.
const GUIDES = readdirSync(join(ROOT, "docs/guides")).filter((name) => name !== "pull-requests.md");
const PAGES = ["README.md", ...GUIDES.map((name) => `docs/guides/${name}`)];

test.for(PAGES)("the commands in %s print what it shows", { timeout: 400_000 }, async (page, { world }) => {
  const shop = openShop(world);
  addRemote({ ...world, repo: shop });
  shop.git("fetch", "--quiet", "origin");
  symlinkSync(GIGA, join(world.home, "giga"));
  const env = {
    ...world.env,
    PATH: `${world.home}:${quickAgentsPath(world.root)}:${world.env.PATH}`,
    WORK_KEY: MADE_UP_KEY,
  };
  const steps = stepsOf(readFileSync(join(ROOT, page), "utf8"));
  expect(steps).not.toEqual([]);

  for (const { command, shown } of steps) {
    const printed = await typeIn(command.replace("http://127.0.0.1:8000", world.model.url), { cwd: shop.path, env });

    expect.soft(linesMissing(shown, printed), `$ ${command}\n${printed}`).toEqual([]);
    expect.soft(printed.match(/^(error:|\? Fetch|note: The sandbox).*/gm) ?? [], command).toEqual([]);
  }
});
