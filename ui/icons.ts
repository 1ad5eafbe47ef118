// Makes `import Check from "icons/check"` a component of Lucide's static markup, which Svelte
// clones in one call. Lucide's own components build each shape, attribute by attribute.
import { readFile } from "node:fs/promises";
import type { Plugin } from "vite";

const PROPS = `<script>let { size, strokeWidth = 2, fill = "none" } = $props();</script>`;
const PREFIX = "/@icons/";

export const icons = (): Plugin => ({
  name: "icons",
  enforce: "pre",
  resolveId: (id) => (id.startsWith("icons/") ? `/@${id}.svelte` : null),
  async load(id) {
    if (!id.startsWith(PREFIX)) return null;
    const name = id.slice(PREFIX.length, -".svelte".length);
    const file = new URL(`node_modules/lucide-static/icons/${name}.svg`, import.meta.url);
    const svg = (await readFile(file, "utf8"))
      .replace(/class="[^"]*"\s+xmlns="[^"]*"/, 'aria-hidden="true"')
      .replace(/width="24"\s+height="24"/, "width={size} height={size}")
      .replace('fill="none"', "{fill}")
      .replace('stroke-width="2"', "stroke-width={strokeWidth}");
    return PROPS + svg;
  },
});
