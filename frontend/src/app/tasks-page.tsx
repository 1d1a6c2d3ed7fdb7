import { useNavigate, useSearch } from "@tanstack/react-router";
import { FolderOpenIcon, ListChecksIcon } from "lucide-react";
import { lazy, Suspense, useEffect } from "react";
import type { Task, TaskReport } from "../../../src/contracts/tasks.ts";
import { LandingQueue } from "../entities/landing/queue.tsx";
import { ProjectPicker, useProject } from "../entities/project/picker.tsx";
import { TrustCard } from "../entities/project/trust.tsx";
import { BacklogActions } from "../features/tasks/backlog-actions.tsx";
import { Board, inReviewOrder } from "../features/tasks/board.tsx";
import { OpenPlan } from "../features/tasks/plan.tsx";
import { Report, summaryOf } from "../features/tasks/report.tsx";
import { call } from "../shared/api/client.ts";
import { useApi } from "../shared/api/queries.ts";
import { useCommands } from "../shared/commands/table.ts";
import { cx } from "../shared/lib/format.ts";
import { t } from "../shared/lib/preferences.ts";
import { Keys, Segments } from "../shared/ui/controls.tsx";
import { Bar, Scroller } from "../shared/ui/layout.tsx";
import { Empty, Loaded, Problem } from "../shared/ui/states.tsx";

const TaskPane = lazy(async () => ({ default: (await import("./task-pane.tsx")).TaskPane }));

const SECTIONS = ["board", "report", "queue"] as const;

function useTasksView() {
  const search = useSearch({ from: "/tasks" });
  const navigate = useNavigate({ from: "/tasks" });
  return {
    chosen: search.task,
    section: SECTIONS.find((known) => known === search.section) ?? "board",
    show: (view: typeof search) => void navigate({ search: { ...search, ...view } }),
  };
}

/** From a task that is no longer to be reviewed, the next is the first that still is. */
function useTaskKeys(tasks: Task[]): void {
  const { chosen, show } = useTasksView();
  function move(by: number): void {
    const ordered = inReviewOrder(tasks);
    const index = ordered.findIndex(({ id }) => id === chosen);
    const isClosed = ["accepted", "dropped"].includes(ordered[index]?.status ?? "");
    const startsOver = index === -1 || (by > 0 && isClosed && ordered[0]?.status === "staged");
    const next = startsOver ? ordered[0] : ordered[index + by];
    if (next) show({ task: next.id });
  }
  useCommands([
    { label: t("tasks.next"), keys: "J", run: () => move(1) },
    { label: t("tasks.previous"), keys: "K", run: () => move(-1) },
    chosen !== undefined && { label: t("close"), keys: "Escape", run: () => show({ task: undefined }) },
  ]);
}

function Backlog({ report, tasks }: { report: TaskReport; tasks: Task[] }) {
  const { section, chosen, show } = useTasksView();
  const endedId = report.lastStart?.finishedAt && report.lastStart.id;
  useEffect(() => {
    if (endedId) call("POST /api/attention/seen", { body: { ids: [endedId] } }).catch(() => {});
  }, [endedId]);
  useTaskKeys(tasks);
  const isEmpty = tasks.length === 0 && section !== "queue";
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Segments
          label={t("tasks")}
          value={section}
          choices={SECTIONS.map((name) => [name, t(`tasks.${name}`)])}
          onChange={(name) => show({ section: name })}
        />
        <BacklogActions report={report} />
      </div>
      <TrustCard cwd={report.project} />
      <Problem error={report.problem} />
      {report.rehearsalProblems.map((problem) => (
        <Problem key={problem.message} error={problem} />
      ))}
      {section !== "queue" && <OpenPlan cwd={report.project} />}
      {tasks.length > 0 && (
        <p className="flex items-center gap-1 px-1 text-sm text-muted">
          <span className="mr-auto">{summaryOf(report)}</span>
          <span className="flex items-center gap-1 @max-4xl:hidden">
            {t("tasks.keys")} <Keys keys="J" /> <Keys keys="K" />
          </span>
        </p>
      )}
      {isEmpty && (
        <Empty icon={ListChecksIcon} title={t("tasks.none")}>
          {t("tasks.none.hint")}
        </Empty>
      )}
      {!isEmpty && section === "board" && <Board tasks={tasks} chosen={chosen} />}
      {!isEmpty && section === "report" && <Report report={report} />}
      {section === "queue" && <LandingQueue project={report.project} />}
    </>
  );
}

function ProjectTasks({ cwd }: { cwd: string }) {
  const { chosen, show } = useTasksView();
  const report = useApi("GET /api/backlog/report", { query: { cwd } });
  const tasks = useApi("GET /api/tasks", { query: { cwd } });
  return (
    <div className="flex min-h-0 flex-1">
      <Scroller label={t("tasks")} className={cx("@container space-y-4 p-4", chosen && "max-md:hidden")}>
        <Loaded query={report}>
          {(loaded) => <Loaded query={tasks}>{({ items }) => <Backlog report={loaded} tasks={items} />}</Loaded>}
        </Loaded>
      </Scroller>
      <Suspense>{chosen && <TaskPane cwd={cwd} id={chosen} onClose={() => show({ task: undefined })} />}</Suspense>
    </div>
  );
}

export function TasksPage() {
  const cwd = useProject();
  return (
    <>
      <Bar>
        <h1 className="mr-auto truncate pl-1 font-semibold">{t("tasks")}</h1>
        <ProjectPicker />
      </Bar>
      {cwd ? <ProjectTasks key={cwd} cwd={cwd} /> : <Empty icon={FolderOpenIcon} title={t("project.choose")} />}
    </>
  );
}
