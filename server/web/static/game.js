// The game at a table: its latest state, the move in hand, its story, and its replay.

import { announce } from "./alerts.js";
import { Choice } from "./choice.js";
import { checkDeal } from "./deal.js";
import { animate } from "./motion.js";
import { dismiss, dismissLasting, notifyRefusal } from "./notices.js";
import { ReplayViewer } from "./replay.js";
import { find, focus, redraw } from "./screen.js";
import { Story } from "./story.js";
import { sceneOf } from "./views/scene.js";

/** @import * as wire from "ladri" */

export class Game {
  /** @type {wire.State | undefined} */
  state;
  /** Our move, until a later state shows that it is settled. @type {wire.Act | undefined} */
  move;
  /** @type {Choice | undefined} */
  choice;
  /** @type {ReplayViewer | undefined} */
  replay;
  /** What the check of the deal found. @type {string | undefined} */
  verdict;
  /** When the clock runs out, by `Date.now()`. @type {number | undefined} */
  deadline;
  /** When the decision now due came into view. */
  since = 0;
  story = new Story();
  #session;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.#session = session;
  }

  get mustDecide() {
    const elsewhere = this.#session.link.status === "replaced";
    return Boolean(this.state?.offers.length) && !this.move && !elsewhere;
  }

  /** @param {wire.Action} action */
  act(action) {
    if (!this.state || !this.mustDecide) return;
    dismiss();
    this.move = { type: "act", step: this.state.step, action };
    this.choice?.touch(null);
    this.#sendMove();
  }

  #sendMove() {
    const { move } = this;
    if (!move) return;
    this.#session.send(move, (error) => {
      if (this.move === move) this.move = undefined;
      if (error.code !== "already_applied") notifyRefusal(error);
    });
  }

  openReplay() {
    const { table } = this.#session;
    this.replay = new ReplayViewer(this.state?.step ?? 0, (step, seat) =>
      this.#session.send({ type: "get_position", table, step, seat }, (error) => {
        this.closeReplay();
        notifyRefusal(error);
      }),
    );
  }

  closeReplay() {
    this.replay?.pause();
    this.replay = undefined;
  }

  /** The link is up again, and a request that was on its way may have been lost. */
  resumed() {
    this.replay?.ask();
  }

  /** The page has left this table. */
  close() {
    this.closeReplay();
  }

  /** @param {wire.Roster} roster @param {wire.Roster | undefined} before */
  onRoster(roster, before) {
    if (before?.phase === "playing") this.story.noteChanges(before.players, roster.players);
  }

  /** @param {wire.State} state */
  onState(state) {
    const { joined, evidence } = this.#session;
    const before = this.state;
    this.state = state;
    this.deadline = state.clock_ms === undefined ? undefined : Date.now() + state.clock_ms;
    if (state.step === before?.step) return this.#sendMove();
    this.story.add(state.events);
    this.since = Date.now();
    dismissLasting();
    this.move = undefined;
    // Someone who is reading about a card out of turn is not interrupted by each rival's move.
    const reading = before?.offers.length || state.offers.length ? null : this.choice?.touched;
    const opened = this.story.latest.find((event) => event.kind === "safe_opened");
    this.choice = new Choice(state, joined.cards, opened?.combination);
    if (reading && !state.result) this.choice.touch(reading);
    if (state.result) {
      const { deal } = state.result;
      checkDeal(deal, joined.cards, this.story.events, evidence, state.seat).then((verdict) => {
        this.verdict = verdict;
        redraw();
      });
      if (!before && state.seat === null) this.openReplay();
    }
    this.#animate(state.step === (before?.step ?? -1) + 1 ? state.events : []);
    if (this.replay) return;
    announce(this.mustDecide && state.view.phase !== "theft");
    if (state.result && !find("input:focus")) focus(".status");
  }

  /** @param {wire.Position} position */
  onPosition(position) {
    const forward = position.step - 1 === this.replay?.position?.step;
    this.replay?.receive(position);
    if (forward) this.#animate(position.events);
  }

  /** @param {wire.Event[]} events */
  #animate(events) {
    const scene = sceneOf(this.#session);
    if (scene) animate(scene, events);
  }
}
