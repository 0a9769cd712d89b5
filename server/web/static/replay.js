// Stepping through a finished game. The server supplies each position.

/** @import { Position } from "ladri" */

const AUTOPLAY_MS = 1200;

export class ReplayViewer {
  step = 0;
  /** Whose eyes we see it with; undefined to see everything. @type {number | undefined} */
  seat;
  /** The latest to arrive, which may lag behind `step`. @type {Position | undefined} */
  position;
  /** @type {number | undefined} */
  #autoplay;
  #asking = false;
  #send;

  /** @param {number} lastStep @param {(step: number, seat?: number) => boolean} send */
  constructor(lastStep, send) {
    this.lastStep = lastStep;
    this.#send = send;
    this.ask();
  }

  get playing() {
    return this.#autoplay !== undefined;
  }

  ask() {
    this.#asking = this.#send(this.step, this.seat);
  }

  /** @param {Position} position */
  receive(position) {
    this.position = position;
    this.#asking = false;
    if (position.step !== this.step || position.seat !== (this.seat ?? null)) this.ask();
  }

  /** A dragged slider asks for one position at a time. @param {number} step */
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
    this.go(this.step === this.lastStep ? 0 : this.step + 1);
    this.#autoplay = setInterval(() => this.go(this.step + 1), AUTOPLAY_MS);
  }

  pause() {
    clearInterval(this.#autoplay);
    this.#autoplay = undefined;
  }
}
