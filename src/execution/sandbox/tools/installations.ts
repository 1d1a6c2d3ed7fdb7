import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import type { Environment } from "../../../core/environment.ts";
import { entriesOf, readTextIfPresent } from "../../../core/files.ts";
import { findExecutable, isExecutable, isInside } from "../../../core/paths.ts";
import { isWithin, SYSTEM_FOLDERS, type View, waysTo, wayTo } from "../files/view.ts";
import type { Grant, Link } from "../models.ts";

// A folder on PATH tells little about the one above it. Beside `bin` may be a program's libraries, or the
// credentials in ~/.cargo, or the projects in ~/go. So that folder is shown only when it looks like an installation.

const PROGRAM_FOLDERS = ["bin", "sbin", "libexec", "condabin"];
const SIGNS_OF_INSTALLATION = ["lib", "lib64", "libexec", "gems", "pkg/tool", "autoload.php"];
const PACKAGES = "/node_modules";
const SCRIPT = /\.([cm]?[jt]s|py)$/;
// The system's own programs are many, and need nothing but the system's folders.
const SYSTEM_PROGRAMS = /^(\/usr)?\/s?bin$/;

const isProject = (folder: string): boolean => existsSync(join(folder, ".git")) && !existsSync(join(folder, "libexec"));

/** Keys and histories are in hidden entries. Packages are the exception, since npm and pnpm link through theirs. */
function privateEntriesOf(folder: string): string[] {
  const hidden = folder.endsWith(PACKAGES) ? [] : entriesOf(folder).filter(({ name }) => name.startsWith("."));
  return hidden.filter((entry) => entry.isFile() || entry.name === ".git" || isProject(folder)).map(({ name }) => name);
}

/** The absolute paths in a script's first two lines: its interpreter, also where pip starts that through a shell. */
function interpretersOf(file: string): string[] {
  const start = Buffer.alloc(512);
  try {
    const descriptor = openSync(file, "r");
    readSync(descriptor, start);
    closeSync(descriptor);
  } catch {
    return [];
  }
  const [, direct, throughShell] =
    /^#! ?(\/\S+).*\n(?:'''exec' ["']?(\/[^"'\n]+?)["']? ")?/.exec(start.toString()) ?? [];
  return [direct ?? [], throughShell ?? []].flat();
}

/** Where the Python packages lie that were installed into this folder with `pip install -e`. */
function editablePackagesIn(installation: string): string[] {
  const versions = entriesOf(join(installation, "lib")).filter(({ name }) => name.startsWith("python"));
  return versions.flatMap(({ name }) => {
    const folder = join(installation, "lib", name, "site-packages");
    const pointers = entriesOf(folder).filter((entry) => /\.pth$|^__editable__.*\.py$/.test(entry.name));
    const text = pointers.map((entry) => readTextIfPresent(join(folder, entry.name))).join("\n");
    return text.match(/^\/.*$|(?<=^MAPPING.*: ')\/[^']+/gm) ?? [];
  });
}

function packageOf(script: string, home: string): string {
  for (let folder = dirname(script); !isInside(folder, home); folder = dirname(folder)) {
    if (existsSync(join(folder, "package.json"))) return folder;
  }
  return dirname(script);
}

/** Collects what programs need in order to run: their installations, and the links on the way to those. */
export function createInstallations(home: string) {
  const shown = new Map<string, Grant>();
  const links: Link[] = [];
  const searched = new Set<string>();
  const shared = [join(home, ".local"), join(home, ".local", "share"), "/tmp"];
  const holdsOtherThings = (folder: string): boolean => isInside(folder, home) || shared.includes(folder);
  const isInstallation = (folder: string): boolean =>
    !holdsOtherThings(folder) &&
    !isProject(folder) &&
    SIGNS_OF_INSTALLATION.some((one) => existsSync(join(folder, one)));

  /** A file, or a folder without its private entries. */
  function show(path: string): void {
    const way = wayTo(path);
    links.push(...(way?.links ?? []));
    if (!way || shown.has(way.real) || holdsOtherThings(way.real) || isWithin(SYSTEM_FOLDERS, way.real)) return;
    const except = privateEntriesOf(way.real);
    shown.set(way.real, { path: way.real, access: "read", except });
  }

  function installationAround(folder: string): string | undefined {
    const packages = `${folder}/`.indexOf(`${PACKAGES}/`);
    if (packages >= 0) return folder.slice(0, packages + PACKAGES.length);
    const above = dirname(folder);
    if (basename(folder) === "shims") return above;
    if (PROGRAM_FOLDERS.includes(basename(folder)) && isInstallation(above)) return above;
    const isUnpacked = shared.slice(0, 2).some((place) => isInside(place, above)) && basename(folder) !== "bin";
    return isUnpacked || isInstallation(folder) ? folder : undefined;
  }

  const addEditablePackages = (folder: string): void => editablePackagesIn(folder).forEach(show);

  /** A virtualenv has only its packages. The rest is in the installation that it was made from. */
  function showInstallation(folder: string): void {
    if (shown.has(folder)) return;
    show(folder);
    addEditablePackages(folder);
    const base = /^home *= *(\/.*)$/m.exec(readTextIfPresent(join(folder, "pyvenv.cfg")) ?? "")?.[1];
    if (base) addFolder(base);
  }

  function addProgram(path: string): void {
    const way = wayTo(path);
    if (!way) return;
    links.push(...way.links);
    if (isWithin(SYSTEM_FOLDERS, way.real) || searched.has(way.real)) return;
    searched.add(way.real);
    const installation = installationAround(dirname(way.real));
    // `npm link` leaves a package where it is.
    const linkedPackage = way.links.find((link) => link.path.includes(`${PACKAGES}/`) && !link.path.includes("/.bin/"));
    if (linkedPackage) show(linkedPackage.path);
    if (installation) showInstallation(installation);
    show(way.real);
    if (statSync(way.real).isFile()) interpretersOf(way.real).forEach(addProgram);
  }

  /** A folder of programs, as on PATH. */
  function addFolder(path: string): void {
    const way = wayTo(path);
    links.push(...(way?.links ?? []));
    if (!way || searched.has(way.real) || holdsOtherThings(way.real) || SYSTEM_PROGRAMS.test(way.real)) return;
    searched.add(way.real);
    const installation = installationAround(way.real);
    if (installation) showInstallation(installation);
    show(way.real);
    for (const entry of entriesOf(way.real)) {
      const file = join(way.real, entry.name);
      if (entry.isSymbolicLink() && isExecutable(file)) addProgram(file);
      else if (entry.isFile() && !installation) interpretersOf(file).forEach(addProgram);
    }
  }

  return {
    addProgram,
    addEditablePackages,
    /** A folder of libraries, or a file, that a variable or a setting names. */
    addPath: show,
    addSearchPath: (searchPath = ""): void => searchPath.split(delimiter).filter(isAbsolute).forEach(addFolder),
    /** The program, and the files that its arguments name. A script comes with its package. */
    addCommand([program = "", ...args]: readonly string[], { PATH }: Environment): void {
      const found = findExecutable(program, PATH);
      if (found) addProgram(found);
      for (const { real, links: toFile } of waysTo([found ?? "", ...args].filter(isAbsolute))) {
        links.push(...toFile);
        if (SCRIPT.test(real)) show(installationAround(dirname(real)) ?? packageOf(real, home));
        show(real);
      }
    },
    found: (): View => ({ grants: [...shown.values()], links }),
  };
}
