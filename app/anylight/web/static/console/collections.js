// The Collection card: its facts, and creating and deleting collections.

import { call, collectionPath, nameForPath } from "./api.js";
import { confirmDeletion, openDialog } from "./dialogs.js";
import { bdi, counted, fill, h } from "./dom.js";
import { collectionName, DEFAULT_COLLECTION, go, pageName } from "./place.js";
import { onPress, onSubmit } from "./problems.js";

const FRAMINGS = { face: "Finds faces", whole: "Whole image" };

export function showFacts($, { name, framing, people, images }) {
  const facts = { Name: name, Framing: FRAMINGS[framing], People: people, Photos: images };
  const rows = Object.entries(facts).flatMap(([term, fact]) => [
    h("dt", {}, term),
    h("dd", {}, bdi(fact.toLocaleString("en"))),
  ]);
  fill($("collection-facts"), rows);
  $("delete-collection").hidden = name === DEFAULT_COLLECTION && !people && framing === "face";
}

export function offerCollections($, { name }, signal) {
  const stays = name === DEFAULT_COLLECTION;
  const describe = async () => {
    const current = await call("GET", collectionPath(name), { signal });
    showFacts($, current);
    return {
      title: stays ? `Delete everyone in “${name}”?` : `Delete the collection “${name}”?`,
      text: `It holds ${counted(current.people, "person", "people")} and ${counted(current.images, "photo")}.`,
    };
  };
  const button = onPress($("delete-collection"), async () => {
    if (!(await confirmDeletion(describe, signal))) return;
    await call("DELETE", collectionPath(name));
    if (collectionName() === name) go(pageName(), DEFAULT_COLLECTION);
  });
  button.textContent = stays ? "Empty" : "Delete";
  button.ariaLabel = `${button.textContent} this collection`;
  $("new-collection").onclick = () => create(signal);
}

function create(parent) {
  const { $, signal } = openDialog("collection", parent);
  onSubmit($("collection-form"), async () => {
    const { title, framing } = Object.fromEntries(new FormData($("collection-form")));
    const name = nameForPath(title);
    // PUT would take an existing collection for the new one.
    const { collections } = await call("GET", "collections", { signal });
    if (collections.some((other) => other.name === name)) {
      throw new Error(`There already is a collection “${name}”. Choose another name.`);
    }
    const created = await call("PUT", collectionPath(name), { json: { framing } });
    parent.throwIfAborted();
    go("people", created.name);
  });
}
