import { join } from "node:path";
import { parseSync, Visitor } from "oxc-parser";
import { readTree } from "../architecture/source.ts";

// The command line, answers to other programs, files that are written, logs, and what is meant for agents or developers.
const NOT_FOR_THE_COCKPIT = [
  /^src\/(cli\/|entrypoint|index|contracts\/demo|core\/data-folder|diagnostics\/(inventory|performance))/,
  /^src\/providers\/(protocols|gateway\/(proxy|exchange))/,
  /^src\/skills\/(built-in|catalog-proxy)/,
  /^src\/harnesses\/(sdk\/(conformance|capability)|builtins\/demo)/,
  /^src\/execution\/(runs\/delegation|preparation\/continuation|sandbox\/(proxy|inbound)|preview\/front)/,
  /^src\/(sessions\/(exports|storage\/read-model)|review\/receipts\/page|ui\/security\/team-gate)/,
  /\/(prompts?|judge|templates|report-page)\.ts$/,
];
const FOR_AGENTS =
  /^(Fix the cause\.|The plan is approved|Another agent began|The latest \{\} was merged|An agent was given|A usage limit interrupted|Name the idea|Nobody answered|The user did not|The turn is over|You can close|giga (answer|approve))/;
const SENTENCE = /^[A-Z{`].* .*\.$/s;
const FIELDS = /^(message|remedy|problem|reason|note|\w+Hint)$/;
const SAYING = /^(notice|tell)$/;

/** Each text that an expression can give, with `{}` for whatever is filled in. */
function textsOf(node): string[] {
  if (node?.type === "Literal") return typeof node.value === "string" ? [node.value] : [];
  if (node?.type === "TemplateLiteral") return [node.quasis.map(({ value }) => value.cooked).join("{}")];
  if (node?.type === "ConditionalExpression") return [node.consequent, node.alternate].flatMap(textsOf);
  if (node?.type === "LogicalExpression") return [node.left, node.right].flatMap(textsOf);
  return node?.type === "CallExpression" && node.callee.property?.name === "trim" ? textsOf(node.callee.object) : [];
}

/** The errors, remedies and notices that the service's source spells out, each with its file. */
export function serviceSentences(): Map<string, string> {
  const found = new Map<string, string>();
  for (const [path, source] of Object.entries(readTree(join(import.meta.dirname, "../.."), ["src"]))) {
    if (NOT_FOR_THE_COCKPIT.some((pattern) => pattern.test(path)) || !path.endsWith(".ts")) continue;
    function add(node): void {
      for (const text of textsOf(node))
        if (/[a-z]{2} |[a-z]{3}\./.test(text) && !FOR_AGENTS.test(text)) found.set(text, path);
    }
    const addSentence = (node) => void (SENTENCE.test(textsOf(node)[0] ?? "") && add(node));
    new Visitor({
      Literal: addSentence,
      TemplateLiteral: addSentence,
      Property: ({ key, value }) => void (FIELDS.test(key.name) && add(value)),
      VariableDeclarator: ({ id, init }) => void (FIELDS.test(id.name) && add(init)),
      CallExpression: ({ callee, arguments: given }) =>
        void (SAYING.test(callee.name ?? callee.property?.name) && add(given[1])),
    }).visit(parseSync(path, source).program);
  }
  return found;
}
