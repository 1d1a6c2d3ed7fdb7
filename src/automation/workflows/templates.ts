const PLACEHOLDER = /\{\{\s*(.*?)\s*\}\}/g;
const CONDITION =
  /^(?:\{\{\s*)?([\p{L}\p{N}_.-]+)(?:\s*\}\})?(?:\s+(==|!=|contains|lacks)\s+(?:"(.*)"|'(.*)'|(\S+)))?$/u;

export type Values = (name: string) => string;

export const namesIn = (template: string): string[] =>
  Array.from(template.matchAll(PLACEHOLDER), ([, name = ""]) => name);

/** One pass, so that a value which looks like a placeholder stays text. */
export const fill = (template: string, values: Values): string =>
  template.replace(PLACEHOLDER, (_, name: string) => values(name));

/** `NAME`, or `NAME ==|!=|contains|lacks TEXT`. Gives nothing for anything else. */
export function parseCondition(text: string): { name: string; holds(values: Values): boolean } | undefined {
  const [, name, operator, ...literals] = CONDITION.exec(text.trim()) ?? [];
  const literal = literals.find((one) => one !== undefined) ?? "";
  if (!name) return undefined;
  return {
    name,
    holds(values) {
      const value = values(name).trim();
      if (!operator) return value !== "" && value !== "false";
      if (operator === "==") return value === literal;
      if (operator === "!=") return value !== literal;
      return operator === "contains" ? value.includes(literal) : !value.includes(literal);
    },
  };
}
