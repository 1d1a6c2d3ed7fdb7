import { join } from "node:path";
import ts from "typescript";

/** For each exported type: what it has, and which of its fields a program must supply. */
export type ExportedTypes = Record<string, { has: string[]; needs: string[] }>;

/** Programs make values of these. The other types they are only given. */
const MADE_BY_PROGRAMS =
  /^(RunRequest|Plugin|Harness|HarnessEvent|AgentConnection|AgentFacts|Capabilities|Catalog|InstallTarget|Package)$/;
const DISCRIMINANTS = ["type", "kind"];
const MAX_DEPTH = 12;

/** Reads what the package in `root` exports, as the compiler sees it. */
export function exportedTypes(root: string): ExportedTypes {
  const entry = join(root, "src/index.ts");
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const program = ts.createProgram([entry], ts.parseJsonConfigFileContent(config, ts.sys, root).options);
  const checker = program.getTypeChecker();
  const exported = checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))
    .map((alias) => {
      const symbol = checker.getAliasedSymbol(alias);
      const isType = symbol.flags & ts.SymbolFlags.Type;
      return {
        name: alias.name,
        type: isType ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol),
      };
    });
  const names = new Map(exported.map(({ name, type }) => [type, name]));
  const isOurs = ({ declarations = [] }: ts.Symbol) =>
    declarations.every((declaration) => !declaration.getSourceFile().fileName.includes("node_modules"));

  function labelOf(choice: ts.Type): string {
    const [field] = DISCRIMINANTS.flatMap((name) => choice.getProperty(name) ?? []);
    const value = field && checker.getTypeOfSymbol(field);
    return value?.isStringLiteral() ? `<${value.value}>` : "";
  }

  function describe(rootType: ts.Type, isMade: boolean) {
    const has = new Set<string>();
    const needs = new Set<string>();

    function walk(type: ts.Type, path: string, isSupplied: boolean, above: ts.Type[]): void {
      const into = (inner: ts.Type, step: string, supplied = isSupplied) =>
        walk(inner, path + step, supplied, [...above, type]);
      const name = above.length > 0 && names.get(type);
      if (name) return void has.add(`${path}: ${name}`);
      if (above.includes(type) || above.length > MAX_DEPTH) return void has.add(`${path}: …`);
      if (type.isUnion()) return type.types.forEach((choice) => void into(choice, labelOf(choice)));
      if (type.flags & (ts.TypeFlags.TypeVariable | ts.TypeFlags.Conditional)) return void has.add(`${path}: generic`);
      if (!(type.flags & ts.TypeFlags.StructuredType)) return void has.add(`${path}: ${checker.typeToString(type)}`);

      // A library's type, such as Array or Promise, is named and not spelled out.
      if (type.symbol && !type.symbol.name.startsWith("__") && !isOurs(type.symbol)) {
        has.add(`${path}: ${type.symbol.name}`);
        const [argument] = checker.getTypeArguments(type as ts.TypeReference);
        return argument && into(argument, "[]");
      }
      for (const signature of type.getCallSignatures()) {
        has.add(`${path}: function`);
        for (const [index, parameter] of signature.parameters.entries()) {
          const isRequired = !checker.isOptionalParameter(parameter.valueDeclaration as ts.ParameterDeclaration);
          if (isRequired && !isSupplied) needs.add(`${path}.(${index})`);
          into(checker.getTypeOfSymbol(parameter), `.(${index})`, !isSupplied);
        }
        into(signature.getReturnType(), ".()");
      }
      const values = type.getStringIndexType();
      if (values) into(values, "[]");
      for (const field of type.getProperties().filter(isOurs)) {
        const isOptional = field.flags & ts.SymbolFlags.Optional;
        if (isSupplied && !isOptional) needs.add(`${path}.${field.name}`);
        if (!isSupplied && !isOptional) has.add(`${path}.${field.name}: always there`);
        into(checker.getNonNullableType(checker.getTypeOfSymbol(field)), `.${field.name}`);
      }
    }
    walk(rootType, "", isMade, []);
    return { has: [...has], needs: [...needs] };
  }

  return Object.fromEntries(exported.map(({ name, type }) => [name, describe(type, MADE_BY_PROGRAMS.test(name))]));
}

/** What a program that compiled against `before` could miss in `after`. */
export function typeBreaks(before: ExportedTypes, after: ExportedTypes): string[] {
  return Object.entries(before).flatMap(([name, old]) => {
    const now = after[name];
    if (!now) return `${name} is gone`;
    // A field of something new, such as a new kind of event, is no demand on an old program.
    const hadParent = (path: string) =>
      old.has.some((fact) => fact.startsWith(path.slice(0, path.lastIndexOf(".") + 1)));
    return [
      ...old.has.filter((fact) => !now.has.includes(fact)).map((fact) => `${name} lost ${fact}`),
      ...now.needs
        .filter((path) => !old.needs.includes(path) && hadParent(path))
        .map((path) => `${name} now needs ${path}`),
    ];
  });
}
