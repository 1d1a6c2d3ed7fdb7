import { Link } from "@tanstack/react-router";
import { DownloadIcon } from "lucide-react";
import type { Task, TaskReport } from "../../../../src/contracts/tasks.ts";
import { FindingLines } from "../../entities/run/findings.tsx";
import { urlOf } from "../../shared/api/client.ts";
import { download } from "../../shared/lib/download.ts";
import { formatCost, formatDuration, formatTime } from "../../shared/lib/format.ts";
import { t } from "../../shared/lib/preferences.ts";
import { Button } from "../../shared/ui/controls.tsx";
import { Item, List, Section, Table } from "../../shared/ui/layout.tsx";
import { WithCode } from "../../shared/ui/states.tsx";
import { factsOf, reasonOf, TaskBadge, TaskWarnings, WORK_FACTS } from "./task-facts.tsx";

/** The board and the saved file have the rest. */
const MAX_ROWS = 200;

const FILES = [
  ["markdown", "Markdown", "report.md"],
  ["html", "HTML", "report.html"],
] as const;

export function summaryOf({ lastStart }: TaskReport): string {
  if (!lastStart) return t("tasks.report.new");
  const { startedAt, finishedAt, stoppedAt, costUsd, unknownCosts, unpriced } = lastStart;
  const time = formatTime(startedAt);
  const length = finishedAt && formatDuration(Date.parse(finishedAt) - Date.parse(startedAt));
  const sentences = [
    length ? t("tasks.report.ended", { time, length }) : t("tasks.report.running", { time }),
    stoppedAt && t(`tasks.report.${stoppedAt}`),
    costUsd > 0 && t("tasks.report.cost", { cost: formatCost(costUsd) }),
    !finishedAt && unpriced.length > 0 && t("tasks.report.unpriced", { agents: unpriced.join(", ") }),
    unknownCosts.length > 0 && t("tasks.report.unknown", { count: unknownCosts.length }),
  ];
  return sentences.filter(Boolean).join(" ");
}

function TaskLink({ task: { id, title } }: { task: Task }) {
  return (
    <Link to="/tasks" search={{ section: "report", task: id }} className="font-medium hover:underline">
      {title}
    </Link>
  );
}

function LastWords({ task: { summary } }: { task: Task }) {
  return summary && <q className="line-clamp-1 text-xs whitespace-normal text-muted wrap-anywhere">{summary}</q>;
}

const counted = (title: string, { length }: Task[]): string => `${title} · ${length}`;

function Reasons({ title, tasks }: { title: string; tasks: Task[] }) {
  if (tasks.length === 0) return null;
  return (
    <Section title={counted(title, tasks)}>
      <List>
        {tasks.slice(0, MAX_ROWS).map((task) => (
          <Item
            key={task.id}
            title={<TaskLink task={task} />}
            detail={
              <>
                <WithCode text={reasonOf(task)} />
                <FindingLines findings={task.findings} />
                <TaskWarnings task={task} />
                <LastWords task={task} />
              </>
            }
          >
            <TaskBadge task={task} />
          </Item>
        ))}
      </List>
    </Section>
  );
}

function Work({ title, tasks }: { title: string; tasks: Task[] }) {
  if (tasks.length === 0) return null;
  return (
    <Section title={counted(title, tasks)}>
      <Table label={title} columns={[t("task.name"), ...WORK_FACTS.map((name) => t(`task.${name}`))]}>
        {tasks.slice(0, MAX_ROWS).map((task) => {
          const facts = factsOf(task);
          return (
            <tr key={task.id}>
              <td className="min-w-56 whitespace-normal">
                <TaskLink task={task} />
                <FindingLines findings={task.findings} />
                <TaskWarnings task={task} />
                <LastWords task={task} />
              </td>
              {WORK_FACTS.map((name) => (
                <td key={name}>{facts?.[name]}</td>
              ))}
            </tr>
          );
        })}
      </Table>
    </Section>
  );
}

export function Report({ report }: { report: TaskReport }) {
  const { project: cwd, onto, base } = report;
  return (
    <div className="max-w-5xl space-y-7">
      <Reasons title={t("tasks.report.held")} tasks={report.held} />
      <Reasons title={t("tasks.report.toLook")} tasks={report.staged.filter(({ isFlagged }) => isFlagged)} />
      <Reasons title={t("tasks.report.needsYou")} tasks={report.needsYou} />
      <Work
        title={t("tasks.report.staged", { branch: onto })}
        tasks={report.staged.filter(({ isFlagged }) => !isFlagged)}
      />
      <Work title={t("tasks.report.accepted", { branch: base ?? "" })} tasks={report.accepted} />
      <Reasons title={t("tasks.report.failed")} tasks={report.failed} />
      <Reasons title={t("tasks.report.paused")} tasks={report.paused} />
      <div className="flex flex-wrap gap-2">
        {FILES.map(([format, name, file]) => (
          <Button
            key={format}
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
