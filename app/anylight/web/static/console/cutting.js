// Cutting one face out of a picture, so that nobody else is enrolled or stored with it.

import { preview } from "./api.js";
import { grown } from "./boxes.js";

/** Of the face's size, on each side. */
const AROUND = 0.6;

/** From a `file` that the browser can read. `others` are the boxes of the other faces in it. */
export async function cutOut(file, box, others) {
  const picture = await createImageBitmap(file);
  const wanted = grown(box, Math.round(AROUND * box.width), Math.round(AROUND * box.height));
  const [left, top] = [Math.max(wanted.x, 0), Math.max(wanted.y, 0)];
  const width = Math.min(wanted.x + wanted.width, picture.width) - left;
  const height = Math.min(wanted.y + wanted.height, picture.height) - top;
  const context = new OffscreenCanvas(width, height).getContext("2d");
  const edges = (it) => [it.x, it.y, it.width, it.height];
  context.translate(-left, -top);
  context.drawImage(picture, 0, 0);
  // A neighbour who reaches into the cut could be taken for its subject.
  context.fillStyle = "grey";
  for (const other of others) context.fillRect(...edges(other));
  context.drawImage(picture, ...edges(box), ...edges(box));
  picture.close();
  const blob = await context.canvas.convertToBlob({ type: "image/jpeg", quality: 0.95 });
  return new File([blob], `${file.name.replace(/\.\w+$/, "")}-face.jpg`, { type: blob.type });
}

/** The face at `index`, from an upload in any format. */
export async function faceOf(upload, boxes, index, signal) {
  const upright = new File([await preview(upload, undefined, signal)], upload.name);
  return cutOut(upright, boxes[index], boxes.toSpliced(index, 1));
}
