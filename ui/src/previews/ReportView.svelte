<!-- What came of an action: an exit status and output, an answer, a result per file, or fields. -->
<script lang="ts">
  import type { Piece } from "../bindings/Piece";
  import type { Report } from "../bindings/Report";
  import { t } from "../lib/i18n";
  import Headers from "./Headers.svelte";
  import ReportView from "./ReportView.svelte";
  import Revealed from "./Revealed.svelte";

  let { report }: { report: Report } = $props();

  const FILE_TONES = { applied: "good", unchanged: "neutral", unknown: "warning" };
</script>

{#snippet output(pieces: Piece[], name?: "stdout" | "stderr")}
  {#if pieces.length > 0}
    <div data-testid={name}>
      {#if name}<b class="caption">{t(`report-${name}`)}</b>{/if}
      <p class="mono selectable"><Revealed {pieces} /></p>
    </div>
  {/if}
{/snippet}

{#if report.type === "command"}
  {@render output(report.stdout, "stdout")}
  {@render output(report.stderr, "stderr")}
  {#if report.stdout.length + report.stderr.length === 0}
    <p class="muted">{t("report-no-output")}</p>
  {/if}
{:else if report.type === "http"}
  <ReportView report={report.body} />
  <Headers headers={report.headers} />
{:else if report.type === "files"}
  <dl class="facts">
    {#each report.files as { path, state }, index (index)}
      <dt><span class="tag tone-{FILE_TONES[state]}">{t(`report-file-${state}`)}</span></dt>
      <dd class="mono selectable"><Revealed pieces={path} /></dd>
    {/each}
  </dl>
{:else if report.type === "fields"}
  <div class="mono selectable">
    {#each report.fields as { depth, quoted, label, value }, index (index)}
      <p class={{ quoted }} style:margin-left="min({depth * 2}ch, 50%)">
        <span class="label"><Revealed pieces={label} /></span><Revealed pieces={value} />
      </p>
    {/each}
  </div>
  {#if report.more > 0}<p class="muted">{t("report-more", { count: report.more })}</p>{/if}
{:else}
  {@render output(report.text)}
{/if}
{#if "truncated" in report && report.truncated}
  <p class="muted">{t(`report-truncated-${report.type}`)}</p>
{/if}

<style>
  .label {
    color: var(--syntax-property);
  }

  .quoted {
    min-height: 1.45em;
    padding-left: 1ch;
    border-left: 2px solid var(--border-strong);
  }
</style>
