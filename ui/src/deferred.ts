// What the list does not need in order to be painted. Reach these through `lib/later.svelte.ts`.
export { default as CardView } from "./card/CardView.svelte";
export { default as Demo } from "./demo/Demo.svelte";
export { default as PassphraseDialog } from "./gates/PassphraseDialog.svelte";
export { default as BatchBar } from "./inbox/BatchBar.svelte";
export { default as Help } from "./inbox/Help.svelte";
export { default as HistoryBar } from "./inbox/HistoryBar.svelte";
export { default as RulesButton } from "./policy/RulesButton.svelte";
export { default as FirstRun } from "./setup/FirstRun.svelte";
export { default as Halted } from "./setup/Halted.svelte";
export { default as NewKey } from "./setup/NewKey.svelte";
export { default as Page } from "./setup/Page.svelte";
export { default as Settings } from "./setup/Settings.svelte";
export { default as Unlock } from "./setup/Unlock.svelte";
