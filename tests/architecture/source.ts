import { readdirSync, readFileSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { parseSync, Visitor } from "oxc-parser";

/** File contents by their path from the repository's root. */
export type Tree = Record<string, string>;

export interface Import {
  /** A path from the root, or a package's name. Null when it is computed, and so cannot be checked. */
  target: string | null;
  isLocal: boolean;
  typeOnly: boolean;
}

export interface Module {
  path: string;
  lines: number;
  imports: Import[];
  units: { kind: "function" | "class"; line: number; lines: number }[];
  routes: number;
  syntaxError?: string;
}

export function readTree(root: string, folders: string[]): Tree {
  const files = folders.flatMap((folder) => readdirSync(join(root, folder), { recursive: true, withFileTypes: true }));
  const paths = files.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(root, path), readFileSync(path, "utf8")]));
}

const countLines = (text: string) => text.split("\n").length;

function resolveLocal(tree: Tree, from: string, specifier: string): string {
  const path = posix.join(posix.dirname(from), specifier.replace(/\?.*/, ""));
  const stem = path.replace(/\.js$/, "");
  return [path, `${stem}.ts`, `${stem}.tsx`, `${path}/index.ts`].find((candidate) => candidate in tree) ?? path;
}

/** Parses a file. Nothing is ever run. */
export function readModule(tree: Tree, path: string): Module {
  const text = tree[path] ?? "";
  const module: Module = { path, lines: countLines(text.replace(/\n$/, "")), imports: [], units: [], routes: 0 };
  if (!/\.[cm]?[jt]sx?$/.test(path)) return module;

  const add = (source: object | null | undefined, typeOnly = false) => {
    const specifier = source && "value" in source && typeof source.value === "string" ? source.value : null;
    const isLocal = specifier?.startsWith(".") ?? false;
    module.imports.push({
      target: specifier && isLocal ? resolveLocal(tree, path, specifier) : specifier,
      isLocal,
      typeOnly,
    });
  };
  const measure =
    (kind: "function" | "class") =>
    ({ start, end }: { start: number; end: number }) =>
      void module.units.push({
        kind,
        line: countLines(text.slice(0, start)),
        lines: countLines(text.slice(start, end)),
      });

  const { program, errors } = parseSync(path, text);
  module.syntaxError = errors[0]?.message;
  new Visitor({
    ImportDeclaration: (node) => add(node.source, node.importKind === "type"),
    ExportAllDeclaration: (node) => add(node.source, node.exportKind === "type"),
    ExportNamedDeclaration: (node) => void (node.source && add(node.source, node.exportKind === "type")),
    ImportExpression: (node) => add(node.source),
    TSImportType: (node) => add(node.source, true),
    CallExpression({ callee, arguments: [first] }) {
      if (callee.type === "Identifier" && callee.name === "require") add(first);
      if (callee.type === "Identifier" && callee.name === "route") module.routes += 1;
    },
    FunctionDeclaration: measure("function"),
    FunctionExpression: measure("function"),
    ArrowFunctionExpression: measure("function"),
    ClassDeclaration: measure("class"),
    ClassExpression: measure("class"),
  }).visit(program);
  return module;
}
