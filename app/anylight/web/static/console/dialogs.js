// Dialogs. Each is a new copy of its template, and closes with the scope that opened it.

import { copyOf, fill, partsOf } from "./dom.js";
import { atEnd, within } from "./scope.js";

/** `closed` gives the value of the button that closed it, and `signal` is its own scope. */
export function openDialog(name, parent) {
  parent?.throwIfAborted();
  const dialog = copyOf(name);
  const scope = within(parent);
  const closed = new Promise((resolve) => {
    atEnd(scope.signal, () => {
      dialog.close();
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
  const close = () => scope.abort();
  dialog.onclose = close;
  for (const button of dialog.querySelectorAll("[data-close]")) button.onclick = close;
  document.body.append(dialog);
  dialog.showModal();
  return { $: partsOf(dialog), signal: scope.signal, closed, close };
}

/**
 * Whether to delete what `describe()` gives the `title` and `text` for. It is read before the
 * question and again after it, so that what is agreed to is what is erased.
 */
export async function confirmDeletion(describe, signal) {
  let question = await describe();
  for (let changed = false; ; changed = true) {
    const { $, closed } = openDialog("confirm", signal);
    fill($("confirm-title"), question.title);
    fill($("confirm-text"), changed && "This has just changed. ", question.text, " It cannot be undone.");
    if (!(await closed)) return false;
    const agreed = question;
    question = await describe();
    if (question.title === agreed.title && question.text === agreed.text) return true;
  }
}
