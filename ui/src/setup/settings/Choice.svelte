<!-- One of a few, side by side. -->
<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    value: Value;
    options: readonly Value[];
    describe: (option: Value) => string;
    testid: string;
  }

  let { label, value = $bindable(), options, describe, testid }: Props = $props();

  const id = $props.id();
</script>

<div role="radiogroup" aria-labelledby={id}>
  <p {id}>{label}</p>
  <div class="options">
    {#each options as option (option)}
      <label data-testid="{testid}-{option}">
        <input type="radio" name={id} value={option} bind:group={value} />
        {describe(option)}
      </label>
    {/each}
  </div>
</div>

<style>
  p {
    margin-bottom: 4px;
    font-weight: 500;
  }

  .options {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 18px;
  }

  label {
    display: flex;
    align-items: center;
    gap: 6px;
    height: 24px;
  }

  input {
    width: 15px;
    height: 15px;
    border: 1px solid var(--text-muted);
    border-radius: 50%;
    appearance: none;
  }

  input:checked {
    border: 5px solid var(--accent);
  }
</style>
