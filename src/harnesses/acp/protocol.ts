import * as z from "zod";

// The parts of the Agent Client Protocol, version 1, that we use.

export const PROTOCOL_VERSION = 1;

export const Initialized = z.object({
  protocolVersion: z.number(),
  agentInfo: z.object({ version: z.string().nullish() }).nullish(),
  agentCapabilities: z
    .object({
      loadSession: z.boolean().nullish(),
      mcpCapabilities: z.object({ http: z.boolean().nullish() }).nullish(),
      promptCapabilities: z.object({ image: z.boolean().nullish() }).nullish(),
      sessionCapabilities: z.object({ resume: z.unknown().optional() }).nullish(),
    })
    .nullish(),
});
export type Initialized = z.infer<typeof Initialized>;

const Choice = z.object({ value: z.string(), name: z.string() });
const ChoiceGroup = z.object({ options: z.array(Choice) });

const ConfigOption = z.object({
  id: z.string(),
  category: z.string().nullish(),
  currentValue: z.unknown(),
  options: z
    .array(z.union([Choice, ChoiceGroup]))
    .default([])
    .transform((entries) => entries.flatMap((entry) => ("options" in entry ? entry.options : entry))),
});

export const SessionSettings = z
  .object({
    configOptions: z.array(ConfigOption).nullish().catch(null),
    models: z
      .object({
        currentModelId: z.string(),
        availableModels: z.array(z.object({ modelId: z.string(), name: z.string() })),
      })
      .nullish()
      .catch(null),
  })
  .nullish();
export type SessionSettings = z.infer<typeof SessionSettings>;

export const NewSession = z.object({ sessionId: z.string() }).and(SessionSettings);

export const PromptResult = z.object({
  stopReason: z.string(),
  usage: z
    .object({
      inputTokens: z.number(),
      outputTokens: z.number(),
      totalTokens: z.number().nullish(),
      thoughtTokens: z.number().nullish(),
      cachedReadTokens: z.number().nullish(),
      cachedWriteTokens: z.number().nullish(),
    })
    .nullish()
    .catch(null),
});
export type PromptResult = z.infer<typeof PromptResult>;

const Text = z.object({ text: z.string().optional() });

export const ToolCallUpdate = z.object({
  toolCallId: z.string(),
  title: z.string().nullish(),
  kind: z.string().nullish(),
  status: z.string().nullish(),
  locations: z.array(z.object({ path: z.string() })).nullish(),
  rawInput: z.record(z.string(), z.unknown()).nullish().catch(null),
  content: z
    .array(
      z.object({
        content: Text.optional(),
        path: z.string().optional(),
        oldText: z.string().nullish(),
        newText: z.string().nullish(),
      }),
    )
    .nullish(),
});
export type ToolCallUpdate = z.infer<typeof ToolCallUpdate>;

export const Chunk = z.object({ content: Text, messageId: z.string().nullish() });
/** A thought with which Gemini CLI says that it has thrown a reply away, and asks the model again. */
export const Retry = z.object({ _meta: z.object({ retry: z.literal(true) }) });
export const PlanEntries = z.array(z.object({ content: z.string(), status: z.string() }));
export const Plan = z.object({ entries: PlanEntries });
export const Commands = z.object({
  availableCommands: z.array(z.object({ name: z.string(), description: z.string() })),
});
export const UsageUpdate = z.object({
  used: z.number(),
  size: z.number(),
  cost: z.object({ amount: z.number(), currency: z.string() }).nullish(),
});

export const PermissionRequest = z.object({
  toolCall: ToolCallUpdate,
  options: z.array(z.object({ optionId: z.string(), kind: z.string() })),
});

export const Elicitation = z.object({
  message: z.string(),
  requestedSchema: z.object({
    properties: z.record(
      z.string(),
      z.object({
        type: z.string(),
        title: z.string().nullish(),
        enum: z.array(z.string()).nullish(),
        oneOf: z.array(z.object({ const: z.string(), title: z.string().nullish() })).nullish(),
      }),
    ),
  }),
});
