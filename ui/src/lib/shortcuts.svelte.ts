// The one list of what can be done now. It feeds the keys, the shortcut sheet and the palette.
import { untrack } from "svelte";
import { SvelteSet } from "svelte/reactivity";
import { isComposing } from "./composing";
import { isRepeat } from "./held";

/** In the order in which they are listed. Each has a `shortcuts-GROUP` heading. */
const GROUPS = ["list", "decide", "select", "preview", "edit", "app"] as const;

export interface Shortcut {
  id: string;
  /** Already translated. */
  label: string;
  group: (typeof GROUPS)[number];
  /** As `KeyboardEvent.key` spells them: "j", "J", "?", "Ctrl+k". Ctrl stands for Command too. */
  keys?: string[];
  /** While false, neither a key nor the palette runs it. */
  enabled?: boolean;
  /** A held key runs it over and over. Never for anything that decides. */
  repeats?: boolean;
  /** Its keys work in a text field too. */
  whileTyping?: boolean;
  run: () => unknown;
}

const sources = new SvelteSet<() => Shortcut[]>();

/** Offers shortcuts for as long as the calling component is mounted. */
export function useShortcuts(source: () => Shortcut[]) {
  $effect(() => {
    untrack(() => sources.add(source));
    return () => sources.delete(source);
  });
}

export const shortcuts = () => [...sources].flatMap((source) => source());

export const isEnabled = ({ enabled = true }: Shortcut) => enabled;

export const grouped = (some: Shortcut[]) =>
  GROUPS.map((group) => ({ group, members: some.filter((one) => one.group === group) })).filter(
    ({ members }) => members.length > 0,
  );

const FIELDS = "input:not([type='checkbox']), textarea, select, [contenteditable]";

function onkeydown(event: KeyboardEvent) {
  const covered = document.querySelector("[role='dialog'], [role='alertdialog'], [role='menu']");
  if (covered || event.altKey || isComposing(event) || event.defaultPrevented) return;
  const key = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key;
  // Not `target`, which for the text editor is the host of its shadow root.
  const [origin] = event.composedPath();
  const typing = origin instanceof Element && origin.closest(FIELDS);
  // Of two that want a key, the one mounted later is nearer to what the operator is doing.
  const shortcut = shortcuts()
    .reverse()
    .find((one) => one.keys?.includes(key) && isEnabled(one) && (!typing || one.whileTyping));
  if (!shortcut) return;
  // Or a letter would land in the field that it opens.
  event.preventDefault();
  if (!isRepeat(event) || shortcut.repeats) shortcut.run();
}

window.addEventListener("keydown", onkeydown);
