// State that outlives the webview, in the app's memory: closing the window loses none of it.
import { Reload } from "./call.svelte";
import * as ipc from "./ipc";

const entries = new Map<string, string>();
const unsent = new Set<string>();

// One call at a time, so that an older value never overtakes a newer one.
const sending = new Reload(async () => {
  for (const key of unsent) {
    unsent.delete(key);
    await ipc.keep(key, entries.get(key) ?? null);
  }
});

/** Runs before anything is mounted. */
export async function loadKept() {
  for (const [key, json] of Object.entries(await ipc.kept())) entries.set(key, json);
}

export function kept<T>(key: string): T | undefined {
  const json = entries.get(key);
  return json === undefined ? undefined : (JSON.parse(json) as T);
}

/** Keeps anything that JSON can hold. `undefined` forgets the key. */
export function keep(key: string, value: unknown) {
  const json = value === undefined ? undefined : JSON.stringify(value);
  if (json === entries.get(key)) return;
  if (json === undefined) entries.delete(key);
  else entries.set(key, json);
  unsent.add(key);
  void sending.request();
}
