// The Compare page: whether two photos show one person. It uses no collection.

import { headline, nearBadge, sureBadge } from "./answer.js";
import { call, preview, Problem } from "./api.js";
import { placed } from "./boxes.js";
import { NEAR, NEEDED, shortBy } from "./confidence.js";
import { fill, fillDuring, h, partsOf, reveal } from "./dom.js";
import { onChoose, onDrop } from "./files.js";
import { clearProblems, showProblem } from "./problems.js";
import { turns } from "./scope.js";
import { drawFaces, markChosen, overlay, stageOf } from "./stage.js";

const CONFIDENCE = "The chance that two different people would be less alike.";

export function comparePage(root) {
  const $ = partsOf(root);
  /** A side's `photo` has its `file` and `stage`, and for a group the `boxes` and the chosen `face`. */
  const sides = [
    { id: "first", title: "First photo" },
    { id: "second", title: "Second photo" },
  ];
  let nextQuestion;

  function take(side, file) {
    // Two files often share a name, and a refusal must tell which it is about.
    side.photo = { file: new File([file], side.title) };
  }

  async function ask() {
    const signal = nextQuestion();
    const say = (...words) => fillDuring(signal, $("comparison"), headline(...words));
    fillDuring(signal, $("comparison"), h("p.waiting", {}, "Looking…"));
    fillDuring(signal, $("compare-actions"));
    try {
      await Promise.all(sides.filter(({ photo }) => photo).map((side) => draw(side, signal)));
      if (!sides.every(({ photo }) => photo))
        return say("Same person?", null, "Choose two photos. Neither is stored.");
      const { match, confidence, reason } = await compare(signal);
      if (match) say("The same person", sureBadge(confidence, CONFIDENCE));
      else if (confidence < NEAR) say("No match", null, reason);
      else
        say(
          "No match",
          nearBadge(),
          `They may be one person: they reach ${shortBy(confidence, "a match")} ${reason}`,
        );
    } catch (error) {
      if (signal.aborted) return;
      const group =
        error.code === "several_faces" && sides.find(({ title }) => error.message.startsWith(title));
      if (group) {
        group.photo.boxes = error.boxes;
        offerFaces(group, signal);
        return say("Which face?", null, `Press one in the ${group.title.toLowerCase()}.`);
      }
      say(error instanceof Problem ? "That did not work" : "No answer", null, error.message);
      fill($("compare-actions"), h("button", { onclick: askAgain }, "Try again"));
    }
    reveal($("compare-answer"));
  }

  function askAgain() {
    $("compare-answer").focus({ preventScroll: true });
    ask();
  }

  async function draw(side, signal) {
    const { photo } = side;
    // At full size, since boxes come in the upload's pixels and the reply does not give its size.
    photo.stage ??= await stageOf(await preview(photo.file, undefined, signal), side.title);
    fillDuring(signal, $(`${side.id}-picture`), photo.stage.element);
    if (photo.face !== undefined) offerFaces(side, signal);
  }

  function offerFaces({ photo }, signal) {
    const choose = (index) => {
      photo.face = index;
      askAgain();
    };
    const faces = photo.boxes.map((box) => ({ box }));
    markChosen(drawFaces(photo.stage.element, photo.stage, faces, choose, signal), photo.face);
  }

  async function compare(signal) {
    const query = { min_confidence: NEEDED };
    for (const { id, photo } of sides) if (photo.face !== undefined) query[`${id}_face`] = photo.face;
    const reply = await call("POST", "compare", {
      query,
      form: { files: sides.map(({ photo }) => photo.file) },
      signal,
    });
    sides.forEach(({ photo: { stage, boxes } }, index) => {
      if (!boxes)
        overlay(stage.element, h("div.box.named", { style: placed(reply.boxes[index], stage) }), signal);
    });
    return reply;
  }

  /** Two files fill both sides. One goes where it was dropped, or else where there is room. */
  function receive(files, { target }) {
    clearProblems();
    const aimed = sides.find(({ id }) => $(`${id}-side`).contains(target));
    if (files.length > 1) sides.forEach((side, index) => take(side, files[index]));
    else take(aimed ?? sides.find(({ photo }) => !photo) ?? sides[1], files[0]);
    if (files.length > 2)
      showProblem(`Two photos at a time: these are ${files[0].name} and ${files[1].name}.`);
    ask();
  }

  for (const { id } of sides) {
    onChoose($(`${id}-choose`), (files) => receive(files, { target: $(`${id}-side`) }));
  }
  return (_, signal) => {
    nextQuestion = turns(signal);
    onDrop(receive, signal);
    ask();
  };
}
