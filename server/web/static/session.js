// One tab's stay at one table: who is there, what they say, and whether they play again.

import { ChatLog } from "./chat.js";
import { randomHex } from "./deal.js";
import { Game } from "./game.js";
import { dismiss, dismissLasting, notify } from "./notices.js";
import { saveSeat, seatsAt } from "./storage.js";

/** @import * as wire from "ladri" */
/** @import { Refused } from "./link.js" */

export class Session {
  /** @type {wire.Roster | undefined} */
  roster;
  /** @type {wire.RematchStatus | undefined} */
  rematch;
  /** @type {import("./storage.js").Evidence} */
  evidence;
  game = new Game(this);
  chat = new ChatLog();
  /** For each name, how often a new link had been made for its seat when we last looked. @type {Record<string, number> | undefined} */
  #relinks;
  #door;

  /** @param {import("./door.js").Door} door @param {wire.Joined} joined */
  constructor(door, joined) {
    this.#door = door;
    this.link = door.link;
    this.joined = joined;
    this.table = joined.table;
    const saved = seatsAt(joined.table).find((seat) => seat.token === joined.token);
    this.#relinks = saved?.relinks;
    this.evidence = { commitment: joined.commitment, ...saved };
  }

  /** We prefer the state's seat, since seats may be renumbered when the game starts. */
  get seat() {
    return (this.game.state ?? this.joined).seat;
  }

  get name() {
    return this.sitter(this.seat)?.name;
  }

  get limits() {
    return this.link.hello?.limits;
  }

  /** @param {number | null} seat */
  sitter(seat) {
    return this.roster?.players.find((player) => player.seat === seat);
  }

  /** False if we are not at the table just now. @param {wire.ClientMessage} message @param {Refused} [refused] */
  send(message, refused) {
    return this.link.status === "up" && this.link.send(message, refused);
  }

  /** Sends what a person has asked for, or tells them why not. @param {wire.ClientMessage} message */
  request(message) {
    dismiss();
    return this.link.ask(message);
  }

  /** Ignores a second tap while the first is unanswered. @param {wire.AddBot | wire.FreeSeat} message */
  changeSeats(message) {
    if (!this.link.awaits(message.type)) this.request(message);
  }

  /** @param {string} text @param {() => void} restore puts the line back in the input, if it does not arrive */
  async say(text, restore) {
    if (!(await this.request({ type: "chat", text }))) restore();
  }

  async askRematch() {
    const answer = await this.request({ type: "rematch" });
    if (answer?.type === "rematch") this.follow(answer.table);
  }

  /** Goes on with the same company at another table. @param {string} table */
  follow(table) {
    const lastToken = this.joined.token ?? undefined;
    this.#door.follow(table, { entry: { type: "peek", table }, joinAs: this.name, lastToken });
  }

  /** A spectator goes back to the invitation, to take a seat. */
  stopWatching() {
    this.#door.stepOut();
  }

  /** @param {wire.ServerMessage} message */
  receive(message) {
    switch (message.type) {
      case "joined":
        this.joined = message;
        return this.game.resumed();
      case "roster":
        return this.#onRoster(message);
      case "state":
        return this.#onState(message);
      case "position":
        return this.game.onPosition(message);
      case "chat":
        return this.chat.add([message]);
      case "chat_history":
        return this.chat.add(message.lines);
      case "rematch_status":
        return this.#onRematchStatus(message);
      case "replay":
        return download(message.replay);
    }
  }

  /** @param {wire.Roster} roster */
  #onRoster(roster) {
    const before = this.roster;
    this.roster = roster;
    dismissLasting();
    this.game.onRoster(roster, before);
    this.#tellOfNewLinks(roster);
    if (roster.phase === "lobby") this.#contribute();
    else this.#noteStart(roster);
    if (this.game.state || roster.phase === "lobby") this.#saveSeat();
  }

  /** @param {wire.State} state */
  #onState(state) {
    const first = !this.game.state;
    this.game.onState(state);
    if (first || state.result) this.#saveSeat();
  }

  /** @param {wire.RematchStatus} status */
  #onRematchStatus(status) {
    const justStarted = status.status === "started" && this.rematch?.status !== "started";
    this.rematch = status;
    if (justStarted && status.table && this.seat === null && !this.game.replay) {
      this.follow(status.table);
    }
  }

  /** @param {wire.Roster} roster */
  #tellOfNewLinks({ players }) {
    const before = this.#relinks;
    const relinked = players.filter((each) => each.relinked);
    this.#relinks = Object.fromEntries(relinked.map((each) => [each.name, each.relinked ?? 0]));
    for (const { name, relinked: count } of relinked) {
      if (before && before[name] !== count) notify("company.relinked", undefined, { name });
    }
  }

  // A guest's share in the shuffle goes with the join. A table's maker sees the commitment only now.
  #contribute() {
    const { evidence } = this;
    const me = this.sitter(this.seat);
    if (me?.contributed) evidence.accepted = true;
    else if (me && evidence.commitment) {
      evidence.share ??= randomHex();
      const randomness = { commitment: evidence.commitment, value: evidence.share };
      this.send({ type: "contribute", randomness }, () => {}); // The game may just have begun.
    }
  }

  /** Notes who added to the shuffle and who is first. Seat numbers are final only at the start. @param {wire.Roster} roster */
  #noteStart({ players, first }) {
    this.evidence.contributed ??= players.map((player) => player.contributed);
    this.evidence.first ??= first;
  }

  #saveSeat() {
    const { table, token } = this.joined;
    const over = Boolean(this.game.state?.result);
    const facts = { name: this.name, over, missing: undefined, relinks: this.#relinks };
    if (token) saveSeat({ ...this.evidence, table, token, ...facts });
  }
}

/** @param {wire.Replay} replay */
function download(replay) {
  const file = new Blob([JSON.stringify(replay)], { type: "application/json" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = `ladri-${replay.table}.json`;
  link.click();
}
