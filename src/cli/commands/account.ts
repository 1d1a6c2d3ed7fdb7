import type { Define } from "../registry.ts";

export const defineAccount: Define = () => {};
