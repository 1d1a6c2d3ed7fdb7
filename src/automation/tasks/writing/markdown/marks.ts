import type { Line } from "./blocks.ts";
import { linesOf, type Node } from "./outline.ts";

// What an entry says about its name and its place in the order.

/** T003, TASK-12, Task 4, #7 or 2.1. */
export const LABEL = String.raw`(?:(?:[Tt]ask|[Ss]tep|[Зз]адача) #?\d+(?:\.\d+)*|[A-Z]{1,8}-?\d+[a-z]?|#\d+|\d+(?:\.\d+)*)`;
const OWN_LABEL =
  /^\[?((?:task|задача) #?\d+(?:\.\d+)*|T\d+[a-z]?|(?!UTF|ISO|SHA)[A-Z]{1,8}-\d+|#\d+|\d+(?:\.\d+)+|\d+(?=[.)]))(?:[\].:)]+|\s[-—–])?\s+/i;
const TAGS = /^(?:\[(?:P|US\d+)\]\s*)+/;

const WAITS =
  "after|depends(?:[ _-]on)?|dependenc(?:y|ies)|deps|blocked[ _-]by|needs|requires|prerequisites?|после|зависит от";
const FIELD = new RegExp(String.raw`^(?:[-*+]\s+)?[*_]*(id|blocks|status|${WAITS})[*_]*\s?:[*_]*\s*(.+)$`, "iu");
const BRACKETED = new RegExp(String.raw`\s?[(\[](id(?=:)|${WAITS})(\s?:\s*|\s+)([^()]+?)[)\]](?=[\s.(]|$)`, "giu");
const IN_PROSE = new RegExp(
  `(?:[Dd]epends on|[Bb]locked (?:by|on)|[Aa]fter|[Rr]equires|[Зз]ависит от) ((?:tasks? )?${LABEL}(?:(?:, ?|,? and | ?[-–&+] ?)${LABEL})*)`,
  "gu",
);

/** Something that an entry says it waits for. */
export interface Reference {
  line: number;
  text: string;
  /** A `name` must name a task. A `field` is meant to, and `prose` may be about anything. */
  form: "name" | "field" | "prose";
  /** The other waits for this one. */
  isReversed?: boolean;
}

export interface Marks {
  /** Its first line, without the fields that are meant for GigaLoom. */
  firstLine: string;
  /** The same without its label, tags and emphasis. */
  title: string;
  details: Line[];
  id: string | undefined;
  label: string | undefined;
  isParallel: boolean;
  status: string;
  references: Reference[];
}

/** The same for "T003" and "t3", and for "Task 2", "#2" and "2". */
export const labelKey = (label: string): string =>
  label
    .toLowerCase()
    .replace(/^(?:tasks?|step|задача) |[#-]/g, "")
    .replace(/(?<!\d)0+(?=\d)/g, "");

const withoutEmphasis = (text: string): string => text.replace(/(?<![\w*/`])\*\*(?=\S)([^*]+)\*\*/g, "$1");

export const labelOf = ({ text }: Node): string | undefined => OWN_LABEL.exec(withoutEmphasis(text))?.[1];

function formOf(field: string, value: string): Reference["form"] {
  if (field === "after") return "name";
  const isNames = value.split(",").every((part) => !/\s/.test(part.trim()));
  return isNames && /^(?:after|depends|blocked|после|зависит)/i.test(field) ? "name" : "field";
}

export function marksOf(node: Node, parts = node.parts): Marks {
  const references: Reference[] = [];
  const fields = { id: undefined as string | undefined, status: "" };
  /** Gives whether the field is GigaLoom's own, which the agent need not see. */
  function take(line: number, field: string, value: string): boolean {
    const name = field.toLowerCase();
    if (name === "id") fields.id = value.replace(/[`[\]]/g, "").trim();
    else if (name === "status") fields.status = value;
    else references.push({ line, text: value, form: formOf(field, value), isReversed: name === "blocks" });
    return field === "id" || field === "after";
  }

  const firstLine = node.text
    .replace(BRACKETED, (whole, field: string, separator: string, value: string) => {
      if (separator.includes(":")) return take(node.line.number, field, value) ? "" : whole;
      if (/^(?:depends|blocked|зависит)/i.test(field)) take(node.line.number, field, value);
      else references.push({ line: node.line.number, text: value, form: "prose" });
      return whole;
    })
    .trim();

  const code = new Set(linesOf(codeIn(parts)));
  const details = linesOf(parts).filter((line) => {
    const [, field, value] = (code.has(line) ? null : FIELD.exec(line.text)) ?? [];
    return !(field && value && take(line.number, field, value));
  });
  for (const { number, text } of [{ ...node.line, text: firstLine }, ...details.filter((line) => !code.has(line))]) {
    for (const [, named = ""] of text.matchAll(IN_PROSE)) references.push({ line: number, text: named, form: "prose" });
  }

  const unlabelled = withoutEmphasis(firstLine).replace(TAGS, "").replace(OWN_LABEL, "");
  const title = unlabelled.replace(TAGS, "").replace(/:$/, "") || firstLine;
  return {
    ...fields,
    firstLine,
    title,
    details,
    references,
    label: labelOf(node),
    isParallel: /\[P\]/.test(firstLine),
  };
}

function codeIn(parts: Node["parts"]): Node["parts"] {
  return parts.flatMap((part) => ("parts" in part ? codeIn(part.parts) : [part])).filter(({ kind }) => kind === "code");
}
