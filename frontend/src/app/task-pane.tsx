import { XIcon } from "lucide-react";
import { useEffect, useState } from "react";
import type { Task, TaskDetail } from "../../../src/contracts/tasks.ts";
import { Findings } from "../entities/run/findings.tsx";
import { TaskActions } from "../features/tasks/task-actions.tsx";
import { TaskBadge } from "../features/tasks/task-facts.tsx";
import { TaskSummary } from "../features/tasks/task-summary.tsx";
import type { TasksView } from "../features/tasks/use-tasks-view.ts";
import { refresh, useApi } from "../shared/api/queries.ts";
import { t } from "../shared/lib/preferences.ts";
import { IconButton } from "../shared/ui/controls.tsx";
import { Scroller } from "../shared/ui/layout.tsx";
import { Pane } from "../shared/ui/pane.tsx";
import { Loaded } from "../shared/ui/states.tsx";
import { DiffList } from "../widgets/inspector/diff/diff-list.tsx";

interface Props {
  cwd: string;
  tasks: readonly Task[];
  view: TasksView;
}

function TaskReview({ task, ...props }: Props & { task: TaskDetail }) {
  const { sessionId, status, commit, findings } = task;
  const hasDiff = sessionId !== null && status !== "running";
  const query = useApi(
    "GET /api/sessions/{id}/diff",
    { id: sessionId ?? "", query: { scope: "session", patches: "false" } },
    { enabled: hasDiff },
  );
  useEffect(() => () => void refresh("GET /api/sessions/{id}/diff"), [status, commit]);
  const diff = query.data;
  const [hasLines, setHasLines] = useState(false);
  const isShown = !hasDiff || hasLines || diff?.files.length === 0 || query.error !== null;
  const summary = <TaskSummary task={task} tasks={props.tasks} cwd={props.cwd} />;
  return (
    <div className="@container flex min-h-0 flex-1 flex-col">
      <div className="flex items-start gap-2 p-3 pb-2 max-md:border-b">
        <h2 className="mr-auto line-clamp-3 min-w-0 pt-0.5 font-semibold wrap-anywhere">{task.title}</h2>
        <span className="flex h-7 items-center">
          <TaskBadge task={task} />
        </span>
        <IconButton
          label={t("close")}
          icon={XIcon}
          className="max-md:-my-1"
          onClick={() => props.view.show({ task: undefined })}
        />
      </div>
      <TaskActions {...props} task={task} shown={isShown ? { digest: diff?.digest } : undefined} />
      {diff && diff.files.length > 0 ? (
        <DiffList
          diff={diff}
          readAt={query.dataUpdatedAt}
          findings={findings}
          intro={summary}
          onReady={() => setHasLines(true)}
        />
      ) : (
        <Scroller label={task.id}>
          {summary}
          {isShown && <Findings findings={findings} className="px-3 py-2" isOpen />}
          {hasDiff && <Loaded query={query}>{() => null}</Loaded>}
        </Scroller>
      )}
    </div>
  );
}

/** One task beside the others: what it did, its diff, and what can be done with it. */
export function TaskPane({ id, ...props }: Props & { id: string }) {
  const query = useApi("GET /api/tasks/{id}", { id, query: { cwd: props.cwd } });
  return (
    <Pane name="task" label={t("task.name")} side="right" widths={[400, 800, 1600]}>
      <Loaded query={query}>{(task) => <TaskReview key={task.id} task={task} {...props} />}</Loaded>
    </Pane>
  );
}
