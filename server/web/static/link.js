// A WebSocket that notices when it has died and comes back, and that matches answers to requests.

import { notify, notifyRefusal } from "./notices.js";
import { redraw } from "./screen.js";
import { language } from "./words.js";

/** @import * as wire from "ladri" */
/** @typedef {(error: wire.Error) => void} Refused */
/** @typedef {{ type: string, resolve: (answer?: wire.ServerMessage) => void }} Request */

const REPLACED = 4000;
const IDLE = 4001;
const PING_MS = 10_000;
const ANSWER_MS = 8000;
const LONGEST_WAIT_MS = 30_000;
const MOST_UNANSWERED = 100;

/** The messages that answer each thing that a person may ask. Any other is answered by `done`. @type {Record<string, string[]>} */
const ANSWERS = {
  add_bot: ["roster"],
  chat: ["chat"],
  end_game: ["roster", "state"],
  free_seat: ["roster"],
  get_replay: ["replay"],
  leave: ["left"],
  list_tables: ["tables"],
  rematch: ["rematch"],
  resign: ["state"],
  resume: ["joined"],
  stand_in: ["roster", "state"],
  start: ["roster", "state"],
};

export class Link {
  /** @type {"opening" | "up" | "down" | "replaced"} */
  status = "opening";
  /** How many attempts in a row have failed. */
  failures = 0;
  /** @type {wire.Hello | undefined} */
  hello;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<string, number>} */
  #timers = new Map();
  /** The function to call if a message is refused, by the message's id. @type {Map<number, Refused>} */
  #refusals = new Map();
  /** What a person has asked and the server has yet to answer, the oldest first. @type {Set<Request>} */
  #requests = new Set();
  #lastId = 0;
  #onEstablished = () => {};
  /** Settles when the link is first up. @type {Promise<void>} */
  ready = new Promise((resolve) => {
    this.#onEstablished = resolve;
  });
  #closing = new AbortController();
  #client;

  /**
   * @param {object} client
   * @param {() => string} client.path
   * @param {() => void} client.opened
   * @param {(message: wire.ServerMessage) => void} client.received anything but an error
   * @param {() => void} [client.dropped]
   */
  constructor(client) {
    this.#client = client;
    const { signal } = this.#closing;
    document.addEventListener("visibilitychange", () => this.#checkSocket(), { signal });
    window.addEventListener("online", () => this.#checkSocket(), { signal });
    // Messages that queued up while a tab was frozen are stale, so it resumes on a new socket.
    document.addEventListener("resume", () => this.status === "replaced" || this.connect(), {
      signal,
    });
    this.connect();
  }

  connect() {
    this.#hangUp();
    if (this.status !== "down") this.status = "opening";
    const url = location.origin.replace("http", "ws") + this.#client.path();
    this.#socket = new WebSocket(url, "ladri.v1.json");
    this.later("silence", ANSWER_MS, () => this.#dropped());
    this.#socket.onclose = ({ code }) => this.#dropped(code);
    this.#socket.onmessage = ({ data }) => {
      this.cancel("silence");
      this.later("ping", PING_MS, () => this.#write({ type: "ping" }));
      this.#receive(JSON.parse(data));
      redraw();
    };
  }

  /** Called once the first request is answered, since a failing server may still accept a socket. */
  established() {
    this.status = "up";
    this.failures = 0;
    this.#onEstablished();
  }

  /**
   * Sends a message, and again if the server asks for a short wait. False if there is no socket.
   * @param {wire.ClientMessage} message
   * @param {Refused} [refused] hears of any other error
   * @param {string} [purpose] it replaces a message with the same purpose that waits to be repeated
   */
  send(message, refused = notifyRefusal, purpose = message.type) {
    const timer = `repeat ${purpose}`;
    this.cancel(timer);
    return this.#sendWithId(message, (error) => {
      const { code, retry_after_ms: wait = Infinity } = error;
      const busy = code === "unavailable" || code === "rate_limited";
      if (!busy || wait > LONGEST_WAIT_MS) return refused(error);
      this.later(timer, wait, () => this.send(message, refused, purpose));
      if (wait > 500) notify("notice.busy", wait);
    });
  }

  /**
   * Sends what a person has asked for, and gives its answer; or tells them why not, and gives
   * nothing. It is never queued while the link is down, since sending it later would surprise them.
   * @param {wire.ClientMessage} message @param {Refused} [refused]
   * @returns {Promise<wire.ServerMessage | undefined>}
   */
  ask(message, refused = notifyRefusal) {
    return new Promise((resolve) => {
      const request = { type: message.type, resolve };
      /** @type {Refused} */
      const onError = (error) => {
        this.#settle(request);
        refused(error);
      };
      if (this.status === "up" && this.#sendWithId(message, onError)) {
        this.#requests.add(request);
      } else {
        notify(this.status === "replaced" ? "notice.play_here_first" : "link.unsent");
        resolve(undefined);
      }
    });
  }

  /** @param {wire.ClientMessage["type"]} type */
  awaits(type) {
    return [...this.#requests].some((request) => request.type === type);
  }

  /** Sets a timer, which is cancelled if this socket closes. @param {string} name @param {number} ms @param {() => void} task */
  later(name, ms, task) {
    this.cancel(name);
    this.#timers.set(name, setTimeout(task, ms));
  }

  /** @param {string} name */
  cancel(name) {
    clearTimeout(this.#timers.get(name));
    this.#timers.delete(name);
  }

  close() {
    this.#closing.abort();
    this.#hangUp();
  }

  /** @param {Request} request @param {wire.ServerMessage} [answer] */
  #settle(request, answer) {
    this.#requests.delete(request);
    request.resolve(answer);
  }

  /** @param {wire.ClientMessage} message @param {Refused} refused */
  #sendWithId(message, refused) {
    const id = ++this.#lastId;
    this.#refusals.set(id, refused).delete(id - MOST_UNANSWERED);
    return this.#write({ ...message, id, language });
  }

  /** The server answers every message, so silence after one means a dead link. @param {wire.ClientMessage} message */
  #write(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    if (!this.#timers.has("silence")) this.later("silence", ANSWER_MS, () => this.#dropped());
    return true;
  }

  /** @param {wire.ServerMessage} message */
  #receive(message) {
    if (message.type === "hello") {
      this.hello = message;
      if (message.features.includes("list_games")) this.#client.opened();
      else notify("link.old_server", Infinity);
    } else if (message.type === "error") {
      this.#refusals.get(message.id ?? 0)?.(message);
    } else {
      this.#client.received(message);
      const answered = [...this.#requests].find(({ type }) =>
        message.type === "done" ? message.request === type : ANSWERS[type]?.includes(message.type),
      );
      if (answered) this.#settle(answered, message);
    }
  }

  // A silent link may take minutes to report that it has closed, so we stop listening at once.
  #hangUp() {
    for (const name of this.#timers.keys()) this.cancel(name);
    for (const request of this.#requests) this.#settle(request);
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
    this.#client.dropped?.();
  }

  /** @param {number} [code] */
  #dropped(code) {
    if (this.#requests.size) notify("link.unanswered");
    this.#hangUp();
    if (code === REPLACED) {
      this.status = "replaced"; // We do not retry: two tabs would keep taking the seat in turn.
    } else if (code === IDLE) {
      this.status = "opening";
      if (!document.hidden) this.later("dial", 1000, () => this.connect());
    } else {
      this.status = "down";
      // The pause is partly random, so that not all clients return at once after a restart.
      const pause = Math.min(250 * 2 ** this.failures++, 8000) * (0.5 + Math.random() / 2);
      this.later("dial", pause, () => this.connect());
    }
    redraw();
  }

  #checkSocket() {
    if (document.hidden || this.status === "replaced") return;
    if (this.#socket) this.#write({ type: "ping" });
    else this.connect();
  }
}
