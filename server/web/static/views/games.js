// My games, on the front page: the few that matter most, and a dialog with them all and the record.

import { pathTo } from "../address.js";
import { forgetSeat, playerKey, savePlace, seatsAt } from "../storage.js";
import { html, nothing } from "../vendor/lit-html.js";
import { joined, person, say, series, term, text } from "../words.js";
import { icon } from "./art.js";
import { tag } from "./company.js";
import { button } from "./controls.js";
import { askFirst, closeDialog, openDialog } from "./modal.js";
import { deckName } from "./terms.js";

/** @import { MyGame, TableInfo } from "ladri" */
/** @import { Directory } from "../directory.js" */
/** @import { SavedSeat } from "../storage.js" */
/** @typedef {import("../door.js").Observer["follow"]} Go */

/**
 * A game in the list. One of `Directory.looseSeats` has a `token`, and lacks the optional facts.
 * @typedef {Pick<MyGame, "table" | "phase" | "seat" | "standing" | "names" | "bots"> & Partial<MyGame> & { token?: string }} Row
 */

// More rows would push New game off a phone's screen.
const SHOWN = 3;
const UNITS = /** @type {const} */ ([
  ["days", 86_400],
  ["hours", 3600],
  ["minutes", 60],
]);

/** Undefined for a newcomer. @param {Directory} directory @param {Go} go */
export function myGames(directory, go) {
  const rows = rowsOf(directory);
  if (!rows.length) return undefined;
  const list = (/** @type {Row[]} */ some) =>
    html`<ul class="games saved">${some.map((row) => item(row, directory, go))}</ul>`;
  const showAll = () =>
    openDialog("games.title", () => [list(rowsOf(directory)), record(directory)]);
  // Games against bots are always at one's own turn, and must not hide an invitation.
  const invitation = rows.slice(SHOWN).find((row) => row.standing === "invited");
  const shown = invitation ? [...rows.slice(0, SHOWN - 1), invitation] : rows.slice(0, SHOWN);
  const due = rows.filter((row) => row.your_turn && !shown.includes(row)).length;
  const all = html`<button type="button" class="button" @click=${showAll}>
    ${say(rows.length > SHOWN ? "front.all_games" : "games.record", { n: rows.length })}
    ${due ? tag(`+${due}`, true) : nothing}</button>`;
  return html`<section class="sheet mine">
    <div class="heading"><h2 class="display">${say("games.title")}</h2>
      ${rows.length > SHOWN || directory.rivals.length ? all : nothing}</div>
    ${list(shown)}</section>`;
}

/** @param {Directory} directory @returns {Row[]} */
function rowsOf({ games = [], looseSeats }) {
  const loose = looseSeats.flatMap(({ seat, info }) =>
    info === undefined ? [] : looseRow(seat, info),
  );
  const rank = (/** @type {Row} */ row) => (row.your_turn ? 0 : isOpen(row) ? 1 : 2);
  return [...games, ...loose].sort((one, other) => rank(one) - rank(other));
}

/** @param {SavedSeat} saved @param {TableInfo | null} info @returns {Row} */
function looseRow({ table, token, name = "" }, info) {
  const row = { table, token, standing: "seated", replay: true };
  if (!info) return { ...row, phase: "gone", seat: 0, names: [name], bots: [null] };
  const { players, phase, deck, game, to_act } = info;
  const names = players.map((player) => player.name);
  const seat = names.indexOf(name);
  const bots = players.map((player) => player.bot);
  return { ...row, phase, deck, game, names, seat, bots, to_act, your_turn: to_act === seat };
}

/** Whether there is more for us to do there. @param {Row} row */
const isOpen = ({ phase, standing }) =>
  ["lobby", "playing"].includes(phase) && ["seated", "invited"].includes(standing);

/** @param {Row} row @param {Directory} directory @param {Go} go */
function item(row, directory, go) {
  const { table, token, game = 1, age_seconds: age, names, seat } = row;
  const facts = [
    token && say("front.as", { name: person(names[seat]) }),
    row.deck && deckName(row.deck),
    game > 1 && say("games.number", { n: game }),
    age !== undefined &&
      (age < 60 ? say("time.just_now") : say("time.ago", { time: roughly(age) })),
  ];
  const content = html`<span class="rivals">${title(row)}</span><small>${standing(row)}</small>
    <small><span>${joined(facts.filter(Boolean), " · ")}</span></small>`;
  const choose = () =>
    savePlace(table, { entry: { type: "peek", table }, joinAs: token && names[seat] });
  return html`<li>${
    row.phase === "over" && !row.replay
      ? html`<div>${content}</div>`
      : html`<a href=${pathTo(table)} @click=${choose}>${content}</a>`
  }${action(row, directory, go)}</li>`;
}

/** In the largest unit that fits. @param {number} seconds */
function roughly(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? UNITS[2];
  return text(`time.${unit}`, { n: Math.max(1, Math.round(seconds / size)) });
}

/** Bots go by their number and level, since their names say nothing. @param {Row} row */
function title({ names, bots, seat, table, phase }) {
  const people = names.filter((_, at) => at !== seat && !bots[at]).map(person);
  const levels = bots.filter((_, at) => at !== seat).filter((level) => level !== null);
  const rivals = [...new Set(levels)].map((level) =>
    say("front.bots_of", {
      n: levels.filter((each) => each === level).length,
      level: term("level", level),
    }),
  );
  if (people.length || rivals.length)
    return say("games.versus", { names: series([...people, ...rivals]) });
  return phase === "gone" ? table : say("games.alone");
}

/** @param {Row} row */
function standing(row) {
  const { phase, seat, names, result, to_act, clock_ms, invited = [], declined = [] } = row;
  const some = (/** @type {string} */ key, /** @type {string[]} */ people) =>
    people.length
      ? html`<span>${say(key, { n: people.length, names: series(people.map(person)) })}</span>`
      : nothing;
  const scores = result?.scores.map((score, at) => (at === seat ? html`<b>${score}</b>` : score));
  const tally = scores
    ? html`<span>${joined([scores[seat], ...scores.toSpliced(seat, 1)], " – ")}</span>`
    : nothing;
  if (row.standing !== "seated") return [tag(say(`games.${row.standing}`), isOpen(row)), tally];
  if (phase === "gone") return tag(say("front.gone"));
  if (phase === "lobby") {
    return [
      tag(say("games.unstarted")),
      some("games.awaited", invited),
      some("rematch.declined", declined),
    ];
  }
  if (typeof to_act === "number") {
    const left = clock_ms ? say("time.left", { time: roughly(clock_ms / 1000) }) : nothing;
    const key = row.your_turn ? "board.your_turn" : "board.their_turn";
    return [tag(say(key, { name: person(names[to_act]) }), row.your_turn), left];
  }
  if (!result) return tag(say("front.finished"));
  if (!result.winners.includes(seat)) return [tag(say("games.lost")), tally];
  return [tag([icon("cup"), say(result.winners.length > 1 ? "games.shared" : "games.won")]), tally];
}

/** The buttons beside a game: accept, decline, leave, forget or play again. @param {Row} row @param {Directory} directory @param {Go} go */
function action(row, directory, go) {
  const { table, token, names, seat } = row;
  const { link } = directory;
  const key = playerKey();
  /** @param {string} label @param {() => unknown} press */
  const cross = (label, press) =>
    html`<button type="button" class="round" aria-label=${text(label, { table })}
      title=${text(label, { table })} @click=${press}>${icon("close")}</button>`;
  const decline = async () => {
    closeDialog();
    if (await link.ask({ type: "decline", table, key })) directory.refresh();
  };
  const leave = async () => {
    const resumed = await link.ask({ type: "resume", table, ...(token ? { token } : { key }) });
    if (!resumed || !(await link.ask({ type: "leave" }))) return;
    for (const each of seatsAt(table)) if (each.name === names[seat]) forgetSeat(each.token);
    directory.refresh();
  };
  const sitAt = (/** @type {string} */ table) => {
    closeDialog();
    go(table, { entry: { type: "peek", table }, joinAs: names[seat] });
  };
  const again = async () => {
    closeDialog();
    const next = await link.ask({ type: "rematch", table, key });
    if (next?.type === "rematch") sitAt(next.table);
  };
  if (row.standing === "invited") {
    return [button("front.accept", () => sitAt(table), "main"), cross("door.decline", decline)];
  }
  if (isOpen(row)) {
    const warning = html`<b>${title(row)}.</b> ${say("menu.leave_sure")}`;
    return cross("front.leave_table", () =>
      askFirst("menu.leave", warning, "menu.leave_yes", leave),
    );
  }
  if (token) {
    const forget = () => forgetSeat(token);
    const ask = () =>
      askFirst("front.forget", say("front.forget_sure", { table }), "front.forget", forget);
    return cross("front.forget_table", row.phase === "gone" ? ask : forget);
  }
  return row.phase === "over" ? button("front.again", again) : nothing;
}

/** @param {Directory} directory */
function record({ rivals }) {
  if (!rivals.length) return nothing;
  return html`<h3>${say("games.record")}</h3><ul class="record">${rivals.map(
    ({ name, games: n, won, lost }) =>
      html`<li><span class="name">${person(name)}</span><span>${say("games.rival", { n, won, lost })}</span></li>`,
  )}</ul>`;
}
