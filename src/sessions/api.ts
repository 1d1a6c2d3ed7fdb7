export type { Message } from "./conversation.ts";
export { renderMarkdown, SessionExport } from "./exports.ts";
export { type RunFilter, Session } from "./models.ts";
export { recordPastTurn } from "./past-turns.ts";
export type { Target } from "./queries.ts";
export { openSessions, type Sessions } from "./service.ts";
export { RawRecord } from "./storage/filesystem/raw-records.ts";
export { isCopy, type Spending } from "./storage/filesystem/spending.ts";
export { titleFromPrompt } from "./titles.ts";
