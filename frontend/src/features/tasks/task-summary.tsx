import type { TaskDetail } from "../../../../src/contracts/tasks.ts";
import { RequestCard } from "../../entities/approval/request-card.tsx";
import { Findings } from "../../entities/run/findings.tsx";
import { PullRequestView } from "../../entities/session/pull-request.tsx";
import { useApi } from "../../shared/api/queries.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Markdown } from "../../shared/ui/markdown.tsx";
import { Problem } from "../../shared/ui/states.tsx";
import { factsOf, reasonOf, TaskWarnings, WORK_FACTS } from "./task-facts.tsx";

function Trouble({ task }: { task: TaskDetail }) {
  const { waitsFor, error, blockedBy } = task;
  const itemId = waitsFor && "itemId" in waitsFor ? waitsFor.itemId : undefined;
  const inbox = useApi("GET /api/inbox", { query: {} }, { enabled: itemId !== undefined });
  const item = inbox.data?.items.find(({ id }) => id === itemId);
  if (item) return <RequestCard key={item.id} item={item} />;
  // The buttons are the remedy for all but a fault of the machine or the account.
  if (task.status === "held") return null;
  if (error && !blockedBy) return <Problem error={error} withoutRemedy={task.status !== "blocked"} />;
  const reason = reasonOf(task);
  return reason && <p className="text-sm text-muted">{reason}</p>;
}

function WorkFacts({ task }: { task: TaskDetail }) {
  const facts = factsOf(task);
  if (!facts) return null;
  return (
    <dl className="flex flex-wrap gap-x-6 gap-y-2 text-sm">
      {WORK_FACTS.filter((name) => facts[name]).map((name) => (
        <div key={name}>
          <dt className="text-xs text-muted">{t(`task.${name}`)}</dt>
          <dd className="tabular-nums">{facts[name]}</dd>
        </div>
      ))}
    </dl>
  );
}

export function TaskSummary({ task, cwd }: { task: TaskDetail; cwd: string }) {
  return (
    <>
      <Trouble task={task} />
      {task.pullRequest && <PullRequestView pullRequest={task.pullRequest} cwd={cwd} sessionId={task.sessionId} />}
      <Findings findings={task.findings} />
      <WorkFacts task={task} />
      <TaskWarnings task={task} />
      {task.work?.checkProducts[0] && (
        <p className="text-xs text-muted wrap-anywhere">
          {t("task.checkProducts", { paths: task.work.checkProducts.join(", ") })}
        </p>
      )}
      <details open={!task.sessionId} className="text-sm">
        <summary className="min-h-6 text-muted hover:text-ink">{t("task.prompt")}</summary>
        <p className="whitespace-pre-wrap wrap-anywhere">{task.prompt}</p>
      </details>
      {task.answer && (
        <details open className="text-sm">
          <summary className="min-h-6 text-muted hover:text-ink">{t("task.answer")}</summary>
          <Markdown text={task.answer} />
        </details>
      )}
    </>
  );
}
