// What the front page lists: a player's games, and the public tables.

import { pathTo } from "./address.js";
import { Link } from "./link.js";
import { notifyRefusal } from "./notices.js";
import {
  forgetSeat,
  password,
  playerKey,
  savedSeats,
  saveSeat,
  seatsAt,
  setPassword,
} from "./storage.js";

/** @import * as wire from "ladri" */

const REFRESH_MS = 5000;
// A peek at a table that is gone counts as a wrong guess, and an address is allowed only a few.
const MOST_PEEKS = 20;

export class Directory {
  /** @type {wire.Listing[]} */
  tables = [];
  /** Undefined until the server has answered. @type {wire.MyGame[] | undefined} */
  games;
  /** @type {wire.Rival[]} */
  rivals = [];
  /** The table of each of `looseSeats`; null if the server has no such table. @type {Map<string, wire.TableInfo | null>} */
  #infos = new Map();

  link = new Link({
    path: pathTo,
    opened: () => this.refresh(),
    received: (message) => this.#receive(message),
  });

  /** Whether the server wants a password that we do not have. */
  get locked() {
    return Boolean(this.link.hello?.password) && !password();
  }

  /**
   * Saved seats that the server does not list under our key: those of release 1.1.0, of a second
   * player in another tab, and of a seat link.
   */
  get looseSeats() {
    const loose = this.games ? savedSeats().filter((seat) => !seat.listed) : [];
    return loose.slice(0, MOST_PEEKS).map((seat) => ({ seat, info: this.#infos.get(seat.table) }));
  }

  refresh() {
    this.link.later("refresh", REFRESH_MS, () => this.refresh());
    if (document.hidden && this.link.status === "up") return;
    this.link.send({ type: "list_games", key: playerKey() });
    if (this.locked) return;
    this.link.send({ type: "list_tables", password: password() }, (error) => {
      if (error.code === "bad_password") setPassword(undefined);
      notifyRefusal(error);
    });
  }

  /** @param {string} guess */
  async unlock(guess) {
    if (await this.link.ask({ type: "list_tables", password: guess })) setPassword(guess);
  }

  /** @param {wire.ServerMessage} message */
  #receive(message) {
    if (message.type === "tables") this.tables = message.tables;
    else if (message.type === "games") this.#onGames(message);
    else if (message.type === "table_info") this.#onInfo(message.table, message);
  }

  /** @param {wire.Games} answer */
  #onGames({ games, rivals }) {
    this.link.established();
    this.games = games;
    this.rivals = rivals;
    for (const seat of savedSeats()) {
      const mine = games.find(({ table }) => table === seat.table);
      if (mine && mine.names[mine.seat] === seat.name) saveSeat({ ...seat, listed: true });
    }
    for (const { seat, info } of this.looseSeats) {
      if (info === null || info?.phase === "over") continue;
      this.link.send({ type: "peek", table: seat.table }, ({ code }) => {
        if (code === "no_such_table") this.#onInfo(seat.table, null);
      });
    }
  }

  /** @param {string} table @param {wire.TableInfo | null} info */
  #onInfo(table, info) {
    this.#infos.set(table, info);
    for (const seat of seatsAt(table)) {
      const seated = info?.players.some(({ name, left }) => name === seat.name && !left);
      // Another server may be at this address for now, so we forget a missing table's seat only if its game was over.
      if (info ? !seated : seat.over) forgetSeat(seat.token);
    }
  }
}
