// What the board is drawn from: the game as it stands, or a position in its replay.

import { advice } from "../guide.js";
import { lesson } from "../hints.js";

/** @import { Card, Deduction, Sitter, State, Topic, View } from "ladri" */
/** @import { Session } from "../session.js" */

/**
 * @typedef {object} Scene
 * @property {Record<string, Card>} cards
 * @property {Topic[]} topics the rules, as they are at this table
 * @property {View} view
 * @property {Deduction[][]} deductions by seat and safe
 * @property {number} step
 * @property {Sitter[]} players
 * @property {number | null} seat whose view it is
 * @property {boolean} live false in a replay
 * @property {import("../choice.js").Choice} choice
 * @property {Set<string | null>} offered the things that a move can be made with
 * @property {string | undefined} target the thing that the chosen move is aimed at
 * @property {Hint | undefined} hint
 */

/**
 * @typedef {object} Hint
 * @property {string} key its phrase
 * @property {(string | null)[]} point the things that it speaks of
 * @property {string} [kind] the move that a touch on one of them should choose
 */

/** @param {Session} session @returns {Scene | undefined} */
export function sceneOf(session) {
  const { joined, roster, game } = session;
  const { state, choice, replay, mustDecide, pacing } = game;
  if (!roster || !state) return undefined;
  const { view, step, seat, deductions = [] } = replay?.position ?? state;
  return {
    cards: joined.cards,
    topics: joined.topics ?? [],
    view: pacing.lastMove ? { ...view, shown: null } : view,
    deductions,
    step,
    players: roster.players,
    seat,
    live: !replay,
    choice,
    offered: mustDecide ? choice.offered : new Set(),
    target: choice.target,
    hint: mustDecide ? hintFor(state, session) : undefined,
  };
}

/** @param {State} state @param {Session} session @returns {Hint | undefined} */
function hintFor(state, { joined, game: { choice, story } }) {
  if (joined.tutorial) {
    const { key, kind, point } = advice(state, story.events, joined.cards);
    const picked = point[0] === choice.touched && !choice.target;
    const next = picked ? point.slice(1) : choice.touched ? [] : point.slice(0, 1);
    return { key: `guide.${key}`, kind, point: next };
  }
  const kind = choice.touched ? undefined : lesson(state);
  if (!kind) return undefined;
  const hinted = kind === "rob" && state.view.house_rules.guess_hint;
  return { key: `teach.${hinted ? "rob_hinted" : kind}`, point: [...choice.startsOf(kind)] };
}

/** A player's hand and safes, if they may be seen. @param {Scene} scene @param {number} seat */
export const secrets = ({ view, seat: viewer }, seat) =>
  view.shown?.players[seat] ?? (seat === viewer ? view.you : null);

/** How many more cards a player must stash to end the game. @param {View} view @param {number} seat */
export const cardsToEnd = ({ players, house_rules }, seat) =>
  players[seat].safes.reduce((left, safe) => left - safe.cards, house_rules.cards_to_end);
