import type { Define } from "../registry.ts";

export const defineProvider: Define = () => {};
