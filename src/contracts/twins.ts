import type { Action, InboxItem } from "./permissions.ts";

/** How long a yes to a shared request also serves later ones: the rest of a night, whose rebuilds run the same checks again. */
export const SHARED_YES_MS = 24 * 60 * 60 * 1000;

export const sharedKeyOf = ({ target, sharedIn }: Action): string | undefined => sharedIn && `${target} in ${sharedIn}`;

/** Requests with the same key are twins, and one answer settles them all. Any other's key is its own id. */
export const twinKeyOf = (item: InboxItem): string => (item.kind === "approval" && sharedKeyOf(item.action)) || item.id;

export const firstTwinOf = (item: InboxItem, items: readonly InboxItem[]): InboxItem =>
  items.find((other) => twinKeyOf(other) === twinKeyOf(item)) ?? item;

/** Each question once, as it was first asked. */
export const withoutTwins = (items: readonly InboxItem[]): InboxItem[] =>
  items.filter((item) => firstTwinOf(item, items) === item);
