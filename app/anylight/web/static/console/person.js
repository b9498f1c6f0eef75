// One person's dialog: their photos and basis, renaming and deleting.

import { call, thumbnail } from "./api.js";
import { confirmDeletion, openDialog } from "./dialogs.js";
import { counted, fill, h, image } from "./dom.js";
import { adviceNotes, photoTile } from "./photos.js";
import { go } from "./place.js";
import { onPress, onSubmit, report } from "./problems.js";
import { turns } from "./scope.js";

/** It calls `changed()` whenever the list behind it is out of date, and ends when it is closed. */
export async function openPerson(collection, { id, name }, changed, parent) {
  const { $, signal, closed, close } = openDialog("person", parent);
  const query = { collection: collection.name };
  const path = `people/${id}`;
  const nextProfile = turns(signal);

  const read = (scope = signal) =>
    call("GET", path, { query, signal: scope }).catch((error) => {
      if (error.code !== "person_not_found") throw error;
      close();
      changed().catch(report);
      throw new Error(`“${name}” has been deleted meanwhile.`);
    });

  function showName(current) {
    name = $("person-name").textContent = $("new-name").defaultValue = current;
  }

  async function load() {
    const scope = nextProfile();
    const person = await read(scope);
    showName(person.name);
    fill($("person-advice"), adviceNotes(person.advice));
    const flagged = person.advice.flatMap((advice) => advice.image_ids);
    const tiles = person.images.map((photo) => {
      const tile = photoTile(thumbnail(photo.id, signal), photo.filename, "Delete", () => deletePhoto(photo));
      tile.classList.toggle("flagged", flagged.includes(photo.id));
      return tile;
    });
    fill($("person-photos"), tiles);
    const basis = tiles.length ? call("GET", `${path}/basis`, { query, signal }) : undefined;
    const lights = `These photos give ${person.lights} of the 3 independent lights needed.`;
    fill(
      $("person-basis"),
      image(basis, "Basis images and eigenspace"),
      h("p.hint", {}, `The basis images, on the left, are mixed to relight the face. ${lights}`),
    );
  }

  async function deletePhoto(photo) {
    let last;
    const describe = async () => {
      const person = await read();
      last = person.images.every((other) => other.id === photo.id);
      const text = last
        ? `It is the only photo of “${person.name}”, who is deleted with it from “${collection.name}”.`
        : `“${person.name}” in “${collection.name}” is learnt again without it.`;
      return { title: `Delete ${photo.filename}?`, text };
    };
    if (!(await confirmDeletion(describe, signal))) return;
    await call("DELETE", `images/${photo.id}`, { query });
    if (last) return leave();
    await Promise.all([changed(), load()]);
    $("person-close").focus();
  }

  function leave() {
    close();
    return changed();
  }

  onSubmit($("rename-form"), async () => {
    await call("PATCH", path, { query, json: { name: $("new-name").value } });
    await Promise.all([changed(), load()]);
  });
  $("add-photos").onclick = () => go("enrol", collection.name, { person: { id, name } });
  onPress($("delete-person"), async () => {
    const describe = async () => {
      const person = await read();
      const text = `This erases ${counted(person.images.length, "photo")} and all that was learnt.`;
      return { title: `Delete “${person.name}” from “${collection.name}”?`, text };
    };
    if (!(await confirmDeletion(describe, signal))) return;
    await call("DELETE", path, { query });
    await leave();
  });
  showName(name);
  load().catch(report);
  await closed;
}
