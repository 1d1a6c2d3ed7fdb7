import { XIcon } from "lucide-react";
import type { TaskDetail } from "../../../src/contracts/tasks.ts";
import { TaskActions } from "../features/tasks/task-actions.tsx";
import { TaskBadge } from "../features/tasks/task-facts.tsx";
import { TaskSummary } from "../features/tasks/task-summary.tsx";
import { useApi } from "../shared/api/queries.ts";
import { cx } from "../shared/lib/format.ts";
import { t } from "../shared/lib/preferences.ts";
import { IconButton } from "../shared/ui/controls.tsx";
import { Scroller } from "../shared/ui/layout.tsx";
import { Pane } from "../shared/ui/pane.tsx";
import { Loaded, Problem } from "../shared/ui/states.tsx";
import { DiffList } from "../widgets/inspector/changes.tsx";

interface Props {
  cwd: string;
  onClose(): void;
}

function TaskReview({ cwd, task, onClose }: Props & { task: TaskDetail }) {
  const { sessionId, status } = task;
  const { data: diff, error } = useApi(
    "GET /api/sessions/{id}/diff",
    { id: sessionId ?? "", query: { scope: "session", patches: "false" } },
    { enabled: sessionId !== null && status !== "running" },
  );
  const hasFiles = diff !== undefined && diff.files.length > 0;
  return (
    <>
      <div className="space-y-2.5 border-b p-3">
        <div className="flex items-start gap-2">
          <h2 className="mr-auto min-w-0 pt-0.5 font-semibold wrap-anywhere">{task.title}</h2>
          <span className="flex h-7 items-center">
            <TaskBadge task={task} />
          </span>
          <IconButton label={t("close")} icon={XIcon} onClick={onClose} />
        </div>
        <TaskActions cwd={cwd} task={task} isShown={diff !== undefined || error !== null} />
      </div>
      <Scroller label={task.id} className={cx("space-y-2.5 p-3", hasFiles && "max-h-[40%] flex-none border-b")}>
        <TaskSummary task={task} cwd={cwd} />
        <Problem error={error} />
      </Scroller>
      {hasFiles && (
        <div className="@container flex min-h-0 flex-1 flex-col">
          <DiffList diff={diff} split={false} focus={undefined} canDrop={false} />
        </div>
      )}
    </>
  );
}

/** One task beside the board: what it did, its diff, and what can be done with it. */
export function TaskPane({ id, ...props }: Props & { id: string }) {
  const query = useApi("GET /api/tasks/{id}", { id, query: { cwd: props.cwd } });
  return (
    <Pane name="task" label={t("task.name")} side="right" widths={[400, 800, 1600]}>
      <Loaded query={query}>{(task) => <TaskReview key={task.id} task={task} {...props} />}</Loaded>
    </Pane>
  );
}
