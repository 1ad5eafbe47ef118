// WebKit caches computed styles under the address of the custom properties that they inherit. Each
// new element that sets one, as a diff or a dialog does, adds entries that are never used again and
// never swept. Taking a style sheet away makes it drop the whole cache.

const DELAY_MS = 30_000;

function emptyStyleCache() {
  const sheets = [...document.adoptedStyleSheets];
  document.adoptedStyleSheets = [...sheets, new CSSStyleSheet()];
  // Or the sheet would be gone before WebKit had seen it.
  document.body.getBoundingClientRect();
  document.adoptedStyleSheets = sheets;
}

/** Empties it a while after elements have come or gone, so an idle window does nothing. */
export function boundStyleCache() {
  new MutationObserver((_, observer) => {
    observer.disconnect();
    setTimeout(() => {
      emptyStyleCache();
      boundStyleCache();
    }, DELAY_MS);
  }).observe(document.body, { childList: true, subtree: true });
}
