import type * as z from "zod";

export type Handler<Result = void> = (message: unknown) => Result | undefined;

/** Acts on a message that has this shape. Any other is passed over, and stays in the raw log. */
export function when<Shape, Result>(schema: z.ZodType<Shape>, act: (message: Shape) => Result): Handler<Result> {
  return (message) => {
    const parsed = schema.safeParse(message);
    return parsed.success ? act(parsed.data) : undefined;
  };
}

/** The name comes from the agent, so it must not reach an inherited property. */
export function dispatch<Result>(
  handlers: Record<string, Handler<Result>>,
  name: unknown,
  message: unknown,
): Result | undefined {
  return typeof name === "string" && Object.hasOwn(handlers, name) ? handlers[name]?.(message) : undefined;
}
