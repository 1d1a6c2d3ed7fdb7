import type { Profile } from "../../../contracts/permissions.ts";
import { sha256 } from "../../../core/security.ts";

/** What must be the same for an earlier set-up, or an earlier pass, to count. */
export const setupKeyOf = (setup: string | undefined, permissions: Profile): string =>
  JSON.stringify([setup ?? "", permissions === "sandbox"]);

export const passKeyOf = (tree: string, setupKey: string, check: string): string =>
  `${tree}/${sha256(`${setupKey}\n${check}`)}`;

/** The owner of the records of the checks that have passed in the landing queue. */
export const queuePassesOf = (project: string): string => `passes/${project}`;
