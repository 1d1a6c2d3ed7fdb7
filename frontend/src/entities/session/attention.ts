import type { AttentionItem } from "../../../../src/automation/api.ts";

/** The page where an item is dealt with. */
export const pageFor = ({ id, session }: AttentionItem) =>
  session
    ? ({ to: "/sessions/$id", params: { id: session.id } } as const)
    : ({ to: "/automation/$id", params: { id } } as const);
