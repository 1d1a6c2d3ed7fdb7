import { posix } from "node:path";
import picomatch from "picomatch";
import type defaults from "../../architecture/module-budgets.json";
import { type Import, type Module, readModule, type Tree } from "./source.ts";

export interface Violation {
  rule: string;
  file: string;
  detail: string;
}

export type Budgets = Omit<typeof defaults, "exceptions"> & {
  exceptions: { rule: string; file: string; owner?: string; removalGate?: string }[];
};

type Problem = [rule: string, detail: string];
type Directions = Record<string, string[] | undefined>;

/** A path's top folder under `root` (none for a file directly in it), and the rest. */
function locate(root: string, path: string) {
  if (!path.startsWith(`${root}/`)) return undefined;
  const [first = "", ...rest] = path.slice(root.length + 1).split("/");
  return rest.length > 0 ? { folder: first, inner: rest.join("/") } : { folder: undefined, inner: first };
}

function backEndImport({ backEnd }: Budgets, from: string, { target, isLocal }: Import): Problem[] {
  const source = locate(backEnd.root, from);
  if (!source || !target || target === "package.json") return [];
  if (!isLocal) {
    const packages = (backEnd.packages as Directions)[source.folder ?? ""];
    return packages && !target.startsWith("node:") && !packages.includes(target) ? [["forbidden-import", target]] : [];
  }
  const goal = locate(backEnd.root, target);
  if (!goal?.folder) return [["forbidden-import", target]];
  if (goal.folder === source.folder) return [];
  if (!source.folder && (backEnd.dispatch as Directions)[source.inner]?.includes(`${goal.folder}/${goal.inner}`))
    return [];
  const allowed = source.folder ? ((backEnd.mayImport as Directions)[source.folder] ?? []) : ["*"];
  if (!allowed.includes("*") && !allowed.includes(goal.folder)) return [["forbidden-import", target]];
  return goal.inner === backEnd.entry || backEnd.importedByModule.includes(goal.folder)
    ? []
    : [["deep-import", target]];
}

function frontEndImport(
  { frontEnd, backEnd }: Budgets,
  from: string,
  { target, isLocal, typeOnly }: Import,
): Problem[] {
  const source = locate(frontEnd.root, from);
  if (!source || !target || !isLocal) return [];
  const goal = locate(frontEnd.root, target);
  if (!goal) {
    const context = locate(backEnd.root, target);
    const isPublic = context?.inner === backEnd.entry || backEnd.importedByModule.includes(context?.folder ?? "");
    if (frontEnd.sharedWithBackEnd.includes(target)) return [];
    return typeOnly && isPublic ? [] : [["layer", `${target}: only public back-end types may be imported`]];
  }
  if (!source.folder) return [];
  const sameSlice = source.inner.split("/")[0] === goal.inner.split("/")[0];
  const allowed =
    goal.folder === source.folder
      ? sameSlice || !frontEnd.isolated.includes(source.folder)
      : (frontEnd.mayImport as Directions)[source.folder]?.includes(goal.folder ?? "");
  return allowed ? [] : [["layer", target]];
}

function placement(budgets: Budgets, path: string): Problem[] {
  const misplaced = [budgets.backEnd, budgets.frontEnd].some(({ root, rootFiles, mayImport }) => {
    const place = locate(root, path);
    return place && (place.folder ? !Object.hasOwn(mayImport, place.folder) : !rootFiles.includes(place.inner));
  });
  const generic = path
    .split("/")
    .find((name) => budgets.genericNames.includes(name.split(".")[0]?.split("-").at(-1) ?? ""));
  return [
    ...(misplaced ? [["unknown-folder", posix.dirname(path)] as Problem] : []),
    ...(generic ? [["generic-name", generic] as Problem] : []),
  ];
}

function sizes(budgets: Budgets, { path, lines, units, routes }: Module): Problem[] {
  const limit = budgets.fileLines.find(({ files }) => picomatch(files)(path))?.max ?? Infinity;
  const unitLimits = { function: budgets.functionLines, class: budgets.classLines };
  // A React component is one function, and has the budget of its file.
  const long = locate(budgets.backEnd.root, path) ? units.filter((unit) => unit.lines > unitLimits[unit.kind]) : [];
  return [
    ...(lines > limit ? [`${lines} lines, over ${limit}`] : []),
    ...long.map((unit) => `the ${unit.kind} at line ${unit.line} has ${unit.lines} lines`),
    ...(routes > budgets.routesPerRouter ? [`${routes} routes`] : []),
  ].map((detail) => ["size", detail]);
}

/** One violation for each import that closes a circle. */
function cycles(modules: Module[]): Violation[] {
  const imports = new Map(modules.map(({ path, imports }) => [path, imports.flatMap(({ target }) => target ?? [])]));
  const found = [] as Violation[];
  const finished = new Set<string>();
  function visit(path: string, trail: string[]) {
    if (trail.includes(path))
      found.push({ rule: "cycle", file: path, detail: trail.slice(trail.indexOf(path)).join(" → ") });
    if (trail.includes(path) || finished.has(path)) return;
    for (const target of new Set(imports.get(path))) visit(target, [...trail, path]);
    finished.add(path);
  }
  for (const path of imports.keys()) visit(path, []);
  return found;
}

export function checkArchitecture(tree: Tree, budgets: Budgets): Violation[] {
  const modules = Object.keys(tree).map((path) => readModule(tree, path));
  const found = modules.flatMap((module): Violation[] => {
    const { path, imports, syntaxError } = module;
    const problems: Problem[] = [
      ...(syntaxError ? [["syntax", syntaxError] as Problem] : []),
      ...imports.flatMap(({ target }): Problem[] =>
        target === null ? [["computed-import", "its target is not a literal"]] : [],
      ),
      ...imports.flatMap((one) => [...backEndImport(budgets, path, one), ...frontEndImport(budgets, path, one)]),
      ...placement(budgets, path),
      ...sizes(budgets, module),
    ];
    return problems.map(([rule, detail]) => ({ rule, file: path, detail }));
  });
  found.push(...cycles(modules));

  const covers = (a: { rule: string; file: string }) => (b: { rule: string; file: string }) =>
    a.rule === b.rule && a.file === b.file;
  const aboutExceptions = budgets.exceptions.flatMap((exception): Violation[] => {
    const { rule, file, owner, removalGate } = exception;
    if (!owner || !removalGate) return [{ rule: "incomplete-exception", file, detail: rule }];
    return found.some(covers(exception)) ? [] : [{ rule: "stale-exception", file, detail: rule }];
  });
  return [...found.filter((violation) => !budgets.exceptions.some(covers(violation))), ...aboutExceptions];
}
