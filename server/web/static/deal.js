// Was the game that we saw the one that the server committed to? See docs/fair-deal.md.

/** @import { Card, Deal, Event } from "ladri" */

export function randomHex() {
  return hex(crypto.getRandomValues(new Uint8Array(32)));
}

/**
 * The name of a phrase in the section `deal`.
 * @param {Deal} deal @param {Record<string, Card>} cards @param {Event[]} events
 * @param {import("./storage.js").Evidence} evidence @param {number | null} seat
 */
export async function checkDeal(deal, cards, events, evidence, seat) {
  const { commitment, share, accepted, contributed } = evidence;
  if (!commitment) return "fixed";
  if (!crypto.subtle) return "no_hash"; // Browsers keep it from pages on plain http.
  if (hex(await hash("ladri.v1.commit", deal.secret)) !== commitment) return "wrong_secret";
  // A share that was never acknowledged may have come after the start.
  const shared = seat !== null && share && (accepted || contributed?.[seat]);
  if (shared && deal.randomness[seat] !== share) return "share_missing";
  if (String(deal.randomness.map(Boolean)) !== String(contributed)) return "wrong_shares";
  const { deck, first } = await shuffle(deal, cards);
  // Cards only ever return under the deck, so the first to be turned up are the shuffle's.
  const turned = events.filter((event) => event.kind === "turned_up").slice(0, deck.length);
  const dealt = events.find((event) => event.kind === "dealt");
  if (dealt?.first !== first || turned.some(({ card }, i) => card !== deck[i]))
    return "wrong_cards";
  if (shared) return "fair";
  return seat === null || contributed?.[seat] ? "fair_in_part" : "fair_unshared";
}

/** @param {Deal} deal @param {Record<string, Card>} cards */
async function shuffle({ secret, randomness }, cards) {
  const stream = words(hex(await hash("ladri.v1.seed", secret + randomness.join(""))));
  const below = async (/** @type {number} */ bound) => {
    for (;;) {
      const { value } = await stream.next();
      if (value < 2 ** 32 - (2 ** 32 % bound)) return value % bound;
    }
  };
  const deck = Object.keys(cards)
    .sort()
    .flatMap((id) => Array(cards[id].copies).fill(id));
  const coins = deck.findIndex((id) => cards[id].kind === "coin" && cards[id].value === 1);
  deck.splice(coins, 3 * randomness.length);
  for (let i = deck.length - 1; i > 0; i--) {
    const j = await below(i + 1);
    [deck[i], deck[j]] = [deck[j], deck[i]];
  }
  return { deck, first: await below(randomness.length) };
}

/** @param {string} seed @returns {AsyncGenerator<number, never>} */
async function* words(seed) {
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
