import * as z from "zod";
import type { PlanStep } from "../../../contracts/events.ts";
import { dispatch, when } from "../../sdk/handlers.ts";
import { planStep } from "../../sdk/presentation.ts";

const Todos = z.object({ todos: z.array(z.object({ content: z.string(), status: z.string() })) });
const NewTask = z.object({ subject: z.string() });
const TaskChange = z.object({ taskId: z.coerce.number(), status: z.string() });

/** Given a tool call, returns the plan that it leaves, or nothing when the tool is not about the plan. */
export type PlanTracker = (tool: string, input: unknown) => PlanStep[] | undefined;

/** Claude keeps its plan either as a whole list, or as tasks that it numbers from 1. */
export function createPlanTracker(): PlanTracker {
  const tasks: (PlanStep | undefined)[] = [];
  const current = (): PlanStep[] => tasks.flatMap((task) => task ?? []);
  const handlers = {
    TodoWrite: when(Todos, ({ todos }) => todos.map(({ content, status }) => planStep(content, status))),
    TaskCreate: when(NewTask, ({ subject }) => {
      tasks.push(planStep(subject, "pending"));
      return current();
    }),
    TaskUpdate: when(TaskChange, ({ taskId, status }) => {
      const task = tasks[taskId - 1];
      if (task) tasks[taskId - 1] = status === "deleted" ? undefined : planStep(task.text, status);
      return current();
    }),
  };
  return (tool, input) => dispatch(handlers, tool, input);
}
