// Calls to the server. Paths are relative, so the console works under a proxy's prefix too.

import { currentKey, replaceKey } from "./key.js";

const KEY_PROBLEMS = {
  key_required: "",
  wrong_key: "That is not this server’s key.",
  door_key: "That is the door key, which may only recognise. The console needs the full key.",
};

/** An error reply, with the members of its problem details. */
export class Problem extends Error {
  constructor(details) {
    super(details.detail);
    Object.assign(this, { code: details.code, refused: details.refused, boxes: details.boxes });
  }
}

export const collectionPath = (name) => `collections/${encodeURIComponent(name)}`;

/** Browsers take a name of dots in a path for a step up. */
export function nameForPath(typed) {
  const name = typed.trim().normalize();
  if (/^\.{0,2}$/.test(name)) throw new Error("Give a name with more than spaces or dots in it.");
  return name;
}

/**
 * The reply's JSON, or its picture as a blob. `form` holds `files`, and perhaps a `person`.
 * A read is given the `signal` of its scope. A write is given none, and so is seen through.
 */
export async function call(method, path, { query = {}, form, json, signal } = {}) {
  const url = new URL(path, location);
  url.search = new URLSearchParams(query);
  const body = form ? formData(form) : JSON.stringify(json);
  for (;;) {
    const key = currentKey();
    const headers = {
      ...(key && { "X-API-Key": key }),
      ...(json && { "Content-Type": "application/json" }),
    };
    const [response, reply] = await exchange(url, { method, headers, body, signal }).catch(() => []);
    signal?.throwIfAborted();
    if (!response) throw unreachable(form);
    if (response.ok) return reply;
    if (!reply.code) throw new Error(`The server, or a proxy before it, answered ${response.status}.`);
    if (!Object.hasOwn(KEY_PROBLEMS, reply.code)) throw new Problem(reply);
    await replaceKey(key, KEY_PROBLEMS[reply.code]);
  }
}

export const thumbnail = (id, signal) => call("GET", `images/${id}`, { query: { max_side: 320 }, signal });

/** Browsers cannot show HEIC, TIFF or PGM, and the server knows which way is up. No `side` is full size. */
export const preview = (file, side, signal) =>
  call("POST", "preview", { query: side && { max_side: side }, form: { files: [file] }, signal });

async function exchange(url, request) {
  const response = await fetch(url, request);
  const isJson = response.headers.get("Content-Type")?.includes("json");
  return [response, await (isJson && response.status !== 204 ? response.json() : response.blob())];
}

function formData({ person, files }) {
  const data = new FormData();
  if (person !== undefined) data.append("person", person);
  for (const file of files) data.append("file", file);
  return data;
}

function unreachable(form) {
  const upload = form ? ", and that the file is still there and within its size limit" : "";
  return new Error(`The server did not answer. Check that it is running${upload}.`);
}
