// A confidence in words.

/** What a name, or a match, needs. It is the server's default. */
export const NEEDED = 0.99;
/** Lower values are ordinary for strangers, so their digits would say nothing. */
export const NEAR = 0.9;

/** Rounded down, so that a near miss never reads as the threshold, nor anything as certain. */
export function percent(share) {
  const tenths = Math.floor(1000 * share + 1e-9);
  return tenths >= 999 ? "99.9%+" : `${tenths / 10}%`;
}

export const shortBy = (confidence, what) => `${percent(confidence)}, and ${what} needs ${percent(NEEDED)}.`;
