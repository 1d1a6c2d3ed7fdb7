import { isRecord } from "../../../core/json-codec.ts";
import { effortForBudget } from "./blocks.ts";

// A platform may put more around the name, as in `us.anthropic.claude-opus-4-7-v1:0`. A date is no minor version.
const VERSION = /claude-(?:([a-z]+)-)?(\d+)(?:[-.](\d)(?!\d))?/;
const SAMPLING = ["temperature", "top_p", "top_k"];

type Body = Record<string, unknown>;

export interface ClaudeTraits {
  /** It takes a budget of thinking tokens, an effort, or either. */
  thinking: "budget" | "either" | "effort";
  alwaysThinks: boolean;
  takesSampling: boolean;
  takesForcedCalls: boolean;
}

/** What a Claude model accepts, which is taken to hold for later ones too. Nothing for another maker's model. */
export function traitsOf(model: string): ClaudeTraits | undefined {
  const found = VERSION.exec(model.replace("mythos-preview", "mythos-5"));
  if (!found) return undefined;
  const [, family, major, minor = "0"] = found;
  const version = Number(`${major}.${minor}`);
  const isFlagship = family === "fable" || family === "mythos";
  const newer = version >= 4.7 ? "effort" : "either";
  return {
    thinking: version < 4.6 ? "budget" : newer,
    alwaysThinks: isFlagship || version >= 5.5,
    takesSampling: version < 4.7,
    takesForcedCalls: version < (isFlagship ? 5.1 : 5.5),
  };
}

/** The nearest of the efforts that the model knows. */
export function effortFor(asked: string, { thinking }: ClaudeTraits): string {
  if (asked === "minimal") return "low";
  return asked === "xhigh" && thinking === "either" ? "high" : asked;
}

function fitThinking(body: Body, traits: ClaudeTraits, dropped: string[]): void {
  const { type, budget_tokens: budget } = isRecord(body.thinking) ? body.thinking : ({} as Body);
  const { effort, ...output } = isRecord(body.output_config) ? body.output_config : ({} as Body);
  if (type === "enabled" && traits.thinking === "effort") {
    body.thinking = { type: "adaptive", display: "summarized" };
    body.output_config = { ...output, effort: effort ?? effortForBudget(Number(budget)) };
  } else if (type === "disabled" && traits.alwaysThinks) {
    body.thinking = undefined;
    body.output_config = { ...output, effort: effort ?? "low" };
  } else if (type === "adaptive" && traits.thinking === "budget") {
    body.thinking = undefined;
    body.output_config = Object.keys(output).length > 0 ? output : undefined;
    // Its one use so far is to clear old thinking, which is refused where there is none.
    body.context_management = undefined;
    dropped.push("reasoning effort");
  }
}

/** A client may have written its request for another model, as with a side request or a fallback. */
export function fitToClaude(body: Body, model: string, dropped: string[]): void {
  const traits = traitsOf(model);
  if (!traits) return;
  fitThinking(body, traits, dropped);
  if (!traits.takesSampling) {
    if (SAMPLING.some((name) => (body[name] ?? 1) !== 1)) dropped.push("sampling settings");
    for (const name of SAMPLING) body[name] = undefined;
  }
  const choice = body.tool_choice;
  if (!traits.takesForcedCalls && isRecord(choice) && (choice.type === "any" || choice.type === "tool")) {
    body.tool_choice = { type: "auto", disable_parallel_tool_use: choice.disable_parallel_tool_use };
    dropped.push("a required tool call");
  }
}
