// The game at a table: its latest state, our move, its story, and its replay.

import { announce } from "./alerts.js";
import { Choice, same } from "./choice.js";
import { checkDeal } from "./deal.js";
import { animate } from "./motion.js";
import { dismiss, dismissLasting, notifyRefusal } from "./notices.js";
import { Pacing } from "./pacing.js";
import { ReplayViewer, replayWasOpen } from "./replay.js";
import { find, focus, redraw } from "./screen.js";
import { Story } from "./story.js";
import { sceneOf } from "./views/scene.js";

/** @import * as wire from "ladri" */

export class Game {
  /** @type {wire.State | undefined} */
  state;
  /** Our move, until a later state shows that it is settled. @type {wire.Act | undefined} */
  move;
  choice = new Choice([], null, {});
  /** @type {ReplayViewer | undefined} */
  replay;
  /** What the check of the deal found. @type {string | undefined} */
  verdict;
  /** When the clock runs out, by `Date.now()`. @type {number | undefined} */
  deadline;
  /** When the decision now due came into view. */
  since = 0;
  story = new Story();
  pacing = new Pacing();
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
    this.pacing.skip();
    this.move = { type: "act", step: this.state.step, action };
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
    this.choice.cancel();
    this.replay = new ReplayViewer(this.#session.table, this.state?.step ?? 0, (request) =>
      this.#session.send(request, (error) => {
        this.closeReplay();
        notifyRefusal(error);
      }),
    );
  }

  closeReplay() {
    this.replay?.close();
    this.replay = undefined;
  }

  /** The link is up again. We ask again for the replay's position, in case that request was lost. */
  resumed() {
    this.replay?.ask();
  }

  /** The page has left this table. */

  /** @param {wire.Roster} roster @param {wire.Roster | undefined} before */
  onRoster(roster, before) {
    if (before?.phase === "playing") this.story.noteChanges(before.players, roster.players);
  }

  /** @param {wire.State} state */
  onState(state) {
    const before = this.state;
    this.state = state;
    this.deadline = state.clock_ms === undefined ? undefined : Date.now() + state.clock_ms;
    if (state.step === before?.step) return this.#sendMove();
    this.story.add(state.events);
    this.move = undefined;
    dismissLasting();
    // A resignation is a step, but it leaves the decision as it was, and so a half-made choice too.
    const onlyResigned = state.events.length && state.events.every((e) => e.kind === "resigned");
    if (onlyResigned && same(state.offers, before?.offers)) return;

    this.since = Date.now();
    this.#renewChoice(state, before);
    if (state.step === (before?.step ?? -1) + 1) {
      this.pacing.follow(this.story.theft, state);
      this.#animate(state.events);
    }
    if (state.result) this.#finish(state.result, state.view, !before);
    // On a very short screen the board scrolls, and a turn begins with one's own things in view.
    if (this.mustDecide && !state.view.theft) {
      redraw(() => find(".near")?.scrollIntoView({ block: "nearest" }));
    }
    announce(this.mustDecide && state.view.phase !== "theft");
  }

  /** @param {wire.State} state @param {wire.State | undefined} before */
  #renewChoice({ offers, seat, result }, before) {
    const { cards, tutorial } = this.#session.joined;
    // Someone who is reading about a card out of turn is not interrupted by each rival's move.
    const reading = before?.offers.length || offers.length || result ? null : this.choice.touched;
    const seen = this.story.theft.find((event) => event.kind === "safe_opened")?.combination;
    // In the guided heist the dial starts at the first sensible guess: its deal was chosen for that.
    this.choice = new Choice(offers, seat, cards, seen, tutorial ? 0 : Math.random());
    if (reading) this.choice.touch(reading);
  }

  /** @param {wire.Result} result @param {wire.View} view @param {boolean} onArrival */
  async #finish({ deal }, { house_rules }, onArrival) {
    const { joined, evidence, seat, table } = this.#session;
    if (onArrival && (seat === null || replayWasOpen(table))) this.openReplay();
    else if (!find("input:focus")) focus(".status");
    this.verdict = await checkDeal(
      deal,
      joined.cards,
      house_rules,
      this.story.events,
      evidence,
      seat,
    );
    redraw();
  }

  /** @param {wire.Position} position */
  onPosition(position) {
    if (!this.replay) return;
    const forward = position.step - 1 === this.replay.position?.step;
    this.replay.receive(position);
    if (forward) this.#animate(this.replay.latest);
  }

  /** @param {wire.Event[]} events */
  #animate(events) {
    const scene = sceneOf(this.#session);
    if (scene) animate(scene, events);
  }
}
