import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { ProjectConfig } from "../../../src/contracts/settings.ts";
import { proposedSettings } from "../../../src/projects/proposal/settings.ts";

const IGNORED = null;

function settingsFor(content) {
  const files = Object.keys(content).filter((path) => content[path] !== IGNORED);
  const folder = {
    files,
    isTracked: (path) => files.includes(path),
    has: (path) => path in content,
    isProgram: (path) => content[path].startsWith("#!"),
    read: (path) => content[path] ?? "",
  };
  return ProjectConfig.parse(parse(proposedSettings(folder)));
}

const node = (scripts, more = {}) => ({ "package.json": JSON.stringify({ scripts, devDependencies: {}, ...more }) });
const NO_LOCK = "npm install --no-package-lock";
const TESTS = { "tests/test_shop.py": "", ".gitignore": "/.venv/\r\nbuild\r\n" };
const PIP = "python3 -m venv .venv && .venv/bin/pip install";
const PYTEST = ".venv/bin/python -m pytest";
const POETRY = "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install";
const BUILD = "cmake --build build -j 4";

test.for([
  ["npm", { ...node({ test: "jest", lint: "eslint" }), "package-lock.json": "" }, "npm ci", "npm run lint", "npm test"],
  ["a lock file that git ignores", { ...node({ test: "jest" }), "package-lock.json": IGNORED }, NO_LOCK, "npm test"],
  [
    "a test script that runs the linter, under the manager that the manifest names",
    { ...node({ test: "pnpm lint && vitest", lint: "oxlint" }, { packageManager: "pnpm@10" }), "yarn.lock": "" },
    "pnpm install --no-lockfile",
    "pnpm test",
  ],
  ["Yarn 1", { ...node({ test: "jest" }), "yarn.lock": "" }, "yarn install --frozen-lockfile", "yarn test"],
  ["a later Yarn", { ...node({ test: "jest" }), "yarn.lock": "__metadata:" }, "yarn install --immutable", "yarn test"],
  [
    "scripts that watch or rewrite",
    node({ test: "jest --watch", "test:ci": "jest --watchAll=false", lint: "eslint --fix" }),
    NO_LOCK,
    "npm run test:ci",
  ],
  ["a runner that watches by default", node({ test: "ng test" }), NO_LOCK, "npm test -- --watch=false"],
  ["no tests", node({ test: 'echo "no test specified" && exit 1', build: "vite build" }), NO_LOCK, "npm run build"],
  [
    "tests of what is built",
    { ...node({ test: "mocha", build: "tsc" }), "test/a.js": 'require("../dist/a")' },
    NO_LOCK,
    "npm run build",
    "npm test",
  ],
  ["a workspace", node({}, { workspaces: ["*"] }), NO_LOCK, "npm test --workspaces --if-present"],
  [
    "uv",
    { ...TESTS, "uv.lock": 'name = "pytest"', "pyproject.toml": '[project]\n[dependency-groups]\nqa = ["pytest>8"]' },
    "uv sync --frozen --group qa",
    "uv run --no-sync python -m pytest",
  ],
  [
    "Poetry, with no package of its own",
    { ...TESTS, "pyproject.toml": '[tool.poetry]\nname = "shop"\n[tool.poetry.group.test.dependencies]\npytest = "*"' },
    `${POETRY} --no-root --with test`,
    "poetry run python -m pytest",
  ],
  [
    "a package with no lock file",
    { ...TESTS, "pyproject.toml": '[project.optional-dependencies]\ndocs = []\ndev = ["pytest"]' },
    `${PIP} -e '.[dev]' pytest`,
    PYTEST,
  ],
  ["setup.py", { ...TESTS, "setup.py": 'setup(extras_require={"tests": []})' }, `${PIP} -e '.[tests]' pytest`, PYTEST],
  [
    "requirements",
    { ...TESTS, "requirements.txt": "", "requirements-dev.txt": "", "requirements-docs.txt": "" },
    `${PIP} -r requirements.txt -r requirements-dev.txt pytest`,
    PYTEST,
  ],
  [
    "Django",
    { ...TESTS, "requirements.txt": "", "manage.py": "" },
    `${PIP} -r requirements.txt`,
    ".venv/bin/python manage.py test",
  ],
  [
    "Python with no tests",
    { "requirements.txt": "" },
    "python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/pip install -r requirements.txt",
    ".venv/bin/python -m compileall -q -x '/[.]|node_modules' .",
  ],
  ["a Cargo workspace", { "Cargo.toml": "[package]\n[workspace]" }, undefined, "cargo test --workspace"],
  ["Go beside a Makefile", { "go.mod": "", Makefile: "test:\r\n" }, undefined, "go test ./..."],
  ["a Go workspace", { "go.work": "use (\r\n\t./api\r\n\t./cli\r\n)" }, undefined, "go test ./api/... ./cli/..."],
  ["Maven", { "pom.xml": "", "build.gradle": "" }, undefined, "mvn --batch-mode test"],
  ["Maven's wrapper", { "pom.xml": "", mvnw: "#!/bin/sh" }, undefined, "./mvnw --batch-mode test"],
  ["a wrapper that is no program", { "build.gradle.kts": "", gradlew: "" }, undefined, "bash gradlew --no-daemon test"],
  [
    "CMake beside a Makefile, with tests that are off",
    {
      "CMakeLists.txt": 'option(SHOP_BUILD_TESTS "Tests" OFF)\nenable_testing()',
      Makefile: "test:",
      ".gitignore": "build/",
    },
    "cmake -B build -DSHOP_BUILD_TESTS=ON",
    `cmake -B build -DSHOP_BUILD_TESTS=ON && ${BUILD} && ctest --test-dir build --output-on-failure`,
  ],
  [
    "CMake with no tests",
    { "CMakeLists.txt": "project(shop) # enable_testing()" },
    "cmake -B build && echo '*' > build/.gitignore",
    `cmake -B build && ${BUILD}`,
  ],
  ["tests that do not build", { Makefile: "CC := cc\nall: shop\ntest:\n" }, undefined, "make all", "make test"],
  ["tests that do", { GNUmakefile: "build:\r\ncheck: build\r\n" }, undefined, "make check"],
  ["a Makefile with no known target", { Makefile: "shop: shop.c", "shop.c": "" }, undefined, "make"],
  ["a Makefile that a tool has made", { Makefile: IGNORED }, undefined],
  [
    "parts in folders",
    { "web/package.json": node({ test: "jest" })["package.json"], "api/go.mod": "", "$(id)/go.mod": "" },
    `(cd web && ${NO_LOCK})`,
    "cd web && npm test",
    "cd api && go test ./...",
  ],
  ["files that cannot be parsed", { "package.json": "{", "pyproject.toml": "[" }, undefined],
])("the proposal for %s", ([, files, setup, ...checks]) => {
  expect(settingsFor(files)).toMatchObject({ ...(setup && { setup }), checks, spare_worktrees: setup ? 1 : 0 });
});

test("the hosts that a toolchain downloads from are allowed, each once", () => {
  const { rules } = settingsFor({ ...node({}), ".npmrc": "@shop:registry=https://npm.example/a", "pom.xml": "" });

  expect(rules.map(({ pattern }) => pattern)).toEqual([
    "registry.npmjs.org",
    "npm.example",
    "repo.maven.apache.org",
    "repo1.maven.org",
  ]);
});
