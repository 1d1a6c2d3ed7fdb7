import { Link } from "@tanstack/react-router";
import { CircleCheckIcon, DownloadIcon } from "lucide-react";
import type { Task, TaskReport } from "../../../../src/contracts/tasks.ts";
import { FindingLines } from "../../entities/run/findings.tsx";
import { urlOf } from "../../shared/api/client.ts";
import { download } from "../../shared/lib/download.ts";
import { cx, formatCost, formatDuration, formatTime } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button } from "../../shared/ui/controls.tsx";
import { WithCode } from "../../shared/ui/states.tsx";
import { groupsOf, isDecided, toDecide } from "./order.ts";
import { factsOf, reasonOf, scrollTo, TaskBadge, TaskWarnings } from "./task-facts.tsx";

/** The board and the saved file have the rest. */
const MAX_ROWS = 200;

const FILES = [
  ["markdown", "Markdown", "report.md"],
  ["html", "HTML", "report.html"],
] as const;

export function summaryOf({ lastStart, unfinished }: TaskReport): string {
  if (!lastStart) return t("tasks.report.new");
  const { status, startedAt, finishedAt, stoppedAt, redos, costUsd, unknownCosts, unpriced } = lastStart;
  const time = formatTime(startedAt);
  const length = finishedAt && formatDuration(Date.parse(finishedAt) - Date.parse(startedAt));
  const ending = status === "canceled" || status === "interrupted" ? status : "ended";
  const sentences = [
    length ? t(`tasks.report.${ending}`, { time, length }) : t("tasks.report.running", { time }),
    (ending !== "ended" || stoppedAt) && unfinished.length > 0 && t("tasks.report.left", { count: unfinished.length }),
    stoppedAt && t(`tasks.report.${stoppedAt}`),
    redos.count > 0 && t("tasks.report.redos", { count: redos.count, length: formatDuration(redos.durationMs) }),
    costUsd > 0 && t("tasks.report.cost", { cost: formatCost(costUsd) }),
    !finishedAt && unpriced.length > 0 && t("tasks.report.unpriced", { agents: unpriced.join(", ") }),
    unknownCosts.length > 0 && t("tasks.report.unknown", { count: unknownCosts.length }),
  ];
  return sentences.filter(Boolean).join(" ");
}

function Row({ task, isChosen }: { task: Task; isChosen: boolean }) {
  const { id, title, summary, findings, status } = task;
  const reason = reasonOf(task);
  const facts = status === "todo" ? undefined : factsOf(task);
  const isQuoted = findings.some(({ kind }) => kind === "unfinished");
  return (
    <li>
      <Link
        to="/tasks"
        search={{ section: "report", task: id }}
        ref={isChosen ? scrollTo : undefined}
        className={cx(
          "flex scroll-my-10 flex-col gap-0.5 px-3 py-2 text-sm hover:bg-wash",
          isChosen && "bg-wash shadow-[inset_2px_0_var(--color-accent)]",
        )}
      >
        <span className="flex items-start gap-2">
          <span className="mr-auto line-clamp-2 font-medium wrap-anywhere">{title}</span>
          {facts && (
            <span className="pt-0.5 text-xs whitespace-nowrap text-muted tabular-nums @max-3xl:hidden">
              {[facts.size, facts.tests, facts.time].filter(Boolean).join(" · ")}
            </span>
          )}
          <TaskBadge task={task} />
        </span>
        {reason && (
          <span className="line-clamp-2 text-xs text-muted wrap-anywhere">
            <WithCode text={reason} />
          </span>
        )}
        <FindingLines findings={findings} isSettled={isDecided(task)} />
        <TaskWarnings task={task} />
        {summary && !isQuoted && <q className="line-clamp-1 text-xs text-muted wrap-anywhere">{summary}</q>}
      </Link>
    </li>
  );
}

/** The morning's list: what is held, then what needs a look, then the rest. */
export function Report({ report, chosen }: { report: TaskReport; chosen: string | undefined }) {
  const { project: cwd, onto, base } = report;
  const groups = groupsOf(report).filter(([, tasks]) => tasks.length > 0);
  return (
    <div className="space-y-4">
      {toDecide(report).length === 0 && (
        <p role="status" className="card flex items-center gap-2 p-3 text-sm">
          <CircleCheckIcon size={14} className="shrink-0 text-good" /> {t("tasks.report.clear")}
        </p>
      )}
      {groups.map(([group, tasks]) => {
        const title = t(`tasks.report.${group}`, { branch: group === "staged" ? onto : (base ?? "") });
        return (
          <section key={group} aria-label={title} className="space-y-1.5">
            <h2 className="px-1 text-sm font-medium">
              {title} <span className="font-normal text-muted tabular-nums">{tasks.length}</span>
            </h2>
            <ul className="card divide-y overflow-hidden">
              {tasks.slice(0, MAX_ROWS).map((task) => (
                <Row key={task.id} task={task} isChosen={task.id === chosen} />
              ))}
            </ul>
          </section>
        );
      })}
      <div className="flex flex-wrap gap-2">
        {FILES.map(([format, name, file]) => (
          <Button
            key={format}
            look="quiet"
            icon={DownloadIcon}
            onClick={() => download(urlOf("GET /api/backlog/report", { query: { cwd, format } }), file)}
          >
            {t("tasks.report.save", { format: name })}
          </Button>
        ))}
      </div>
    </div>
  );
}
