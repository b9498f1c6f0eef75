// Sending photos of one person, and telling what became of them.

import { call, nameForPath, thumbnail } from "./api.js";
import { openDialog } from "./dialogs.js";
import { bdi, counted, fill, h, image } from "./dom.js";
import { adviceNotes } from "./photos.js";

const BATCH = 10;
const SHOWN_PHOTOS = 4;
// The server's words for these are for programs.
const REWORDED = {
  no_face:
    "No face was found. Use a photo that looks at the camera. " +
    "For objects, make a collection of whole images on the People page.",
  several_faces: "It shows several faces. Press the one to enrol.",
  another_person: "It shows somebody other than this person’s enrolled photos do.",
};

/** Whom a typed name means: its `name`, and the `id` if they are enrolled. Nothing if not them. */
export async function personCalled(typed, collection, signal) {
  const name = nameForPath(typed);
  const query = { collection: collection.name };
  const known = await call("GET", `people/${encodeURIComponent(name)}`, { query, signal }).catch((error) => {
    if (error.code !== "person_not_found") throw error;
  });
  if (!known) return { name };

  const dialog = openDialog("namesake", signal);
  const { $ } = dialog;
  const photos = known.images
    .slice(0, SHOWN_PHOTOS)
    .map(({ id, filename }) => h("li", {}, image(thumbnail(id, dialog.signal), filename)));
  fill($("namesake-title"), bdi(known.name), " is enrolled already");
  fill($("namesake-photos"), photos);
  const held = counted(known.images.length, "photo");
  fill($("namesake-text"), `They have ${held} in “`, bdi(collection.name), "”. Is this the same person?");
  return (await dialog.closed) ? { id: known.id, name: known.name } : undefined;
}

/** Yields the `files` of each batch with the server's `reply`, which may hold `refused` alone. */
export async function* send(collection, person, files, force) {
  const query = { collection: collection.name, force };
  let who = person.id ?? person.name;
  for (let start = 0; start < files.length; start += BATCH) {
    const form = { person: who, files: files.slice(start, start + BATCH) };
    const reply = await call("POST", "enroll", { query, form }).catch((error) => {
      if (error.refused) return { refused: error.refused };
      throw new Error(`${person.name}’s photos did not all reach “${collection.name}”. ${error.message}`);
    });
    who = reply.person_id ?? who; // It survives a rename between two batches.
    yield { files: form.files, reply };
  }
}

export const INSIST = "It is the same person: enrol anyway";

export function refusalNote({ filename, code, reason }) {
  const words = Object.hasOwn(REWORDED, code) ? `${filename}: ${REWORDED[code]}` : reason;
  return h("p.note.bad", {}, h("strong", {}, "Refused"), words);
}

/** What the `accepted` replies add up to: a `heading`, and the `advice`. */
export function success(accepted) {
  const last = accepted.at(-1);
  const images = accepted.flatMap((reply) => reply.images);
  const added = images.filter((photo) => photo.new).length;
  const again = images.length > added ? `, ${images.length - added} already there` : "";
  // Advice on the person is as of the last batch. A lookalike is told of in its own batch only.
  const earlier = accepted.slice(0, -1).flatMap((reply) => reply.advice.filter((it) => it.person));
  const advice = [...earlier, ...last.advice];
  return {
    heading: h(
      "div",
      {},
      h("h2", {}, bdi(last.person), " is enrolled"),
      h("p.hint", {}, `${counted(added, "photo")} added${again}, ${last.image_count} in all.`),
    ),
    advice: advice.length
      ? adviceNotes(advice)
      : h("p.note.good", {}, h("strong", {}, "Next: try it"), "These photos are enough."),
  };
}
