// The Live page: the webcam through /track, one call at a time.

import { call } from "./api.js";
import { frameOf, openCamera } from "./camera.js";
import { NEEDED } from "./confidence.js";
import { fill, partsOf } from "./dom.js";
import { Monitor } from "./monitor.js";
import { nameFace } from "./naming.js";
import { clearProblems, showProblem } from "./problems.js";
import { atEnd, pause, turns, within } from "./scope.js";
import { VisitList } from "./visit-list.js";
import { OpenVisits } from "./visits.js";

// Milliseconds.
const BETWEEN_FRAMES = 100;
const AFTER_A_FAILURE = 1000;
const TOO_OLD = 3000;
const PATIENCE = 20_000;
/** Trying again would not help with these. */
const LASTING = ["collection_not_found", "key_required"];

export function livePage(root, collection) {
  const $ = partsOf(root);
  const video = $("live-video");
  const monitor = new Monitor($("judged"));
  let view;
  let open;
  const list = new VisitList($, async (visit, photo) => {
    const enrolled = await nameFace(collection, photo, view);
    if (!enrolled || visit.person !== null) return;
    if (open) open.identify(visit, enrolled);
    else visit.name(enrolled);
    list.update(open?.visits ?? []);
  });

  function tell(words) {
    if ($("live-status").textContent !== words) fill($("live-status"), words);
  }

  async function track(frames, signal) {
    const attempt = within(signal);
    const timer = setTimeout(() => attempt.abort(new Error("The server did not answer in time.")), PATIENCE);
    const query = { collection: collection.name, top_k: 1, min_confidence: NEEDED };
    const form = { files: frames.map(({ file }) => file) };
    try {
      return (await call("POST", "track", { query, form, signal: attempt.signal })).tracks;
    } finally {
      clearTimeout(timer);
      attempt.abort();
    }
  }

  /** The next frame is taken when the last has been answered, so nothing can queue up. */
  async function watch(signal) {
    const visits = (open = new OpenVisits((frames) => track(frames, signal)));
    atEnd(signal, () => {
      open = undefined;
      monitor.clear();
      list.update([]);
    });
    for (;;) {
      const time = Date.now();
      try {
        const { canvas, file } = await frameOf(video, 0.9);
        const faces = await visits.see({ time, file });
        list.update(visits.visits);
        const late = Date.now() - time > TOO_OLD;
        const numbered = faces.map((face) => ({ ...face, number: list.numberOf(face.visit) }));
        if (late) monitor.clear();
        else monitor.show(canvas, numbered);
        tell(
          late ? "The server is too slow for names on the picture. Visits are still listed." : "Watching.",
        );
      } catch (error) {
        signal.throwIfAborted();
        if (LASTING.includes(error.code)) throw error;
        visits.lose();
        monitor.clear();
        list.update(visits.visits);
        tell(`${error.message} Trying again…`);
        await pause(AFTER_A_FAILURE, signal);
      }
      await pause(time + BETWEEN_FRAMES - Date.now(), signal);
    }
  }

  return (_, signal) => {
    view = signal;
    const nextRun = turns(signal);
    let wanted;

    /** The camera is on only while it is wanted, and the tab is in sight. */
    async function run(on) {
      wanted = on;
      const running = nextRun();
      $("live-switch").textContent = on ? "Stop the camera" : "Start the camera";
      $("live-switch").classList.toggle("primary", !on);
      video.srcObject = null;
      video.hidden = true;
      tell(on ? "Waiting for the camera…" : "The camera is off.");
      if (!on || document.hidden) return;
      try {
        const stream = (video.srcObject = await openCamera(running));
        stream.getTracks()[0].onended = () => stop("The camera has stopped. Check that it is connected.");
        video.hidden = false;
        await watch(running);
      } catch (error) {
        if (!running.aborted) stop(error.message);
      }
    }

    function stop(cause) {
      run(false);
      showProblem(cause);
    }

    video.onresize = () =>
      $("monitor").style.setProperty("--aspect", video.videoWidth / video.videoHeight || 4 / 3);
    $("live-switch").onclick = () => {
      clearProblems();
      run(!wanted);
    };
    document.addEventListener("visibilitychange", () => run(wanted), { signal });
    run(false);
  };
}
