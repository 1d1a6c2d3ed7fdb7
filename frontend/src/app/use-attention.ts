import { useNavigate } from "@tanstack/react-router";
import { useEffect, useRef } from "react";
import type { AttentionItem } from "../../../src/automation/api.ts";
import { pageFor } from "../entities/session/attention.ts";
import { useApi } from "../shared/api/queries.ts";
import { notifications, t } from "../shared/lib/preferences.ts";

/** Keeps the count in the tab's title, and tells the desktop about what is new while the tab is hidden. */
export function useAttention(): AttentionItem[] {
  const navigate = useNavigate();
  const items = useApi("GET /api/attention").data?.items;
  const known = useRef<Set<string>>(undefined);
  useEffect(() => {
    if (!items) return;
    document.title = items.length > 0 ? `(${items.length}) GigaLoom` : "GigaLoom";
    const fresh =
      known.current && notifications.get() && document.hidden ? items.filter(({ id }) => !known.current?.has(id)) : [];
    for (const item of fresh) {
      new Notification(t(`inbox.${item.kind}`), { body: item.title, tag: item.id }).onclick = () => {
        window.focus();
        void navigate(pageFor(item));
      };
    }
    known.current = new Set(items.map(({ id }) => id));
  }, [items, navigate]);
  return items ?? [];
}
