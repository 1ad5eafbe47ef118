<script lang="ts">
  import type { Card } from "../bindings/Card";
  import type { FormField } from "../bindings/FormField";
  import type { FormPage } from "../bindings/FormPage";
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import * as ipc from "../lib/ipc";
  import ErrorNote from "../widgets/ErrorNote.svelte";
  import type { Draft } from "./draft.svelte";
  import FieldRow from "./FieldRow.svelte";

  interface Props {
    card: Card;
    draft: Draft;
    focus: boolean;
    mail: boolean;
    first: FormPage;
  }

  let { card, draft, focus, mail, first }: Props = $props();

  const named = $derived(mail ? "mail" : card.effect?.type === "command" ? "command" : null);
  const call = new Call();
  let later = $state.raw<FormField[]>([]);
  const fields = $derived([...first.fields, ...later]);
  const takesTyping = ({ value }: FormField) => "text" in value && value.type !== "boolean";
  const focused = $derived(focus ? first.fields.find(takesTyping) : undefined);

  const more = () =>
    call.run(async () => {
      later = [...later, ...(await ipc.editFields(card, fields.length)).fields];
    });
</script>

<div class="form">
  {#each fields as field, index (field.number)}
    {#if field.value.type === "attachment" && fields[index - 1]?.value.type !== "attachment"}
      <h2 class="muted">{t("edit-mail-attachments")}</h2>
    {/if}
    <FieldRow {field} {draft} {named} focus={field === focused} />
  {:else}
    <p class="muted">{t("edit-no-fields")}</p>
  {/each}
  <ErrorNote problem={call.problem} />
  {#if fields.length < first.total}
    <button class="button" data-testid="edit-more" onclick={more}>
      {t("edit-more", { count: first.total - fields.length })}
    </button>
  {/if}
</div>

<style>
  .form {
    position: relative;
    display: grid;
    grid-template-columns: fit-content(36%) minmax(0, 760px);
    align-content: start;
    gap: 8px 16px;
    padding: 16px 16px;
    overflow-y: auto;
  }

  h2 {
    font: inherit;
    line-height: 32px;
  }

  p,
  .form > :global(.callout) {
    grid-column: 1 / -1;
  }

  button {
    grid-column: 2;
    justify-self: start;
  }
</style>
