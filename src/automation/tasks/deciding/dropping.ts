import { refusal } from "../../../core/errors.ts";
import { say } from "../../../core/messages/say.ts";
import type { Asker, BacklogContext } from "../context.ts";
import { blockedBy } from "../graph.ts";
import type { TaskRecord } from "../lifecycle.ts";
import { restage } from "../staging/rebuilding.ts";
import { survey } from "../staging/survey.ts";
import { tidy } from "../tidying/releasing.ts";
import { putBack } from "../working/stopping.ts";

/** Gives the task, and those that come after it. */
export function dropTask(context: BacklogContext, typed: string, asker: Asker): Promise<TaskRecord[]> {
  const { store } = context;
  return context.inTurn(async () => {
    const { arrived } = await survey(context);
    const { id, state, commit } = store.get(typed);
    const { base } = store.backlog();
    if (state.is === "accepted" || arrived.has(id)) {
      const landed = arrived.get(id) ?? commit;
      throw refusal(
        say("tasks.acceptedAlready", {
          id,
          branch: state.is === "accepted" ? state.branch : base,
          commit: landed?.slice(0, 12),
        }),
      );
    }
    const followers = [...blockedBy(store.all(), [id]).keys()];
    try {
      await putBack(context, id, { type: "drop" });
      for (const follower of followers) await putBack(context, follower);
      if (store.get(id).state.is === "dropping") await restage(context, asker);
    } finally {
      // A task that is still on the branch is not dropped, whatever went wrong.
      store.signal(id, { type: "keep" });
    }
    await tidy(context);
    if (store.get(id).state.is === "dropped") return [id, ...followers].map(store.get);
    throw refusal(say("tasks.reachedBase", { id, base }));
  });
}
