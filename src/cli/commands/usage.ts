import type { Define } from "../registry.ts";

export const defineUsage: Define = () => {};
