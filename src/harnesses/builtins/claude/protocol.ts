import * as z from "zod";

// The parts of Claude Code's stream-json protocol that we use.

const ToolInput = z.record(z.string(), z.unknown());
export type ToolInput = z.infer<typeof ToolInput>;

const Block = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().optional(),
  name: z.string().optional(),
  input: ToolInput.optional(),
  tool_use_id: z.string().optional(),
  content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).optional(),
  is_error: z.boolean().optional(),
});
export type Block = z.infer<typeof Block>;

const Tokens = z.object({
  input_tokens: z.number().default(0),
  output_tokens: z.number().default(0),
  cache_read_input_tokens: z.number().nullish(),
  cache_creation_input_tokens: z.number().nullish(),
});
export type Tokens = z.infer<typeof Tokens>;

const fromSubagent = { parent_tool_use_id: z.string().nullish() };

export const StreamEvent = z.object({
  ...fromSubagent,
  event: z.object({
    type: z.string(),
    message: z.object({ id: z.string() }).optional(),
    delta: z.object({ text: z.string().optional(), thinking: z.string().optional() }).optional(),
  }),
});

export const Assistant = z.object({
  ...fromSubagent,
  error: z.unknown().optional(),
  message: z.object({ id: z.string(), content: z.array(Block), usage: Tokens.optional() }),
});

export const ToolResults = z.object({ message: z.object({ content: z.array(Block) }) });

export const System = z.object({
  subtype: z.string(),
  session_id: z.string().optional(),
  model: z.string().optional(),
  attempt: z.number().optional(),
  error_status: z.number().nullish(),
});

export const Result = z.object({
  is_error: z.boolean(),
  subtype: z.string(),
  result: z.string().optional(),
  errors: z.array(z.string()).optional(),
  terminal_reason: z.string().nullish(),
  api_error_status: z.number().nullish(),
  usage: Tokens.optional(),
  total_cost_usd: z.number().optional(),
  modelUsage: z.record(z.string(), z.object({ contextWindow: z.number().optional() })).optional(),
});
export type Result = z.infer<typeof Result>;

const Window = z.object({ utilization: z.number().nullish(), resetsAt: z.number().nullish() });

export const RateLimitEvent = z.object({
  rate_limit_info: Window.extend({
    status: z.string(),
    rateLimitType: z.string().nullish(),
    unifiedWindows: z.record(z.string(), Window.nullish()).nullish(),
  }),
});
export type RateLimitInfo = z.infer<typeof RateLimitEvent>["rate_limit_info"];

export const ControlRequest = z.object({ request_id: z.string(), request: z.looseObject({ subtype: z.string() }) });
export const ControlResponse = z.object({
  response: z.object({ request_id: z.string(), response: z.unknown().optional(), error: z.string().optional() }),
});
export const HookCallback = z.object({ input: z.object({ tool_name: z.string() }) });
export const CanUseTool = z.object({ tool_name: z.string(), input: ToolInput, tool_use_id: z.string().optional() });

export const Questions = z.object({
  questions: z.array(
    z.object({
      question: z.string(),
      options: z.array(z.object({ label: z.string(), description: z.string().optional() })),
    }),
  ),
});

export const Initialized = z.object({
  claude_code_version: z.string().optional(),
  account: z
    .object({
      tokenSource: z.string().optional(),
      apiKeySource: z.string().optional(),
      apiProvider: z.string().optional(),
    })
    .optional(),
  commands: z.array(z.object({ name: z.string(), description: z.string() })).catch([]),
  models: z
    .array(
      z.object({ value: z.string(), displayName: z.string(), supportedEffortLevels: z.array(z.string()).default([]) }),
    )
    .catch([]),
});
export type Initialized = z.infer<typeof Initialized>;
