<!-- A file that is an image, before and after. -->
<script lang="ts">
  import type { FileSummary } from "../bindings/FileSummary";
  import type { Side } from "../bindings/Side";
  import { t } from "../lib/i18n";
  import { previewImage } from "../lib/ipc";
  import Pane from "./Pane.svelte";
  import { size } from "./size";

  let { actionId, index, file }: { actionId: string; index: number; file: FileSummary } = $props();

  const sides = $derived(
    (["before", "after"] as const).flatMap((side) => (file[side] ? [{ side, ...file[side] }] : [])),
  );
  const broken = $state({ before: false, after: false });

  function load(side: Side, format: string) {
    return (image: HTMLImageElement) => {
      const url = previewImage(actionId, index, side).then((bytes) =>
        URL.createObjectURL(new Blob([bytes], { type: `image/${format}` })),
      );
      url.then(
        (url) => (image.src = url),
        () => (broken[side] = true),
      );
      return () => void url.then(URL.revokeObjectURL, () => {});
    };
  }
</script>

<Pane label={t("preview-view-image")} style="flex: 1">
  <div class="sides">
    {#each sides as { side, image, size: bytes, binary } (side)}
      <figure data-testid="image-{side}">
        <figcaption>
          <b class={side}>{t(`preview-${side}`)}</b>
          <span class="muted">
            {#if image}
              {t("preview-image-facts", {
                width: image.width,
                height: image.height,
                format: image.format.toUpperCase(),
              })} ·
            {/if}
            {size(bytes)}
          </span>
          {#if binary}<p class="digest mono selectable clipped" title={binary}>
              {t("preview-digest", { digest: binary })}
            </p>{/if}
        </figcaption>
        <div class="canvas">
          {#if !image}
            <p>{t("preview-image-none")}</p>
          {:else if !image.drawable}
            <p>{t("preview-image-huge")}</p>
          {:else if broken[side]}
            <p>{t("preview-image-broken")}</p>
          {:else}
            <img
              alt={t(`preview-image-${side}`)}
              onerror={() => (broken[side] = true)}
              {@attach load(side, image.format)}
            />
          {/if}
        </div>
      </figure>
    {/each}
  </div>
</Pane>

<style>
  .sides {
    display: flex;
    gap: 16px;
    height: 100%;
    min-height: 120px;
  }

  figure {
    display: flex;
    flex: 1 1 0;
    flex-direction: column;
    gap: 6px;
    min-width: 0;
    font-size: var(--text-sm);
  }

  b {
    margin-right: 6px;
    color: var(--diff-add);
    font-weight: 600;
  }

  .before {
    color: var(--diff-remove);
  }

  .canvas {
    display: grid;
    position: relative;
    flex: 1;
    place-items: center;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface-sunken);
  }

  .digest {
    color: var(--text-muted);
    font-size: var(--text-xs);
  }

  .canvas p {
    padding: 16px;
    color: var(--text-muted);
    text-align: center;
  }

  /* The squares show what is transparent. */
  img {
    position: absolute;
    inset: 0;
    max-width: calc(100% - 16px);
    max-height: calc(100% - 16px);
    margin: auto;
    background: repeating-conic-gradient(#d4d4d4 0 25%, #f2f2f2 0 50%) 0 0 / 16px 16px;
  }

  img:not([src]) {
    visibility: hidden;
  }
</style>
