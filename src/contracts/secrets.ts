import * as z from "zod";
import { complaint } from "../core/problems.ts";

export const VariableName = z.string().regex(/^[A-Za-z_]\w*$/, complaint("complaint.variableName"));

/** Where a secret is. The secret itself is never stored. */
export const SecretReference = z.union([
  z.strictObject({ env: VariableName }),
  z.strictObject({ file: z.string().regex(/^\//, complaint("complaint.absolutePath")) }),
  z.strictObject({ keychain: z.string().min(1).describe("An account of the service `gigaloom` in the OS keychain") }),
]);
