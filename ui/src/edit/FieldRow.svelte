<!-- A label and a value, as two cells of the form's grid. No value is ever parsed here. -->
<script lang="ts">
  import type { FormField } from "../bindings/FormField";
  import { t } from "../lib/i18n";
  import Revealed from "../previews/Revealed.svelte";
  import type { Draft } from "./draft.svelte";
  import TextEditor from "./TextEditor.svelte";

  const MAX_INDENT = 6;

  interface Props {
    field: FormField;
    draft: Draft;
    /** The kind of form, if the app has its own names for the fields. */
    named: "mail" | "command" | null;
    focus: boolean;
  }

  let { field, draft, named, focus }: Props = $props();

  const { number, path, rows, value } = $derived(field);
  const mail = $derived(named === "mail");
  const isNamed = $derived(mail || (named !== null && field.depth === 0));
  const name = $derived(isNamed ? t(`edit-${named}-${path}`) : path);
  const proposed = $derived("text" in value ? value.text : "");
  const text = $derived(draft.typed(number) ?? proposed);
  const leftOut = $derived(!rows.every(draft.isTicked));
  const edited = $derived(text !== proposed && !leftOut);
  const type = (typed: string) => draft.type(number, typed, proposed);

  function focusFirst(element: HTMLElement) {
    if (focus) element.focus();
  }
</script>

{#snippet tick(label?: string)}
  <input
    type="checkbox"
    aria-label={label}
    disabled={!rows.slice(0, -1).every(draft.isTicked)}
    data-testid="edit-row"
    data-path={path}
    bind:checked={() => draft.isTicked(number), (ticked) => draft.tick(number, ticked)}
  />
{/snippet}

{#if value.type === "attachment"}
  <label class="line attachment">
    {@render tick()}
    <span class={{ leftOut }}><Revealed pieces={field.label} /></span>
    <span class="muted">{t("edit-bytes", { count: value.size })}</span>
  </label>
{:else}
  <div class="label muted" style:padding-left="{Math.min(field.depth, MAX_INDENT) * 20}px">
    {#if rows.at(-1) === number}
      <label class="line">
        {@render tick(t("edit-keep", { name }))}
        <span class={{ leftOut }}>{t("edit-row", { row: field.label[0]?.text ?? "" })}</span>
      </label>
    {:else}
      <span class={{ leftOut }}>
        {#if isNamed}{name}{:else}<Revealed pieces={field.label} />{/if}
      </span>
    {/if}
  </div>
  <div class="value" data-testid="edit-field" data-path={path}>
    <div class="grow">
      {#if value.type === "line" || value.type === "number"}
        <input
          class={["field", { mono: !mail, leftOut }]}
          aria-label={name}
          autocomplete="off"
          spellcheck="false"
          disabled={leftOut}
          bind:value={() => text, type}
          {@attach focusFirst}
        />
      {:else if value.type === "text"}
        <div class={{ leftOut }} inert={leftOut}>
          <TextEditor
            {text}
            {focus}
            hidden={value.hidden}
            label={name}
            look={mail && path !== "html" ? "prose" : "code"}
            onchange={type}
          />
        </div>
      {:else if value.type === "boolean"}
        <div class="line" role="radiogroup" aria-label={name}>
          {#each ["true", "false"] as truth (truth)}
            <label class="line mono truth">
              <input
                type="radio"
                name="field-{number}"
                value={truth}
                checked={text === truth}
                disabled={leftOut}
                onchange={() => type(truth)}
              />{truth}
            </label>
          {/each}
        </div>
      {:else if value.type === "null"}
        <p class="mono muted">null</p>
      {:else}
        <p class="muted">{t(`edit-${value.type}`, { count: value.count })}</p>
      {/if}
      {#if mail && path === "html"}<small class="muted">{t("edit-mail-html-about")}</small>{/if}
    </div>
    <span class={["note", edited ? "edited" : "muted"]}>
      {#if edited}{t("edit-edited")}{:else if value.type === "number"}{t("edit-number")}{/if}
    </span>
  </div>
{/if}

<style>
  .label {
    display: flex;
    align-items: center;
    align-self: start;
    min-width: 72px;
    min-height: 32px;
  }

  .label label {
    white-space: nowrap;
  }

  .value {
    display: flex;
    gap: 10px;
  }

  .attachment {
    grid-column: 2;
  }

  p,
  .note,
  .truth,
  .attachment {
    line-height: 32px;
  }

  .truth {
    gap: 5px;
    margin-right: 10px;
  }

  .mono {
    font-size: var(--text-sm);
  }

  small {
    display: block;
    margin-top: 4px;
    font-size: var(--text-sm);
  }

  .note {
    flex: none;
    width: 46px;
    font-size: var(--text-xs);
  }

  .edited {
    color: var(--accent);
    font-weight: 600;
  }

  .leftOut {
    color: var(--text-muted);
    text-decoration: line-through;
  }

  input {
    accent-color: var(--accent);
  }

  .field:disabled {
    border-color: var(--border);
    background: var(--surface-sunken);
  }
</style>
