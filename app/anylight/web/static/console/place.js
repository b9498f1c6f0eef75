// Where the user is. The address holds it all, so that reloading and going back work.

export const DEFAULT_COLLECTION = "default";

export const collectionName = () =>
  new URLSearchParams(location.search).get("collection") || DEFAULT_COLLECTION;

export const pageName = () => location.hash.slice(1);

export function go(page, collection = collectionName()) {
  history.pushState(null, "", `?${new URLSearchParams({ collection })}#${page}`);
  redraw();
}

/** Read the collections again, and show the page that the address names. */
export const redraw = () => dispatchEvent(new PopStateEvent("popstate"));
