// What the words of a heading or an item say about it, in English and Russian.

const anyOf = (words: string): string =>
  `(?:${words
    .trim()
    .split(/\s*,\s*/)
    .join("|")})`;

/** Matches a whole name, such as "Recently completed tasks", and never a sentence that has the word. */
function nameFrom(words: string): RegExp {
  const before = anyOf("recently, already, previously, other, for, possible, general, additional, уже, на");
  const after = anyOf(`tasks?, items?, work, features?, issues, bugs, ideas, plans, enhancements, improvements,
    development, column, phases?, for now, yet, list, log, задачи, планы`);
  return new RegExp(`^(?:${before} )?${anyOf(words)}(?: ${after}){0,2}(?: (?:in |for )?v?[\\d .]+)?$`, "u");
}

const FINISHED = nameFrom(`done, completed?, finished, shipped, released, implemented, closed, resolved, fixed, merged,
  archived?, changelog, (?:version )?history, готово, сделано, выполнен\\p{L}*, заверш[её]н\\p{L}*, архив`);
const POSTPONED =
  nameFrom(`later, someday, maybe(?: later)?, future, icebox, postponed, deferred, on hold, parked, blocked,
  parking lot, wont ?(?:do|fix|implement), will not (?:do|fix), do not (?:do|implement|start), dont do, out of scope,
  not (?:doing|planned|now|to do|to be done|in scope), non goals, cancell?ed, rejected, dropped, abandoned, skipped,
  post mvp, long term, позже, потом, будущее, когда нибудь, отложен\\p{L}*, отмен[её]н\\p{L}*, не дела(?:ть|ем), не будем делать`);
const OPTIONAL = nameFrom("optional, nice to haves?, ideas, wish ?list, stretch goals, идеи");
const ENDS_OPTIONAL = /(?:\(|\s[-–—]\s)(?:optional|nice to have)\W*$/i;
const CRITERIA =
  nameFrom(`definition of done, (?:done|complete) when, acceptance, (?:completion|verification|validation) checklist,
  (?:acceptance|success|completion|exit|done) (?:criteria|metrics|conditions)(?: checklist| (?:per|for each|by) \\w+)?, критерии \\p{L}+`);
const NOTES =
  nameFrom(`(?:\\p{L}+ )?(?:notes?|legend|conventions|guidelines|rules), format, references?, links, resources,
  overview, summary, context, background, constraints, assumptions, risks, (?:open )?questions, decisions, learnings,
  (?:table of )?contents, current (?:state|status), заметки, примечания, ссылки, правила`);
const GENERAL =
  nameFrom(`(?:.+ )?(?:to ?dos?|tasks?|backlog|bugs|fixes|issues|features|priority|improvements), plans?, now,
  next(?: up| steps)?, soon, doing, in progress, open, misc, задачи, дела, ошибки`);

const PHASE =
  /^(?:(?:phase|stage|step|milestone|sprint|wave|priority|этап|фаза|шаг) (?:\d|[a-z]\b|[ivx]+\b)|m\d+\b|final phase)/;
const ACTION = new RegExp(
  `^${anyOf(`add, allow, build, bump, change, check, clean, configure, convert, create, delete, deprecate, disable, document,
    drop, enable, ensure, expand, extend, extract, find, fix, handle, implement, improve, introduce, investigate, make,
    merge, migrate, move, optimi[sz]e, parse, port, refactor, remove, rename, replace, rewrite, set up, show, simplify,
    speed up, split, stop, support, switch, update, upgrade, use, validate, write, \\p{L}+[аияе]ть, перенести`)} `,
  "u",
);
const HEDGED = /\b(?:not(?: yet)?|to be|mostly|almost|nearly|partly|partially|half) \S+$/;
const REMARK = /^(?:do not|dont|never|must|should|keep|note|but|only|it|this|не|нельзя) /;

/** Lower case, with no markup, emoji or punctuation. */
export function wordsOf(text: string): string {
  const bare = text.normalize("NFC").replace(/<\/?\w+>|['’]/g, "");
  return (bare.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");
}

export type Purpose = "finished" | "postponed" | "criteria" | "notes";

/** Why a section with this heading holds no work to do. */
export function purposeOf(heading: string): Purpose | undefined {
  const parts = heading
    .split(/[():/,[\]—–]|\s-\s/)
    .map(wordsOf)
    .filter(Boolean);
  const [name = ""] = parts;
  // After a colon stands a subject, as in "Phase 2: Archive".
  const states = heading.split(/[(/,[—–]|\s-\s/).map((part) => wordsOf(part.split(":")[0] ?? ""));
  const shouted = HEDGED.test(wordsOf(heading)) ? [] : (heading.match(/\b[A-Z]{4,}\W*$/)?.map(wordsOf) ?? []);
  const says = (pattern: RegExp): boolean => [...states, ...shouted].some((part) => pattern.test(part));
  if (says(FINISHED) || /\S\s*(?:[✓✔✅]\uFE0F?|\[x\])$|^~~.+~~$/iu.test(heading)) return "finished";
  if (says(POSTPONED) || OPTIONAL.test(name) || ENDS_OPTIONAL.test(heading)) return "postponed";
  if (CRITERIA.test(name)) return "criteria";
  return NOTES.test(name) ? "notes" : undefined;
}

/** What a status, in a table's cell or after "Status:", says. */
export function standingOf(status: string): "finished" | "postponed" | undefined {
  const words = wordsOf(status);
  if (FINISHED.test(words) || /^\s*[✓✔✅]/u.test(status)) return "finished";
  return POSTPONED.test(words) ? "postponed" : undefined;
}

export const isPhase = (heading: string): boolean => PHASE.test(wordsOf(heading));

/** Such as "To do" or "Bugs": it says that tasks follow, and is no subject of its own. */
export const isGeneral = (heading: string): boolean => GENERAL.test(wordsOf(heading)) || isPhase(heading);

export const isAction = (text: string): boolean => ACTION.test(wordsOf(text));

/** Such as "do not remove /v1/health". */
export const isRemark = (text: string): boolean => REMARK.test(wordsOf(text));

/** A long sentence that asks for nothing. */
export const isStatement = (text: string): boolean => !isAction(text) && wordsOf(text).split(" ").length > 10;
