// The API key: asked for when the server wants one, and kept for this tab only.

import { ask } from "./dialogs.js";
import { $ } from "./dom.js";

let asking;

export const currentKey = () => sessionStorage.getItem("key");

/** Replace a key that was refused. Calls that were refused together share one question. */
export async function replaceKey(refused, cause) {
  if (currentKey() !== refused) return;
  asking ??= askForKey(cause).finally(() => (asking = null));
  await asking;
}

async function askForKey(cause) {
  $("key-problem").textContent = cause;
  const answer = await ask($("key-dialog"));
  const key = $("key").value.trim();
  $("key").value = "";
  if (!answer) throw new Error("The server needs its key. Reload the page to enter it.");
  sessionStorage.setItem("key", key);
}
