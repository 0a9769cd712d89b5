// What has been said, and how much of it is new.

import { load, prefer, preferences, save } from "./storage.js";

/** @import { ChatLine } from "ladri" */

const MOST_LINES = 200;

export class ChatLog {
  /** @type {ChatLine[]} */
  #lines = [];
  /** The key of the last line seen, kept so that a reload brings no badge back. */
  #read = load("sessionStorage", "chat");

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
    const seen = this.#lines.findLastIndex((line) => line.key === this.#read);
    return this.#lines.slice(seen + 1).filter((line) => line.name !== reader && !isMuted(line));
  }

  markRead() {
    const key = this.#lines.at(-1)?.key;
    if (!key || key === this.#read) return;
    this.#read = key;
    save("sessionStorage", "chat", key);
  }
}

/** @typedef {{ name: string, player?: string | null }} Speaker */

/** A mute follows the player. Someone who has no key has only a name. @param {Speaker} speaker */
export const isMuted = ({ name, player }) =>
  preferences.muted?.some((each) => each === player || each === name) ?? false;

/** @param {Speaker} speaker */
export function toggleMute(speaker) {
  const { name, player } = speaker;
  const others = (preferences.muted ?? []).filter((each) => each !== player && each !== name);
  prefer({ muted: isMuted(speaker) ? others : [...others, player ?? name] });
}
