// How one tab gets to one table, and gets back after its link has dropped.
//
//   state      means                              goes to
//   finding    a `peek` is on its way             outside, entering or missing
//   outside    the invitation is shown            entering, when the person chooses
//   entering   the entry is on its way            inside; finding or missing, if it is refused
//   inside     the server has sent `joined`       returning; finding or missing, after `left`
//   returning  the table is shown, but is stale   inside; finding or missing, if it is refused
//   missing    the server has no such table       entering, to try a saved seat again

import { pathTo } from "./address.js";
import { randomHex } from "./deal.js";
import { Link } from "./link.js";
import { dismiss, notifyRefusal } from "./notices.js";
import { Session } from "./session.js";
import {
  forgetSeat,
  password,
  placeOf,
  playerKey,
  savePlace,
  saveSeat,
  seatsAt,
  tokenAt,
} from "./storage.js";
import { firstOf, text } from "./words.js";

/** @import * as wire from "ladri" */
/** @import { Place } from "./storage.js" */

/**
 * @typedef {object} Observer
 * @property {(door: Door) => void} arrived called once the door has its table's roster
 * @property {(door: Door) => void} stayedOut called once the door has given up getting in
 * @property {(table: string | undefined, place: Place) => void} follow goes to another table, or makes one
 */

const REFRESH_MS = 5000;

export class Door {
  /** @type {"finding" | "outside" | "entering" | "inside" | "returning" | "missing"} */
  state = "finding";
  /** The table as it looks from outside. @type {wire.TableInfo | undefined} */
  info;
  /** Set while we are inside or returning. @type {Session | undefined} */
  session;
  /** Why we were put out or turned away. @type {{ message: string, reason?: string } | undefined} */
  parting;
  /** @type {Place | null} */
  place = null;
  /** When the person last asked to go in, by `Date.now()`. */
  askedAt = Date.now();
  /** Whether this is the tab's first look at the table, at which it may go in unasked. */
  #firstLook = true;
  /** At a rematch, our token in the game before. */
  #lastToken;
  #observer;

  /** @param {string | undefined} table @param {Place | null} place @param {Observer} observer */
  constructor(table, place, observer) {
    this.table = table;
    this.#observer = observer;
    this.#lastToken = place?.lastToken;
    this.follow = observer.follow;
    this.#setPlace(place);
    if (place && place.entry.type !== "peek") this.state = "entering";
    this.link = new Link({
      path: () => pathTo(this.table),
      opened: () => this.#sendEntry(),
      received: (message) => this.#receive(message),
      dropped: () => {
        if (this.state === "inside") this.state = "returning";
      },
    });
  }

  /** The seats here that this browser can return to. @returns {{ name?: string, place: Place }[]} */
  get seats() {
    const { table, info } = this;
    const saved = seatsAt(table).map((seat) => ({ name: seat.name, place: placeOf(seat) }));
    const own = info?.players.find(({ seat }) => seat === info.seat);
    if (!info || !own || saved.some(({ name }) => name === own.name)) return saved;
    return [{ name: own.name, place: placeOf({ table: info.table }) }, ...saved];
  }

  /** @param {Place} place */
  enter(place) {
    if (this.state === "entering") return;
    dismiss();
    this.state = "entering";
    this.parting = undefined;
    this.askedAt = Date.now();
    this.#setPlace(place);
    this.#sendEntry();
  }

  /** We make the token and save it first, so that a lost answer loses no seat. @param {string} name */
  join(name) {
    if (this.state === "entering" || !this.info) return;
    const { table, commitment } = this.info;
    const token = randomHex();
    const randomness = commitment ? { commitment, value: randomHex() } : undefined;
    saveSeat({ table, token, name, commitment, share: randomness?.value, accepted: true });
    const last_token = this.#lastToken;
    this.enter({ entry: { type: "join", table, name, token, last_token, randomness } });
  }

  watch() {
    if (this.table) this.enter({ entry: { type: "watch", table: this.table } });
  }

  /** Stops watching, or takes back an entry that has not been answered. */
  stepOut() {
    // We can drop the token: if the join did arrive, our player key opens that seat.
    if (this.place?.entry.type === "join") this.#forgetSeat();
    this.#goOutside("finding");
    this.link.connect();
  }

  close() {
    this.session?.game.closeReplay();
    this.link.close();
  }

  #sendEntry() {
    const { table, place } = this;
    const after = this.session?.game.state?.step;
    /** @type {Place["entry"] | undefined} */
    const entry = place?.entry ?? (table ? { type: "peek", table } : undefined);
    this.link.cancel("entry");
    if (!entry || this.state === "missing") return this.link.established();
    // The secrets are added only now, so that a tab stores no copy of them.
    const key = entry.type === "watch" ? undefined : playerKey();
    const secrets = { key, password: entry.type === "create" ? password() : undefined };
    const message = { ...entry, ...secrets, after };
    this.link.send(message, (error) => this.#onRefusal(error, entry));
  }

  /** @param {Place | null} place */
  #setPlace(place) {
    this.place = place;
    if (this.table) savePlace(this.table, place);
  }

  /** @param {"finding" | "missing"} state */
  #goOutside(state) {
    this.state = state;
    this.#firstLook = false;
    this.#setPlace(null);
    this.session?.game.closeReplay();
    this.session = undefined;
    this.#observer.stayedOut(this);
  }

  #forgetSeat() {
    const entry = this.place?.entry;
    if (entry && "token" in entry && entry.token) forgetSeat(entry.token);
  }

  /** @param {wire.ServerMessage} message */
  #receive(message) {
    if (message.type === "table_info") return this.#onInfo(message);
    if (message.type === "left") return this.#onLeft(message.reason);
    if (message.type === "joined") this.#onJoined(message);
    const { session } = this;
    const arriving = message.type === "roster" && !session?.roster;
    session?.receive(message);
    if (arriving) this.#onArrival();
  }

  /** @param {wire.TableInfo} info */
  #onInfo(info) {
    if (this.state !== "finding" && this.state !== "outside") return;
    const { place } = this;
    const firstLook = this.#firstLook;
    this.#firstLook = false;
    this.info = info;
    this.state = "outside";
    this.#setPlace(null);
    this.link.established();
    this.link.later("entry", REFRESH_MS, () => this.#sendEntry());
    if (place) this.#goIn(info, place);
    else if (firstLook) this.#goInUnasked(info);
  }

  /** The person has chosen this table, so they go in by whatever way is open. @param {wire.TableInfo} info @param {Place} place */
  #goIn({ phase, players, seat: own }, { joinAs }) {
    const wanted = joinAs ?? players.find(({ seat }) => seat === own)?.name;
    const seated = players.some(({ name, left }) => name === wanted && !left);
    const seat = seated && this.seats.find(({ name }) => name === wanted);
    if (seat) this.enter(seat.place);
    else if (phase !== "lobby") this.watch();
    else if (joinAs) this.join(joinAs);
  }

  /** An invite has been opened. It skips the invitation only if there is no choice to make. @param {wire.TableInfo} info */
  #goInUnasked({ table, phase, players, latest }) {
    const [seat, ...others] = this.seats;
    // A seat that is in use is another tab's, and this one may be a second player.
    const inUse = players.some(({ name, connected }) => name === seat?.name && connected);
    if (seat && latest) {
      savePlace(latest, { entry: { type: "peek", table: latest }, lastToken: tokenAt(table) });
      location.replace(pathTo(latest));
    } else if (seat && !others.length && !inUse) {
      this.enter(seat.place);
    } else if (!seat && !latest && phase === "over") {
      this.watch();
    }
  }

  /** @param {wire.Joined} joined */
  #onJoined(joined) {
    this.link.established();
    // A join by someone who sits there already is answered with their old seat, and no token.
    if (!joined.token) this.#forgetSeat();
    this.state = "inside";
    this.table = joined.table;
    const watching = /** @type {const} */ ({ entry: { type: "watch", table: joined.table } });
    this.#setPlace({
      bots: this.place?.bots,
      ...(joined.seat === null ? watching : placeOf(joined)),
    });
    this.session ??= new Session(this, joined);
  }

  // The session has sent its share in the shuffle by now, so bots may fill the table.
  #onArrival() {
    const { place, session } = this;
    const bots = session?.roster?.phase === "lobby" ? (place?.bots ?? []) : [];
    for (const [number, level] of bots.entries())
      this.link.send({ type: "add_bot", level }, notifyRefusal, `bot ${number}`);
    if (place) this.#setPlace({ entry: place.entry });
    this.#observer.arrived(this);
  }

  /** @param {string} reason */
  #onLeft(reason) {
    this.#forgetSeat();
    this.#goOutside(reason === "expired" || reason === "closed" ? "missing" : "finding");
    if (reason === "left") return location.assign(pathTo());
    this.parting = { message: text(firstOf(`left.${reason}`, "left.freed")), reason };
    this.#sendEntry();
  }

  /** @param {wire.Error} error @param {wire.ClientMessage} entry */
  #onRefusal(error, { type }) {
    const gone = error.code === "no_such_table";
    const shutOut = gone || isBarred(error) || error.code === "bad_token";
    if (!shutOut && (type === "resume" || type === "peek")) {
      notifyRefusal(error, Infinity); // We keep trying, since the fault may be temporary.
      const wait = error.retry_after_ms ?? 2 * REFRESH_MS;
      return this.link.later("entry", wait, () => this.#sendEntry());
    }
    this.link.established();
    // Another server may be at this address for now, so a missing table's seat stays saved.
    if (!(gone && type === "resume")) this.#forgetSeat();
    if (shutOut) this.parting = error;
    else notifyRefusal(error);
    this.#goOutside(gone || type === "peek" ? "missing" : "finding");
    this.#sendEntry();
  }
}

/** @param {{ reason?: string } | undefined} parting */
export const isBarred = (parting) => parting?.reason === "barred" || parting?.reason === "banned";
