import type { InboxItem } from "./permissions.ts";

/** How long a yes to a shared request also serves later ones: the rest of a night, whose rebuilds run the same checks again. */
export const SHARED_YES_MS = 24 * 60 * 60 * 1000;

/** Requests with the same key are twins, and one answer settles them all. Any other's key is its own id. */
export function twinKeyOf(item: InboxItem): string {
  const action = item.kind === "approval" ? item.action : undefined;
  return action?.sharedIn ? `${action.target} in ${action.sharedIn}` : item.id;
}

export const firstTwinOf = (item: InboxItem, items: readonly InboxItem[]): InboxItem =>
  items.find((other) => twinKeyOf(other) === twinKeyOf(item)) ?? item;

/** Each question once, as it was first asked. */
export const withoutTwins = (items: readonly InboxItem[]): InboxItem[] =>
  items.filter((item) => firstTwinOf(item, items) === item);
