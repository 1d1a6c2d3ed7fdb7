export { opencodeDatabase, opencodeRefusal, opencodeUsage } from "./connectors/opencode.ts";
export { NativeListing, Terminal, TerminalRequest, TerminalSize } from "./models.ts";
export type { Terminals } from "./process/manager.ts";
export { type Native, openNative } from "./service.ts";
