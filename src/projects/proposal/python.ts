import { parse } from "smol-toml";
import * as z from "zod";
import { type Folder, holdsFiles, ignoring, inTurn, isPlainWord, type Proposal, words } from "./folder.ts";

const Table = z.record(z.string(), z.unknown());
const PyProject = z.object({
  "build-system": Table.optional(),
  "dependency-groups": Table.optional(),
  project: z.looseObject({ name: z.string().optional(), "optional-dependencies": Table.optional() }).optional(),
  tool: z
    .looseObject({
      uv: Table.optional(),
      poetry: z.looseObject({ name: z.string().optional(), group: Table.optional() }).optional(),
    })
    .optional(),
});
type PyProject = z.infer<typeof PyProject>;

/** How a project's packages are installed, and the Python that then has them. */
interface Installation {
  setup: string;
  python: string;
}

interface Facts {
  folder: Folder;
  pyproject: PyProject;
  /** The dependency group, or else the extra, that has what the tests need. */
  group: string | undefined;
  extra: string | undefined;
  usesPytest: boolean;
}

const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/;
const TEST_SETS = ["test", "tests", "testing", "dev"];
const PYTEST_SETTINGS = ["pyproject.toml", "setup.cfg", "setup.py", "tox.ini"];
const REQUIREMENTS = /^(requirements\/[\w-]+|(tests?\/)?[\w-]*requirements[\w-]*)\.txt$/;
const COMPILE_ALL = "-m compileall -q -x '/[.]|node_modules' .";

function readPyProject(folder: Folder): PyProject {
  try {
    return PyProject.parse(parse(folder.read("pyproject.toml")));
  } catch {
    // The project's own tools will say what is wrong with it.
    return {};
  }
}

const namesPytest = (value: unknown): boolean => /(?<![\w.-])pytest/.test(JSON.stringify(value) ?? "");

/** Among named sets of packages, the one for tests. */
function testSetIn(sets: Record<string, unknown> = {}): string | undefined {
  const names = [...TEST_SETS, ...Object.keys(sets)].filter((name) => name in sets && isPlainWord(name));
  return names.find((name) => namesPytest(sets[name])) ?? names.find((name) => name.startsWith("test"));
}

function withUv({ folder, pyproject, group, extra, usesPytest }: Facts): Installation {
  const lock = folder.read("uv.lock");
  const sync = words(
    "uv sync",
    folder.isTracked("uv.lock") && "--frozen",
    pyproject.tool?.uv?.workspace !== undefined && "--all-packages",
    group && group !== "dev" && `--group ${group}`,
    extra && `--extra ${extra}`,
  );
  const hasPytest = lock ? lock.includes('name = "pytest"') : /["']pytest/.test(folder.read("pyproject.toml"));
  // Without --no-sync, a check could rewrite the lock file.
  return {
    setup: inTurn(sync, usesPytest && !hasPytest && "uv pip install pytest"),
    python: "uv run --no-sync python",
  };
}

function withPoetry({ folder, pyproject: { project, tool }, group, extra, usesPytest }: Facts): Installation {
  const poetry = tool?.poetry ?? {};
  const module = (project?.name ?? poetry.name ?? "").toLowerCase().replace(/[-.]/g, "_");
  const isPackage = [module, `src/${module}`].some((path) => holdsFiles(folder, path) || folder.has(`${path}.py`));
  const wanted = testSetIn(poetry.group) ?? group;
  const install = words(
    // Elsewhere, the virtualenv would outlive its worktree.
    "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install",
    !isPackage && !poetry.packages && "--no-root",
    wanted && `--with ${wanted}`,
    extra && `--extras ${extra}`,
  );
  const hasPytest = /^\s*pytest|["']pytest/m.test(folder.read("pyproject.toml"));
  const setup = inTurn(install, usesPytest && !hasPytest && "poetry run pip install pytest");
  return { setup, python: "poetry run python" };
}

/** The project's own, and those of its tests. */
function requirementFiles(folder: Folder): string[] {
  const files = folder.files.filter((path) => REQUIREMENTS.test(path));
  const own = files.find((path) => /^requirements(\/base)?\.txt$/.test(path));
  const ofTests = files.find((path) => /test/.test(path)) ?? files.find((path) => /dev|local/.test(path));
  return [own, ofTests].filter((path) => path !== undefined);
}

function withPip({ folder, pyproject, group, extra, usesPytest }: Facts): Installation {
  const files = requirementFiles(folder);
  // An application often has a [project] table, and yet cannot be built.
  const isPackage = folder.has("setup.py") || pyproject["build-system"] || (pyproject.project && files.length === 0);
  const packages = words(
    isPackage && (extra ? `-e '.[${extra}]'` : "-e ."),
    ...files.map((path) => `-r ${path}`),
    group && `--group ${group}`,
    usesPytest && "pytest",
  );
  const setup = inTurn(
    "python3 -m venv .venv",
    ignoring(folder, ".venv"),
    // The pip that comes with most Pythons knows no groups.
    group && ".venv/bin/pip install --upgrade pip",
    packages && `.venv/bin/pip install ${packages}`,
  );
  return { setup, python: ".venv/bin/python" };
}

function installationOf(facts: Facts): Installation {
  const { folder, pyproject } = facts;
  if (folder.has("uv.lock")) return withUv(facts);
  if (folder.has("poetry.lock") || pyproject.tool?.poetry) return withPoetry(facts);
  return pyproject.tool?.uv && pyproject.project ? withUv(facts) : withPip(facts);
}

/** The extras of a project that declares them in setup.py or setup.cfg, as far as their names can be seen. */
function olderExtra(folder: Folder): string | undefined {
  const [, declared = ""] = `${folder.read("setup.cfg")}\n${folder.read("setup.py")}`.split("extras_require");
  return TEST_SETS.find((name) => new RegExp(`["']${name}["']\\s*:|^${name}\\s*=`, "m").test(declared));
}

export function proposeForPython(folder: Folder): Proposal | undefined {
  const pyproject = readPyProject(folder);
  const isDjango = folder.has("manage.py");
  const isPytestNamed =
    ["pytest.ini", "conftest.py", "tests/conftest.py"].some(folder.has) ||
    [...PYTEST_SETTINGS, ...requirementFiles(folder)].some((path) => folder.read(path).includes("pytest"));
  const isDeclared = pyproject.project || pyproject.tool?.poetry || ["setup.py", "requirements.txt"].some(folder.has);
  if (!isDeclared && !isDjango && !isPytestNamed) return undefined;

  const hasTests = folder.files.some((path) => TEST_FILE.test(path));
  // pytest fails where it finds no test. It also runs those that were written for unittest.
  const usesPytest = hasTests && (isPytestNamed || !isDjango);
  const group = testSetIn(pyproject["dependency-groups"]);
  const extra = group ? undefined : (testSetIn(pyproject.project?.["optional-dependencies"]) ?? olderExtra(folder));
  const { setup, python } = installationOf({ folder, pyproject, group, extra, usesPytest });
  const test = usesPytest ? words("-m pytest", ...unseenTests(folder)) : isDjango && "manage.py test";
  return {
    setup,
    checks: test ? [`${python} ${test}`] : [],
    lastResort: [`${python} ${COMPILE_ALL}`],
    preview: isDjango ? `${python} manage.py runserver $PORT` : undefined,
    hosts: ["pypi.org", "files.pythonhosted.org"],
  };
}

/** By itself pytest does not look into a file called tests.py. */
function unseenTests({ files }: Folder): string[] {
  const tests = files.filter((path) => TEST_FILE.test(path));
  return tests.every((path) => /(^|\/)tests\.py$/.test(path)) ? tests.filter(isPlainWord) : [];
}
