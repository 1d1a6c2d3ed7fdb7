import { GigaError } from "../../../../core/errors.ts";
import { type Message, say } from "../../../../core/messages/say.ts";
import { truncate } from "../../../../core/text.ts";
import type { Line } from "./blocks.ts";
import { type Entry, phaseOf } from "./entries.ts";
import { LABEL, labelKey, labelOf, type Reference } from "./marks.ts";
import type { Node } from "./outline.ts";
import { isPhase, wordsOf } from "./words.ts";

/** Each task of a phase comes after each of the one before, and that product must stay small enough to store. */
const MAX_LINKS = 200_000;

const NOTHING = /^(?:none|nothing|no|n a|нет|)(?: |$)/;
const ALL_EARLIER = /^(?:all (?:of )?(?:the )?(?:previous|earlier|prior|above)|всех? предыдущи[ех])(?: |$)/;
const RANGE = new RegExp(`^(${LABEL}) ?(?:[-–]|\\.\\.|to|through) ?(${LABEL})$`, "u");
const LEADING_LABEL = new RegExp(`^(?:tasks )?(${LABEL})(?![\\w.])`, "u");
const ARROW = new RegExp(`(?<![\\w.])(${LABEL}) ?(→|->|depends on) ?(?=(${LABEL}))`, "gu");

export interface Order {
  /** What each comes after: an entry of the file, or a name in the backlog. */
  after: Map<Entry, Set<Entry | string>>;
  account: Message[];
  leftOut: Message[];
}

export interface Surroundings {
  file: string;
  /** The lines that belong to no entry. */
  prose: readonly Line[];
  isKnown(id: string): boolean;
}

/** Finds the entries that some words name: by id, label or title, or all those of a phase or under a parent. */
function createFinder(entries: readonly Entry[]): (words: string) => Entry[] | undefined {
  const named = new Map<string, Entry[]>();
  const note = (key: string, entry: Entry): void => void (named.get(key)?.push(entry) ?? named.set(key, [entry]));
  const headingKeys = ({ text, ...node }: Node): string[] => {
    const label = labelOf({ text, ...node });
    if (isPhase(text)) return [`words ${wordsOf(text).split(" ", 2).join(" ")}`];
    return label ? [`label ${labelKey(label)}`] : [];
  };
  for (const entry of entries) {
    if (entry.id) note(`id ${entry.id}`, entry);
    if (entry.id) note(`like ${wordsOf(entry.id)}`, entry);
    if (entry.label) note(`label ${labelKey(entry.label)}`, entry);
    note(`words ${wordsOf(entry.title)}`, entry);
    for (const key of entry.parents.flatMap(headingKeys)) note(key, entry);
  }
  const labelled = (label = ""): Entry[] | undefined => named.get(`label ${labelKey(label)}`);

  return (words) => {
    const exact = named.get(`id ${words}`) ?? labelled(words) ?? named.get(`like ${wordsOf(words)}`);
    const [, from, to] = RANGE.exec(words) ?? [];
    const [first, last] = [labelled(from)?.[0], labelled(to)?.at(-1)];
    if (!exact && first && last) return entries.slice(entries.indexOf(first), entries.indexOf(last) + 1);
    return exact ?? named.get(`words ${wordsOf(words)}`) ?? labelled(LEADING_LABEL.exec(words)?.[1]);
  };
}

function namesIn({ text, form }: Reference, find: (words: string) => unknown): string[] {
  const bare = text.replace(/[`*"[\]]|^_|[_.]$/g, "").trim();
  const parts = bare.split(/\s*(?:[,;&+]|\band\b)\s*/).filter(Boolean);
  if (parts.length > 1 && !LEADING_LABEL.test(bare) && find(bare)) return [bare];
  return parts.flatMap((part) => (form === "name" && !find(part) ? part.split(/\s+/) : part));
}

/** Steps that run one after another. The tasks of one step run side by side. */
function stepsOf(tasks: readonly Entry[], isSequence: boolean): Entry[][] {
  const steps: Entry[][] = [];
  for (const task of tasks) {
    const step = steps.at(-1);
    const last = step?.at(-1);
    const isBeside = isSequence
      ? task.isParallel && last?.isParallel && last.parents.at(-1) === task.parents.at(-1)
      : last && phaseOf(last) === phaseOf(task);
    if (step && isBeside) step.push(task);
    else steps.push([task]);
  }
  return steps;
}

export function orderOf(entries: readonly Entry[], { file, prose, isKnown }: Surroundings): Order {
  const tasks = entries.filter(({ omission }) => !omission);
  const order: Order = { after: new Map(tasks.map((task) => [task, new Set()])), account: [], leftOut: [] };
  const find = createFinder(entries);
  const families = new Set(entries.flatMap(({ label }) => /^[a-z]+/.exec(labelKey(label ?? ""))?.[0] ?? []));
  const refuse = (line: number, problem: Message): GigaError =>
    new GigaError("invalid_config", say("tasks.wrongItem", { file, line, problem }));
  let links = 0;

  function link(task: Entry, earlier: Entry | string): void {
    if (task !== earlier) order.after.get(task)?.add(earlier);
    links += 1;
    if (links > MAX_LINKS) throw new GigaError("too_large", say("lists.tooManyLinks", { file, max: MAX_LINKS }));
  }

  function follow(task: Entry, reference: Reference, name: string): void {
    const { line, form, isReversed } = reference;
    const others = find(name) ?? (ALL_EARLIER.test(wordsOf(name)) ? tasks.slice(0, tasks.indexOf(task)) : undefined);
    // In prose a bare number is a count or a version, unless it is called a task.
    if (form === "prose" && /^[\d.]+$/.test(name) && !/^tasks? |^\d+\.\d/.test(reference.text)) return;
    if (others?.length === 1 && others[0]?.omission === "postponed" && !isReversed) {
      throw refuse(line, say("lists.waitsForPostponed", { name }));
    }
    for (const other of others ?? []) link(isReversed ? other : task, isReversed ? task : other);
    if (others || NOTHING.test(wordsOf(name))) return;
    const isLabel = families.has(/^([a-z]+)\d+$/.exec(labelKey(name))?.[1] ?? "");
    if (!isReversed && form !== "prose" && (isKnown(name) || (form === "name" && !isLabel))) link(task, name);
    else if (isLabel) throw refuse(line, say("lists.unknownLabel", { name }));
    else if (form !== "prose") order.leftOut.push(say("lists.unclearOrder", { line, text: truncate(name, 80) }));
  }

  for (const task of tasks) {
    for (const reference of task.references) for (const name of namesIn(reference, find)) follow(task, reference, name);
  }

  const counted = entries.filter(({ label = "" }) => /^(?:T\d|task |задача |\d)/i.test(label));
  const usesParallel = entries.some(({ isParallel }) => isParallel);
  const isSequence = usesParallel || (counted.length * 2 > entries.length && !statesEveryLink(tasks));

  for (const { text } of isSequence ? [] : prose) {
    for (const [, left = "", sign, right = ""] of text.matchAll(ARROW)) {
      const [earlier, later] = sign === "depends on" ? [right, left] : [left, right];
      if (/^[\d.]+$/.test(left)) continue;
      for (const task of find(later) ?? []) for (const other of find(earlier) ?? []) link(task, other);
    }
  }
  const stated = [...order.after.values()].filter(({ size }) => size > 0).length;

  // What stands outside every phase has no place among them.
  const steps = stepsOf(isSequence ? tasks : tasks.filter(phaseOf), isSequence);
  for (const [index, step] of steps.entries()) {
    for (const task of step) for (const earlier of steps[index - 1] ?? []) link(task, earlier);
  }

  if (steps.length > 1) {
    order.account.push(
      isSequence ? say("lists.sequence", { usesParallel }) : say("lists.phases", { count: steps.length }),
    );
  }
  if (stated > 0) order.account.push(say("lists.statedOrder", { count: stated }));
  if (order.account.length === 0 && tasks.length > 1) order.account.push(say("lists.noOrder"));
  return order;
}

/** Where most tasks list what they depend on, their numbers are only names. */
function statesEveryLink(tasks: readonly Entry[]): boolean {
  return tasks.filter(({ references }) => references.some(({ form }) => form !== "prose")).length * 2 > tasks.length;
}
