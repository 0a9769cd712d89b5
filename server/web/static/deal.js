// Was the game that we saw the one that the server committed to? See docs/fair-deal.md.

import { same } from "./choice.js";

/** @import { Card, Colour, Deal, Event, HouseRules } from "ladri" */

/** @type {Colour[]} */
export const COLOURS = ["red", "green", "yellow"];

export function randomHex() {
  return hex(crypto.getRandomValues(new Uint8Array(32)));
}

/**
 * Gives the verdict, which is shown as the phrase `deal.VERDICT`.
 * @param {Deal} deal @param {Record<string, Card>} cards @param {HouseRules} rules
 * @param {Event[]} events @param {import("./storage.js").Evidence} evidence @param {number | null} seat
 */
export async function checkDeal(deal, cards, rules, events, evidence, seat) {
  const { commitment, share, accepted, contributed, first } = evidence;
  if (!commitment) return "fixed";
  if (!crypto.subtle) return "no_hash"; // Browsers have no hashing on unencrypted http.
  if (hex(await hash("ladri.v1.commit", deal.secret)) !== commitment) return "wrong_secret";
  // A share that was never acknowledged may have come after the start.
  const shared = seat !== null && share && (accepted || contributed?.[seat]);
  if (shared && deal.randomness[seat] !== share) return "share_missing";
  if (!same(deal.randomness.map(Boolean), contributed)) return "wrong_shares";
  const fits =
    deal.first === (first ?? undefined) &&
    (await cardsFit(deal, cards, rules.extra_cards, events)) &&
    (await cluesFit(deal, rules.safe_levels, events));
  if (!fits) return "wrong_cards";
  if (shared) return "fair";
  return seat === null || contributed?.[seat] ? "fair_in_part" : "fair_unshared";
}

/** @param {Deal} deal @param {Record<string, Card>} cards @param {number} extra @param {Event[]} events */
async function cardsFit(deal, cards, extra, events) {
  const drawBelow = await dice("ladri.v1.seed", deal);
  const seats = deal.randomness.length;
  const deck = Object.keys(cards)
    .sort()
    .flatMap((id) => Array(cards[id].copies).fill(id));
  const coins = deck.findIndex((id) => cards[id].kind === "coin" && cards[id].value === 1);
  deck.splice(coins, 3 * seats);
  for (let i = deck.length - 1; i > 0; i--) {
    const j = await drawBelow(i + 1);
    [deck[i], deck[j]] = [deck[j], deck[i]];
  }
  const hands = extra ? deal.randomness.map((_, seat) => [seat, deck.splice(0, extra)]) : [];
  const dealt = events.flatMap((e) => (e.kind === "was_dealt" ? [[e.seat, e.cards]] : []));
  // Cards only ever return under the deck, so the first to be turned up are the shuffle's.
  const turned = events.filter((event) => event.kind === "turned_up").slice(0, deck.length);
  return (
    events.find((event) => event.kind === "dealt")?.first ===
      (deal.first ?? (await drawBelow(seats))) &&
    same(dealt, hands) &&
    turned.every(({ card }, i) => card === deck[i])
  );
}

/**
 * Whether all that was told of each safe fits its starting combination, until that was changed.
 * @param {Deal} deal @param {number[]} levels @param {Event[]} events
 */
async function cluesFit(deal, levels, events) {
  const drawBelow = await dice("ladri.v1.safes", deal);
  const locks = deal.randomness.map(() => levels.map((level) => Array(level)));
  for (const cubes of locks.flat()) {
    for (const position of cubes.keys()) cubes[position] = COLOURS[await drawBelow(COLOURS.length)];
  }
  for (const event of events) {
    if (event.kind === "theft_ended") locks[event.owner][event.safe] = [];
    if (event.kind === "relocked" || event.kind === "you_relocked")
      locks[event.seat][event.safe] = [];
    if ("owner" in event && "safe" in event && !clueFits(locks[event.owner][event.safe], event)) {
      return false;
    }
  }
  return true;
}

/**
 * Upgrades may have made the combination longer than `cubes`, and nothing is known of that part.
 * @param {Colour[]} cubes @param {Event} event
 */
function clueFits(cubes, event) {
  switch (event.kind) {
    case "examined": {
      const cube = cubes[event.position];
      return !cube || (cube === event.colour) === event.right;
    }
    case "rob_failed": {
      if (event.cubes.length !== cubes.length) return true;
      const right = event.cubes.filter((cube, at) => cube === cubes[at]).length;
      return right === (event.right ?? right) && right < event.cubes.filter(Boolean).length;
    }
    case "safe_opened":
      return same(event.combination.slice(0, cubes.length), cubes);
    case "you_heard":
      return same(event.cubes.slice(0, cubes.length), cubes);
    default:
      return true;
  }
}

/** A function that draws the deal's next number below a bound. @param {string} purpose @param {Deal} deal */
async function dice(purpose, { secret, randomness }) {
  const stream = randomNumbers(hex(await hash(purpose, secret + randomness.join(""))));
  return async (/** @type {number} */ bound) => {
    for (;;) {
      const { value } = await stream.next();
      if (value < 2 ** 32 - (2 ** 32 % bound)) return value % bound;
    }
  };
}

/** @param {string} seed @returns {AsyncGenerator<number, never>} */
async function* randomNumbers(seed) {
  for (let block = 0; ; block++) {
    const { buffer } = await hash("", seed + block.toString(16).padStart(8, "0"));
    for (let at = 0; at < 32; at += 4) yield new DataView(buffer).getUint32(at);
  }
}

/** @param {string} label @param {string} digits bytes, in hex */
async function hash(label, digits) {
  const bytes = (digits.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16));
  const input = Uint8Array.of(...new TextEncoder().encode(label), ...bytes);
  return new Uint8Array(await crypto.subtle.digest("SHA-256", input));
}

/** @param {Uint8Array} bytes */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
