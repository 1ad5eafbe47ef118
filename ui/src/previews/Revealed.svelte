<!-- An agent's text, with a mark in place of each character that could not otherwise be seen. -->
<script lang="ts">
  import type { Piece } from "../bindings/Piece";
  import Mark from "./Mark.svelte";

  /** A `path` wraps after its slashes. */
  let { pieces, path = false }: { pieces: Piece[]; path?: boolean } = $props();
</script>

<span class="revealed">
  {#each pieces as piece, index (index)}{#if piece.hidden}<Mark
        name={piece.text}
      />{:else if path}{#each piece.text.split("/") as name, index (index)}{#if index}/<wbr
          />{/if}{name}{/each}{:else}{piece.text}{/if}{/each}
</span>

<style>
  .revealed {
    white-space: break-spaces;
    overflow-wrap: anywhere;
    unicode-bidi: isolate;
  }
</style>
