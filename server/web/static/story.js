// A game's events, grouped as a person would tell them: a paragraph for each turn.

/** @import { Event, Sitter } from "ladri" */

/**
 * A turn's events, or a note about the company.
 * @typedef {{ events: Event[], note?: { key: string, name: string } }} Paragraph
 */

const IN_THEFT = ["stole", "trap_sprung", "theft_ended", "rekeyed", "you_rekeyed"];
const ROUTINE = ["took", "you_upgraded", "trained", "sold", "you_stashed", "passed"];

/** @param {Event} event @returns {event is import("ladri").TimedOut | import("ladri").StoodIn} */
export const marksBotMove = (event) => event.kind === "timed_out" || event.kind === "stood_in";

/** @param {Event} event */
export const seatOf = (event) => ("seat" in event ? event.seat : undefined);

export class Story {
  /** @type {Paragraph[]} */
  paragraphs = [];

  get events() {
    return this.paragraphs.flatMap((paragraph) => paragraph.events);
  }

  /** The latest turn. */
  get latest() {
    return this.paragraphs.findLast((paragraph) => !paragraph.note)?.events ?? [];
  }

  /** @param {Event[]} events */
  add(events) {
    for (const number of new Set(events.map((event) => event.step))) {
      const step = events.filter((event) => event.step === number);
      const move = step.find((event) => !marksBotMove(event));
      if (move && IN_THEFT.includes(move.kind) && this.latest.length) this.latest.push(...step);
      else this.paragraphs.push({ events: step });
    }
  }

  /** Tell who has left, and for whom a bot has begun or ceased to play. @param {Sitter[]} before @param {Sitter[]} now */
  noteChanges(before, now) {
    for (const { seat, name, left, stand_in } of now) {
      const note = (/** @type {string} */ key) =>
        this.paragraphs.push({ events: [], note: { key, name } });
      if (left && !before[seat].left) note("company.abandoned");
      else if (stand_in !== before[seat].stand_in)
        note(`company.${stand_in ? "stood_in" : "back"}`);
    }
  }

  /**
   * All that came after the reader's own last turn, and that turn if it had an outcome to read.
   * Neither a bot's move for them nor a rekey counts as their turn: they have not caught up.
   * @param {number | null} reader @param {number} seats
   */
  news(reader, seats) {
    if (reader === null) return this.paragraphs.slice(-seats);
    const at = this.paragraphs.findLastIndex(
      ({ events: [first] }) => first && seatOf(first) === reader && !marksBotMove(first),
    );
    if (at < 0) return this.paragraphs;
    const routine = ROUTINE.includes(this.paragraphs[at].events[0].kind);
    return this.paragraphs.slice(routine ? at + 1 : at);
  }
}

/** 2 if the reader lost a card, 1 if it touched them at all. @param {Paragraph} paragraph @param {number | null} reader */
export function concern({ events }, reader) {
  const against = events.filter(
    (event) => "owner" in event && event.owner === reader && event.seat !== reader,
  );
  if (against.some(({ kind }) => kind === "stole" || kind === "picked")) return 2;
  const missed = events.some(
    (event) => (marksBotMove(event) || event.kind === "turn_lost") && event.seat === reader,
  );
  return against.length || missed ? 1 : 0;
}

/** The cards turned up, if these events are a theft. @param {Event[]} events */
export const turnedInTheft = (events) =>
  events.filter((event) => event.kind === "stole" || event.kind === "trap_sprung");
