import { Link } from "@tanstack/react-router";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { Task, TaskDetail } from "../../../../src/contracts/tasks.ts";
import { RequestCard } from "../../entities/approval/request-card.tsx";
import { FailedOutput, useLatestLanding } from "../../entities/landing/landing-item.tsx";
import { FailedChecks } from "../../entities/run/failed-checks.tsx";
import { PullRequestView } from "../../entities/session/pull-request.tsx";
import { useApi } from "../../shared/api/queries.ts";
import { cx } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Markdown } from "../../shared/ui/markdown.tsx";
import { Problem } from "../../shared/ui/states.tsx";
import { factsOf, reasonOf, TaskBadge, TaskWarnings, WORK_FACTS } from "./task-facts.tsx";

/** What the checks printed: in the queue if it failed there, and else in its own session. */
function Output({ sessionId }: { sessionId: string }) {
  const landing = useLatestLanding(sessionId);
  const run = useApi("GET /api/runs/{id}", { id: sessionId }).data;
  const isOfQueue = landing?.checks.some(({ passed }) => !passed) && landing.createdAt > (run?.createdAt ?? "");
  if (landing && isOfQueue) return <FailedOutput landing={landing} />;
  return run && <FailedChecks run={run} />;
}

function Trouble({ task }: { task: TaskDetail }) {
  const { waitsFor, blockedBy, status, sessionId, decision } = task;
  const itemId = waitsFor && "itemId" in waitsFor ? waitsFor.itemId : undefined;
  const inbox = useApi("GET /api/inbox", { query: {} }, { enabled: itemId !== undefined });
  const item = inbox.data?.items.find(({ id }) => id === itemId);
  if (item) return <RequestCard key={item.id} item={item} isFirst />;
  const error = decision?.error ?? (status === "held" || blockedBy ? null : task.error);
  if (!error) return (waitsFor || blockedBy) && <p className="text-muted">{reasonOf(task)}</p>;
  return (
    <>
      {/* The buttons are the remedy for all but a fault of the machine or the account. */}
      <Problem error={error} withoutRemedy={status !== "blocked"} />
      {sessionId && <Output sessionId={sessionId} />}
    </>
  );
}

function Part({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div className="gap-3 @lg:flex">
      <h3 className="w-24 shrink-0 pt-0.5 text-xs text-muted">{name}</h3>
      <div className="min-w-0 flex-1">{children}</div>
    </div>
  );
}

/** A long text shows its start, so that the diff stays near. */
function Excerpt({ children }: { children: ReactNode }) {
  const box = useRef<HTMLDivElement>(null);
  const [isLong, setLong] = useState(false);
  const [isOpen, setOpen] = useState(false);
  useLayoutEffect(() => setLong(box.current !== null && box.current.scrollHeight > box.current.clientHeight));
  return (
    <>
      <div ref={box} className={cx(!isOpen && "max-h-[7lh] overflow-hidden")}>
        {children}
      </div>
      {isLong && (
        <button type="button" className="min-h-6 text-xs text-accent hover:underline" onClick={() => setOpen(true)}>
          {t("more")}
        </button>
      )}
    </>
  );
}

function WorkFacts({ task }: { task: TaskDetail }) {
  const facts = factsOf(task);
  if (!facts) return null;
  return (
    <dl className="flex flex-wrap gap-x-4 gap-y-1 text-xs">
      {WORK_FACTS.filter((name) => facts[name]).map((name) => (
        <div key={name} className="flex gap-1.5">
          <dt className={name === "tests" ? "sr-only" : "text-muted"}>{t(`task.${name}`)}</dt>
          <dd className="tabular-nums">{facts[name]}</dd>
        </div>
      ))}
    </dl>
  );
}

export function TaskSummary({ task, tasks, cwd }: { task: TaskDetail; tasks: readonly Task[]; cwd: string }) {
  const earlier = tasks.filter(({ id }) => task.after.includes(id));
  return (
    <div className="space-y-2.5 p-3 text-sm">
      <Trouble task={task} />
      <Part name={t("task.asked")}>
        <Excerpt>
          <p className="whitespace-pre-wrap wrap-anywhere">{task.prompt}</p>
        </Excerpt>
      </Part>
      {task.answer && (
        <Part name={t("task.answer")}>
          <Excerpt>
            <Markdown text={task.answer} />
          </Excerpt>
        </Part>
      )}
      {earlier.length > 0 && (
        <Part name={t("task.after")}>
          {earlier.map((other) => (
            <p key={other.id} className="flex min-h-6 items-center gap-2">
              <Link to="/tasks" search={{ section: "report", task: other.id }} className="truncate hover:underline">
                {other.title}
              </Link>
              <TaskBadge task={other} />
            </p>
          ))}
        </Part>
      )}
      {task.pullRequest && <PullRequestView pullRequest={task.pullRequest} cwd={cwd} sessionId={task.sessionId} />}
      <WorkFacts task={task} />
      <TaskWarnings task={task} />
      {task.work?.checkProducts[0] && (
        <p className="text-xs text-muted wrap-anywhere">
          {t("task.checkProducts", { paths: task.work.checkProducts.join(", ") })}
        </p>
      )}
    </div>
  );
}
