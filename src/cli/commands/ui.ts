import type { Define } from "../registry.ts";

export const defineUi: Define = () => {};
