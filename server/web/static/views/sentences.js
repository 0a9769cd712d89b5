// Events in words, by the conventions that protocol/words/en/game.toml sets out.

import { COLOURS } from "../clues.js";
import { marksBotMove } from "../story.js";
import { html } from "../vendor/lit-html.js";
import { capital, cardLabel, firstOf, has, person, say, series, text } from "../words.js";
import { coins, colourName, cubes } from "./pieces.js";

/** @import { Event } from "ladri" */
/** @import { Scene } from "./scene.js" */

/** @param {Scene} scene @param {import("../story.js").Paragraph} paragraph */
export function tell(scene, { events, note }) {
  if (note) return say(note.key, { name: person(note.name) });
  const marks = events.filter(marksBotMove);
  return events.map((event) => {
    const byBot =
      !marksBotMove(event) &&
      event.kind !== "turn_lost" &&
      marks.some(({ step, seat }) => step === event.step && "seat" in event && seat === event.seat);
    return sentence(scene, event, byBot);
  });
}

/** @param {Scene} scene @param {Event} event */
function baseKey({ cards }, event) {
  switch (event.kind) {
    case "used":
      return firstOf(`story.used_${cards[event.card].target ?? "rival_safe"}`, "story.used_self");
    case "examined":
      return event.right ? "story.examined_right" : "story.examined_wrong";
    case "theft_ended":
      return event.taken ? "story.theft_ended" : "story.theft_foiled";
    case "trap_sprung":
      return firstOf(`story.sprung_${cards[event.card].effect}`, "story.trap_sprung");
    default:
      return `story.${event.kind}`;
  }
}

/** @param {Scene} scene @param {Event} event @param {boolean} byBot */
function sentence(scene, event, byBot) {
  const { reader, players, cards } = scene;
  /** @type {Record<string, any>} */
  const fields = event;
  const seat = fields.first ?? fields.seat;
  const owner = fields.owner ?? seat;
  let key = baseKey(scene, event);
  if (fields.card === null || fields.cards?.length === 0) key = firstOf(`${key}_none`, key);
  if (seat === reader && !byBot) key = firstOf(`${key}_you`, key);
  else if (seat !== reader && owner === reader) key = firstOf(`${key}_yours`, key);
  if (!has(key)) return [];

  const name = (/** @type {number} */ who) => person(players[who].name);
  const aCard = (/** @type {string} */ id) =>
    html`<bdi class="named" data-kind=${cards[id].kind}>${cardLabel(id, cards[id], "a_card")}</bdi>`;
  const safe = fields.safe + 1;
  /** @type {Record<string, unknown>} */
  const values = {
    ...fields,
    safe,
    position: fields.position + 1,
    name: name(seat),
    rival: name(owner),
    target: say(owner === reader ? "word.your_safe" : "word.their_safe", {
      name: name(owner),
      safe,
    }),
    card: fields.card && aCard(fields.card),
    cards: fields.cards && series(fields.cards.map(aCard)),
    n: fields.cards?.length,
    pay: fields.pay && coins(cards, fields.pay),
    coins: fields.coins && coins(cards, fields.coins),
    colour: fields.colour && colourName(fields.colour),
    cubes: fields.cubes && cubes(fields.cubes),
    combination: fields.combination && cubes(fields.combination),
    abilities:
      fields.abilities &&
      cubes(COLOURS.flatMap((each) => Array(fields.abilities[each]).fill(each))),
  };
  if (byBot) {
    const bot = say(seat === reader ? "word.your_bot" : "word.their_bot", { name: name(seat) });
    if (text(key, { name: "\0" }).startsWith("\0")) bot[0] = capital(String(bot[0]));
    values.name = bot;
  }
  return [say(key, values), " "];
}
