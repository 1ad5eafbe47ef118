/** The plain key that was pressed, or null if it belongs to a field, a dialog or the system. */
export function shortcut(event: KeyboardEvent): string | null {
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.isComposing;
  const typing = event.target instanceof Element && event.target.closest("input, textarea, select");
  const covered = document.querySelector("[role='dialog']");
  return modified || typing || covered || event.defaultPrevented ? null : event.key;
}
