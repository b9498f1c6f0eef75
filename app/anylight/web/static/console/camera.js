// The webcam, which is on only while the scope that opened it lasts.

import { openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { onPress } from "./problems.js";
import { atEnd, within } from "./scope.js";

const CAUSES = {
  NotAllowedError: "The browser may not use the camera. Allow it in this site’s settings.",
  NotFoundError: "No camera was found. Connect one, or choose a file instead.",
  NotReadableError: "The camera is busy. Close the program that is using it.",
};

export async function openCamera(signal) {
  if (!isSecureContext) {
    throw new Error("Browsers allow the webcam only on localhost or HTTPS. Choose a file instead.");
  }
  const video = { facingMode: "user", width: { ideal: 1280 }, height: { ideal: 960 } };
  const stream = await navigator.mediaDevices.getUserMedia({ video }).catch((error) => {
    signal.throwIfAborted();
    throw new Error(CAUSES[error.name] ?? `The camera did not start: ${error.message}`);
  });
  // The user may have left while the browser was asking.
  atEnd(signal, () => stream.getTracks().forEach((track) => track.stop()));
  signal.throwIfAborted();
  return stream;
}

/** What a video shows at this moment: as a `canvas`, and as a JPEG `file`. */
export async function frameOf(video, quality) {
  await video.play(); // It has no frame before this.
  const canvas = h("canvas", { width: video.videoWidth, height: video.videoHeight });
  // Kept in main memory, it is encoded without waiting for the graphics card.
  canvas.getContext("2d", { willReadFrequently: true }).drawImage(video, 0, 0);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
  const clock = new Date().toTimeString().slice(0, 8).replaceAll(":", "");
  return { canvas, file: new File([blob], `webcam-${clock}.jpg`, { type: blob.type }) };
}

/** Give each photo to `take`, which returns the hint for the next, or nothing if it has enough. */
export async function takePhotos(firstHint, take, parent) {
  const camera = within(parent);
  const stream = await openCamera(camera.signal);
  const { $, signal, closed, close } = openDialog("webcam", camera.signal);
  $("webcam").srcObject = stream;
  $("webcam-status").textContent = firstHint;
  onPress($("shoot"), async () => {
    const { file } = await frameOf($("webcam"), 0.95);
    signal.throwIfAborted();
    const hint = take(file);
    if (hint) $("webcam-status").textContent = hint;
    else close();
  });
  await closed;
  camera.abort();
}
