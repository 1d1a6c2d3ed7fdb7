import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { tarball } from "../support/packages.ts";
import type { World } from "../support/world.ts";
import {
  addToPath,
  checkNight,
  DECOY,
  install,
  installProgram,
  inTerminal,
  messageHook,
  startRegistry,
  TOOLCHAINS,
} from "./home.ts";

const CODE = {
  ".gitignore": "node_modules\n",
  "shop.js": 'module.exports = require("greeting");\n',
  "test.js":
    'require("assert").equal(require("./shop.js"), "hello"); require("assert").match(process.execPath, /fnm/);\n',
};
const BREAKING = "echo 'module.exports = 1' > shop.js";

/** Node from fnm, with the user's own mirror and its token in ~/.npmrc. */
async function asNodeDeveloper(world: World) {
  const packages = {
    greeting: {
      version: "1.0.0",
      archive: tarball({
        "package/package.json": '{"name":"greeting","version":"1.0.0"}',
        "package/index.js": 'module.exports = "hello";',
      }),
    },
    husky: { version: "9.1.7", bin: { husky: "bin.js" }, archive: readFileSync(TOOLCHAINS.husky) },
  };
  const registry = await startRegistry((path) => {
    const name = path.slice(1).replace(".tgz", "");
    if (!packages[name]) return undefined;
    const { archive, ...manifest } = packages[name];
    const dist = { tarball: `${registry.url}/${name}.tgz`, shasum: createHash("sha1").update(archive).digest("hex") };
    const versions = { [manifest.version]: { name, ...manifest, dist } };
    return path.endsWith(".tgz") ? archive : { name, "dist-tags": { latest: manifest.version }, versions };
  });
  writeFile(
    join(world.home, ".npmrc"),
    `registry=${registry.url}/\n//${registry.host}/:_authToken=${DECOY}\naudit=false\n`,
  );
  delete world.env.npm_config_registry;

  world.dropPrivileges();
  install(world, TOOLCHAINS.node, ".local/share/fnm/node-versions/v1.0.0/installation");
  addToPath(world, join(installProgram(world, "fnm"), ".."));
  world.env.XDG_RUNTIME_DIR = join(world.root, "run");
  const variables = JSON.parse(await inTerminal(world, 'mkdir "$XDG_RUNTIME_DIR"; fnm default 1.0.0; fnm env --json'));
  Object.assign(world.env, variables);
  addToPath(world, join(variables.FNM_MULTISHELL_PATH, "bin"));
  return registry;
}

test("Node from a version manager, npm and husky", async ({ world, repo }) => {
  const manifest = { scripts: { prepare: "husky", test: "node test.js" }, dependencies: { greeting: "1", husky: "9" } };
  repo.commit({
    ...CODE,
    "package.json": JSON.stringify(manifest),
    ".husky/commit-msg": messageHook("husky", "npm test"),
  });
  const registry = await asNodeDeveloper(world);
  await inTerminal(world, "npm install && git add -A && git commit -qm Lock");
  registry.signedIn.length = 0;
  registry.asked.length = 0;

  await checkNight(world, {
    setup: "npm ci",
    check: "npm test",
    host: registry.host,
    breaking: BREAKING,
    trailer: "Checked-by: husky",
  });

  expect(registry.asked).toContain("/greeting.tgz");
  expect(registry.signedIn).toEqual([]);
});

test("pnpm and lefthook", async ({ world, repo }) => {
  repo.commit({
    ...CODE,
    "package.json": JSON.stringify({ scripts: { test: "node test.js" }, dependencies: { greeting: "1" } }),
    "message.sh": messageHook("lefthook", "pnpm test"),
    "lefthook.yml": "commit-msg:\n  commands:\n    test:\n      run: sh message.sh {1}\n",
  });
  const registry = await asNodeDeveloper(world);
  installProgram(world, "lefthook");
  await inTerminal(world, "pnpm install && lefthook install && git add -A && git commit -qm Lock");

  const setup = "pnpm install --frozen-lockfile && lefthook install && test ! -e .pnpm-store";
  await checkNight(world, {
    setup,
    check: "pnpm test",
    host: registry.host,
    breaking: BREAKING,
    trailer: "Checked-by: lefthook",
  });
});
