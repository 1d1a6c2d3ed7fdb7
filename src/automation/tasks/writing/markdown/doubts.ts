import { type Message, say } from "../../../../core/messages/say.ts";
import type { Block } from "./blocks.ts";
import { childrenOf, type Node } from "./outline.ts";
import { isAction, isGeneral, isRemark, isStatement, purposeOf, wordsOf } from "./words.ts";

// Why it cannot be told what the tasks are, in a file that has no boxes for them.

const STRAY_TASK = /^\W*(?:TODO|FIXME)\W*:\W*\p{L}/u;

/** With no boxes, the bullets under a subject can be its tasks or its description. */
export function doubtAbout(section: Node, isTitle: boolean): Message | undefined {
  const items = childrenOf(section).filter(({ kind }) => kind === "item");
  const criterion = items.find(({ text }) => purposeOf(text) === "criteria");
  if (criterion) return say("lists.taskOrCriterion", { line: criterion.line.number });
  if (section.depth === 0 || isTitle || isGeneral(section.text)) return undefined;
  const statements = items.filter(({ text }) => isStatement(text));
  const isDescribed = statements.length > 1 && statements.length * 2 > items.length;
  const odd = items.find(({ text }) => isRemark(text)) ?? (isDescribed ? statements[0] : undefined);
  return odd && say("lists.taskOrDetail", { line: odd.line.number, heading: section.text });
}

/** Beside a table, headings of tasks or criteria with boxes, a list with no boxes may only remark on them. */
export function doubtAboutMixture(
  tasks: readonly { node: Node; title: string }[],
  criterion: Node | undefined,
): Message | undefined {
  const other = tasks.find(({ node }) => node.kind !== "item")?.node ?? criterion;
  const item = tasks.find(({ node, title }) => node.kind === "item" && !isAction(title));
  return other && item && say("lists.mixture", { line: item.node.line.number, other: other.line.number });
}

/** A table or a paragraph that is not read as tasks, and may hold some. */
export function doubtAboutBlock(block: Block): Message | undefined {
  if (block.kind === "table") {
    const hasStatus = block.header.some((name) => wordsOf(name) === "status");
    return hasStatus ? say("lists.unclearTable", { line: block.first.number }) : undefined;
  }
  const stray = block.lines.find(({ text }) => STRAY_TASK.test(text));
  return stray && say("lists.strayTask", { line: stray.number });
}
