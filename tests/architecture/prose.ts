import { type Node, parseSync, Visitor } from "oxc-parser";

/** Fields, calls and constructors whose strings reach a person as they are. */
const SHOWN_FIELD = /^(message|remedy|reason|detail|problem|skipped|about|note|why|what|where|label|question|error)$/;
const SHOWN_CALL = /^(say|joined|listed|advised|fine|refine|regex|Error)$/;

const isProse = (text: string): boolean => /\b[a-z]+ [a-z]{2,}\b/i.test(text) && !/^\W*(giga|git|npm) /.test(text);

/** The strings that an expression can give, where that shows without running it. */
function textsOf(node: Node | null): string[] {
  switch (node?.type) {
    case "Literal":
      return typeof node.value === "string" ? [node.value] : [];
    case "TemplateLiteral":
      return [node.quasis.map(({ value }) => value.raw).join("{}")];
    case "ConditionalExpression":
      return [node.consequent, node.alternate].flatMap(textsOf);
    case "LogicalExpression":
      return [node.left, node.right].flatMap(textsOf);
    case "ArrayExpression":
      return node.elements.flatMap(textsOf);
    case "ObjectExpression":
      return node.properties.flatMap((property) => ("value" in property ? textsOf(property.value) : []));
    case "ArrowFunctionExpression":
      return textsOf(node.body);
    default:
      return [];
  }
}

function nameOf(node: Node): string {
  if (node.type === "MemberExpression") return nameOf(node.property);
  return node.type === "Identifier" ? node.name : "";
}

/** The English in a file that would be shown without going through the catalog. */
export function bareProseIn(path: string, text: string): string[] {
  const shown: string[] = [];
  function call({ callee, arguments: given }: { callee: Node; arguments: Node[] }): void {
    if (SHOWN_CALL.test(nameOf(callee))) shown.push(...given.flatMap(textsOf));
  }
  new Visitor({
    CallExpression: call,
    NewExpression: call,
    Property({ key, value }) {
      if (SHOWN_FIELD.test(nameOf(key))) shown.push(...textsOf(value));
    },
  }).visit(parseSync(path, text).program);
  return [...new Set(shown.filter(isProse))];
}
