// The touched thing up close, what can be done with it, and the one button that confirms a move.

import { same } from "../choice.js";
import { learn } from "../hints.js";
import { focus } from "../screen.js";
import { html, nothing } from "../vendor/lit-html.js";
import {
  capital,
  cardLabel,
  fill,
  firstOf,
  has,
  lines,
  person,
  say,
  term,
  text,
} from "../words.js";
import { icon } from "./art.js";
import { face, tags, wins } from "./company.js";
import { dial } from "./dial.js";
import { card, coins, colourName, cube, explanation, likelyCube, worth } from "./pieces.js";
import { knownColours, safe, safeName, safeNotes } from "./safe.js";

/** @import { Colour } from "ladri" */
/** @import { Fields, Question } from "../choice.js" */
/** @import { Scene } from "./scene.js" */

/** @param {Scene} scene @param {import("../session.js").Session} session */
export function prompt(scene, session) {
  const { choice, view } = scene;
  const questions = session.mustDecide ? choice.questions : [];
  if (!choice.touched && !questions.length) return nothing;
  const { action, fields } = choice;
  const rekeying = fields.kind === "rekey" && view.theft;
  const touched = choice.touched ?? (rekeying && `safe/${rekeying.owner}/${rekeying.safe}`);
  const subject = touched ? closeUp(scene, touched, !questions.length) : undefined;
  const open = questions.find(({ value }) => value === undefined);
  const confirm = () => {
    if (!action) return;
    learn(session.state?.offers ?? [], action.kind);
    session.act(action);
    focus(".status");
  };
  const ready = !open && !fields.cubes;
  const verb = fields.kind ? `: ${term("verb", fields.kind)}` : "";
  return html`<section class="prompt" aria-label=${text("prompt.title")}>
    <div class="subject">
      ${subject ? html`<div class="close-up" aria-hidden="true">${subject.picture}</div>` : nothing}
      <div class="details">
        ${subject ? html`<p><b>${subject.title}.</b> ${subject.about}</p>` : nothing}
        ${questions.map((question) => ask(scene, question, fields, question === open))}
        ${caution(scene, fields, Boolean(action))}
      </div>
    </div>
    <div class="actions">
      ${
        choice.touched
          ? html`<button type="button" class="button cancel" @click=${() => cancel(choice)}>
              ${say(questions.length ? "prompt.cancel" : "menu.close")}</button>`
          : nothing
      }
      ${
        questions.length
          ? html`<button type="button" class="button main confirm ${ready ? "next" : ""}"
              ?disabled=${!action} @click=${confirm}>${icon("check")}${say("prompt.confirm")}${verb}</button>`
          : nothing
      }
    </div>
  </section>`;
}

/** @param {import("../choice.js").Choice} choice */
export function cancel(choice) {
  focus(`[data-thing="${CSS.escape(choice.touched ?? "")}"]`);
  choice.touch(null);
}

/** The rulebook's line on a kind of move. @param {string} kind */
function rule(kind) {
  const line = lines("rules.moves").find((each) => each.startsWith(`\`${term("verb", kind)}\``));
  return html`<span class="rule">${fill(line ?? "")}</span>`;
}

/** @param {Scene} scene @param {string} touched @param {boolean} idle whether no move starts at it */
function closeUp(scene, touched, idle) {
  const { cards, view, players } = scene;
  const [place, id, number] = touched.split("/");
  const seat = Number(id);
  switch (place) {
    case "safe": {
      const index = Number(number);
      const rules = seat === scene.reader ? ["upgrade"] : ["examine", "rob"];
      return {
        picture: safe(scene, seat, index),
        title: html`<bdi>${capital(safeName(scene, seat, index))}</bdi>`,
        about: [safeNotes(scene, seat, index), idle && !view.shown ? rules.map(rule) : nothing],
      };
    }
    case "ability": {
      const colour = /** @type {Colour} */ (id);
      const n = view.players[scene.seat ?? 0].abilities[colour];
      const title = text("piece.ability", { colour: colourName(colour), n });
      return { picture: cube(colour), title, about: rule("train") };
    }
    case "player": {
      const { hand, gassed } = view.players[seat];
      const { stand_in, left } = players[seat];
      const name = person(players[seat].name);
      return {
        picture: face(players[seat]),
        title: name,
        about: html`${say("piece.held", { n: hand })}. ${tags(players[seat])} ${wins(players[seat])}
          ${stand_in || left ? say("board.stood_in", { name }) : nothing}
          ${gassed ? say("board.gassed", { name }) : nothing}`,
      };
    }
    case "fence":
      return {
        picture: html`<span class="coin">${worth(cards, view.fence)}</span>`,
        title: say("board.fence"),
        about: rule("sell"),
      };
    default:
      return {
        picture: card(cards, id),
        title: html`<bdi>${cardLabel(id, cards[id])}</bdi>`,
        about: explanation(cards[id]),
      };
  }
}

/** @param {Scene} scene @param {Question} question @param {Fields} fields @param {boolean} next */
function ask(scene, { field, values, value }, fields, next) {
  const { choice } = scene;
  const key = firstOf(`ask.${fields.kind}_${field}`, `ask.${field}`);
  const label = has(key) ? text(key) : field;
  const set = (/** @type {unknown} */ picked) => {
    choice.picks[field] = picked;
  };
  if (values.length === 1 && field !== "cubes") {
    if (!worthSaying(fields, field)) return nothing;
    return html`<p class="question"><span class="label">${label}</span>
      <b>${optionFace(scene, field, value, fields)}</b></p>`;
  }
  const option = (/** @type {unknown} */ each, /** @type {number} */ index) => {
    const pick = (/** @type {MouseEvent} */ { detail }) => {
      set(each);
      if (!detail) focus(".prompt .next");
    };
    return html`<button type="button" class="option ${next && !index ? "next" : ""}" name=${field}
      value=${JSON.stringify(each)} aria-pressed=${same(each, value)} @click=${pick}
      >${optionFace(scene, field, each, fields)}</button>`;
  };
  return html`<div class="question" role="group" aria-label=${label} data-field=${field}>
    ${field === "kind" ? nothing : html`<span class="label">${label}</span>`}
    <div class="options">${field === "cubes" ? dial(values, value, set) : values.map(option)}</div>
  </div>`;
}

/** Whether a field that leaves no choice tells more than the touch did. @param {Fields} fields @param {string} field */
const worthSaying = ({ kind }, field) =>
  ["pay", "coins"].includes(field) || (kind === "examine" && field === "colour");

/** @param {Scene} scene @param {string} field @param {any} value @param {Fields} fields */
function optionFace(scene, field, value, fields) {
  const known = fields.kind === "examine" ? knownColours(scene, fields.seat, fields.safe) : [];
  switch (field) {
    case "kind": {
      const about =
        scene.choice.touched || !has(`about.${value}`) ? nothing : say(`about.${value}`);
      return html`<b>${capital(term("verb", value))}</b> ${about}`;
    }
    case "seat":
      return person(scene.players[value].name);
    case "safe":
      return value + 1;
    case "position":
      return [value + 1, likelyCube(known[value] ?? [])];
    case "colour": {
      const wrong = known[fields.position]?.includes(value) === false;
      const mark = html`<span role="img" aria-label=${text("prompt.wrong")}>✕</span>`;
      return [cube(value), wrong ? mark : nothing];
    }
    case "pay":
    case "coins":
      return coins(scene.cards, value);
    default:
      return typeof value === "object" ? JSON.stringify(value) : value;
  }
}

/** @param {Scene} scene @param {Fields} fields @param {boolean} offered */
function caution({ choice }, fields, offered) {
  if (!fields.cubes) return nothing;
  const keys = [
    !offered && "prompt.impossible",
    offered && choice.isWrong(fields) && "prompt.wrong",
    fields.kind === "rekey" && choice.seen && "warning.old_combination",
    choice.isSeen(fields) && "prompt.unchanged",
  ].filter((key) => typeof key === "string");
  const warning = html`<p class="warning">${icon("warning")}<span>${keys.map((key) => [say(key), " "])}</span></p>`;
  return html`<div role="status">${keys.length ? warning : nothing}</div>`;
}
