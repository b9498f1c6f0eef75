// Where the user is. The address holds it all, so that reloading and going back work.

export const DEFAULT_COLLECTION = "default";

export const collectionName = () =>
  new URLSearchParams(location.search).get("collection") || DEFAULT_COLLECTION;

export const pageName = () => location.hash.slice(1);

export function go(page, collection, errand = null) {
  history.pushState(errand, "", `?${new URLSearchParams({ collection })}#${page}`);
  redraw();
}

/** What `go` brought for this page to do. It is given once, and not again on going back. */
export function takeErrand() {
  const errand = history.state;
  history.replaceState(null, "");
  return errand;
}

/** Read the collections again, and show the page that the address names. */
export const redraw = () => dispatchEvent(new PopStateEvent("popstate"));
