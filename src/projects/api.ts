export { PROJECT_CONFIG_FILE } from "./config.ts";
export { type Change, GITLINK_MODE, pathsOf, type Range } from "./git/diffs.ts";
export { selectChanges } from "./git/merge.ts";
export { sessionRef } from "./git/snapshots.ts";
export { createProjects, type Projects } from "./service.ts";
export { type ProjectPolicy, TrustState } from "./trust.ts";
export { revisionsOf } from "./workspace/lifecycle.ts";
export { secretsInLocalFiles } from "./workspace/local-files.ts";
export type { Project } from "./workspace/resolver.ts";
