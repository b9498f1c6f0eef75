// One person's dialog: their photos and basis, renaming and deleting.

import { call, thumbnail } from "./api.js";
import { ask, confirmDeletion } from "./dialogs.js";
import { $, counted, fill, h, image } from "./dom.js";
import { beginEnrolment } from "./enrol.js";
import { adviceNotes, photoTile } from "./photos.js";
import { redraw } from "./place.js";
import { act, onSubmit } from "./problems.js";

const dialog = $("person-dialog");
let person;
let query;

export async function openPerson(collection, id) {
  query = { collection };
  await load(id);
  if (!dialog.open) await ask(dialog);
}

async function load(id) {
  const profile = await call("GET", `people/${id}`, { query });
  const basis = profile.images.length ? await call("GET", `people/${id}/basis`, { query }) : undefined;
  showProfile(profile);
  const flagged = profile.advice.flatMap((advice) => advice.image_ids);
  const tiles = profile.images.map((photo) => {
    const remove = (button) => act(button, () => deletePhoto(photo));
    const tile = photoTile(thumbnail(photo.id), photo.filename, "Delete", remove);
    tile.classList.toggle("flagged", flagged.includes(photo.id));
    return tile;
  });
  fill($("person-photos"), tiles);
  const lights = `These photos give ${profile.lights} of the 3 independent lights needed.`;
  fill(
    $("person-basis"),
    image(basis, "Basis images and eigenspace"),
    h("p.hint", {}, `The basis images, on the left, are mixed to relight the face. ${lights}`),
  );
}

function showProfile(profile) {
  person = profile;
  $("person-name").textContent = $("new-name").value = person.name;
  fill($("person-advice"), adviceNotes(person.advice));
}

async function deletePhoto({ id, filename }) {
  const last = person.images.length === 1;
  const text = last
    ? `It is the only photo of “${person.name}”, who is deleted with it.`
    : `“${person.name}” is learnt again without it.`;
  if (!(await confirmDeletion(`Delete ${filename}?`, text))) return;
  await call("DELETE", `images/${id}`, { query });
  redraw();
  if (last) return dialog.close();
  await load(person.id);
  dialog.querySelector("[autofocus]").focus();
}

onSubmit($("rename-form"), async () => {
  const json = { name: $("new-name").value };
  showProfile(await call("PATCH", `people/${person.id}`, { query, json }));
  redraw();
});

$("add-photos").onclick = () => {
  dialog.close();
  beginEnrolment(person.name);
};

$("delete-person").onclick = () =>
  act($("delete-person"), async () => {
    const text = `This erases ${counted(person.images.length, "photo")} and all that was learnt.`;
    if (!(await confirmDeletion(`Delete “${person.name}”?`, text))) return;
    await call("DELETE", `people/${person.id}`, { query });
    dialog.close();
    redraw();
  });
