// The Enrol page: gather photos of one person, send them, and say what to do next.

import { takePhotos } from "./camera.js";
import { bdi, counted, fill, h, partsOf, reveal } from "./dom.js";
import { INSIST, personCalled, refusalNote, send, success } from "./enrolment.js";
import { onChoose, onDrop } from "./files.js";
import { takeErrand } from "./place.js";
import { clearProblems, onPress, onSubmit } from "./problems.js";
import { Staging } from "./staging.js";

const ANGLES = ["Look straight at the camera.", "Turn a little to your left.", "Now a little to your right."];
const LIGHTS = [
  "Look straight at the camera, with the light in front of you.",
  "Keep still, and move the light a little to your left.",
  "Now move it a little to your right.",
  "Now hold it a little above you.",
];

export function enrolPage(root, collection) {
  const $ = partsOf(root);
  const nameField = $("enrol-name");
  const staging = new Staging($, collection, () => {
    const { size } = staging.photos;
    $("enrol-submit").textContent = size ? `Enrol ${counted(size, "photo")}` : "Enrol";
  });
  /**
   * Whom the form is for: the `person` if they are enrolled, and the `folder` that gave the name.
   * Starting over makes a new one, by which a late reply knows that the form is no longer its own.
   */
  let draft = {};

  function startOver(person) {
    staging.clear();
    fill($("enrolment"));
    address(person);
  }

  function address(person) {
    draft = { person };
    nameField.value = "";
    nameField.disabled = $("enrol-naming").hidden = Boolean(person);
    $("enrol-other").hidden = !person;
    fill($("enrol-title"), person ? ["Add photos of ", bdi(person.name)] : "Enrol someone");
  }

  function stage(files, { folder } = {}) {
    clearProblems();
    if (folder && !draft.person && ["", draft.folder].includes(nameField.value)) {
      // Another folder is another person: their photos must not join the last one's.
      if (nameField.value && nameField.value !== folder) startOver();
      nameField.value = draft.folder = folder;
    }
    for (const file of files) staging.add(file);
  }

  /** A photo leaves the form once the server has judged it, so a failed send loses none. */
  async function enrol(person, photos, force) {
    const began = draft;
    const outcome = { person, accepted: [], refused: [], doubted: [] };
    const files = await Promise.all(photos.map((photo) => photo.cut ?? photo.file));
    try {
      for await (const batch of send(collection, person, files, force)) {
        const { reply } = batch;
        outcome.refused.push(...reply.refused);
        if (reply.person) {
          outcome.accepted.push(reply);
          outcome.person = { id: reply.person_id, name: reply.person };
        }
        for (const file of batch.files) {
          const photo = photos[files.indexOf(file)];
          const code = reply.refused.find(({ filename }) => filename === file.name)?.code;
          if (code === "another_person") outcome.doubted.push(photo);
          if (code === "several_faces") staging.lookForGroup(photo);
          else staging.remove(photo);
        }
        fill($("enrolment"), card(outcome));
      }
    } finally {
      // Photos that are left are still this person's. Otherwise the form is free for the next.
      const left = photos.some((photo) => staging.photos.has(photo));
      const unchanged = draft === began && nameField.value.trim().normalize() === person.name;
      if (outcome.accepted.length && unchanged) address(left ? outcome.person : undefined);
    }
    reveal($("enrolment"));
  }

  function card({ person, accepted, refused, doubted }) {
    const insist = onPress(h("button", {}, INSIST), () => enrol(person, doubted, true));
    const refusals = [...refused.map(refusalNote), doubted.length && h("div.row", {}, insist)];
    if (!accepted.length) return h("div.card.stack", {}, h("h2", {}, "Nothing was enrolled"), refusals);
    const { heading, advice } = success(accepted);
    const more = () => {
      address(person);
      $("enrol-choose").focus();
    };
    const next = [
      h("a.button", { href: "#recognise" }, "Recognise a picture"),
      h("button", { onclick: more }, "Add more photos"),
    ];
    return h("div.card.stack", {}, heading, refusals, advice, h("div.row", {}, next));
  }

  fill($("enrol-collection"), collection.name);
  onChoose($("enrol-choose"), stage);
  $("enrol-other").onclick = () => {
    startOver();
    nameField.focus();
  };

  return (_, signal) => {
    const errand = takeErrand();
    if (errand) startOver(errand.person);
    onDrop(stage, signal);
    onSubmit($("enrol-form"), async () => {
      const photos = [...staging.photos];
      if (!photos.length) throw new Error("Add a photo first: drop one, choose one or use the webcam.");
      fill($("enrolment"));
      const person = draft.person ?? (await personCalled(nameField.value, collection, signal));
      if (person) await enrol(person, photos, false);
      else nameField.select();
    });
    onPress($("enrol-webcam"), () => {
      const steps = collection.embedded ? ANGLES : LIGHTS;
      let taken = 0;
      const take = (photo) => {
        stage([photo]);
        taken += 1;
        return steps[taken] && `${counted(taken, "photo")} taken. ${steps[taken]}`;
      };
      return takePhotos(steps[0], take, signal);
    });
  };
}
