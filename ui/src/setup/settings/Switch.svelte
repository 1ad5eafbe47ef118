<!-- Shows what is in force, so it moves only once a change has been saved. -->
<script lang="ts">
  import { Call } from "../../lib/call.svelte";
  import ErrorNote from "../../widgets/ErrorNote.svelte";

  interface Props {
    label: string;
    about?: string;
    on: boolean;
    change: (on: boolean) => Promise<unknown>;
    testid: string;
  }

  let { label, about, on, change, testid }: Props = $props();

  const id = $props.id();
  const call = new Call();
</script>

<div class="switch">
  <button
    {id}
    type="button"
    role="switch"
    aria-checked={on}
    aria-labelledby="{id}-label"
    aria-describedby={about && `${id}-about`}
    data-testid={testid}
    onclick={() => call.run(() => change(!on))}
  ></button>
  <div class="grow">
    <label id="{id}-label" for={id}>{label}</label>
    {#if about}<p id="{id}-about" class="muted">{about}</p>{/if}
  </div>
</div>
<ErrorNote problem={call.problem} />

<style>
  .switch {
    display: flex;
    gap: 10px;
  }

  label {
    font-weight: 500;
  }

  button {
    flex: none;
    width: 32px;
    height: 18px;
    padding: 2px;
    border: 1px solid var(--text-muted);
    border-radius: 9px;
    background: none;
  }

  button::before {
    display: block;
    width: 12px;
    height: 12px;
    border-radius: 50%;
    background: var(--text-muted);
    content: "";
  }

  [aria-checked="true"] {
    border-color: var(--accent);
    background: var(--accent);
  }

  [aria-checked="true"]::before {
    margin-left: auto;
    background: var(--on-accent);
  }
</style>
