// Questions that wait for an answer.

import { $ } from "./dom.js";
import { clearProblems } from "./problems.js";

/** Open a dialog, and give the value of the button that closed it. */
export function ask(dialog) {
  clearProblems();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}

export async function confirmDeletion(title, text) {
  $("confirm-title").textContent = title;
  $("confirm-text").textContent = `${text} This cannot be undone.`;
  return (await ask($("confirm-dialog"))) === "delete";
}

for (const button of document.querySelectorAll("[data-close]")) {
  button.onclick = () => button.closest("dialog").close();
}
