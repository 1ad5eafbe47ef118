<!-- A list of workspaces or agents. Removing one takes a second press. -->
<script lang="ts">
  import { Call } from "../lib/call.svelte";
  import { t } from "../lib/i18n";
  import ErrorNote from "../widgets/ErrorNote.svelte";

  let { names, remove }: { names: string[]; remove: (name: string) => Promise<unknown> } = $props();

  let asked = $state<string>();
  const call = new Call();

  function press(name: string) {
    if (asked === name) void call.run(() => remove(name));
    asked = asked === name ? undefined : name;
  }
</script>

{#if names.length > 0}
  <ul>
    {#each names as name (name)}
      <li class="line">
        <span class="grow selectable">{name}</span>
        <button
          class="button quiet"
          aria-label={t(asked === name ? "remove-confirm-named" : "remove-named", { name })}
          onclick={() => press(name)}
          onblur={() => (asked = undefined)}
        >
          {t(asked === name ? "remove-confirm" : "remove")}
        </button>
      </li>
    {/each}
  </ul>
{/if}
<ErrorNote problem={call.problem} />

<style>
  ul {
    padding: 0;
    border-radius: var(--radius);
    background: var(--surface-sunken);
  }

  li {
    padding: 4px 6px 4px 10px;
    overflow-wrap: anywhere;
  }

  li + li {
    border-top: 1px solid var(--border);
  }
</style>
