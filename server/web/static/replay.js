// Stepping through a finished game. The server supplies each position.

import { pathTo } from "./address.js";
import { load, save } from "./storage.js";
import { Story } from "./story.js";

/** @import { GetPosition, Position } from "ladri" */

const AUTOPLAY_MS = 1200;

/** Where a tab keeps its place in a replay, for a reload. @param {string} table */
const bookmark = (table) => `${pathTo(table)}/replay`;

/** @param {string} table */
export const replayWasOpen = (table) => load("sessionStorage", bookmark(table)) !== null;

export class ReplayViewer {
  /** The step that is wanted. */
  step = 0;
  /** The seat whose view is wanted; undefined to see everything. @type {number | undefined} */
  seat;
  /** The latest to arrive, which may lag behind `step` and `seat`. @type {Position | undefined} */
  position;
  /** What the seat of `position` saw, up to the furthest step that it has been taken to. */
  story = new Story();
  /** @type {number | undefined} */
  #autoplay;
  #asking = false;
  #table;
  #send;

  /** @param {string} table @param {number} lastStep @param {(request: GetPosition) => boolean} send */
  constructor(table, lastStep, send) {
    this.#table = table;
    this.lastStep = lastStep;
    this.#send = send;
    const { step = 0, seat } = load("sessionStorage", bookmark(table)) ?? {};
    this.seat = seat ?? undefined;
    this.go(step);
  }

  get playing() {
    return this.#autoplay !== undefined;
  }

  /** What happened in the step that is shown. */
  get latest() {
    return this.story.events.filter(({ step }) => step === this.position?.step);
  }

  get #knownUpTo() {
    return this.story.events.at(-1)?.step ?? -1;
  }

  ask() {
    const { step, seat } = this;
    const after = this.position?.seat === (seat ?? null) ? Math.min(this.#knownUpTo, step) : -1;
    this.#asking = this.#send({ type: "get_position", table: this.#table, step, seat, after });
    if (this.#asking || !this.position) return;
    // With no link, the controls must not run ahead of what is shown.
    this.pause();
    this.step = this.position.step;
    this.seat = this.position.seat ?? undefined;
  }

  /** @param {Position} position */
  receive(position) {
    const { step, seat, events } = position;
    if (seat !== this.position?.seat) this.story = new Story();
    this.story.add(events.filter((event) => event.step > this.#knownUpTo));
    this.position = position;
    this.#asking = false;
    save("sessionStorage", bookmark(this.#table), { step, seat });
    if (step !== this.step || seat !== (this.seat ?? null)) this.ask();
  }

  /** Only one request is out at a time, however fast the slider is dragged. @param {number} step */
  go(step) {
    this.step = Math.max(0, Math.min(step, this.lastStep));
    if (this.step === this.lastStep) this.pause();
    if (!this.#asking) this.ask();
  }

  /** @param {number | undefined} seat */
  seeAs(seat) {
    this.seat = seat;
    this.go(this.step);
  }

  play() {
    this.#autoplay = setInterval(() => this.go(this.step + 1), AUTOPLAY_MS);
    this.go(this.step === this.lastStep ? 0 : this.step + 1);
  }

  pause() {
    clearInterval(this.#autoplay);
    this.#autoplay = undefined;
  }

  close() {
    this.pause();
    save("sessionStorage", bookmark(this.#table), null);
  }
}
