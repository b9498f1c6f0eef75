// From a camera's frames to visits, much as `anylight watch` does it.
//
// The server keeps nothing between calls. So earlier frames are sent again, and a track that holds
// a visit's face in one of them goes on with that visit. Place alone never links two faces.

import { holdsCentre } from "./boxes.js";
import { NEEDED } from "./confidence.js";

/** Milliseconds out of sight that end a visit. */
const ABSENCE = 5000;
/** For so many looks, an unknown face is sent with all its frames. */
const SETTLING = 4;
/** Milliseconds between an unknown face's later tries, each of which raises the bar for the rest. */
const BETWEEN_TRIES = 630;
const KEPT = 3;
const MOST_REMINDERS = 8;

/** A sighting is a `frame`, the face's `box` in it, and the boxes of the `others`. */
class Visit {
  person = null;
  personId = null;
  looks = 0;
  tried = 0;
  inView = false;
  /** It turned out to be part of another visit. */
  merged = false;
  recent = [];

  /** It takes over the `tries` of an unknown face that was just lost, and may be the same. */
  constructor(sighting, tries) {
    Object.assign(this, { start: sighting.frame.time, best: sighting, tries });
  }

  get settling() {
    return this.person === null && this.looks < SETTLING;
  }

  get sightings() {
    return [this.best, ...this.recent];
  }

  /** An unknown face brings all its evidence, but ever more seldom. A named one needs none. */
  get reminders() {
    if (this.person !== null || !this.inView) return [];
    return this.settling || Number.isInteger(Math.log2(this.looks + 1))
      ? this.sightings
      : this.recent.slice(-1);
  }

  name({ person, person_id: personId }) {
    return Object.assign(this, { person, personId });
  }

  saw(sighting) {
    this.looks += 1;
    this.end = sighting.frame.time;
    this.recent = [...this.recent, sighting].slice(-KEPT);
  }

  /**
   * Try k may spend 1 / (k (k + 1)) of the chance that a stranger is allowed. Those shares add up
   * to 1, so somebody who stays for ever gets no more than one photo would give them.
   */
  convincedBy(track, time) {
    if (!this.settling && time - this.tried < BETWEEN_TRIES) return false;
    this.tried = time;
    this.tries += 1;
    return track.person !== null && track.confidence ** (this.tries * (this.tries + 1)) >= NEEDED;
  }
}

export class OpenVisits {
  visits = [];

  /** `ask(frames)` gives the server's tracks. */
  constructor(ask) {
    this.ask = ask;
  }

  /** The faces in a frame: each a `visit` and a `box`. A visit has a name only if this reply gave it. */
  async see(frame) {
    this.visits = this.visits.filter((visit) => visit.inView || frame.time - visit.end < ABSENCE);
    const reminders = this.visits.flatMap((visit) => visit.reminders);
    let faces = await this.#facesIn(frame, reminders);
    // A face that is not named on its own may be somebody who has just turned away, or come back.
    const missing = this.visits.filter(
      (visit) => !faces.some((face) => face.tied.includes(visit) || names(face, visit)),
    );
    const recalled = missing.map((visit) => visit.best).filter((best) => !reminders.includes(best));
    const searching = recalled.length > 0 && faces.some((face) => !face.track.person && !face.tied.length);
    if (searching) faces = await this.#facesIn(frame, [...recalled, ...reminders]);

    const present = [];
    for (const face of faces.toSorted((a, b) => b.track.confidence - a.track.confidence)) {
      const visit = this.#visitOf(face, present);
      visit.saw(face.sighting);
      // A name is carried only from a frame that earned it, so it cannot drift from face to face.
      if (visit.person !== null && !searching) visit.best = face.sighting;
      present.push(visit);
    }
    for (const visit of this.visits) visit.inView = present.includes(visit);
    return present.map((visit) => ({ visit, box: visit.recent.at(-1).box }));
  }

  /** After a call that failed, nobody is known to be there. */
  lose() {
    for (const visit of this.visits) visit.inView = false;
  }

  /** One person has one visit at a time. It gives the visit that they go on with. */
  identify(visit, decision) {
    const namesake = this.visits.find((other) => other.personId === decision.person_id);
    if (!namesake || !this.visits.includes(visit)) return visit.name(decision);
    visit.merged = true;
    this.visits = this.visits.filter((other) => other !== visit);
    return namesake.name(decision);
  }

  /** Each has its `track`, its `sighting` in the frame, its `best` of those `sent`, and its `tied` visits. */
  async #facesIn(frame, reminders) {
    const earlier = [...new Set(reminders.map((sighting) => sighting.frame))].sort((a, b) => a.time - b.time);
    const sent = [...earlier.slice(-MOST_REMINDERS), frame];
    const tracks = await this.ask(sent);
    const everywhere = tracks.flatMap((track) => track.boxes);
    return tracks.flatMap((track) => {
      const sightings = track.boxes.map((own) => ({
        frame: sent[own.frame],
        box: own.box,
        others: everywhere.filter((it) => it.frame === own.frame && it !== own).map((it) => it.box),
      }));
      const within = (wanted) => sightings.find((sighting) => sighting.frame === wanted);
      const shared = (known) => within(known.frame) && holdsCentre(known.box, within(known.frame).box);
      const tied = this.visits.filter((visit) => visit.sightings.some(shared));
      const [sighting, best] = [within(frame), within(sent[track.best_frame])];
      return sighting ? [{ track, sighting, best, tied, sent }] : [];
    });
  }

  /** `present` are the visits that other faces of this frame have taken. */
  #visitOf(face, present) {
    const { track, sighting, tied } = face;
    const namesake = this.visits.find((visit) => names(face, visit));
    const taken = present.includes(namesake);
    let visit = tied.find((other) => other.person === null && !present.includes(other));
    // Somebody who is named and has not left is no stranger, so this is not another try.
    if (!visit && !taken && (namesake?.inView || tied.includes(namesake))) return namesake.name(track);

    visit ??= this.#begin(sighting);
    // A frame is the best only if it has beaten the best so far.
    if (face.sent.includes(visit.best.frame)) visit.best = face.best;
    if (!visit.convincedBy(track, sighting.frame.time) || taken) return visit;
    visit.best = sighting;
    return this.identify(visit, track);
  }

  #begin(sighting) {
    const unknown = this.visits.filter((visit) => visit.person === null);
    const lostHere = unknown.filter((visit) => holdsCentre(visit.recent.at(-1).box, sighting.box));
    const visit = new Visit(sighting, Math.max(0, ...lostHere.map(({ tries }) => tries)));
    this.visits.push(visit);
    return visit;
  }
}

const names = ({ track }, visit) => track.person_id !== null && track.person_id === visit.personId;
