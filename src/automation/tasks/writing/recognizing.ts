import { sha256 } from "../../../core/security.ts";
import type { TaskRecord } from "../lifecycle.ts";
import type { Listing } from "../models.ts";
import type { TaskStore } from "../store.ts";
import type { Found, ListFile } from "./found.ts";
import { groupBy } from "./grouping.ts";

/** A task of the backlog, or one that `giga clean` has removed. */
export interface Earlier {
  id: string;
  source: string | null;
  listing: Listing | null;
  /** Of its own words. */
  digest: string;
  task?: TaskRecord;
}

export interface Match {
  earlier: Earlier;
  /** It came from this very item. Otherwise it only has the same name or text, and the import must not change it. */
  isOwn: boolean;
  /** All the tasks that an import into format 1 made of it. */
  parts?: Earlier[];
}

export const digestOf = ({ text, prompt }: Found): string => sha256(text ?? prompt);

function earlierOnes(store: TaskStore): Earlier[] {
  const tasks = store.all().map((task) => {
    const { id, source, listing, prompt } = task;
    return { id, source, listing, digest: listing?.digest ?? sha256(prompt), task };
  });
  return [...tasks, ...store.backlog().forgotten];
}

/** A task of format 1 has no listing. It has its file's name, a count and its first line, but not the file's folder. */
const uncounted = (source: string | null, { name }: ListFile): string | undefined =>
  source?.startsWith(`${name} `) ? source.slice(name.length + 1).replace(/^\d+ /, "") : undefined;

function unlistedOf(all: readonly Earlier[], found: readonly Found[], file: ListFile) {
  const byLine = groupBy(
    all.filter(({ listing }) => !listing),
    ({ source }) => uncounted(source, file),
  );
  byLine.delete(undefined);
  const isThere = ({ source, relatives = [] }: Found): boolean =>
    [uncounted(source, file), ...relatives].some((line) => byLine.has(line));
  const isSameFile = file.path === file.name || found.filter(isThere).length * 2 > found.length;
  return (line: string | undefined): Earlier[] => (isSameFile && byLine.get(line)) || [];
}

/** Finds the task that an earlier import made of each draft. The surest signs are tried first, for all the drafts. */
export function recognize(store: TaskStore, found: readonly Found[], file: ListFile | undefined): Map<Found, Match> {
  const all = earlierOnes(store);
  const matches = new Map<Found, Match>();
  const taken = new Set<Earlier>();
  function match(
    candidatesOf: (draft: Found) => readonly Earlier[] | undefined,
    isOwn = (_: Earlier, __: Found) => true,
  ) {
    for (const draft of found.filter((one) => !matches.has(one))) {
      // A removed task stands only for the text that it had.
      const fits = (one: Earlier): boolean =>
        !taken.has(one) && (one.task !== undefined || one.digest === digestOf(draft));
      const earlier = candidatesOf(draft)?.find(fits);
      if (!earlier) continue;
      matches.set(draft, { earlier, isOwn: isOwn(earlier, draft) });
      taken.add(earlier);
    }
  }

  const byId = groupBy(all, ({ id }) => id);
  const planned = store.backlog().plan?.tasks ?? [];
  const isFromHere = ({ id, listing, source, task }: Earlier, draft: Found): boolean => {
    // A plan that was written to a file can be edited there.
    if (file && !listing && task?.state.is === "proposed" && planned.includes(id)) return true;
    if (listing || !file) return listing ? listing.file === file?.path : source === draft.source;
    return uncounted(source, file) !== undefined;
  };
  match(({ id }) => (id ? byId.get(id.normalize("NFC")) : undefined), isFromHere);
  if (!file) return matches;

  const unlisted = unlistedOf(all, found, file);
  const byKey = groupBy(
    all.filter(({ listing }) => listing?.file === file.path),
    ({ listing }) => listing?.key,
  );
  const sameWords = (draft: Found, fits: (one: Earlier) => boolean): Earlier[] =>
    draft.id ? [] : [...(byKey.get(draft.key) ?? []), ...unlisted(uncounted(draft.source, file))].filter(fits);
  const isInPlace = ({ listing }: Earlier, { place = "" }: Found): boolean => listing?.place === place;
  const open = (draft: Found, fits: (one: Earlier) => boolean) => (draft.isLeftOut ? [] : sameWords(draft, fits));

  match((draft) => sameWords(draft, (one) => isInPlace(one, draft) && one.digest === digestOf(draft)));
  match((draft) => open(draft, (one) => !one.listing && one.digest === digestOf(draft)));
  match((draft) => sameWords(draft, (one) => isInPlace(one, draft)));
  // It has moved, or its heading was reworded. Of two pasted lists, the other headings are all that tells them apart.
  match((draft) => sameWords(draft, ({ listing }) => !listing || !file.isPasted));

  const byPrompt = groupBy(all, ({ task }) => task?.prompt);
  const sameText = ({ id, prompt, text = prompt, isLeftOut }: Found): Earlier[] => {
    const bare = file.path === file.name ? byPrompt.get(text)?.filter(({ listing }) => !listing) : [];
    return id || isLeftOut ? [] : [...(byPrompt.get(prompt) ?? []), ...(bare ?? [])];
  };
  match(sameText, () => false);

  // Format 1 made one task of a parent with its steps, and one of each bullet under a heading.
  for (const draft of found.filter((one) => !one.id && !matches.has(one))) {
    const text = draft.text ?? draft.prompt;
    const overlaps = ({ task }: Earlier, line: string): boolean =>
      text.includes(line) || Boolean(task?.prompt.includes(text.split("\n", 1)[0] ?? text));
    const parts = (draft.relatives ?? []).flatMap((line) => unlisted(line).filter((one) => overlaps(one, line)));
    if (parts[0]) matches.set(draft, { earlier: { ...parts[0], digest: digestOf(draft) }, isOwn: false, parts });
  }
  return matches;
}
