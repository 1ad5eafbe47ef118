<!-- A list of agents, workspaces or endpoints. Removing one asks first. -->
<script lang="ts" generics="Entry extends { name: string }">
  import type { Snippet } from "svelte";
  import { t } from "../../lib/i18n";
  import type { Book } from "./address";
  import Confirm from "./Confirm.svelte";

  interface Props {
    /** Starts the ids of its strings. */
    kind: "agent" | "mcp" | "workspace" | "gate" | Book["kind"];
    entries: Entry[];
    remove: (name: string) => Promise<unknown>;
    detail?: Snippet<[Entry]>;
    actions?: Snippet<[Entry]>;
    below?: Snippet<[Entry]>;
  }

  let { kind, entries, remove, detail, actions, below }: Props = $props();

  let asked = $state<string>();
</script>

{#if entries.length > 0}
  <ul>
    {#each entries as entry (entry.name)}
      {const name = $derived(entry.name)}
      <li class="stack" data-testid="{kind}-entry" data-name={name}>
        <div class="line">
          <div class="grow selectable">
            <p class="name">{name}</p>
            {#if detail}<div class="detail muted">{@render detail(entry)}</div>{/if}
          </div>
          {@render actions?.(entry)}
          <button
            class="button quiet"
            aria-label={t(`${kind}-remove-named`, { name })}
            data-testid="remove"
            onclick={() => (asked = name)}
          >
            {t(`${kind}-remove`)}
          </button>
        </div>
        {#if asked === name}
          <Confirm
            warning={t(`${kind}-remove-warning`, { name })}
            verb={t(`${kind}-remove`)}
            act={() => remove(name)}
            onclose={() => (asked = undefined)}
          />
        {/if}
        {@render below?.(entry)}
      </li>
    {/each}
  </ul>
{:else}
  <p class="none muted">{t(`${kind}-none`)}</p>
{/if}

<style>
  ul,
  .none {
    padding: 0;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
  }

  .none {
    padding: 22px;
    border-style: dashed;
    border-color: var(--border-strong);
    text-align: center;
  }

  li {
    gap: 10px;
    padding: 12px 10px 12px 14px;
    overflow-wrap: anywhere;
  }

  li + li {
    border-top: 1px solid var(--border);
  }

  .name {
    font-weight: 600;
  }

  .detail {
    font-size: var(--text-sm);
  }
</style>
