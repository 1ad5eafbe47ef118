<script lang="ts">
  import type { ConnectionStatus } from "../../bindings/ConnectionStatus";
  import ClientRow from "./ClientRow.svelte";

  let { clients, reload }: { clients: ConnectionStatus[]; reload: () => Promise<void> } = $props();

  /** Only the plan that was made last can be applied, so only one is open. */
  let open = $state<string>();
</script>

<ul>
  {#each clients as status (status.client)}
    <li
      class="stack"
      data-testid="client"
      data-client={status.client}
      data-progress={status.progress.type}
    >
      <ClientRow
        {status}
        {reload}
        bind:open={() => open === status.client, (is) => (open = is ? status.client : undefined)}
      />
    </li>
  {/each}
</ul>

<style>
  ul {
    padding: 0;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
  }

  li {
    gap: 10px;
    scroll-margin: 12px;
    padding: 12px 12px 12px 14px;
  }

  li + li {
    border-top: 1px solid var(--border);
  }
</style>
