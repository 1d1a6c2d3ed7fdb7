import { createRequire } from "node:module";

/** The protocol's own reference server. */
export const EVERYTHING = [
  process.execPath,
  createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js"),
];
