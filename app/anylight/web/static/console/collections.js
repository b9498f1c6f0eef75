// Choosing, creating and deleting collections.

import { call, collectionPath } from "./api.js";
import { ask, confirmDeletion } from "./dialogs.js";
import { $, counted, fill, h } from "./dom.js";
import { collectionName, DEFAULT_COLLECTION, go, pageName } from "./place.js";
import { act, onSubmit, showProblem } from "./problems.js";

const FRAMINGS = { face: "Finds faces", whole: "Whole image" };

/** Fill the chooser, and give the collection that the address names. */
export async function loadCollection(signal) {
  const { collections } = await call("GET", "collections", { signal });
  const wanted = collectionName();
  const chosen = collections.find(({ name }) => name === wanted);
  if (!chosen) {
    showProblem(`There is no collection “${wanted}”, so this is “${DEFAULT_COLLECTION}”.`);
    history.replaceState(null, "", `${location.pathname}${location.hash}`);
  }
  const options = collections.map(({ name }) => h("option", { value: name }, name));
  fill($("collection"), options);
  $("collection").value = collectionName();
  return chosen ?? collections[0];
}

export function showCollection({ name, framing, people, images }) {
  const facts = { Name: name, Framing: FRAMINGS[framing], People: people, Photos: images };
  const rows = Object.entries(facts).flatMap(([term, fact]) => [
    h("dt", {}, term),
    h("dd", {}, h("bdi", {}, fact.toLocaleString("en"))),
  ]);
  fill($("collection-facts"), rows);

  const button = $("delete-collection");
  const stays = name === DEFAULT_COLLECTION;
  button.textContent = stays ? "Empty" : "Delete";
  button.ariaLabel = `${button.textContent} this collection`;
  button.hidden = stays && !people && framing === "face";
  button.onclick = () =>
    act(button, async () => {
      const title = stays ? `Delete everyone in “${name}”?` : `Delete the collection “${name}”?`;
      const held = `${counted(people, "person", "people")} and ${counted(images, "photo")}`;
      if (!(await confirmDeletion(title, `It holds ${held}.`))) return;
      await call("DELETE", collectionPath(name));
      go("people", DEFAULT_COLLECTION);
    });
}

$("collection").onchange = () => go(pageName(), $("collection").value);

$("new-collection").onclick = () => {
  $("collection-form").reset();
  return ask($("collection-dialog"));
};

onSubmit($("collection-form"), async () => {
  const { title, framing } = Object.fromEntries(new FormData($("collection-form")));
  const name = title.trim().normalize();
  if (/^\.{0,2}$/.test(name)) throw new Error("Give a name with more than spaces or dots in it.");
  // PUT would take an existing collection for the new one.
  if ([...$("collection").options].some((option) => option.value === name)) {
    throw new Error(`There already is a collection “${name}”. Choose another name.`);
  }
  const created = await call("PUT", collectionPath(name), { json: { framing } });
  $("collection-dialog").close();
  go("people", created.name);
});
