import type { Define } from "../registry.ts";

export const defineClean: Define = () => {};
