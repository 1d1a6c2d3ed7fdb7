import type { Define } from "../registry.ts";

export const defineBackup: Define = () => {};
