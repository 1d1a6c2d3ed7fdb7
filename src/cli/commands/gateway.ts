import type { Define } from "../registry.ts";

export const defineGateway: Define = () => {};
