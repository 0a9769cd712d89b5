// One tab's stay at one table: getting in, what the server has said, and what we have asked of it.

import { pathTo } from "./address.js";
import { ChatLog } from "./chat.js";
import { Choice } from "./choice.js";
import { checkDeal, randomHex } from "./deal.js";
import { Link } from "./link.js";
import { dismiss, dismissLasting, notify, notifyRefusal } from "./notices.js";
import { ReplayViewer } from "./replay.js";
import { redraw } from "./screen.js";
import { forgetSeat, placeOf, savePlace, saveSeat, seatsAt } from "./storage.js";
import { Story } from "./story.js";

/** @import * as wire from "ladri" */
/** @import { Evidence, Place } from "./storage.js" */

/**
 * @typedef {object} Observer
 * @property {(session: Session) => void} arrived it has its table's roster
 * @property {(session: Session, events: wire.Event[]) => void} advanced a state or a position came
 * @property {(table: string, place: Place) => void} follow the company goes on at another table
 * @property {(replay: wire.Replay) => void} download
 */

// An error echoes the id of its message. A move's id is its step; these are the others.
const ID = { entry: -1, look: -2, chat: -3, share: -4, position: -5, rematch: -6, leave: -7 };
const REFRESH_MS = 5000;

export class Session {
  /** The table as it looks from outside; null if there is none. @type {wire.TableInfo | null | undefined} */
  info;
  /** @type {wire.Joined | undefined} */
  joined;
  /** @type {wire.Roster | undefined} */
  roster;
  /** @type {wire.State | undefined} */
  state;
  /** @type {wire.RematchStatus | undefined} */
  rematch;
  /** @type {wire.Limits | undefined} */
  limits;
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
  chat = new ChatLog();
  /** @type {Evidence} */
  #evidence = {};
  /** Puts back the chat line that is on its way, should it not arrive. @type {(() => void) | undefined} */
  #unsay;
  #awaitingRoster = false;
  #observer;

  /** @param {string | undefined} table @param {Place | null} place @param {Observer} observer */
  constructor(table, place, observer) {
    this.table = table;
    this.place = place;
    this.#observer = observer;
    savePlace(table, place);
    this.link = new Link({
      path: () => pathTo(this.table),
      opened: () => this.#introduce(),
      received: (message) => this.#receive(message),
      dropped: () => this.#restoreChat(),
    });
  }

  /** Seats may move up at the start, so a state knows best. */
  get seat() {
    return (this.state ?? this.joined)?.seat ?? null;
  }

  get name() {
    return this.sitter(this.seat)?.name;
  }

  get mustDecide() {
    return Boolean(this.state?.offers.length) && !this.move && this.link.status !== "replaced";
  }

  /** @param {number | null} seat */
  sitter(seat) {
    return this.roster?.players.find((player) => player.seat === seat);
  }

  // What a person asks for.

  /** @param {Place} place */
  enter(place) {
    if (this.place) return;
    dismiss();
    this.#setPlace(place);
    this.#introduce();
  }

  /** The token is ours, and saved before it is sent: if the answer is lost, the seat is not. @param {string} name */
  join(name) {
    if (this.place || !this.info) return;
    const { table, commitment } = this.info;
    const token = randomHex();
    const randomness = commitment ? { commitment, value: randomHex() } : undefined;
    saveSeat({ table, token, name, commitment, share: randomness?.value, accepted: true });
    this.enter({ entry: { type: "join", table, name, token, randomness } });
  }

  stopWatching() {
    this.#forgetTable();
    this.link.connect();
  }

  /** @param {wire.Action} action */
  act(action) {
    if (!this.state || !this.mustDecide) return;
    dismiss();
    this.move = { type: "act", id: this.state.step, step: this.state.step, action };
    this.choice?.touch(null);
    this.#sendMove();
  }

  /** For what would be stale if it were sent later. @param {wire.ClientMessage} message */
  request(message) {
    dismiss();
    const sent = this.#send(message);
    if (!sent) notify("link.unsent");
    return sent;
  }

  /** However slow the answer, a second tap changes nothing more. @param {wire.AddBot | wire.FreeSeat} message */
  changeSeats(message) {
    this.#awaitingRoster ||= this.request(message);
  }

  /** @param {string} text @param {() => void} unsay */
  say(text, unsay) {
    this.#unsay = unsay;
    if (!this.request({ type: "chat", id: ID.chat, text })) this.#restoreChat();
  }

  /** These wishes outlast a dropped link, and a reload. @param {"wantsRematch" | "leaving"} wish */
  wish(wish) {
    if (!this.place) return;
    this.#setPlace({ ...this.place, [wish]: true });
    this.#sendWishes();
  }

  openReplay() {
    const { state, table = "" } = this;
    this.replay = new ReplayViewer(state?.step ?? 0, (step, seat) =>
      this.#send({ type: "get_position", id: ID.position, table, step, seat }),
    );
  }

  closeReplay() {
    this.replay?.pause();
    this.replay = undefined;
  }

  // Sending.

  /** @param {wire.ClientMessage} message */
  #send(message) {
    return this.link.status === "up" && this.link.send(message);
  }

  #introduce() {
    this.link.cancel("introduce");
    if (this.place) {
      const after = this.state && { after: this.state.step };
      this.link.send({ ...this.place.entry, ...after, id: ID.entry });
    } else if (this.table) {
      this.link.send({ type: "peek", table: this.table, id: ID.look });
    }
  }

  #sendMove() {
    if (this.move) this.#send(this.move);
  }

  #sendWishes() {
    if (this.place?.leaving) this.#send({ type: "leave", id: ID.leave });
    else if (this.place?.wantsRematch) this.#send({ type: "rematch", id: ID.rematch });
  }

  /** @param {Place | null} place */
  #setPlace(place) {
    this.place = place;
    savePlace(this.table, place);
  }

  #saveSeat() {
    if (!this.joined?.token) return;
    const { table, token } = this.joined;
    saveSeat({ ...this.#evidence, table, token, name: this.name, over: !!this.state?.result });
  }

  #restoreChat() {
    this.#unsay?.();
    this.#unsay = undefined;
  }

  #forgetSeat() {
    const entry = this.place?.entry;
    if (entry && "token" in entry && entry.token) forgetSeat(entry.token);
  }

  #forgetTable() {
    this.#setPlace(null);
    this.closeReplay();
    this.joined = this.roster = this.state = this.rematch = this.move = this.choice = undefined;
    this.#evidence = {};
    this.story = new Story();
  }

  // Receiving. Types and fields that are not named here are ignored.

  /** @param {wire.ServerMessage} message */
  #receive(message) {
    switch (message.type) {
      case "hello":
        this.limits = message.limits;
        break;
      case "table_info":
        return this.#onInfo(message);
      case "joined":
        return this.#onJoined(message);
      case "roster":
        return this.#onRoster(message);
      case "state":
        return this.#onState(message);
      case "chat":
        if (message.name === this.name) this.#unsay = undefined;
        return this.chat.add([message]);
      case "chat_history":
        return this.chat.add(message.lines);
      case "rematch":
        return this.#onRematch(message);
      case "rematch_status":
        return this.#onRematchStatus(message);
      case "position":
        return this.#onPosition(message);
      case "replay":
        return this.#observer.download(message.replay);
      case "left":
        return this.#onLeft(message);
      case "error":
        return this.#onError(message);
    }
  }

  /** @param {wire.TableInfo} info */
  #onInfo(info) {
    const first = this.info === undefined;
    const name = this.place?.joinAs;
    this.info = info;
    if (this.place && !name) return;
    this.link.established();
    this.link.later("introduce", REFRESH_MS, () => this.#introduce());
    this.#setPlace(null);
    const seats = seatsAt(info.table);
    if (name) {
      this.join(name);
    } else if (first && seats.length === 1) {
      // A seat that is in use is another tab's, and this one may be a second player.
      const inUse = info.players.some((each) => each.name === seats[0].name && each.connected);
      if (!inUse) this.enter(placeOf(seats[0]));
    } else if (first && !seats.length && info.phase === "over") {
      this.enter(placeOf({ table: info.table }));
    }
  }

  /** @param {wire.Joined} joined */
  #onJoined(joined) {
    const { table, token, commitment } = joined;
    const place = this.place;
    this.link.established();
    this.joined = joined;
    this.#setPlace(null);
    this.table = table;
    this.#setPlace({ ...place, ...placeOf({ table, token }) });
    const saved = seatsAt(table).find((seat) => seat.token === token);
    this.#evidence = { commitment, ...saved, ...this.#evidence };
    this.#sendWishes();
    this.replay?.ask();
  }

  /** @param {wire.Roster} roster */
  #onRoster(roster) {
    const before = this.roster;
    this.roster = roster;
    dismissLasting();
    this.#awaitingRoster = false;
    if (before?.phase === "playing") this.story.noteChanges(before.players, roster.players);
    if (roster.phase === "lobby") this.#prepareLobby();
    else this.#evidence.contributed ??= roster.players.map((player) => player.contributed);
    if (this.state || roster.phase === "lobby") this.#saveSeat();
    if (!before) this.#observer.arrived(this);
  }

  // A table's maker sees the commitment only now. The share goes first: bots may fill the table.
  #prepareLobby() {
    const { commitment } = this.#evidence;
    const me = this.sitter(this.seat);
    if (!me || !this.place) return;
    if (me.contributed) this.#evidence.accepted = true;
    else if (commitment) {
      this.#evidence.share ??= randomHex();
      const randomness = { commitment, value: this.#evidence.share };
      this.#send({ type: "contribute", id: ID.share, randomness });
    }
    for (const level of this.place.bots ?? []) this.#send({ type: "add_bot", level });
    this.#setPlace({ ...this.place, bots: [] });
  }

  /** @param {wire.State} state */
  #onState(state) {
    if (!this.joined) return;
    const { cards } = this.joined;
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
    this.choice = new Choice(state, cards, opened?.combination);
    if (reading && !state.result) this.choice.touch(reading);
    if (!before || state.result) this.#saveSeat();
    if (state.result) {
      const { deal } = state.result;
      checkDeal(deal, cards, this.story.events, this.#evidence, state.seat).then((verdict) => {
        this.verdict = verdict;
        redraw();
      });
      if (!before && state.seat === null) this.openReplay();
    }
    this.#observer.advanced(this, state.step === (before?.step ?? -1) + 1 ? state.events : []);
  }

  /** @param {wire.Position} position */
  #onPosition(position) {
    const forward = position.step - 1 === this.replay?.position?.step;
    this.replay?.receive(position);
    if (forward) this.#observer.advanced(this, position.events);
  }

  /** @param {wire.Rematch} rematch */
  #onRematch({ table }) {
    if (!this.place?.wantsRematch) return;
    this.#setPlace({ ...this.place, wantsRematch: false });
    const [seat] = seatsAt(table).filter(({ name }) => name === this.name);
    const look = /** @type {const} */ ({ type: "peek", table });
    this.#observer.follow(table, seat ? placeOf(seat) : { entry: look, joinAs: this.name });
  }

  /** @param {wire.RematchStatus} status */
  #onRematchStatus(status) {
    const justStarted = status.status === "started" && this.rematch?.status !== "started";
    this.rematch = status;
    if (justStarted && status.table && this.seat === null && !this.replay) {
      this.#observer.follow(status.table, placeOf({ table: status.table }));
    }
  }

  /** @param {{ reason: string }} left */
  #onLeft({ reason }) {
    this.#forgetSeat();
    this.#forgetTable();
    if (reason === "left") return location.assign(pathTo());
    notify(reason === "expired" ? "left.expired" : "left.freed", Infinity);
    this.info = null;
    if (reason !== "expired") this.#introduce();
  }

  /** @param {wire.Error} error */
  #onError(error) {
    const { id, code, retry_after_ms: wait } = error;
    const entering = id === ID.entry || id === ID.look;
    const aboutMove = this.move !== undefined && id === this.move.step;
    this.#awaitingRoster = false;
    /** @type {Record<number, () => void>} */
    const repeats = {
      [ID.entry]: () => this.#introduce(),
      [ID.look]: () => this.#introduce(),
      [ID.share]: () => this.roster?.phase === "lobby" && this.#prepareLobby(),
      [ID.position]: () => this.replay?.ask(),
      [ID.leave]: () => this.#sendWishes(),
    };
    const repeat = aboutMove ? () => this.#sendMove() : repeats[id ?? Number.NaN];
    // A table that appeared minutes later would be a surprise. All else is worth waiting for.
    if (repeat && wait !== undefined && (this.table || wait <= 10_000)) {
      this.link.later(entering ? "introduce" : `repeat ${id}`, wait, repeat);
      if (wait > 500) notify("notice.busy", wait);
      return;
    }
    if (aboutMove) this.move = undefined;
    if (id === ID.chat) this.#restoreChat();
    if (id === ID.position) this.closeReplay();
    if (this.place && (id === ID.rematch || id === ID.leave)) {
      this.#setPlace({ ...this.place, wantsRematch: false, leaving: false });
    }
    if (entering) this.#turnedAway(error);
    else if (id !== ID.share && code !== "already_applied") notifyRefusal(error);
  }

  /** @param {wire.Error} error */
  #turnedAway(error) {
    const gone = error.code === "no_such_table";
    const resuming = this.place?.entry.type === "resume";
    // If a `leave` went through and only its answer was lost, the token is dead.
    if (this.place?.leaving && error.code === "bad_token") return this.#onLeft({ reason: "left" });
    if (resuming && !gone && error.code !== "bad_token") {
      notifyRefusal(error, Infinity); // A table that is out of order may be mended.
      return this.link.later("introduce", 2 * REFRESH_MS, () => this.#introduce());
    }
    this.link.established();
    notifyRefusal(error, resuming || gone ? Infinity : undefined);
    // Another server may be at this address for now, so a missing table's seat stays listed.
    if (!(gone && resuming)) this.#forgetSeat();
    this.#forgetTable();
    if (gone || error.id === ID.look) this.info = null;
    else this.#introduce();
  }
}
