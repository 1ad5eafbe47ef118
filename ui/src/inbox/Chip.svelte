<!-- One filter. The system's own select lies unseen over a label that is only as wide as it needs. -->
<script lang="ts" generics="T extends string">
  import ChevronDown from "icons/chevron-down";
  import { t } from "../lib/i18n";

  interface Props {
    name: string;
    value: T | null;
    options: readonly T[];
    label?: (option: T) => string;
    onchange: (value: T | null) => void;
  }

  let { name, value, options, label = (it) => t(`${name}-${it}`), onchange }: Props = $props();
</script>

<span class={["chip", { on: value }]}>
  <span class="clipped" aria-hidden="true">{value ? label(value) : t(name)}</span>
  <ChevronDown size={11} />
  <select
    aria-label={t(name)}
    data-testid={name}
    bind:value={() => value ?? "", (next) => onchange((next as T) || null)}
  >
    <option value="">{t(`${name}-any`)}</option>
    {#each options as option (option)}<option value={option}>{label(option)}</option>{/each}
  </select>
</span>

<style>
  select {
    position: absolute;
    inset: 0;
    width: 100%;
    opacity: 0;
  }

  .chip:focus-within {
    outline: 2px solid var(--accent);
  }
</style>
