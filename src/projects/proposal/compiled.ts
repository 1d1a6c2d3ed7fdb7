import { type Folder, holdsFiles, ignoring, inTurn, isPlainWord, type Proposal, words } from "./folder.ts";

// Cargo, Go, Maven and Gradle download what they need as they build, so they have no set-up.

const MAVEN_CENTRAL = ["repo.maven.apache.org", "repo1.maven.org"];
const GRADLE_FILES = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

export function proposeForCargo(folder: Folder): Proposal | undefined {
  if (!folder.has("Cargo.toml")) return undefined;
  // Where the root is a package too, Cargo would test only that.
  const isWorkspace = /^\s*\[workspace[\].]/m.test(folder.read("Cargo.toml"));
  return {
    checks: [words("cargo test", isWorkspace && "--workspace")],
    hosts: ["index.crates.io", "static.crates.io"],
  };
}

/** `go test` also builds the packages that have no tests, and runs the part of `go vet` that is never wrong. */
export function proposeForGo(folder: Folder): Proposal | undefined {
  const used = Array.from(
    folder.read("go.work").matchAll(/^\s*(?:use\s+)?\.\/(\S+?)\/?\s*$/gm),
    ([, path = ""]) => path,
  );
  const modules = [...(folder.has("go.mod") ? ["."] : []), ...used.filter(isPlainWord).map((path) => `./${path}`)];
  if (modules.length === 0) return undefined;
  return {
    checks: [words("go test", ...modules.map((path) => `${path}/...`))],
    hosts: ["proxy.golang.org", "sum.golang.org"],
  };
}

/** A wrapper that was committed on Windows cannot be started by itself. */
function wrapperOr(folder: Folder, wrapper: string, program: string): string {
  if (!folder.isTracked(wrapper)) return program;
  return folder.isProgram(wrapper) ? `./${wrapper}` : `bash ${wrapper}`;
}

/** Only `test`, since later phases often sign or publish. */
export function proposeForJava(folder: Folder): Proposal | undefined {
  const isGradle = GRADLE_FILES.some(folder.has);
  const prefersGradle = isGradle && folder.isTracked("gradlew") && !folder.isTracked("mvnw");
  if (folder.has("pom.xml") && !prefersGradle) {
    return { checks: [`${wrapperOr(folder, "mvnw", "mvn")} --batch-mode test`], hosts: MAVEN_CENTRAL };
  }
  if (!isGradle) return undefined;
  const google = GRADLE_FILES.some((path) => /\bgoogle\s*[({]/.test(folder.read(path))) ? ["dl.google.com"] : [];
  return {
    // A daemon would outlive the worktree.
    checks: [`${wrapperOr(folder, "gradlew", "gradle")} --no-daemon test`],
    hosts: [...MAVEN_CENTRAL, "plugins.gradle.org", "plugins-artifacts.gradle.org", ...google],
  };
}

export function proposeForCMake(folder: Folder): Proposal | undefined {
  const lists = folder.read("CMakeLists.txt").replace(/#.*/g, "");
  const isBuiltByAnother = ["pyproject.toml", "setup.py", "package.json", "Cargo.toml"].some((path) =>
    /scikit.build|\bcmake/i.test(folder.read(path)),
  );
  if (!lists.trim() || isBuiltByAnother) return undefined;
  const build = holdsFiles(folder, "build") ? "cmake-build" : "build";
  const testsOff =
    /\boption\s*\(\s*((?:\w+_)?(?:(?:BUILD|ENABLE|WITH)_(?:UNIT_?)?TEST(?:S|ING)?))\s+"[^"]*"\s*(?:OFF\s*)?\)/gi;
  const options = Array.from(lists.matchAll(testsOff), ([, name]) => `-D${name}=ON`);
  const hasTests = /\benable_testing\b|\binclude\s*\(\s*CTest\b/i.test(lists);
  const configure = words("cmake -B", build, ...options);
  return {
    setup: inTurn(configure, ignoring(folder, build)),
    // It is configured again, since only then does a glob see a new file.
    checks: [
      inTurn(configure, `cmake --build ${build} -j 4`, hasTests && `ctest --test-dir ${build} --output-on-failure`),
    ],
  };
}

/** The default target is run only as a last resort, since it may do anything. */
export function proposeForMake(folder: Folder): Proposal | undefined {
  const makefile = ["GNUmakefile", "makefile", "Makefile"].map(folder.read).find(Boolean);
  if (!makefile) return undefined;
  const rules = Array.from(makefile.matchAll(/^(\w[\w .-]*)::?(?![:=])(.*)/gm));
  const needs = new Map(
    rules.flatMap(([, targets = "", rest = ""]) =>
      targets.split(" ").map((name) => [name, rest.split(/\s+/)] as const),
    ),
  );
  const build = ["all", "build"].find((name) => needs.has(name));
  const test = ["test", "check", "tests"].find((name) => needs.has(name));
  const targets = [test && needs.get(test)?.includes(build ?? "-") ? undefined : build, test];
  const compiles = folder.files.some((path) => /\.(c|cc|cpp|cxx)$/.test(path));
  return { checks: targets.flatMap((name) => (name ? `make ${name}` : [])), lastResort: compiles ? ["make"] : [] };
}
