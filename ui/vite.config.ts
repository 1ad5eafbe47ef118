import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [svelte()],
  // The content security policy allows no inline or `data:` assets.
  build: { assetsInlineLimit: 0, modulePreload: false, target: "safari16" },
});
