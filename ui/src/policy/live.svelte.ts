import { Reload } from "../lib/call.svelte";
import * as ipc from "../lib/ipc";

/** These reads go through the history, so a flood of actions must not keep one running. */
const ACTIONS_PAUSE_MS = 500;

/** Reads at once, and again as actions and settings change, while the calling component lives. */
export function useLive<T>(read: () => Promise<T>) {
  let value = $state.raw<T>();
  const reading = new Reload(async () => void (value = await read()));
  void reading.request();

  $effect(() => {
    let timer: number | undefined;
    const reread = () => {
      timer = undefined;
      void reading.request();
    };
    const stopHearing = ipc.onEvent(({ type }) => {
      if (type === "settings_changed") void reading.request();
      if (type === "changed") timer ??= window.setTimeout(reread, ACTIONS_PAUSE_MS);
    });
    return () => {
      clearTimeout(timer);
      stopHearing();
    };
  });

  return {
    get value() {
      return value;
    },
    get problem() {
      return reading.problem;
    },
    reload: () => reading.request(),
  };
}
