import type { Message } from "../../../../core/messages/say.ts";
import type { Block } from "./blocks.ts";
import { doubtAbout, doubtAboutBlock, doubtAboutMixture } from "./doubts.ts";
import { labelKey, labelOf, type Marks, marksOf } from "./marks.ts";
import { childrenOf, descendantsOf, isNode, type Node } from "./outline.ts";
import { isAction, isGeneral, isPhase, purposeOf, standingOf } from "./words.ts";

// Decides which headings, items and rows are tasks.

/** Why something is no task. */
export type Omission = "ticked" | "optional" | "marked" | "postponed" | "boxless" | "table" | "text";

/** Something that is a task, or would be one if it were still to do. */
export interface Entry extends Marks {
  node: Node;
  /** The headings and items that it stands under, from the outermost. */
  parents: Node[];
  omission: Omission | undefined;
}

export interface Selection {
  entries: Entry[];
  hasBoxes: boolean;
  /** By line. */
  omitted: Map<Omission, number[]>;
  sections: { node: Node; purpose: "finished" | "postponed" | "notes" }[];
  /** Why it cannot be told what the tasks are. */
  doubt: Message | undefined;
}

const hasBox = (node: Node): boolean => node.box !== undefined;
const isNumbered = (node: Node): boolean => /^[\d.]+$/.test(labelOf(node) ?? "");
const isMarked = (node: Node): boolean => hasBox(node) || (labelOf(node) !== undefined && !isNumbered(node));

function isStepOf(parent: Node, node: Node): boolean {
  const [own, other] = [labelOf(parent), labelOf(node)];
  return Boolean(own && other && labelKey(other).startsWith(`${labelKey(own)}.`));
}

/** Puts "2.1" under "2", where it was written beside it. */
function nestSteps(node: Node): void {
  const parts: Node["parts"] = [];
  for (const part of node.parts) {
    const last = parts.at(-1);
    const isStep = last && isNode(last) && isNode(part) && part.kind === "item" && isStepOf(last, part);
    (isStep ? last.parts : parts).push(part);
  }
  node.parts = parts;
  childrenOf(node).forEach(nestSteps);
}

function omissionOf({ box, isStruck }: Node, { status }: Marks): Omission | undefined {
  if (box && box !== "open") return box;
  const standing = standingOf(status);
  if (standing === "postponed") return standing;
  return isStruck || standing ? "ticked" : undefined;
}

/** The headings among these that are tasks themselves, with their details under them. */
function taskHeadings(siblings: readonly Node[], hasBoxes: boolean): Set<Node> {
  const headings = siblings.filter(({ kind, text }) => kind === "section" && !purposeOf(text));
  const holdsTasks = (node: Node): boolean =>
    descendantsOf(node).some((inner) => (inner.kind === "section" ? isMarked(inner) : hasBox(inner) && labelOf(inner)));
  const marked = headings.filter((node) => isMarked(node) && !holdsTasks(node));
  if (marked.length > 0 || hasBoxes) return new Set(marked);

  const asks = (node: Node): boolean => isAction(marksOf(node, []).title.replace(/^step \d+\W+/i, ""));
  const isLeaf = (node: Node): boolean => !childrenOf(node).some((inner) => inner.kind === "section" && asks(inner));
  const subjects = headings.filter((node) => node.depth <= 6 && isLeaf(node) && (asks(node) || !isGeneral(node.text)));
  return new Set(subjects.filter(asks).length * 2 > subjects.length ? subjects : subjects.filter(asks));
}

export function selectEntries(root: Node): Selection {
  nestSteps(root);
  const isCriterion = new Set(
    descendantsOf(root).flatMap((node) => (purposeOf(node.text) === "criteria" ? descendantsOf(node) : [])),
  );
  const boxes = descendantsOf(root).filter(hasBox);
  const hasTaskHeadings = descendantsOf(root).some((node) => node.kind === "section" && isMarked(node));
  const hasBoxes = boxes.some((node) => hasTaskHeadings || !isCriterion.has(node));
  const found: Selection = { entries: [], hasBoxes, omitted: new Map(), sections: [], doubt: undefined };
  const [top, ...otherTops] = childrenOf(root);
  const title = top?.depth === 1 && otherTops.length === 0 ? top : undefined;

  function omit(omission: Omission, line: number): void {
    const lines = found.omitted.get(omission) ?? [];
    lines.push(line);
    found.omitted.set(omission, lines);
  }

  function add(node: Node, parents: Node[], inherited?: Omission, parts = node.parts): void {
    const marks = marksOf(node, parts);
    const inner = node.kind === "section" && !node.box ? descendantsOf(node).filter(hasBox) : [];
    const isTickedOff = inner.length > 0 && inner.every(({ box }) => box === "ticked");
    const own = isTickedOff ? "ticked" : omissionOf(node, marks);
    if (!marks.firstLine && marks.details.length === 0) return;
    found.entries.push({ ...marks, node, parents, omission: inherited ?? own });
    if (own && !inherited) omit(own, node.line.number);
  }

  function visitItem(node: Node, parents: Node[], inherited?: Omission): void {
    const children = childrenOf(node);
    const steps = children.filter((child) => isStepOf(node, child) && hasBox(child) === hasBoxes);
    const visitAll = (those: Node[], omission = inherited): void => {
      for (const child of those) visitItem(child, [...parents, node], omission);
    };
    const holdsBoxes = descendantsOf(node).some(hasBox);
    const purpose = !node.box && children.length > 0 ? purposeOf(node.text) : undefined;

    if (purpose === "finished" || purpose === "postponed") {
      if (!inherited) found.sections.push({ node, purpose });
      visitAll(children, purpose === "finished" ? "ticked" : purpose);
    } else if (!node.box && (hasBoxes || node.line.isQuoted)) {
      if (holdsBoxes) visitAll(children.filter((child) => hasBox(child) || descendantsOf(child).some(hasBox)));
      else if (!inherited) omit(node.kind === "row" ? "table" : "boxless", node.line.number);
    } else if (steps.length > 0) {
      // A parent only heads its steps, unless it lists work of its own.
      const hasOwnWork = children.some((child) => !steps.includes(child) && !/^\W*_?requirements/i.test(child.text));
      const own = node.parts.filter((part) => !steps.some((step) => step === part));
      if (hasOwnWork || steps.every(({ box }) => box === "optional")) add(node, parents, inherited, own);
      visitAll(steps);
    } else {
      add(node, parents, inherited);
      if (node.box === "ticked") visitAll(children.filter(hasBox));
    }
  }

  function visitSection(section: Node, outer: Node[], inherited?: Omission): void {
    const purpose = section.depth === 0 ? undefined : purposeOf(section.text);
    const isNotes = purpose === "criteria" || (purpose === "notes" && !descendantsOf(section).some(hasBox));
    let omission = inherited;
    if (section !== title && isNotes) {
      if (!inherited) found.sections.push({ node: section, purpose: "notes" });
      return;
    }
    if (!inherited && (purpose === "finished" || (purpose === "postponed" && section !== title))) {
      found.sections.push({ node: section, purpose });
      omission = purpose === "finished" ? "ticked" : purpose;
    }

    const parents = [...outer, section];
    const tasks = taskHeadings(childrenOf(section), hasBoxes);
    if (!hasBoxes && !omission && tasks.size === 0) found.doubt ??= doubtAbout(section, section === title);
    const isNamedWhole = section !== title && section.depth > 0 && !holdsWork(section, hasBoxes, tasks);
    if (isNamedWhole && !omission && section.parts.some(({ kind }) => kind !== "rule")) {
      found.sections.push({ node: section, purpose: "notes" });
      return;
    }
    for (const part of section.parts) {
      if (!isNode(part)) visitBlock(part, omission);
      else if (tasks.has(part)) add(part, parents, omission);
      else if (part.kind === "section") visitSection(part, parents, omission);
      // Bullets above headings that are tasks are the opening text, unless they ask for something.
      else if (hasBoxes || tasks.size === 0 || isAction(part.text)) visitItem(part, parents, omission);
    }
  }

  function visitBlock(block: Block, inherited?: Omission): void {
    if (inherited || (block.kind !== "table" && block.kind !== "text")) return;
    omit(block.kind, block.first.number);
    if (!hasBoxes) found.doubt ??= doubtAboutBlock(block);
  }

  visitSection(root, []);
  const tasks = found.entries.filter(({ omission }) => !omission);
  if (!hasBoxes) found.doubt ??= doubtAboutMixture(tasks, boxes[0]);
  return found;
}

/** Whether anything under a heading could be a task. */
function holdsWork(section: Node, hasBoxes: boolean, tasks: ReadonlySet<Node>): boolean {
  if (tasks.size > 0 || (!hasBoxes && section.parts.some(({ kind }) => kind === "table"))) return true;
  return childrenOf(section).some((child) => {
    if (child.kind !== "section") return !hasBoxes || hasBox(child) || descendantsOf(child).some(hasBox);
    return holdsWork(child, hasBoxes, taskHeadings(childrenOf(child), hasBoxes));
  });
}

/** Such as "1. Prepare", which has no box itself and heads some. */
const isNumberedGroup = ({ kind, box, line }: Node): boolean => kind === "item" && !box && /^\d/.test(line.text);

export const phaseOf = ({ parents }: Entry): Node | undefined =>
  parents.find(({ text }) => isPhase(text)) ?? parents.find(isNumberedGroup);
