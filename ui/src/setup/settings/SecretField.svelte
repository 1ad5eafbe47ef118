<script lang="ts">
  import { t } from "../../lib/i18n";
  import type { Book } from "./address";
  import Choice from "./Choice.svelte";
  import Field from "./Field.svelte";
  import type { SecretDraft } from "./secret.svelte";

  interface Props {
    secret: SecretDraft;
    /** Picks the words: a password or a token. */
    kind: "mail" | "mcp" | Book["kind"];
    hasKeyring: boolean;
    /** The form now names another address than the saved secret is for. */
    moved: boolean;
  }

  let { secret = $bindable(), kind, hasKeyring, moved }: Props = $props();

  const id = $props.id();
  const keeps = $derived(secret.inKeyring && !moved);
  const places = $derived(
    (["keyring", "env", "none"] as const).filter(
      (place) => place !== "keyring" || hasKeyring || secret.inKeyring,
    ),
  );
  const hint = $derived.by(() => {
    if (secret.place === "env") return hasKeyring ? "secret-env-about" : "secret-no-keyring";
    return keeps ? "secret-kept" : secret.inKeyring ? "secret-moved" : "secret-keyring-about";
  });
</script>

<Choice
  label={t(`${kind}-secret-place`)}
  options={places}
  describe={(place) => t(place === "none" ? `${kind}-secret-none` : `secret-${place}`)}
  testid="{kind}-secret"
  bind:value={secret.place}
/>
{#if secret.place !== "none"}
  <div>
    {#if secret.place === "keyring"}
      <Field
        label={t(`${kind}-secret`)}
        type="password"
        required={!keeps}
        placeholder={keeps ? t("secret-saved") : ""}
        aria-describedby={id}
        data-testid="{kind}-secret"
        bind:value={secret.typed}
      />
    {:else}
      <Field
        label={t("secret-variable")}
        required
        placeholder={t(`${kind}-variable-example`)}
        aria-describedby={id}
        data-testid="{kind}-variable"
        bind:value={secret.variable}
      />
    {/if}
    <p {id} class="muted" data-testid="secret-hint">{t(hint)}</p>
  </div>
{/if}

<style>
  p {
    margin-top: 4px;
    font-size: var(--text-sm);
  }
</style>
