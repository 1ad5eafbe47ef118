<!-- What the demo adds to the inbox's grid: a banner, and in the store chapter the store. -->
<script lang="ts">
  import { onMount } from "svelte";
  import type { DemoView } from "../bindings/DemoView";
  import type { Launch } from "../bindings/Launch";
  import type { InboxState } from "../inbox/inbox.svelte";
  import { Reload } from "../lib/call.svelte";
  import * as ipc from "../lib/ipc";
  import Banner from "./Banner.svelte";
  import StorePane from "./StorePane.svelte";

  let { inbox, onlaunch }: { inbox: InboxState; onlaunch: (next: Launch) => void } = $props();

  let view = $state.raw<DemoView>({ said: [], tour: null });
  const reading = new Reload(async () => {
    const shown = view.tour?.guide?.card;
    view = await ipc.demoStory();
    // Or the banner would speak of one card above the outcome of another.
    const card = view.tour?.guide?.card;
    if (card && card !== shown && inbox.tab === "waiting") inbox.select(card, false);
  });

  /** The next inbox opens where this one was, and the new gate has no such action. */
  function relaunch(next: Launch) {
    inbox.selected = null;
    inbox.keep();
    onlaunch(next);
  }

  onMount(() => {
    void reading.request();
    return ipc.onEvent((event) => {
      if (event.type === "demo_spoke") void reading.request();
    });
  });
</script>

<Banner {view} problem={reading.problem} onlaunch={relaunch} />
{#if view.tour}<StorePane shelves={view.tour.shelves} said={view.said} />{/if}
