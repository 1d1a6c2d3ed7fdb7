import { type core, ZodError } from "zod";
import { whyOf } from "./errors.ts";
import { joined, type Message, type MessageId, say } from "./messages/say.ts";

type Complaint = Extract<MessageId, `complaint.${string}`>;

/** For a schema's own complaint about a value. A schema holds only a string, so it is given the id. */
export const complaint = (id: Complaint): string => id;

/** What a schema has against a value, without the field's name. In English, zod's own complaints keep their words. */
export function complaintOf(issue: core.$ZodIssue | undefined): Message {
  if (!issue) return { message: "" };
  const text = issue.message;
  if (text.startsWith("complaint.")) return say(text as Complaint);
  switch (issue.code) {
    case "invalid_type":
      return say("input.wrongType", { text, expected: issue.expected });
    case "invalid_value":
      return say("input.wrongOption", { text, options: issue.values.map(String).join(", ") });
    case "too_small":
      return say("input.tooSmall", { text, limit: `${issue.inclusive ? "≥" : ">"} ${issue.minimum}` });
    case "too_big":
      return say("input.tooBig", { text, limit: `${issue.inclusive ? "≤" : "<"} ${issue.maximum}` });
    case "invalid_union":
      return say("input.wrongValue", { text });
    default:
      return { message: text, ...(issue.code === "custom" && issue.params) };
  }
}

/** One line for what was thrown, with the field when a schema refused it. */
export function problemOf(error: unknown): Message {
  const [issue] = error instanceof ZodError ? error.issues : [];
  return issue ? joined([issue.path.join("."), complaintOf(issue)]) : whyOf(error);
}

/** For a record whose `problem` is a string in the API. The Cockpit reads the message beside it. */
export const asProblem = (why: Message) => ({ problem: why.message, problemMessage: why });
