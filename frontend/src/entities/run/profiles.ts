export const PROFILES = ["ask", "workspace", "sandbox", "full"] as const;
