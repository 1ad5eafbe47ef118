<script lang="ts">
  import { t } from "../../lib/i18n";
  import ErrorNote from "../../widgets/ErrorNote.svelte";
  import ClientList from "../connect/ClientList.svelte";
  import { Statuses } from "../connect/statuses.svelte";
  import type { SectionProps } from "./section";

  let { reload }: SectionProps = $props();

  const statuses = new Statuses();
  const reloadAll = () => statuses.reading.request().then(reload);
</script>

<ErrorNote problem={statuses.reading.problem} />
{#if statuses.all?.length}
  <ClientList clients={statuses.all} reload={reloadAll} />
  <p class="muted">{t("connection-others")}</p>
{:else if statuses.all}
  <p class="muted">{t("connection-demo")}</p>
{/if}
