import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";
import { icons } from "./icons";

export default defineConfig({
  plugins: [icons(), svelte()],
  // The content security policy allows no inline or `data:` assets.
  build: { assetsInlineLimit: 0, cssCodeSplit: false, modulePreload: false, target: "safari16" },
});
