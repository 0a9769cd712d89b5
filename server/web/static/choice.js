// From the things that a player touches to one of the offered actions. No rule is known here.
//
// A thing is named by a path: loot/CARD, hand/CARD, safe/SEAT/SAFE, ability/COLOUR, player/SEAT,
// fence. An action starts at one thing and may be aimed at a second. Its other fields, and actions
// that start at nothing, such as a rekey, are asked about in the prompt.

/** @import { Action, Card, Colour, Offer } from "ladri" */
/** @typedef {Record<string, any>} Fields */
/** @typedef {{ action: Fields, offer: Offer, from: string | null, to?: string }} Move */

/**
 * @typedef {object} Question
 * @property {string} field
 * @property {string | undefined} label the server gives none if the field means nothing to a player
 * @property {any[]} values
 * @property {string[]} labels one for each value
 * @property {any} value undefined until it is answered
 */

/** @param {unknown} one @param {unknown} other */
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** The thing that Equipment is aimed at. @param {Card} card @param {number} seat @param {number} safe */
export const aimedAt = ({ target = "rival_safe" }, seat, safe) =>
  target.endsWith("_safe") ? `safe/${seat}/${safe}` : `player/${seat}`;

export class Choice {
  /** @type {string | null} */
  touched = null;
  /** Each thing keeps its answers while another is looked at. @type {Map<string | null, Fields>} */
  #picks = new Map();
  /** @type {Move[]} */
  #moves;
  #dialStart;

  /**
   * @param {Offer[]} offers @param {number | null} seat @param {Record<string, Card>} cards
   * @param {Colour[]} [seen] the combination that a theft has just shown to everyone
   * @param {number} dialStart from 0 to 1: where a dial starts, among the sensible settings. If it
   *   always began at the same cubes, hasty players' safes would all be alike.
   */
  constructor(offers, seat, cards, seen, dialStart = 0) {
    this.seen = seen;
    this.#dialStart = dialStart;
    this.#moves = offers.flatMap((offer) =>
      actionsOf(offer).map((action) => {
        const [from = null, to] = endpoints(action, seat, cards);
        return { action, offer, from, to };
      }),
    );
  }

  get #movesFromTouched() {
    return this.#moves.filter((move) => move.from === this.touched);
  }

  /** The things to point out: where the touched one can go, or else all that start an action. */
  get offered() {
    const targets = this.#movesFromTouched.flatMap((move) => move.to ?? []);
    return new Set(targets.length ? targets : this.#moves.map((move) => move.from));
  }

  /** @param {string} kind */
  startsOf(kind) {
    return new Set(this.#moves.filter((move) => move.action.kind === kind).map(({ from }) => from));
  }

  /** @param {string} thing */
  touch(thing) {
    const aimed = this.#movesFromTouched
      .filter((move) => move.to === thing)
      .map((move) => move.action);
    if (aimed.length) {
      const { kind, seat, safe } = aimed[0];
      this.pick({ seat, safe, kind: aimed.every((each) => each.kind === kind) ? kind : null });
    } else if (thing === this.touched) this.cancel();
    else this.touched = thing;
  }

  /** @param {Fields} answers */
  pick(answers) {
    this.#picks.set(this.touched, { ...this.#picks.get(this.touched), ...answers });
  }

  /** Deselects the touched thing. A decision that starts at nothing keeps its answers. */
  cancel() {
    if (this.touched) this.#picks.delete(this.touched);
    this.touched = null;
  }

  /** Each field in turn, with the values that the earlier answers leave. */
  get questions() {
    let moves = this.#movesFromTouched;
    /** @type {Question[]} */
    const questions = [];
    const ask = (/** @type {string} */ field) => {
      const question = this.#question(field, moves);
      questions.push(question);
      if (question.value === undefined) return false;
      const left = moves.filter(({ action }) => same(action[field], question.value));
      if (left.length) moves = left;
      return true;
    };
    if (!moves.length || !ask("kind")) return questions;
    const { questions: worded = [], options } = moves[0].offer;
    for (const field of new Set([...worded.map((each) => each.field), ...Object.keys(options)])) {
      // A dial belongs to one safe, so it waits until that is chosen.
      if (field === "cubes" && questions.some(({ value }) => value === undefined)) break;
      ask(field);
    }
    return questions;
  }

  /** The action as far as it is chosen. @returns {Fields} */
  get fields() {
    return Object.fromEntries(this.questions.map(({ field, value }) => [field, value]));
  }

  /** The offered move that has been chosen, if one has. */
  get #chosen() {
    const { fields } = this;
    return this.#movesFromTouched.find(({ action }) =>
      Object.keys(action).every((field) => same(action[field], fields[field])),
    );
  }

  get action() {
    return /** @type {Action | undefined} */ (this.#chosen?.action);
  }

  /** The thing that the chosen action is aimed at. */
  get target() {
    return this.#chosen?.to;
  }

  /** If the chosen action is a guess, its chance in percent. */
  get chance() {
    const move = this.#chosen;
    return move && chanceOf(move);
  }

  /** Whether this rekey would keep what everyone has seen. @param {Fields} action */
  isSeen({ kind, cubes }) {
    return kind === "rekey" && same(this.seen?.slice(0, cubes.length), cubes);
  }

  /** @param {string} field @param {Move[]} moves @returns {Question} */
  #question(field, moves) {
    const byValue = new Map(moves.map((move) => [JSON.stringify(move.action[field]), move]));
    const distinct = [...byValue.values()];
    return {
      field,
      label: wording(moves[0].offer, field)?.label,
      values: distinct.map(({ action }) => action[field]),
      labels: distinct.map((move) => labelOf(move, field)),
      value: this.#answer(field, distinct),
    };
  }

  /** @param {string} field @param {Move[]} moves one for each value of the field */
  #answer(field, moves) {
    const pick = this.#picks.get(this.touched)?.[field];
    const first = moves[0].action[field];
    if (field === "cubes") {
      if (pick?.length === first.length) return pick; // A dial can show what is not on offer.
      const sensible = moves.filter((move) => chanceOf(move) !== 0 && !this.isSeen(move.action));
      return sensible[Math.floor(this.#dialStart * sensible.length)]?.action.cubes ?? first;
    }
    if (moves.some(({ action }) => same(action[field], pick))) return pick;
    // The cheapest payment is listed first.
    return moves.length === 1 || field === "pay" || field === "coins" ? first : undefined;
  }
}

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

/** @param {Offer} offer @param {string} field */
const wording = ({ questions }, field) => questions?.find((each) => each.field === field);

/** Which of its offer's options a move has for a field. @param {Move} move @param {string} field */
const optionOf = ({ action, offer }, field) =>
  /** @type {Fields} */ (offer.options)[field].indexOf(action[field]);

/** @param {Move} move @param {string} field */
const labelOf = (move, field) =>
  (field === "kind"
    ? move.offer.label
    : wording(move.offer, field)?.values[optionOf(move, field)]) ?? "";

/** @param {Move} move */
const chanceOf = (move) =>
  wording(move.offer, "cubes")?.chances?.[optionOf(move, "safe")][optionOf(move, "cubes")];

/** The thing that an action starts at, and any that it is aimed at. @param {Action} action @param {number | null} me @param {Record<string, Card>} cards */
function endpoints(action, me, cards) {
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
