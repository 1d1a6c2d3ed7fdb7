import { FolderOpenIcon, ListChecksIcon } from "lucide-react";
import { lazy, Suspense } from "react";
import type { Task, TaskReport } from "../../../src/contracts/tasks.ts";
import { LandingQueue } from "../entities/landing/queue.tsx";
import { ProjectPicker, useProject } from "../entities/project/picker.tsx";
import { TrustCard } from "../entities/project/trust.tsx";
import { useMarkSeen } from "../entities/session/attention.ts";
import { BacklogActions } from "../features/tasks/backlog-actions.tsx";
import { Board } from "../features/tasks/board.tsx";
import { OpenPlan } from "../features/tasks/plan.tsx";
import { Report, summaryOf } from "../features/tasks/report.tsx";
import { SECTIONS, type TasksView, useTasksView } from "../features/tasks/use-tasks-view.ts";
import { useApi } from "../shared/api/queries.ts";
import { cx } from "../shared/lib/format.ts";
import { t } from "../shared/lib/preferences.ts";
import { Keys, Segments } from "../shared/ui/controls.tsx";
import { Bar, Scroller } from "../shared/ui/layout.tsx";
import { Empty, Loaded, Problem } from "../shared/ui/states.tsx";

const TaskPane = lazy(async () => ({ default: (await import("./task-pane.tsx")).TaskPane }));

function Backlog({ report, tasks, view }: { report: TaskReport; tasks: Task[]; view: TasksView }) {
  const { section, chosen, show } = view;
  useMarkSeen(report.lastStart?.finishedAt && report.lastStart.id);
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
        <BacklogActions report={report} isCompact={chosen !== undefined} />
      </div>
      <TrustCard cwd={report.project} />
      <Problem error={report.problem} />
      {report.rehearsalProblems.map((problem) => (
        <Problem key={problem.message} error={problem} />
      ))}
      {section !== "queue" && !chosen && <OpenPlan cwd={report.project} />}
      {tasks.length > 0 && (
        <p className="flex items-center gap-1 px-1 text-sm text-muted">
          <span className="mr-auto">{summaryOf(report)}</span>
          <span className="flex items-center gap-1 whitespace-nowrap @max-4xl:hidden">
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
      {!isEmpty && section === "report" && <Report report={report} chosen={chosen} />}
      {section === "queue" && <LandingQueue project={report.project} />}
    </>
  );
}

function ProjectTasks({ cwd }: { cwd: string }) {
  const report = useApi("GET /api/backlog/report", { query: { cwd } });
  const listed = useApi("GET /api/tasks", { query: { cwd } });
  const tasks = listed.data?.items;
  const view = useTasksView(report.data, tasks ?? []);
  const { chosen } = view;
  return (
    <div className="flex min-h-0 flex-1">
      <Scroller label={t("tasks")} className={cx("@container space-y-4", chosen ? "p-3 max-md:hidden" : "p-4")}>
        <Loaded query={report}>
          {(loaded) => (
            <Loaded query={listed}>{({ items }) => <Backlog report={loaded} tasks={items} view={view} />}</Loaded>
          )}
        </Loaded>
      </Scroller>
      <Suspense>{chosen && tasks && <TaskPane cwd={cwd} id={chosen} tasks={tasks} view={view} />}</Suspense>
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
