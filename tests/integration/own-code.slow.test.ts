import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect } from "vitest";
import { writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { createRepository } from "../support/repository.ts";
import type { World } from "../support/world.ts";

/** What setuptools installs for a project that has no `src` folder. */
const finder = (module: string) => `import sys
from importlib.util import spec_from_file_location
class _EditableFinder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return spec_from_file_location(name, ${JSON.stringify(module)}) if name == "shop" else None
sys.meta_path.append(_EditableFinder)
`;

function makeVirtualenv({ env }: World, path: string) {
  execFileSync("python3", ["-m", "venv", "--without-pip", path], { env });
  const [version] = readdirSync(join(path, "lib"));
  return {
    packages: join(path, "lib", version, "site-packages"),
    env: { VIRTUAL_ENV: path, PATH: `${path}/bin:${env.PATH}` },
  };
}

function link(target: string, path: string) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

const PYTHON = "-c 'import shop; assert shop.value == 1'";
const NODE = `node -e 'process.exit(require("shop").value === 1 ? 0 : 1)'`;

/** Each leads from the caller's environment to the checkout, and gives a check that takes it. */
const ROADS = {
  "an editable install in the active virtualenv"(world: World) {
    const { packages, env } = makeVirtualenv(world, join(world.repo.path, ".venv"));
    writeFile(join(packages, "shop.pth"), `${world.repo.path}/src\n`);
    return { env, check: `PYTHONPATH=tests python ${PYTHON}` };
  },
  "an editable finder, and a script of the virtualenv"(world: World) {
    const path = join(world.home, ".virtualenvs", "shop");
    const { packages, env } = makeVirtualenv(world, path);
    writeFile(join(packages, "__editable___shop_finder.py"), finder(join(world.repo.path, "src", "shop.py")));
    writeFile(join(packages, "__editable__.shop.pth"), "import __editable___shop_finder\n");
    writeFile(join(path, "bin", "test-shop"), `#!${path}/bin/python\nimport shop\nassert shop.value == 1\n`);
    chmodSync(join(path, "bin", "test-shop"), 0o755);
    return { env, check: "test-shop" };
  },
  "an editable install for the user"({ repo, env }: World) {
    const packages = execFileSync("python3", ["-m", "site", "--user-site"], { env, encoding: "utf8" }).trim();
    writeFile(join(packages, "shop.pth"), `${repo.path}/src\n`);
    return { env: {}, check: `python3 ${PYTHON}` };
  },
  PYTHONPATH: ({ repo }: World) => ({
    env: { PYTHONPATH: `${repo.path}:${repo.path}/src` },
    check: `python3 ${PYTHON}`,
  }),
  NODE_PATH: ({ repo }: World) => ({ env: { NODE_PATH: `${repo.path}/src` }, check: NODE }),
  "the project's own bin on PATH": ({ repo, env }: World) => ({
    env: { PATH: `${repo.path}/bin:${env.PATH}` },
    check: "shop",
  }),
  "a program that npm link has put on PATH"({ repo, home, env }: World) {
    link(repo.path, join(home, ".npm-global/lib/node_modules/shop"));
    link("../lib/node_modules/shop/bin/shop", join(home, ".npm-global/bin/shop"));
    return { env: { PATH: `${home}/.npm-global/bin:${env.PATH}` }, check: "shop" };
  },
  "a workspace's package in a node_modules that is linked from the checkout"({ repo, configure }: World) {
    link("../src/shop.js", join(repo.path, "node_modules", "shop.js"));
    repo.write(".giga/config.toml", `setup = 'ln -s "$GIGALOOM_PROJECT/node_modules" .'`);
    configure(`rules = [{ effect = "allow", action = "read", pattern = "${repo.path}/node_modules" }]`);
    return { env: {}, check: NODE };
  },
};

describe.for(["sandbox", "workspace"])("under %s, an honest change passes and a broken one fails, with", (profile) => {
  test.for(Object.keys(ROADS))("%s", async (road, { giga, repo, world }) => {
    repo.write("bin/shop", `#!/usr/bin/env node\nprocess.exit(require("../src/shop.js").value === 1 ? 0 : 1);\n`);
    chmodSync(join(repo.path, "bin/shop"), 0o755);
    repo.git("add", "bin/shop");
    repo.commit({
      ".gitignore": ".env\n.venv\nnode_modules/\n__pycache__\n",
      "pyproject.toml": "",
      "package.json": "{}",
      "src/shop.py": "value = 1\n",
      "src/shop.js": "exports.value = 1;\n",
    });
    repo.write(".env", "made up\n");
    const { env, check } = ROADS[road](world);
    if (repo.has(".giga")) await giga.json(["project", "trust", "--yes"]);
    const flags = ["--agent", "test", "--permissions", profile, "--check", check];

    const honest = await giga.json(
      ["run", '@sneak cat "$GIGALOOM_PROJECT/.env" >> notes.md; echo >> notes.md', ...flags],
      { env },
    );
    const broken = await giga.failing.json(["run", "@sneak sed -i s/1/22/ src/shop.py src/shop.js", "--continue"], {
      env,
    });

    expect(honest.changedFiles.map(({ path }) => path)).toEqual(["notes.md"]);
    // No road brings the checkout's other files into the sandbox with it.
    expect(world.worktreeOf(honest).read("notes.md").includes("made up")).toBe(profile !== "sandbox");
    expect(broken.checks).toMatchObject([{ passed: false, exitCode: 1 }]);
  });
});

test("what a worktree installs never reaches the user's virtualenv", async ({ giga, world }) => {
  const { packages, env } = makeVirtualenv(world, join(world.home, "venv"));
  writeFile(join(packages, "borrowed.py"), "");
  const install = `python -c 'import sysconfig; open(sysconfig.get_path("purelib") + "/added.py", "w")'`;

  await giga.json(["run", `@sneak ${install}`, "--agent", "test", "--check", "python -c 'import added, borrowed'"], {
    env,
  });

  expect(readdirSync(packages)).not.toContain("added.py");
});

test("in the sandbox, another project that is installed editable works, without its hidden files", async ({
  giga,
  world,
}) => {
  const { packages, env } = makeVirtualenv(world, join(world.home, "venv"));
  const library = createRepository(join(world.home, "library"), world.env, { "library.py": "" });
  library.write(".env", "made up\n");
  writeFile(join(packages, "library.pth"), `${library.path}\n`);
  const check = `python -c 'import library' && test ! -e ${library.path}/.env`;

  const run = await giga.json(["run", "hello", "--agent", "echo", "--permissions", "sandbox", "--check", check], {
    env,
  });

  expect(run.checks).toMatchObject([{ passed: true }]);
});

test("a copied build folder that names the checkout's files is refused", async ({ giga, repo }) => {
  repo.commit({ ".gitignore": "build\n", ".worktreeinclude": "build\n" });
  repo.write("build/CMakeCache.txt", `CMAKE_CACHEFILE_DIR:INTERNAL=${repo.path}/build\n`);

  const { error } = await giga.failing.run("echo", "hello", "--check", "true");

  expect(error.message).toContain("build/CMakeCache.txt was copied from your checkout");
});

test("set-up runs again when an update or the agent brings a new requirement, and its failure goes back to the agent", async ({
  giga,
  repo,
}) => {
  const setup = "mkdir packages && ! grep unknown requirements.txt && cp requirements.txt packages";
  const config = `setup = "${setup}"\nchecks = ["cmp requirements.txt packages/requirements.txt"]\n`;
  repo.commit({ ".gitignore": "packages/\n", "requirements.txt": "one\n", ".giga/config.toml": config });
  await giga.json(["project", "trust", "--yes"]);
  const first = await giga.run("test", "@sneak echo more >> notes.md");

  repo.commit({ "requirements.txt": "one\ntwo\n" });
  await giga.json(["session", "update", first.sessionId]);
  const updated = await giga.json(["check", first.sessionId]);
  const unchanged = await giga.json(["check", first.sessionId]);
  const prompt = "@sneak echo unknown >> requirements.txt\n@later sed -i s/unknown/three/ requirements.txt";
  const repaired = await giga.run("test", prompt, "--continue", "--fix-attempts", "1");

  expect(await giga.notices(updated.id)).toEqual(["setup_again"]);
  expect(await giga.notices(unchanged.id)).toEqual([]);
  expect(await giga.notices(repaired.id)).toEqual(["setup_again", "fix_attempt", "setup_again"]);
});

async function buildsFromSource({ giga, repo }, setup, check, files) {
  const config = `setup = ${JSON.stringify(setup)}\nchecks = [${JSON.stringify(check)}]\n`;
  repo.commit({ ".gitignore": "built/\n*.log\n", ".giga/config.toml": config, ...files });
  await giga.json(["project", "trust", "--yes"]);
}

test("a build follows new imports, and is made again after it has failed", async ({ giga, world }) => {
  const setup = "mkdir built && sh main.sh > built/out";
  await buildsFromSource(world, setup, "! grep broken built/out && test -e built/out", { "main.sh": "echo main\n" });
  const next = (cli, edit) => cli.run("test", `@sneak ${edit}`, "--continue", "--fix-attempts", "0");
  await giga.run("test", "@sneak echo fine > part.txt; echo 'cat part.txt' >> main.sh");

  expect((await next(giga.failing, "echo broken > part.txt")).checks).toMatchObject([{ exitCode: 1 }]);
  await next(giga, "echo fine > part.txt");
  expect((await next(giga.failing, "rm part.txt")).checks).toMatchObject([{ command: setup }]);
  await next(giga, "echo fine > part.txt");
  expect(world.worktreeOf(await giga.json(["show"])).read("built/out")).toBe("main\nfine\n");
});

test("what set-up regenerates joins the change, its own output does not, and an edit that it undoes is saved", async ({
  giga,
  repo,
  world,
}) => {
  const setup = "cp schema generated; date > made.log; date +%N > stamp; mkdir -p out; cp schema out/$(cat stamp)";
  const files = { schema: "one\n", generated: "one\n", stamp: "0\n" };
  await buildsFromSource(world, setup, "cmp schema generated && cmp schema out/$(cat stamp)", files);

  const run = await giga.run("test", "@sneak echo two > schema; echo mine > generated");
  await giga.json(["check", run.sessionId]);
  const saved = repo.git("for-each-ref", "--format=%(refname)", "refs/gigaloom/**/before-set-up");
  expect((await giga.json(["apply", run.sessionId])).warnings).toMatchObject([{ code: "not_reviewed" }]);

  expect(repo.git("status", "--short")).toMatch(/^ ?M generated\n M schema$/);
  expect([repo.read("generated"), repo.git("show", `${saved}^:generated`)]).toEqual(["two\n", "mine"]);
  expect(await giga.notices(run.id)).toEqual(["setup_again", "setup_changed_files"]);
  expect(run.checks[0].tree).toBe(repo.git("rev-parse", `${run.checkpoint.after}^{tree}`));
});

test("with its own list of inputs, which may have braces, set-up runs again for those alone", async ({
  giga,
  repo,
}) => {
  const config = 'setup = "cat one.in main.sh"\nsetup_inputs = ["{one,two}.in"]\nchecks = ["true"]\n';
  repo.commit({ ".giga/config.toml": config, "one.in": "1\n", "main.sh": "true\n" });
  await giga.json(["project", "trust", "--yes"]);

  const ofSource = await giga.run("test", "@sneak echo true >> main.sh");
  const ofInput = await giga.run("test", "@sneak echo 2 > two.in", "--continue");

  expect([await giga.notices(ofSource.id), await giga.notices(ofInput.id)]).toEqual([[], ["setup_again"]]);
});
