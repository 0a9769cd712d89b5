// What has been said, and how much of it is new.

import { load, prefer, preferences, save } from "./storage.js";

/** @import { ChatLine } from "ladri" */

const MOST_LINES = 200;

export class ChatLog {
  /** @type {ChatLine[]} */
  #lines = [];
  /** The `key` of the last line read. It is stored, so that a reload marks nothing as unread. */
  #lastRead = load("sessionStorage", "chat");

  /** Skips the lines that we have, since the server sends its history again at every resume. @param {ChatLine[]} lines */
  add(lines) {
    const known = new Set(this.#lines.map((line) => line.key));
    const fresh = lines.filter((line) => !line.key || !known.has(line.key));
    this.#lines = [...this.#lines, ...fresh].slice(-MOST_LINES);
  }

  get lines() {
    return this.#lines.filter((line) => !isMuted(line));
  }

  /** @param {string} [reader] */
  unread(reader) {
    const seen = this.#lines.findLastIndex((line) => line.key === this.#lastRead);
    return this.#lines.slice(seen + 1).filter((line) => line.name !== reader && !isMuted(line));
  }

  markRead() {
    const key = this.#lines.at(-1)?.key;
    if (!key || key === this.#lastRead) return;
    this.#lastRead = key;
    save("sessionStorage", "chat", key);
  }
}

/** @typedef {{ name: string, player?: string | null }} Speaker */

/** People are muted by their player id, or by name if they have none. @param {Speaker} speaker */
export const isMuted = ({ name, player }) =>
  preferences.muted?.some((each) => each === player || each === name) ?? false;

/** @param {Speaker} speaker */
export function toggleMute(speaker) {
  const { name, player } = speaker;
  const others = (preferences.muted ?? []).filter((each) => each !== player && each !== name);
  prefer({ muted: isMuted(speaker) ? others : [...others, player ?? name] });
}
