// What the front page lists: the public tables, and how each saved game stands.

import { pathTo } from "./address.js";
import { Link } from "./link.js";
import { savedSeats } from "./storage.js";

/** @import { Listing, ServerMessage, TableInfo } from "ladri" */

const REFRESH_MS = 5000;
// A table that is gone counts as a wrong guess at a code, and an address has few of those.
const MOST_PEEKS = 20;

export class Directory {
  /** @type {Listing[]} */
  tables = [];
  /** Null for a table that this server does not have. @type {Map<string, TableInfo | null>} */
  saved = new Map();
  #codes = [...new Set(savedSeats().map((seat) => seat.table))].slice(0, MOST_PEEKS);

  link = new Link({
    path: pathTo,
    opened: () => this.#ask(),
    received: (message) => this.#receive(message),
  });

  #ask() {
    this.link.later("refresh", REFRESH_MS, () => this.#ask());
    if (document.hidden && this.link.status === "up") return;
    this.link.send({ type: "list_tables" });
    for (const table of this.#codes) {
      const info = this.saved.get(table);
      if (info !== null && info?.phase !== "over")
        this.link.send({ type: "peek", table }, () => this.saved.set(table, null));
    }
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    if (message.type === "tables") {
      this.link.established();
      this.tables = message.tables;
    } else if (message.type === "table_info") {
      this.saved.set(message.table, message);
    }
  }
}
