import type { InboxItem } from "./permissions.ts";

/** Whether one answer settles both requests. */
export function areTwins(one: InboxItem, other: InboxItem): boolean {
  if (one.kind !== "approval" || other.kind !== "approval") return false;
  const { sharedIn, target } = one.action;
  return sharedIn !== undefined && sharedIn === other.action.sharedIn && target === other.action.target;
}

export const firstTwinOf = (item: InboxItem, items: readonly InboxItem[]): InboxItem =>
  items.find((other) => areTwins(other, item)) ?? item;

/** Each question once, as it was first asked. */
export const withoutTwins = (items: readonly InboxItem[]): InboxItem[] =>
  items.filter((item) => firstTwinOf(item, items) === item);
