import * as z from "zod";

// The parts of `codex app-server generate-ts` that we use.

const FileChange = z.object({
  path: z.string(),
  kind: z.object({ type: z.string(), move_path: z.string().nullish() }),
  diff: z.string(),
});
export type FileChange = z.infer<typeof FileChange>;

const call = { id: z.string(), status: z.string().optional() };

export const Item = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["agentMessage", "plan"]), id: z.string(), text: z.string() }),
  z.object({
    type: z.literal("commandExecution"),
    ...call,
    command: z.string(),
    aggregatedOutput: z.string().nullish(),
    exitCode: z.int().nullish(),
  }),
  z.object({ type: z.literal("fileChange"), ...call, changes: z.array(FileChange) }),
  z.object({
    type: z.literal("mcpToolCall"),
    ...call,
    server: z.string(),
    tool: z.string(),
    result: z.object({ content: z.array(z.object({ text: z.string().optional() })) }).nullish(),
    error: z.object({ message: z.string() }).nullish(),
  }),
  z.object({ type: z.literal("webSearch"), ...call, query: z.string() }),
  z.object({ type: z.literal("imageView"), ...call, path: z.string() }),
  z.object({ type: z.enum(["collabAgentToolCall", "dynamicToolCall"]), ...call, tool: z.string() }),
]);
export type Item = z.infer<typeof Item>;

export const ItemEvent = z.object({ item: Item });
export const Delta = z.object({ itemId: z.string(), delta: z.string() });
export const PlanUpdate = z.object({ plan: z.array(z.object({ step: z.string(), status: z.string() })) });

const TurnError = z.object({ message: z.string(), codexErrorInfo: z.unknown().optional() });
export const ErrorEvent = z.object({ error: TurnError, willRetry: z.boolean() });
export const TurnEvent = z.object({
  turn: z.object({ id: z.string(), status: z.string(), error: TurnError.nullish() }),
});

const Tokens = z.object({
  totalTokens: z.number(),
  inputTokens: z.number(),
  cachedInputTokens: z.number(),
  outputTokens: z.number(),
});
export const TokenUsage = z.object({
  turnId: z.string().optional(),
  tokenUsage: z.object({ total: Tokens, last: Tokens, modelContextWindow: z.number().nullish() }),
});

export const CommandApproval = z.object({
  command: z.string().nullish(),
  reason: z.string().nullish(),
  networkApprovalContext: z.object({ host: z.string() }).nullish(),
});
export const FileApproval = z.object({ itemId: z.string(), reason: z.string().nullish() });
export const PermissionsApproval = z.object({
  reason: z.string().nullish(),
  permissions: z.record(z.string(), z.unknown()),
});
export const Elicitation = z.object({
  serverName: z.string(),
  message: z.string().optional(),
  _meta: z.object({ codex_approval_kind: z.string().optional(), tool_params: z.unknown().optional() }).nullish(),
});
export const UserInput = z.object({
  questions: z.array(
    z.object({
      id: z.string(),
      question: z.string(),
      options: z.array(z.object({ label: z.string(), description: z.string().optional() })).nullish(),
    }),
  ),
});

export const Initialized = z.object({ userAgent: z.string() });
export const Account = z.object({ account: z.unknown(), requiresOpenaiAuth: z.boolean() });
export const AuthStatus = z.object({ authMethod: z.string().nullish(), authToken: z.string().nullish() });
export const LentLogin = z.discriminatedUnion("type", [
  z.object({ type: z.literal("chatgptAuthTokens"), accessToken: z.string(), chatgptAccountId: z.string() }),
  z.object({ type: z.literal("apiKey"), apiKey: z.string() }),
]);
export type LentLogin = z.infer<typeof LentLogin>;
export const Thread = z.object({ thread: z.object({ id: z.string() }), model: z.string().nullish() });
export const ModelList = z.object({
  data: z.array(
    z.object({
      model: z.string(),
      displayName: z.string(),
      hidden: z.boolean().optional(),
      isDefault: z.boolean().optional(),
      supportedReasoningEfforts: z.array(z.object({ reasoningEffort: z.string() })),
    }),
  ),
});

const LimitWindow = z
  .object({ usedPercent: z.number(), windowDurationMins: z.number().nullish(), resetsAt: z.number().nullish() })
  .nullish();

export const RateLimits = z.object({ rateLimits: z.object({ primary: LimitWindow, secondary: LimitWindow }) });
