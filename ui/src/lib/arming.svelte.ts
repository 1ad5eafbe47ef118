// The guards of every control that approves.
import { isRepeat } from "./held";

/** Input in a control's first moments was meant for whatever was there before. */
const ARMING_MS = 600;

/** Arms a moment after `shown` gives true, and starts over when anything that it reads changes. */
export function useArming(shown: () => boolean) {
  let armed = $state(false);
  $effect(() => {
    armed = false;
    if (!shown()) return;
    const timer = setTimeout(() => (armed = true), ARMING_MS);
    return () => clearTimeout(timer);
  });
  return () => armed;
}

/** A held Enter or Space would press a focused button over and over. */
export function ignoreRepeat(event: KeyboardEvent) {
  if (isRepeat(event) && (event.key === "Enter" || event.key === " ")) event.preventDefault();
}
