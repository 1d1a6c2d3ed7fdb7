import { Link } from "@tanstack/react-router";
import { useState } from "react";
import type { Task, TaskStatus } from "../../../../src/contracts/tasks.ts";
import { FindingLines } from "../../entities/run/findings.tsx";
import { t } from "../../shared/lib/preferences.ts";
import { Button } from "../../shared/ui/controls.tsx";
import { WithCode } from "../../shared/ui/states.tsx";
import { isDecided } from "./order.ts";
import { factsOf, reasonOf, scrollTo, TaskBadge, TaskWarnings } from "./task-facts.tsx";

const CARDS_AT_ONCE = 50;

const COLUMNS = [
  ["todo", ["todo"]],
  ["running", ["waiting", "running"]],
  ["staged", ["staged"]],
  ["stuck", ["held", "failed", "blocked"]],
  ["done", ["accepted", "dropped"]],
] as const;

const having = (tasks: readonly Task[], statuses: readonly TaskStatus[]): Task[] =>
  statuses.flatMap((wanted) => tasks.filter(({ status }) => status === wanted));

function Card({ task, isChosen }: { task: Task; isChosen: boolean }) {
  const reason = reasonOf(task);
  const facts = task.commit ? factsOf(task) : undefined;
  return (
    <li>
      <Link
        to="/tasks"
        search={{ section: "board", task: task.id }}
        ref={isChosen ? scrollTo : undefined}
        className="card flex flex-col gap-1 p-2.5 text-sm hover:bg-wash aria-[current=page]:border-accent"
      >
        <span className="line-clamp-3 font-medium wrap-anywhere">{task.title}</span>
        <span className="flex items-center justify-between gap-2">
          <code className="truncate font-mono text-xs text-muted">{task.id}</code>
          <TaskBadge task={task} />
        </span>
        {facts && <span className="text-xs text-muted">{[facts.size, facts.tests].filter(Boolean).join(" · ")}</span>}
        {reason && (
          <span className="line-clamp-3 text-xs text-muted wrap-anywhere">
            <WithCode text={reason} />
          </span>
        )}
        <FindingLines findings={task.findings} isSettled={isDecided(task)} />
        <TaskWarnings task={task} />
      </Link>
    </li>
  );
}

function Column({ title, tasks, chosen }: { title: string; tasks: Task[]; chosen: string | undefined }) {
  const [limit, setLimit] = useState(CARDS_AT_ONCE);
  const more = Math.min(CARDS_AT_ONCE, tasks.length - limit);
  return (
    <section aria-label={title} className={tasks.length > 0 ? "space-y-2" : "@max-4xl:hidden"}>
      <h2 className="px-1 text-sm font-medium">
        {title} <span className="font-normal text-muted tabular-nums">{tasks.length}</span>
      </h2>
      <ul className="space-y-2">
        {tasks.slice(0, limit).map((task) => (
          <Card key={task.id} task={task} isChosen={task.id === chosen} />
        ))}
      </ul>
      {more > 0 && (
        <Button look="quiet" onClick={() => setLimit(limit + more)}>
          {t("tasks.more", { more })}
        </Button>
      )}
    </section>
  );
}

export function Board({ tasks, chosen }: { tasks: Task[]; chosen: string | undefined }) {
  return (
    <div className="grid grid-cols-1 gap-x-3 gap-y-5 @4xl:grid-cols-5">
      {COLUMNS.map(([name, statuses]) => (
        <Column key={name} title={t(`tasks.column.${name}`)} tasks={having(tasks, statuses)} chosen={chosen} />
      ))}
    </div>
  );
}
