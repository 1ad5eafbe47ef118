<!--
  A mail's sanitised HTML, in a frame that runs nothing, loads nothing and goes nowhere.

  The frame shares the page's origin only so that the page can fill and measure it. Without
  `allow-scripts`, nothing inside it can make use of that.
-->
<script lang="ts">
  import { t } from "../../lib/i18n";
  import Pane from "../Pane.svelte";

  let { html }: { html: string } = $props();

  const BODY = `margin: 0; padding: 14px 16px; color: #000; overflow-wrap: break-word;
    font: 14px/1.45 Inter, system-ui, sans-serif`;
  const LABEL = "padding: 0 4px; border-radius: 3px; font: 600 11px/16px Inter, sans-serif;";
  const WARNING = "background: #fdf3dc; color: #6b4400;";
  const MARKS: Record<string, string> = {
    link: `${LABEL} display: inline-block; margin-left: 3px; background: #e4e4de; color: #1b2220`,
    image: `${LABEL} display: inline-block; border: 1px dashed #8a918d; background: #f6f6f3;
      color: #49514d`,
    character: `${LABEL} ${WARNING} outline: 1px solid`,
    invisible: `${WARNING} outline: 1px dashed; font-size: 13px`,
  };

  function fill(frame: HTMLIFrameElement) {
    const page = frame.contentDocument;
    if (!page) return;
    const policy = page.createElement("meta");
    policy.httpEquiv = "Content-Security-Policy";
    policy.content = "default-src 'none'";
    page.head.replaceChildren(policy);
    page.documentElement.style.cssText = "color-scheme: light; background: #fff; overflow: hidden";
    page.body.style.cssText = "margin: 0";

    const content = page.createElement("div");
    content.style.cssText = BODY;
    content.innerHTML = html;
    // The policy forbids `style` attributes, but not styles that are set from here.
    for (const element of content.querySelectorAll<HTMLElement>("[data-style], [data-mark]")) {
      const { style = "", mark } = element.dataset;
      const link = element.localName === "a" ? "text-decoration: underline;" : "";
      element.style.cssText = mark ? (MARKS[mark] ?? "") : link + style;
      if (mark === "image" || mark === "invisible") {
        element.prepend(`${t(`preview-mail-mark-${mark}`)} `);
      }
    }
    page.body.replaceChildren(content);

    // The pane scrolls, not the frame, so the frame never needs the keyboard.
    function fit() {
      frame.style.minWidth = "";
      frame.style.minWidth = `${content.scrollWidth}px`;
      frame.style.height = `${content.scrollHeight}px`;
    }
    fit();
    const observer = new ResizeObserver(() => requestAnimationFrame(fit));
    observer.observe(frame.parentElement ?? frame);
    return () => observer.disconnect();
  }
</script>

<Pane
  label={t("preview-view-message")}
  style="flex: 1; min-height: 96px; padding: 0; background: #fff"
>
  <iframe
    title={t("preview-mail-frame")}
    sandbox="allow-same-origin"
    tabindex="-1"
    data-testid="mail-frame"
    {@attach fill}
  ></iframe>
</Pane>

<style>
  iframe {
    display: block;
    width: 100%;
    border: 0;
    color-scheme: light;
    pointer-events: none;
  }
</style>
