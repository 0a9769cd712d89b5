// From the things that a player touches to one of the offered actions. No rule is known here.
//
// A thing is named by a path: loot/CARD, hand/CARD, safe/SEAT/SAFE, ability/COLOUR, player/SEAT,
// fence. An action starts at one thing and may be aimed at a second. Its other fields, and actions
// that start at nothing, such as a rekey, are asked about in the prompt.

import { candidates, matches } from "./clues.js";

/** @import { Action, Card, Colour, Offer, State } from "ladri" */
/** @typedef {Record<string, any>} Fields */
/** @typedef {{ field: string, values: any[], value: any }} Question */

const ORDER = ["kind", "card", "seat", "safe", "position", "colour", "cubes", "coins", "pay"];

/** @param {unknown} one @param {unknown} other */
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** @param {unknown[]} values */
const distinct = (values) => [
  ...new Map(values.map((value) => [JSON.stringify(value), value])).values(),
];

/** @param {Offer} offer */
function actionsOf({ kind, options }) {
  /** @type {Fields[]} */
  let actions = [{ kind }];
  for (const [field, values] of Object.entries(options)) {
    actions = actions.flatMap((action) =>
      values.map((/** @type {unknown} */ value) => ({ ...action, [field]: value })),
    );
  }
  return /** @type {Action[]} */ (actions);
}

/** The thing that Equipment is aimed at. @param {Card} card @param {number} seat @param {number} safe */
export const aimedAt = ({ target = "rival_safe" }, seat, safe) =>
  target.endsWith("_safe") ? `safe/${seat}/${safe}` : `player/${seat}`;

export class Choice {
  /** @type {string | null} */
  touched = null;
  /** @type {Fields} */
  picks = {};
  #state;
  #moves;
  #luck = Math.random();

  /**
   * @param {State} state @param {Record<string, Card>} cards
   * @param {Colour[]} [seen] the combination that a theft has just shown to everyone
   */
  constructor(state, cards, seen) {
    this.#state = state;
    this.seen = seen;
    this.#moves = state.offers.flatMap(actionsOf).map((action) => {
      const [from = null, to] = ends(action, state.seat, cards);
      return { action: /** @type {Fields} */ (action), from, to };
    });
  }

  get #started() {
    return this.#moves.filter((move) => move.from === this.touched);
  }

  /** The things to point out: where the touched one can go, or else all that start an action. */
  get offered() {
    const targets = this.#started.flatMap((move) => move.to ?? []);
    return new Set(targets.length ? targets : this.#moves.map((move) => move.from));
  }

  /** @param {string} kind */
  startsOf(kind) {
    return new Set(this.#moves.filter((move) => move.action.kind === kind).map(({ from }) => from));
  }

  /** The thing that the action, as it stands, is aimed at. */
  get target() {
    const { action } = this;
    return this.#started.find((move) => move.action === action)?.to;
  }

  /** @param {string | null} thing @param {Fields} picks what else the touch says, such as a position */
  touch(thing, picks = {}) {
    const aimed = this.#started.filter((move) => move.to === thing).map((move) => move.action);
    if (aimed.length) {
      const { kind, seat, safe } = aimed[0];
      this.picks = { seat, safe, kind: aimed.every((each) => each.kind === kind) ? kind : null };
    } else {
      this.touched = thing === this.touched && same(picks, {}) ? null : thing;
      this.picks = picks;
    }
  }

  /** Each field in turn, with the values that the earlier ones leave. @returns {Question[]} */
  get questions() {
    let actions = this.#started.map((move) => move.action);
    /** @type {Question[]} */
    const questions = [];
    for (const field of new Set([...ORDER, ...actions.flatMap(Object.keys)])) {
      const values = distinct(actions.filter((each) => field in each).map((each) => each[field]));
      if (!values.length) continue;
      // A dial belongs to one safe, so it waits until that is chosen.
      if (field === "cubes" && questions.some(({ value }) => value === undefined)) break;
      const value = this.#answer(field, values, actions[0]);
      questions.push({ field, values, value });
      if (value !== undefined) actions = actions.filter((each) => same(each[field], value));
      else if (field === "kind") break;
    }
    return questions;
  }

  /** The action as far as it is chosen. @returns {Fields} */
  get fields() {
    return Object.fromEntries(this.questions.map(({ field, value }) => [field, value]));
  }

  /** The offered action that has been chosen, if one has. */
  get action() {
    const { fields } = this;
    const move = this.#started.find(({ action }) =>
      Object.keys(action).every((field) => same(action[field], fields[field])),
    );
    return /** @type {Action | undefined} */ (move?.action);
  }

  /** Whether these cubes are known not to open a rival's safe. @param {Fields} action */
  isWrong({ seat, safe, cubes }) {
    if (seat === undefined || seat === this.#state.seat) return false;
    return !candidates(this.#state.view, seat, safe).some((each) => matches(cubes, each));
  }

  /** Whether this rekey would keep what everyone has seen. @param {Fields} action */
  isSeen({ kind, cubes }) {
    return kind === "rekey" && this.seen !== undefined && matches(this.seen, cubes);
  }

  /** @param {string} field @param {any[]} values @param {Fields} action */
  #answer(field, values, action) {
    const pick = this.picks[field];
    if (field === "cubes") {
      if (pick?.length === values[0].length) return pick; // A dial can show what is not on offer.
      const sound = values.filter(
        (cubes) => !this.isWrong({ ...action, cubes }) && !this.isSeen({ ...action, cubes }),
      );
      // If a dial always began at the same cubes, hasty players' safes would all be alike.
      return sound[Math.floor(this.#luck * sound.length)] ?? values[0];
    }
    if (values.some((value) => same(value, pick))) return pick;
    // The cheapest payment is listed first.
    return values.length === 1 || field === "pay" || field === "coins" ? values[0] : undefined;
  }
}

/** @param {Action} action @param {number | null} me @param {Record<string, Card>} cards */
function ends(action, me, cards) {
  switch (action.kind) {
    case "take":
      return [`loot/${action.card}`];
    case "upgrade":
      return [`safe/${me}/${action.safe}`];
    case "train":
      return [`ability/${action.colour}`];
    case "sell":
      return [`hand/${action.card}`, "fence"];
    case "stash":
      return [`hand/${action.card}`, `safe/${me}/${action.safe}`];
    case "use":
      return [`hand/${action.card}`, aimedAt(cards[action.card], action.seat, action.safe)];
    case "examine":
    case "rob":
      return [`safe/${action.seat}/${action.safe}`];
    default:
      return [];
  }
}
