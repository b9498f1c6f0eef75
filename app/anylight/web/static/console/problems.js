// Showing errors in words, wherever they are thrown.

import { byId, fill, h, reveal } from "./dom.js";

/** In the topmost dialog, or else above the page. */
export function showProblem(message, retry) {
  const place = [...document.querySelectorAll("dialog[open] div.problem")].at(-1) ?? byId("problem");
  const onclick = () => {
    clearProblems();
    retry?.();
  };
  fill(
    place,
    h("span", {}, message),
    h("button", { type: "button", onclick }, retry ? "Try again" : "Dismiss"),
  );
  reveal(place);
}

/** Work that was cut short by the end of its scope has nothing to tell. */
export function report(error) {
  if (error.name !== "AbortError") showProblem(error.message);
}

export function clearProblems() {
  for (const place of document.querySelectorAll("div.problem")) fill(place);
}

/** Do what a button asks for, once at a time. It is never disabled, which would drop the focus. */
async function act(button, work) {
  if (button.ariaBusy === "true") return;
  clearProblems();
  button.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    report(error);
  } finally {
    button.ariaBusy = "false";
  }
}

export function onPress(button, work) {
  button.onclick = () => act(button, work);
  return button;
}

export function onSubmit(form, work) {
  form.onsubmit = (event) => {
    event.preventDefault();
    return act(event.submitter, work);
  };
}

addEventListener("unhandledrejection", (event) => report(event.reason));
