// What the board is drawn from: the game as it stands, or a position in its replay.

import { lesson } from "../hints.js";

/** @import { Card, Sitter, View } from "ladri" */

/**
 * @typedef {object} Scene
 * @property {Record<string, Card>} cards
 * @property {View} view
 * @property {number} step
 * @property {Sitter[]} players
 * @property {number | null} seat whose view it is
 * @property {number | null} reader who is called "you": nobody, in a replay
 * @property {boolean} live
 * @property {import("../choice.js").Choice} choice
 * @property {Set<string | null>} offered the things that a move can be made with
 * @property {Set<string | null>} hinted those of them that the hint speaks of
 * @property {string | undefined} target
 */

/** @param {import("../session.js").Session} session @returns {Scene | undefined} */
export function sceneOf({ joined, roster, state, choice, replay, mustDecide }) {
  if (!joined || !roster || !state || !choice) return undefined;
  const { view, step, seat } = replay?.position ?? state;
  const hint = mustDecide && !choice.touched && lesson(state.offers);
  return {
    cards: joined.cards,
    view,
    step,
    players: roster.players,
    seat,
    reader: replay ? null : seat,
    live: !replay,
    choice,
    offered: mustDecide ? choice.offered : new Set(),
    hinted: hint ? choice.startsOf(hint) : new Set(),
    target: choice.target,
  };
}

/** A player's hand and safes, if they may be seen. @param {Scene} scene @param {number} seat */
export const secrets = ({ view, seat: viewer }, seat) =>
  view.shown?.players[seat] ?? (seat === viewer ? view.you : null);
