<!-- Only drawn: the figures beside it say the same. -->
<script lang="ts">
  import type { Nearness } from "../../bindings/Nearness";

  const TONES = { within: "good", near: "warning", over: "danger" };

  interface Props {
    percent: number;
    /** How much of that was used already. */
    earlier?: number;
    nearness: Nearness;
  }

  let { percent, earlier = 0, nearness }: Props = $props();
</script>

<span class="meter tone-{TONES[nearness]}">
  <span class="earlier" style:width="{earlier}%"></span>
  <span class="own" style:width="{percent - earlier}%"></span>
</span>

<style>
  .meter {
    display: flex;
    height: 5px;
    margin-block: 5px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--surface-hover);
  }

  .earlier {
    background: var(--border-strong);
  }

  .own {
    min-width: 2px;
    background: var(--tone);
  }
</style>
