import type { Define } from "../registry.ts";

export const defineSettings: Define = () => {};
