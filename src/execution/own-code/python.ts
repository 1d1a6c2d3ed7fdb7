import { existsSync, readFileSync, statSync } from "node:fs";
import { mkdir, symlink, writeFile } from "node:fs/promises";
import { delimiter, dirname, isAbsolute, join, relative } from "node:path";
import type { Environment } from "../../core/environment.ts";
import { entriesOf } from "../../core/files.ts";
import type { Places } from "./paths.ts";

const MODULE = "_gigaloom_worktree";
const MAX_SCRIPT_BYTES = 64 * 1024;

/** Runs as Python starts. An editable install is either an entry of `sys.path` or a finder, and this turns both. */
const REDIRECT = `
def moved(path):
    real = os.path.realpath(path)
    if not (real + "/").startswith(CHECKOUT + "/") or (real + "/").startswith(WORKTREE + "/"):
        return path
    folder = real
    while folder != CHECKOUT:
        if any(os.path.exists(os.path.join(folder, sign)) for sign in ("pyvenv.cfg", "conda-meta")):
            return path
        folder = os.path.dirname(folder)
    return WORKTREE + real[len(CHECKOUT):]

class WorktreeFinder:
    def __init__(self, finder):
        self.finder = finder

    def __getattr__(self, name):
        return getattr(self.finder, name)

    def find_spec(self, name, *more):
        from importlib.util import spec_from_file_location
        spec = self.finder.find_spec(name, *more)
        if not spec or not spec.has_location or moved(spec.origin) == spec.origin:
            return spec
        return spec_from_file_location(name, moved(spec.origin)) if os.path.exists(moved(spec.origin)) else None

def is_editable(finder):
    return "editable" in getattr(finder, "__module__", "") and not isinstance(finder, WorktreeFinder)

sys.path[:] = [moved(path) if path and os.path.exists(moved(path)) else path for path in sys.path]
sys.meta_path[:] = [WorktreeFinder(finder) if is_editable(finder) else finder for finder in sys.meta_path]
`;

/** Python loads only the first module of this name, so ours hands over to the next. */
const SITE_CUSTOMIZE = `import os, sys
import ${MODULE}
sys.path[:] = [path for path in sys.path if path != os.path.dirname(__file__)]
own = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = own
`;

function redirectModule({ checkout, worktree }: Places): string {
  return `import os, sys\nCHECKOUT = ${JSON.stringify(checkout)}\nWORKTREE = ${JSON.stringify(worktree)}\n${REDIRECT}`;
}

/** A folder for PYTHONPATH, with which any Python finds the worktree's code where it would find the checkout's. */
export async function writeStartUpHook(folder: string, places: Places): Promise<void> {
  await writeFile(join(folder, `${MODULE}.py`), redirectModule(places));
  await writeFile(join(folder, "sitecustomize.py"), SITE_CUSTOMIZE);
}

/** The entry of PATH that holds the caller's active virtualenv. */
export function activeVirtualenvBin({ PATH = "" }: Environment): string | undefined {
  const withPython = PATH.split(delimiter).find((folder) => isAbsolute(folder) && existsSync(join(folder, "python3")));
  return withPython && existsSync(join(dirname(withPython), "pyvenv.cfg")) ? withPython : undefined;
}

async function copyScripts(virtualenv: string, folder: string, layer: string): Promise<void> {
  await mkdir(join(folder, "bin"));
  for (const entry of entriesOf(join(virtualenv, "bin"))) {
    const source = join(virtualenv, "bin", entry.name);
    const target = join(folder, "bin", entry.name);
    if (/^(python|pypy)[\d.]*$/.test(entry.name)) await symlink(source, target);
    else if (entry.isFile() && statSync(source).size < MAX_SCRIPT_BYTES) {
      const text = readFileSync(source, "utf8");
      const script = text.replace(
        /^#!\/.*\/python[\d.]*$/m,
        `#!/bin/sh\n'''exec' "${layer}/bin/python" "$0" "$@"\n' '''`,
      );
      if (text.startsWith("#!")) await writeFile(target, script.replaceAll(virtualenv, layer), { mode: 0o755 });
    }
  }
}

/**
 * Fills `folder` with a virtualenv, later to be at `layer`, that borrows the user's packages. What is installed from
 * then on goes into it, so `pip install -e .` in a worktree cannot point the user's own virtualenv at that worktree.
 */
export async function writeLayer(virtualenv: string, folder: string, layer: string, places: Places): Promise<void> {
  await writeFile(join(folder, "pyvenv.cfg"), readFileSync(join(virtualenv, "pyvenv.cfg")));
  await copyScripts(virtualenv, folder, layer);
  for (const { name } of entriesOf(join(virtualenv, "lib"))) {
    const borrowed = join(virtualenv, "lib", name, "site-packages");
    if (!existsSync(borrowed)) continue;
    const packages = join(folder, relative(virtualenv, borrowed));
    await mkdir(packages, { recursive: true });
    await writeFile(join(packages, `${MODULE}.py`), redirectModule(places));
    // Python reads these files in order of name, and the layer's own packages must come first.
    await writeFile(
      join(packages, "~borrowed.pth"),
      `import site; site.addsitedir(${JSON.stringify(borrowed)}); import ${MODULE}\n`,
    );
  }
  await symlink("lib", join(folder, "lib64"));
}
