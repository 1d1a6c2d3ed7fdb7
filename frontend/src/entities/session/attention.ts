import { useEffect } from "react";
import type { AttentionItem } from "../../../../src/automation/api.ts";
import { call } from "../../shared/api/client.ts";
import { refresh } from "../../shared/api/queries.ts";

/** The page where an item is dealt with. */
export const pageFor = ({ id, session }: AttentionItem) =>
  session
    ? ({ to: "/sessions/$id", params: { id: session.id } } as const)
    : ({ to: "/automation/$id", params: { id } } as const);

/** The ending of a run, a landing or an automation counts as seen only while its tab is in front. */
export function useMarkSeen(id: string | null | undefined): void {
  useEffect(() => {
    function mark(): void {
      if (!id || document.hidden) return;
      const marking = call("POST /api/attention/seen", { body: { ids: [id] } });
      marking.then(() => refresh("GET /api/attention")).catch(() => {});
    }
    mark();
    document.addEventListener("visibilitychange", mark);
    return () => document.removeEventListener("visibilitychange", mark);
  }, [id]);
}
