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
// A peek at a table that is gone counts as a wrong guess, and a whole class may share only a few.
// So we peek at few seats, and remember which tables are gone.
const MOST_PEEKS = 20;

export class Directory {
  /** @type {wire.Listing[]} */
  tables = [];
  /** Undefined until the server has answered. @type {wire.MyGame[] | undefined} */
  games;
  /** @type {wire.Rival[]} */
  rivals = [];
  /** The table of each of `looseSeats`. @type {Map<string, wire.TableInfo>} */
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
   * player in another tab, and of a seat link. Each has its table's `info`: null if it is gone.
   */
  get looseSeats() {
    const loose = this.games ? savedSeats().filter((seat) => !seat.listed) : [];
    return loose
      .slice(0, MOST_PEEKS)
      .map((seat) => ({ seat, info: seat.missing ? null : this.#infos.get(seat.table) }));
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
    else if (message.type === "table_info") this.#onInfo(message);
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
        if (code === "no_such_table") this.#onMissing(seat);
      });
    }
  }

  /** @param {wire.TableInfo} info */
  #onInfo(info) {
    this.#infos.set(info.table, info);
    for (const seat of seatsAt(info.table)) {
      const seated = info.players.some(({ name, left }) => name === seat.name && !left);
      if (!seated) forgetSeat(seat.token);
    }
  }

  /**
   * Another server may be at this address for now, so we forget the seat only if its game was over.
   * @param {import("./storage.js").SavedSeat} seat
   */
  #onMissing(seat) {
    if (seat.over) forgetSeat(seat.token);
    else saveSeat({ ...seat, missing: true });
  }
}
