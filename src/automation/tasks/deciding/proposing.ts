import { markdownOf, workSection } from "../../../contracts/task-report.ts";
import type { TaskReport } from "../../../contracts/tasks.ts";
import { GigaError } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import { countOf, listOf, truncate } from "../../../core/text.ts";
import type { Asker, BacklogContext } from "../context.ts";
import { followBase } from "../staging/rebuilding.ts";
import { survey } from "../staging/survey.ts";

const MAX_TITLE_LENGTH = 72;
/** GitHub takes no longer body. */
const MAX_BODY_LENGTH = 65_000;

export interface ProposalOptions extends Asker {
  title?: string | undefined;
  draft?: boolean | undefined;
  allowSecrets?: boolean | undefined;
}

/** Opens one pull request for all that is staged. */
export function proposeStaged(context: BacklogContext, options: ProposalOptions, report: () => TaskReport) {
  const { deps, store } = context;
  return context.inTurn(async () => {
    await followBase(context, options);
    const { tip, baseTip, staged: landed } = await survey(context);
    const { onto, base, staged, problem } = report();
    const [first] = staged;
    if (!first || !base) {
      throw new GigaError("conflict", say("tasks.noneStaged"));
    }
    const unfinished = landed.flatMap(({ taskId }) =>
      taskId && store.get(taskId).state.is !== "staged" ? taskId : [],
    );
    if (unfinished.length > 0) {
      throw new GigaError(
        "conflict",
        say("tasks.holdsUnstagedWork", { onto, tasks: listOf([...new Set(unfinished)]), problem }),
      );
    }
    const titles = staged.map(({ title }) => title);
    const ownTitle = staged.length === 1 ? first.title : `${countOf(staged.length, "task")}: ${titles.join("; ")}`;
    const title = options.title ?? truncate(ownTitle, MAX_TITLE_LENGTH);
    const body = truncate(markdownOf([workSection("Tasks", staged)]), MAX_BODY_LENGTH);
    const url = await deps.proposeBranch({
      ...options,
      project: store.project,
      branch: onto,
      tip,
      base,
      baseTip,
      title,
      body,
    });
    return { url, tasks: staged.map(({ id }) => id) };
  });
}
