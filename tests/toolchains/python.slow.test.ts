import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { expect } from "vitest";
import { writeFile } from "../support/agents.ts";
import { test } from "../support/fixtures.ts";
import { createRepository } from "../support/repository.ts";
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

const WHEEL = "greeting-1.0-py3-none-any.whl";
const PROJECT = '[project]\nname = "shop"\nversion = "1"\ndependencies = ["greeting"]\n';
const CODE = {
  ".gitignore": ".venv\n__pycache__\n*.egg-info\n",
  "tests/check.py": 'import shop\nassert shop.text == "hello"\n',
};

function startIndex() {
  const files = {
    "greeting.py": 'text = "hello"\n',
    "greeting-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: greeting\nVersion: 1.0\n",
    "greeting-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "greeting-1.0.dist-info/RECORD": "",
  };
  const wheel = zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
  const pages = { "/simple/greeting/": `<a href="/${WHEEL}">${WHEEL}</a>`, [`/${WHEEL}`]: Buffer.from(wheel) };
  return startRegistry((path) => pages[path]);
}

function activate(world: World, virtualenv: string): void {
  world.env.VIRTUAL_ENV = virtualenv;
  addToPath(world, join(virtualenv, "bin"));
}

/** Outside the sandbox nothing hides the checkout, and nothing keeps the user's virtualenv from being written. */
async function checkUnconfined(world: World, module: string): Promise<void> {
  const { giga, repo } = world;
  const flags = ["--permissions", "workspace"];
  await giga.run("test", "@sneak echo more >> notes.md", ...flags);
  const broken = await giga.failing.run("test", `@sneak echo 'text = 1' > ${module}`, ...flags);

  expect(broken.checks).toMatchObject([{ passed: false, exitCode: 1 }]);
  const used = await inTerminal(world, "cd /; python -c 'import shop; print(shop.__file__)'");
  expect(used.trim()).toBe(join(repo.path, module));
}

test("uv, with the checkout's virtualenv active", async ({ world, repo, giga }) => {
  const index = await startIndex();
  const module = "src/shop/__init__.py";
  repo.commit({
    ...CODE,
    "pyproject.toml": `${PROJECT}[build-system]\nrequires = ["uv_build"]\nbuild-backend = "uv_build"\n`,
    [module]: "from greeting import text\n",
  });
  const settings = `python-downloads = "never"\n[[index]]\nurl = "http://me:${DECOY}@${index.host}/simple"\ndefault = true\n`;
  writeFile(join(world.home, ".config/uv/uv.toml"), settings);
  world.dropPrivileges();
  addToPath(world, join(installProgram(world, "uv"), ".."));
  await inTerminal(world, "uv venv && uv pip install -e .");
  activate(world, join(repo.path, ".venv"));
  index.signedIn.length = 0;

  const setup = "uv venv && uv pip install -e .";
  await checkNight(world, {
    setup,
    check: "python tests/check.py",
    host: index.host,
    breaking: `echo 'text = 1' > ${module}`,
  });

  expect(index.signedIn).toEqual([]);
  const [honest] = (await giga.json(["task", "list"])).items;
  await giga.exec(["exec", honest.sessionId, "--", ".venv/bin/python", "tests/check.py"]);
  await checkUnconfined(world, module);
});

/** pre-commit as pipx installs it, and a hook whose source is then gone, so that only the installed copy can work. */
async function installPreCommit(world: World, python: string) {
  const hooks = createRepository(join(world.root, "hooks"), world.env, {});
  hooks.write("message.sh", messageHook("pre-commit", "python tests/check.py"));
  chmodSync(join(hooks.path, "message.sh"), 0o755);
  hooks.git("add", "message.sh");
  hooks.commit({
    ".pre-commit-hooks.yaml": "- {id: test, name: test, entry: message.sh, language: script, stages: [commit-msg]}\n",
  });
  const config = {
    default_install_hook_types: ["commit-msg"],
    repos: [{ repo: hooks.path, rev: hooks.git("rev-parse", "HEAD"), hooks: [{ id: "test" }] }],
  };
  world.repo.commit({ ".pre-commit-config.yaml": JSON.stringify(config) });

  const tool = join(world.home, ".local/pipx/venvs/pre-commit");
  const script = `#!${tool}/bin/python\nimport sys\nfrom pre_commit.main import main\nsys.exit(main())\n`;
  writeFile(join(tool, "bin/pre-commit"), script);
  chmodSync(join(tool, "bin/pre-commit"), 0o755);
  addToPath(world, join(world.home, ".local/bin"));
  await inTerminal(
    world,
    `${python} -m venv --without-pip --system-site-packages ${tool}
    mkdir -p ~/.local/bin && ln -s ${tool}/bin/pre-commit ~/.local/bin
    pre-commit install --install-hooks && rm -rf ${hooks.path}`,
  );
  expect(existsSync(hooks.path)).toBe(false);
}

test("a plain virtualenv with an editable install, pip and pre-commit", async ({ world, repo }) => {
  const index = await startIndex();
  const module = "shop/__init__.py";
  repo.commit({
    ...CODE,
    "pyproject.toml": `${PROJECT}[tool.setuptools]\npackages = ["shop"]\n`,
    [module]: "from greeting import text\n",
  });
  const settings = `[global]\nindex-url = http://me:${DECOY}@${index.host}/simple\ndisable-pip-version-check = true\n`;
  writeFile(join(world.home, ".config/pip/pip.conf"), settings);
  world.dropPrivileges();
  const python = join(install(world, TOOLCHAINS.python, ".pyenv/versions/3"), "bin/python");
  await installPreCommit(world, python);
  const pipInstall = "python -m pip install -q --no-build-isolation -e .";
  activate(world, join(world.home, ".virtualenvs/shop"));
  await inTerminal(world, `${python} -m venv --without-pip --system-site-packages "$VIRTUAL_ENV" && ${pipInstall}`);

  await checkNight(world, {
    setup: `${pipInstall} && pre-commit install`,
    check: "python tests/check.py",
    breaking: `echo 'text = 1' > ${module}`,
    trailer: "Checked-by: pre-commit",
  });

  await checkUnconfined(world, module);
});
