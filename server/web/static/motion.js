// Cards and cubes in flight, so that one sees who did what. The board is already up to date.

import { aimedAt } from "./choice.js";
import { find, redraw } from "./screen.js";
import { seatOf } from "./story.js";
import { render } from "./vendor/lit-html.js";
import { card, cardBack, coins, cubes } from "./views/pieces.js";

/** @import { Event } from "ladri" */
/** @import { Scene } from "./views/scene.js" */
/** @typedef {[piece: unknown, from: string, to: string]} Flight */

const FLIGHT_MS = 520;
const STAGGER_MS = 170;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {string} thing */
const element = (thing) => find(`[data-thing="${CSS.escape(thing)}"]`);

/** Call this before the new view is drawn, so that a card can start from its old place. @param {Scene} scene @param {Event[]} events */
export function animate(scene, events) {
  if (reducedMotion.matches || document.hidden) return;
  const all = events.flatMap((event) => flights(scene, event));
  const starts = all.map(([, from]) => element(from)?.getBoundingClientRect());
  redraw(() => {
    for (const [index, [piece, from, to]] of all.entries()) {
      const start = starts[index] ?? element(from)?.getBoundingClientRect();
      const target = element(to);
      if (start && target) fly(piece, start, target, index * STAGGER_MS);
    }
    for (const event of events) {
      if (event.kind !== "rob_failed") continue;
      const rattle = { rotate: ["0deg", "-5deg", "5deg", "-3deg", "0deg"] };
      element(`safe/${event.owner}/${event.safe}`)?.animate(rattle, {
        delay: FLIGHT_MS,
        duration: 350,
      });
    }
  });
}

/** @param {Scene} scene @param {Event} event @returns {Flight[]} */
function flights(scene, event) {
  const seat = seatOf(event);
  const hand = `holding/${seat}`;
  const safe = "safe" in event ? `safe/${"owner" in event ? event.owner : seat}/${event.safe}` : "";
  const face = (/** @type {string} */ id) => card(scene.cards, id);
  switch (event.kind) {
    case "turned_up":
      return [[face(event.card), "deck", event.to === "loot" ? `loot/${event.card}` : "fence"]];
    case "took":
      return [[face(event.card), `loot/${event.card}`, hand]];
    case "upgraded":
    case "you_upgraded":
      return [
        [coins(scene.cards, event.pay), hand, "fence"],
        [cubes(["colour" in event ? event.colour : undefined]), hand, safe],
      ];
    case "trained":
      return [
        [coins(scene.cards, event.pay), hand, "fence"],
        [cubes([event.colour]), "fence", `abilities/${seat}`],
      ];
    case "sold":
      return [
        [face(event.card), hand, "fence"],
        [coins(scene.cards, event.coins), "fence", hand],
      ];
    case "stashed":
      return [[cardBack, hand, safe]];
    case "you_stashed":
      return [[face(event.card), hand, safe]];
    case "used":
      return [[face(event.card), hand, aimedAt(scene.cards[event.card], event.owner, event.safe)]];
    case "picked":
      return event.card ? [[face(event.card), `holding/${event.owner}`, hand]] : [];
    case "examined":
      return [[cubes([event.colour]), `abilities/${seat}`, safe]];
    case "rob_failed":
    case "safe_opened":
      return [[cubes(event.cubes), `abilities/${seat}`, safe]];
    case "stole":
      return [[face(event.card), safe, hand]];
    case "bitten":
      return [[face(event.card), hand, "deck"]];
    case "caged":
      return event.cards.map((id) => [face(id), hand, safe]);
    default:
      return [];
  }
}

/** @param {unknown} piece @param {DOMRect} start @param {HTMLElement} target @param {number} delay */
function fly(piece, start, target, delay) {
  const flight = document.createElement("div");
  flight.className = "flight";
  flight.ariaHidden = "true";
  render(piece, flight);
  find(".table")?.append(flight);
  const [from, to] = [start, target.getBoundingClientRect()].map(
    ({ x, y, width, height }) => `${x + width / 2}px ${y + height / 2}px`,
  );
  const frames = [
    { translate: from, opacity: 1, scale: 0.9, easing: "ease-in-out" },
    { translate: to, opacity: 1, scale: 1, offset: 0.85 },
    { translate: to, opacity: 0, scale: 0.7 },
  ];
  const animation = flight.animate(frames, { delay, duration: FLIGHT_MS });
  animation.onfinish = animation.oncancel = () => flight.remove();
}
