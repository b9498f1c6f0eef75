// Showing errors in words, wherever they are thrown.

import { $, fill, h } from "./dom.js";

export function showProblem(message) {
  const place = document.querySelector("dialog[open] div.problem") ?? $("problem");
  const dismiss = h("button", { type: "button", onclick: clearProblems }, "Dismiss");
  fill(place, h("span", {}, message), dismiss);
}

export function clearProblems() {
  for (const place of document.querySelectorAll("div.problem")) fill(place);
}

/** Do what a button asks for, once at a time. It is never disabled, which would drop the focus. */
export async function act(button, work) {
  if (button.ariaBusy === "true") return;
  clearProblems();
  button.ariaBusy = "true";
  try {
    await work();
  } finally {
    button.ariaBusy = "false";
  }
}

export function onSubmit(form, work) {
  form.onsubmit = (event) => {
    event.preventDefault();
    return act(event.submitter, work);
  };
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason.name !== "AbortError") showProblem(event.reason.message);
});
