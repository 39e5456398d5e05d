// Going back to a page returns to the same place in it. A browser can't do that by itself here,
// since a page is empty until its data has come.

function storageKey() {
  return `scroll of ${location.pathname}${location.search}`;
}

/** Call it once the page has been drawn. */
export function keepScrollPosition() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType('navigation')
  );
  const saved = sessionStorage.getItem(storageKey());
  if (saved && navigation?.type !== 'navigate') {
    scrollTo(0, Number(saved));
  }
  addEventListener('pagehide', () => {
    sessionStorage.setItem(storageKey(), String(scrollY));
  });
}
