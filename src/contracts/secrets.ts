import * as z from "zod";

export const VariableName = z.string().regex(/^[A-Za-z_]\w*$/, "must be a variable's name, not the secret itself");

/** Where a secret is. The secret itself is never stored. */
export const SecretReference = z.union([
  z.strictObject({ env: VariableName }),
  z.strictObject({ file: z.string().regex(/^\//, "must be an absolute path") }),
  z.strictObject({ keychain: z.string().min(1).describe("An account of the service `gigaloom` in the OS keychain") }),
]);
export type SecretReference = z.infer<typeof SecretReference>;
