// A game's events, grouped as a person would tell them: a paragraph for each turn.

/** @import { Event, Sitter } from "ladri" */

/**
 * A turn's events, or a note about the company.
 * @typedef {{ events: Event[], note?: { key: string, name: string } }} Paragraph
 */

const IN_THEFT = ["stole", "trap_sprung", "theft_ended"];
/** A step that begins with one of these goes on with the turn before it. */
const AFTER_GUESS = [...IN_THEFT, "rekeyed", "you_rekeyed"];
/** These are nobody's turn, though they may come in the same step as one. */
const ASIDES = ["turn_lost", "last_turns", "resigned"];
/** Moves with no outcome that the player who made them needs to read. */
const ROUTINE = ["took", "you_upgraded", "trained", "sold", "you_stashed", "passed"];

/** @param {Event} event @returns {event is import("ladri").TimedOut | import("ladri").StoodIn} */
export const marksBotMove = (event) => event.kind === "timed_out" || event.kind === "stood_in";

/** @param {Event} event */
export const seatOf = (event) => ("seat" in event ? event.seat : undefined);

export class Story {
  /** @type {Event[]} */
  events = [];
  /** @type {Paragraph[]} */
  paragraphs = [];

  /** @param {Event[]} events */
  add(events) {
    for (const [index, event] of events.entries()) {
      const move = marksBotMove(event) ? events[index + 1] : event;
      const opensStep = event.step !== events[index - 1]?.step;
      const last = this.paragraphs.at(-1);
      const apart = ASIDES.includes(event.kind) || (opensStep && !AFTER_GUESS.includes(move?.kind));
      if (apart || !last || last.note) this.paragraphs.push({ events: [event] });
      else last.events.push(event);
      this.events.push(event);
    }
  }

  /** The latest theft's events, from the guess or Equipment that began it, without the rekey. */
  get theft() {
    const end = this.events.findLastIndex(({ kind }) => IN_THEFT.includes(kind)) + 1;
    const events = this.events.slice(0, end);
    return events.slice(events.findLastIndex((e) => e.kind === "safe_opened" || e.kind === "used"));
  }

  /** Adds a note when someone leaves, is stood in for or is back: no event tells of that. @param {Sitter[]} before @param {Sitter[]} now */
  noteChanges(before, now) {
    for (const { seat, name, left, stand_in, resigned } of now) {
      const was = before[seat];
      const note = (/** @type {string} */ key) =>
        this.paragraphs.push({ events: [], note: { key: `company.${key}`, name } });
      if (resigned) continue;
      if (left && !was.left) note("abandoned");
      else if (stand_in !== was.stand_in) note(stand_in ? "stood_in" : "back");
    }
  }

  /**
   * All that came after the reader's own last turn, and that turn if it had an outcome to read.
   * Neither a bot's move for them nor a rekey counts as their turn: they have not caught up.
   * @param {number | null} reader null for someone who takes no turns @param {number} seats
   */
  news(reader, seats) {
    if (reader === null) return this.paragraphs.slice(-seats);
    const isTurn = (/** @type {Event} */ event) =>
      !marksBotMove(event) && ![...ASIDES, ...AFTER_GUESS].includes(event.kind);
    const at = this.paragraphs.findLastIndex(
      ({ events: [first] }) => first && seatOf(first) === reader && isTurn(first),
    );
    if (at < 0) return this.paragraphs;
    const routine = ROUTINE.includes(this.paragraphs[at].events[0].kind);
    return this.paragraphs.slice(routine ? at + 1 : at);
  }
}

/**
 * `loss` if the reader lost a card, and `yours` if it touched them in another way.
 * @param {Paragraph} paragraph @param {number | null} reader
 */
export function concern({ events }, reader) {
  const against = events.filter(
    (event) => "owner" in event && event.owner === reader && event.seat !== reader,
  );
  if (against.some((e) => e.kind === "stole" || (e.kind === "picked" && e.card))) return "loss";
  const missed = events.some(
    (event) => (marksBotMove(event) || event.kind === "turn_lost") && event.seat === reader,
  );
  return against.length || missed ? "yours" : undefined;
}
