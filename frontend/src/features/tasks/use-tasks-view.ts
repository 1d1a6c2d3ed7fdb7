import { useNavigate, useSearch } from "@tanstack/react-router";
import { useEffect, useRef } from "react";
import type { Task, TaskReport } from "../../../../src/contracts/tasks.ts";
import { useCommands } from "../../shared/commands/table.ts";
import { t } from "../../shared/lib/preferences.ts";
import { groupsOf, toDecide } from "./order.ts";

export const SECTIONS = ["report", "board", "queue"] as const;

/** Which section and task are shown, and the ways from one task to another. */
export function useTasksView(report: TaskReport | undefined, tasks: readonly Task[]) {
  const search = useSearch({ from: "/tasks" });
  const navigate = useNavigate({ from: "/tasks" });
  const chosen = search.task;
  // Keys come faster than the address follows.
  const latest = useRef(chosen);
  useEffect(() => {
    latest.current = chosen;
  }, [chosen]);
  function show(view: typeof search): void {
    if ("task" in view) latest.current = view.task;
    void navigate({ search: { ...search, ...view } });
  }

  // Settled once, so that the page does not turn under its reader.
  const opensWith = useRef<"report" | "board">(undefined);
  if (report) opensWith.current ??= toDecide(report).length > 0 ? "report" : "board";
  const section = SECTIONS.find((known) => known === search.section) ?? opensWith.current ?? "board";

  function move(by: 1 | -1): void {
    const reported = report ? groupsOf(report).flatMap(([, group]) => group) : [];
    const ids = [...new Set([...reported, ...(section === "report" ? [] : tasks)].map(({ id }) => id))];
    const index = ids.indexOf(latest.current ?? "");
    const next = index === -1 ? ids[0] : ids.at((index + by) % ids.length);
    if (next) show({ task: next });
  }

  // The report can be a moment behind the reader's own decisions.
  const decided = useRef(new Set<string>());
  const open = report ? toDecide(report).map(({ id }) => id) : [];
  useEffect(() => {
    for (const id of decided.current) if (!open.includes(id)) decided.current.delete(id);
  });

  /** Call it before the decision, while the task still has its place. It gives the way on from there. */
  function leaving(ids: readonly string[]): () => void {
    const index = open.indexOf(chosen ?? "");
    const onward = [...open.slice(index + 1), ...open.slice(0, index + 1)];
    return () => {
      for (const id of ids) decided.current.add(id);
      if (latest.current === chosen) show({ task: onward.find((id) => !decided.current.has(id)) });
    };
  }

  useCommands([
    { label: t("tasks.next"), keys: "J", repeats: true, run: () => move(1) },
    { label: t("tasks.previous"), keys: "K", repeats: true, run: () => move(-1) },
    chosen !== undefined && { label: t("close"), keys: "Escape", run: () => show({ task: undefined }) },
  ]);
  return { section, chosen, show, move, leaving };
}

export type TasksView = ReturnType<typeof useTasksView>;
