import { AUTOMATION } from "./russian-automation.ts";
import { EXECUTION } from "./russian-execution.ts";
import { EXTENSIONS } from "./russian-extensions.ts";
import { FRAGMENTS, WORDS } from "./russian-fragments.ts";
import { LOGINS } from "./russian-logins.ts";
import { REVIEW } from "./russian-review.ts";
import { SYSTEM } from "./russian-system.ts";
import { createReworder } from "./sentences.ts";

export const RUSSIAN = { ...AUTOMATION, ...EXECUTION, ...LOGINS, ...REVIEW, ...EXTENSIONS, ...SYSTEM, ...FRAGMENTS };

export const inRussian = createReworder(RUSSIAN, WORDS);
