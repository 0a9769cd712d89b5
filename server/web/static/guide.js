// The guided first heist. Each piece of advice follows from how the game stands, and not from a
// count of moves, so a newcomer may stray and is still told something true. The rival's side of it
// is in server/bots/tutor.py.

/** @import { Card, Event, State } from "ladri" */

/**
 * The advice is the phrase `guide.KEY`. `point` has the things to touch, in order, and
 * `kind` is the move that they are to make.
 * @param {State} state @param {Event[]} events @param {Record<string, Card>} cards
 * @returns {{ key: string, kind?: string, point: string[] }}
 */
export function advice({ offers, view, deductions = [] }, events, cards) {
  const offered = (/** @type {string} */ kind) => offers.some((offer) => offer.kind === kind);
  const happened = (/** @type {string} */ kind, /** @type {number} */ seat) =>
    events.some((event) => event.kind === kind && "seat" in event && event.seat === seat);
  const [mine, theirs] = view.players.map(({ safes }) => safes);
  const stolen = happened("stole", 0);
  const target = theirs.findIndex((safe) => safe.cards);

  if (offered("rekey")) return { key: "rekey", point: [] };
  if (offered("draw")) return { key: "draw", point: [] };
  if (!stolen && target >= 0 && happened("you_stashed", 0)) {
    const tried = theirs[target].failed.length ? "narrow" : "guess";
    const key = deductions[1][target].left === 1 ? "certain" : tried;
    return { key, kind: "rob", point: [`safe/1/${target}`] };
  }
  const [best] = [...(view.you?.hand ?? [])].sort((a, b) => cards[b].value - cards[a].value);
  if (!offered("stash")) {
    const [card] = view.loot;
    return card && !best ? { key: "take", point: [`loot/${card}`] } : { key: "free", point: [] };
  }
  const roomy = [...mine.keys()].filter((safe) => mine[safe].cards < mine[safe].level);
  const safe = roomy.find((each) => !mine[each].heard_by.length) ?? roomy[0];
  const lastStash = events.findLastIndex((event) => event.kind === "you_stashed");
  const firstTheft = events.findIndex((event) => event.kind === "stole" && event.seat === 0);
  const key = !stolen ? "stash" : lastStash < firstTheft ? "bank" : "finish";
  return { key, point: [`hand/${best}`, `safe/0/${safe}`] };
}
