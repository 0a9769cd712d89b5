// What can be worked out about a combination from the clues in a view.

/** @import { Colour, PublicSafe, View } from "ladri" */

/** @type {Colour[]} */
export const COLOURS = ["red", "green", "yellow"];

/** A null cube, and a cube beyond the end, match any. @param {(Colour | null)[]} cubes @param {Colour[]} combination */
export const matches = (cubes, combination) =>
  combination.every((colour, position) => (cubes[position] ?? colour) === colour);

/** The combinations that the public clues leave. @param {PublicSafe} safe */
export function publicCandidates({ revealed, ruled_out, failed }) {
  /** @type {Colour[][]} */
  let found = [[]];
  for (const [position, cube] of revealed.entries()) {
    const colours = cube ? [cube] : COLOURS.filter((each) => !ruled_out[position].includes(each));
    found = found.flatMap((start) => colours.map((colour) => [...start, colour]));
  }
  return found.filter((combination) => !failed.some((guess) => matches(guess, combination)));
}

/** The same, with what the viewer's stethoscope has shown. @param {View} view @param {number} seat @param {number} safe */
export function candidates(view, seat, safe) {
  const heard = view.you?.heard.findLast((each) => each.owner === seat && each.safe === safe);
  const found = publicCandidates(view.players[seat].safes[safe]);
  return found.filter((combination) => matches(heard?.cubes ?? [], combination));
}

/** @param {Colour[][]} combinations @param {number} position */
export const coloursAt = (combinations, position) =>
  COLOURS.filter((colour) => combinations.some((each) => each[position] === colour));
