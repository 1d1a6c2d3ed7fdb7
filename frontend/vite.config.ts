import tailwind from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { recordLibraries } from "../scripts/bundled.mjs";

export default defineConfig({
  plugins: [react(), tailwind(), recordLibraries("cockpit")],
  // Nothing is inlined, because the content security policy allows only files.
  build: { outDir: "../dist/cockpit", emptyOutDir: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 800 },
});
