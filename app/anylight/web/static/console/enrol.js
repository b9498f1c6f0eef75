// The Enrol page: gather photos of one person, send them, and say what to do next.

import { call, preview } from "./api.js";
import { $, counted, fill, h } from "./dom.js";
import { receiveFiles } from "./files.js";
import { hasEmbedding } from "./networks.js";
import { adviceNotes, photoTile } from "./photos.js";
import { collectionName, go } from "./place.js";
import { act, clearProblems, onSubmit } from "./problems.js";
import { useWebcam } from "./webcam.js";

const BATCH = 10;
const ANGLES = ["Look straight at the camera.", "Turn a little to your left.", "Now a little to your right."];
const LIGHTS = [
  "Look straight at the camera, with the light in front of you.",
  "Keep still, and move the light a little to your left.",
  "Now move it a little to your right.",
  "Now hold it a little above you.",
];
// The server's words for these are for programs.
const REWORDED = {
  no_face:
    "No face was found. Use a photo that looks at the camera. " +
    "For objects, make a collection of whole images on the People page.",
  several_faces: "It shows several faces, and none clearly dominates. Crop it to one of them.",
  another_person: "It shows somebody other than this person’s enrolled photos do.",
};

const nameField = $("enrol-name");
/** The tile of each file that waits to be sent. */
const staged = new Map();
/** The name that a dropped folder or a past enrolment left, and that nobody typed since. */
let inherited;
let shownFor;

export function showEnrol({ name }) {
  if (name !== shownFor) fill($("enrolment"));
  shownFor = name;
  fill($("enrol-collection"), name);
}

export function beginEnrolment(name) {
  startOver();
  nameField.value = name;
  go("enrol");
}

function startOver() {
  [...staged.keys()].forEach(unstage);
  fill($("enrolment"));
  nameField.value = "";
}

function stage(files, folderName) {
  clearProblems();
  if (folderName && ["", inherited].includes(nameField.value)) {
    // Another folder is another person: their photos must not join the last one's.
    if (nameField.value && nameField.value !== folderName) startOver();
    nameField.value = inherited = folderName;
  }
  for (const file of files) {
    const remove = () => {
      unstage(file);
      $("enrol-choose").focus();
    };
    staged.set(file, photoTile(preview(file, 240), file.name, "Remove", remove));
    $("staged").append(staged.get(file));
  }
  labelButton();
}

function unstage(file) {
  staged.get(file)?.remove();
  staged.delete(file);
  labelButton();
}

function labelButton() {
  $("enrol-submit").textContent = staged.size ? `Enrol ${counted(staged.size, "photo")}` : "Enrol";
}

/** A photo leaves the form once the server has judged it, so a failed send loses none. */
async function enrol() {
  if (!staged.size) throw new Error("Add a photo first: drop one, choose one or use the webcam.");
  const [query, person, files] = [{ collection: collectionName() }, nameField.value, [...staged.keys()]];
  await send(query, person, files);
}

async function send(query, person, files) {
  const replies = [];
  const doubted = [];
  const insist = () => send({ ...query, force: true }, person, doubted);
  fill($("enrolment"));
  while (files.length) {
    const form = { person, files: files.splice(0, BATCH) };
    const reply = await call("POST", "enroll", { query, form }).catch((error) => {
      if (!error.refused) throw error;
      return { refused: error.refused };
    });
    replies.push(reply);
    const strange = reply.refused.filter(({ code }) => code === "another_person");
    doubted.push(...form.files.filter((file) => strange.some(({ filename }) => filename === file.name)));
    form.files.forEach(unstage);
    fill($("enrolment"), outcome(replies, insist));
  }
  if (replies.some((reply) => reply.person)) inherited = person;
  $("enrolment").scrollIntoView({ block: "nearest" });
}

function outcome(replies, insist) {
  const refusals = replies
    .flatMap((reply) => reply.refused)
    .map(({ filename, code, reason }) => (code in REWORDED ? `${filename}: ${REWORDED[code]}` : reason))
    .map((reason) => h("p.note.bad", {}, h("strong", {}, "Refused"), reason));
  if (replies.some((reply) => reply.refused.some(({ code }) => code === "another_person"))) {
    const button = h("button", { onclick: () => act(button, insist) }, "It is the same person: enrol anyway");
    refusals.push(h("div.row", {}, button));
  }
  const accepted = replies.filter((reply) => reply.person);
  if (!accepted.length) return h("div.card.stack", {}, h("h2", {}, "Nothing was enrolled"), refusals);

  const last = accepted.at(-1);
  const images = accepted.flatMap((reply) => reply.images);
  const added = images.filter((photo) => photo.new).length;
  const again = images.length > added ? `, ${images.length - added} already there` : "";
  // Advice on the person is as of the last batch. A lookalike is told of in its own batch only.
  const earlier = accepted.slice(0, -1).flatMap((reply) => reply.advice.filter((it) => it.person));
  const advice = [...earlier, ...last.advice];
  const another = () => {
    startOver();
    nameField.focus();
  };
  return h(
    "div.card.stack",
    {},
    h(
      "div",
      {},
      h("h2", {}, h("bdi", {}, last.person), " is enrolled"),
      h("p.hint", {}, `${counted(added, "photo")} added${again}, ${last.image_count} in all.`),
    ),
    refusals,
    advice.length
      ? adviceNotes(advice)
      : h("p.note.good", {}, h("strong", {}, "Next: try it"), "These photos are enough."),
    h(
      "div.row",
      {},
      h("a.button", { href: "#recognise" }, "Recognise a picture"),
      h("button", { onclick: another }, "Enrol someone else"),
    ),
  );
}

receiveFiles({ page: $("enrol-page"), button: $("enrol-choose"), input: $("enrol-files") }, stage);
onSubmit($("enrol-form"), enrol);

$("enrol-webcam").onclick = () =>
  act($("enrol-webcam"), () => {
    const steps = hasEmbedding() ? ANGLES : LIGHTS;
    let taken = 0;
    return useWebcam(steps[0], (photo) => {
      stage([photo]);
      taken += 1;
      return steps[taken] && `${counted(taken, "photo")} taken. ${steps[taken]}`;
    });
  });
