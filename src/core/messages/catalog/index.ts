import { GENERAL } from "./general.ts";
import { GIT } from "./git.ts";
import { PROJECTS } from "./projects.ts";
import { REHEARSAL } from "./rehearsal.ts";
import { SESSIONS } from "./sessions.ts";

export const CATALOG = {
  ...GENERAL,
  ...GIT,
  ...PROJECTS,
  ...REHEARSAL,
  ...SESSIONS,
};
