// How long things are true.
//
// A scope is an AbortSignal, and scopes nest: a page while it is shown, a question about a picture,
// one face of its answer. A call is made in a scope, and throws once that has ended. What is drawn
// in a scope is taken down when it ends. So nothing stale is left to read or to press.

export function atEnd(signal, undo) {
  if (signal.aborted) undo();
  else signal.addEventListener("abort", undo, { once: true });
}

/** A controller whose scope ends with `parent`, if not before. */
export function within(parent) {
  const controller = new AbortController();
  if (parent?.aborted) controller.abort();
  parent?.addEventListener("abort", () => controller.abort(), { signal: controller.signal });
  return controller;
}

/** A function that ends the scope it last gave, and gives the next. */
export function turns(parent) {
  let controller;
  return () => {
    controller?.abort();
    controller = within(parent);
    return controller.signal;
  };
}

export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
