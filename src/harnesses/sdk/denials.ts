import type { Turn } from "../../contracts/harness.ts";
import { quoteLines, truncate } from "../../core/text.ts";

/** For an agent whose protocol has no place for the reason of a denial: `tell` is given it as a message. */
export function withSpokenReasons(turn: Turn, tell: (text: string) => unknown): Turn {
  return {
    ...turn,
    async approve(action) {
      const decision = await turn.approve(action);
      if (!decision.allowed && decision.by === "user" && decision.reason) {
        await tell(
          `I did not allow this:\n${quoteLines(truncate(action.target, 500))}\n\nMy reason:\n${decision.reason}`,
        );
      }
      return decision;
    },
  };
}
