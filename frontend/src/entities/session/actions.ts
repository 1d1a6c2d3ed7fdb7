import type { Offer } from "../../../../src/contracts/workspace.ts";
import { said } from "../../shared/lib/said.ts";

/** Why the service does not offer a step, in the reader's language. */
export const reasonOf = ({ reason }: Offer): string | undefined => (reason ? said(reason) : undefined);
