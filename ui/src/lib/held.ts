// Which key presses are repeats. WebKitGTK calls one fresh if another key was let go before it,
// so a key counts as held here from its press until its own release.

const down = new Set<string>();
const repeats = new WeakSet<KeyboardEvent>();

function onkeydown(event: KeyboardEvent) {
  if (event.repeat || down.has(event.code)) repeats.add(event);
  // macOS reports no release of a key that was pressed with Command.
  if (!event.metaKey) down.add(event.code);
}

window.addEventListener("keydown", onkeydown, true);
window.addEventListener("keyup", ({ code }) => down.delete(code), true);
window.addEventListener("blur", () => down.clear());

export const isRepeat = (event: KeyboardEvent) => repeats.has(event);
