// The API key: taken from the link that `serve` prints, or asked for, and kept for this tab only.

import { openDialog } from "./dialogs.js";

let asking;

export const currentKey = () => sessionStorage.getItem("key");

/** The key is in the link's fragment, which browsers send to no server. It leaves the address. */
export function takeKeyFromLink() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key === null) return;
  history.replaceState(null, "", location.pathname + location.search);
  if (/^[ -~]+$/.test(key)) sessionStorage.setItem("key", key);
}

/** Replace a key that was refused. Calls that were refused together share one question. */
export async function replaceKey(refused, cause) {
  if (currentKey() !== refused) return;
  asking ??= askForKey(cause).finally(() => (asking = null));
  await asking;
}

async function askForKey(cause) {
  const { $, closed } = openDialog("key");
  $("key-problem").textContent = cause;
  if (!(await closed)) throw Object.assign(new Error("The server needs its key."), { code: "key_required" });
  sessionStorage.setItem("key", $("key").value.trim());
}
