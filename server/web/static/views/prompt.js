// The touched thing up close, what can be done with it, and the one button that confirms a move.

import { same } from "../choice.js";
import { learn } from "../hints.js";
import { focus } from "../screen.js";
import { html, nothing } from "../vendor/lit-html.js";
import { capital, has, person, say, term, text } from "../words.js";
import { icon } from "./art.js";
import { closeUp } from "./close-up.js";
import { dial } from "./dial.js";
import { coins, cube, likelyCube } from "./pieces.js";
import { knownColours } from "./safe.js";
import { cardsToEnd } from "./scene.js";

/** @import { Choice, Fields, Question } from "../choice.js" */
/** @import { Scene } from "./scene.js" */

/** These fields are not shown when they have one value, since the touched thing implies it. */
const TOUCHED = ["card", "seat", "safe"];

/** @param {Scene} scene @param {import("../game.js").Game} game */
export function prompt(scene, game) {
  const { choice } = scene;
  const questions = game.mustDecide ? choice.questions : [];
  if (!choice.touched && !questions.length) return nothing;
  const { action, fields } = choice;
  const open = questions.find(({ value }) => value === undefined);
  const confirm = () => {
    if (!action || !game.state) return;
    learn(game.state, action.kind);
    game.act(action);
    focus(".status");
  };
  const ready = !open && !fields.cubes;
  const verb = fields.kind ? `: ${term("verb", fields.kind)}` : "";
  const cancelButton = html`<button type="button" class="button cancel" @click=${() => cancel(choice)}>
    ${say(questions.length ? "prompt.cancel" : "menu.close")}</button>`;
  const confirmButton = html`<button type="button" class="button main confirm ${ready ? "next" : ""}"
    ?disabled=${!action} @click=${confirm}>${icon("check")}${say("prompt.confirm")}${verb}</button>`;
  return html`<section class="prompt" aria-label=${text("prompt.title")}>
    ${choice.touched ? closeUp(scene, choice.touched, !questions.length) : nothing}
    ${questions.map((question) => ask(scene, question, fields, question === open))}
    <div role="status">${remark(scene, fields)}</div>
    <div class="actions">
      ${choice.touched ? cancelButton : nothing}${questions.length ? confirmButton : nothing}
    </div>
  </section>`;
}

/** @param {Choice} choice */
export function cancel(choice) {
  focus(`[data-thing="${CSS.escape(choice.touched ?? "")}"]`);
  choice.cancel();
}

/** @param {Scene} scene @param {Question} question @param {Fields} fields @param {boolean} next */
function ask(scene, question, fields, next) {
  const { choice } = scene;
  const { field, values, value, label = field === "kind" ? "" : field } = question;
  const set = (/** @type {unknown} */ picked) => choice.pick({ [field]: picked });
  const implied = !question.label || TOUCHED.includes(field) || fields.kind === "train";
  if (values.length === 1 && implied && field !== "pay") return nothing;
  // All positions are shown, also those that cannot be chosen, so that each is where its cube is.
  const shown =
    field === "position" ? [...knownColours(scene, fields.seat, fields.safe).keys()] : values;
  const option = (/** @type {unknown} */ each) => {
    const index = values.indexOf(each);
    const pick = (/** @type {MouseEvent} */ { detail }) => {
      set(each);
      if (!detail) focus(".prompt .next");
    };
    return html`<button type="button" class="option ${next && !index ? "next" : ""}" name=${field}
      value=${JSON.stringify(each)} aria-pressed=${same(each, value)} ?disabled=${index < 0} @click=${pick}
      >${optionFace(scene, field, each, fields) ?? question.labels[index]}</button>`;
  };
  const answers =
    field === "cubes"
      ? [dial(values, value, set), odds(choice)]
      : shown.length > 1
        ? shown.map(option)
        : html`<b>${optionFace(scene, field, value, fields) ?? question.labels[0]}</b>`;
  return html`<div class="question" role="group" aria-label=${label || text("prompt.move")} data-field=${field}>
    ${label && field !== "cubes" ? html`<span class="label">${label}</span>` : nothing}<div class="options">${answers}</div>
  </div>`;
}

/**
 * An answer as a picture or a word, where that is better than the server's label.
 * @param {Scene} scene @param {string} field @param {any} value @param {Fields} fields
 */
function optionFace(scene, field, value, fields) {
  const known = fields.kind === "examine" ? knownColours(scene, fields.seat, fields.safe) : [];
  switch (field) {
    case "kind":
      return scene.choice.touched && has(`verb.${value}`)
        ? capital(term("verb", value))
        : undefined;
    case "seat":
      return person(scene.players[value].name);
    case "safe":
      return value + 1;
    case "position":
      return [value + 1, likelyCube(known[value])];
    case "colour": {
      const wrong = known[fields.position]?.includes(value) === false;
      const mark = html`<span role="img" aria-label=${text("prompt.wrong")}>✕</span>`;
      return [cube(value), wrong ? mark : nothing];
    }
    case "pay":
    case "coins":
      return coins(scene.cards, value);
  }
}

/** Beside the dial: the chance of a guess, or what is wrong with it. @param {Choice} choice */
function odds(choice) {
  const { action, chance, fields } = choice;
  const fault = !action
    ? "prompt.impossible"
    : chance === 0
      ? "prompt.wrong"
      : choice.isSeen(fields) && "prompt.unchanged";
  const advice = html`${chance ? say("prompt.chance", { chance: html`<b>${chance}%</b>` }) : nothing}
    <small>${say("prompt.turn")}</small>`;
  return html`<p class="odds ${fault ? "warning" : ""}" role="status">${fault ? say(fault) : advice}</p>`;
}

/** What a player should know before confirming. @param {Scene} scene @param {Fields} fields */
function remark({ view, seat, choice }, { kind, safe }) {
  const warn = (/** @type {string} */ key) =>
    html`<p class="warning">${icon("warning")}<span>${say(key)}</span></p>`;
  if (kind === "upgrade") return html`<p class="rule">${say("prompt.why_secret")}</p>`;
  if (kind === "rekey" && choice.seen) {
    return html`<p class="rule">${say("warning.old_combination")}</p>`;
  }
  if (kind !== "stash" || seat === null || safe === undefined) return nothing;
  if (view.endings.full === null && cardsToEnd(view, seat) === 1) return warn("prompt.ends_game");
  return view.players[seat].safes[safe].heard_by.length ? warn("prompt.heard") : nothing;
}
