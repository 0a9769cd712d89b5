// The frame that a lobby, a game, its end and its replay all share.

import { pathTo } from "../address.js";
import { html, nothing } from "../vendor/lit-html.js";
import { say, text } from "../words.js";
import { icon } from "./art.js";
import { board } from "./board.js";
import { dialogButtons } from "./dialogs.js";
import { dock } from "./dock.js";
import { ending, endingDock } from "./ending.js";
import { lobby, lobbyDock } from "./lobby.js";
import { cancel } from "./prompt.js";
import { replayDock } from "./replay.js";
import { sceneOf } from "./scene.js";
import { chatPreview, closePanel, openPanel, panelButtons, talk } from "./talk.js";
import { theftScene } from "./theft.js";

/** @import { Session } from "../session.js" */

/** @param {Session} session */
export function tablePage(session) {
  const scene = sceneOf(session);
  const [stage, main, side] = parts(scene, session);
  const facts = [
    scene ? say("board.round", { round: scene.view.round }) : session.table,
    session.seat === null && !session.game.replay
      ? html` <span role="img" aria-label=${text("tag.watching")} title=${text("tag.watching")}>${icon("eye")}</span>`
      : nothing,
  ];
  // Esc undoes one thing: it leaves the chat or the moves, or else deselects the touched thing.
  const back = (/** @type {KeyboardEvent} */ event) =>
    event.key === "Escape" && !closePanel(event) && scene && cancel(scene.choice);
  return html`<div class="table" data-stage=${stage} data-panel=${openPanel(session) ?? nothing} @keydown=${back}>
    <header class="bar">
      <h1><a class="display" href=${pathTo()}>ladri</a></h1><p>${facts}</p>
      ${panelButtons(session)}${dialogButtons(session)}
    </header>
    <main class="board">${main}<span id="playable" hidden>${say("piece.playable")}</span></main>
    ${talk(scene, session)}
    <section class="dock" aria-label=${text("turn.title")}>${chatPreview(session)}${side}</section>
  </div>`;
}

/** @param {import("./scene.js").Scene | undefined} scene @param {Session} session */
function parts(scene, session) {
  const { roster, game } = session;
  const { state, replay } = game;
  if (!scene) {
    return roster?.phase === "lobby"
      ? ["lobby", lobby(session, roster), lobbyDock(session, roster)]
      : ["dealing"];
  }
  if (replay) return ["replay", board(scene, undefined), replayDock(scene, session, replay)];
  const table = () => board(scene, theftScene(scene, game));
  if (!state?.result) return ["game", table(), dock(scene, session)];
  const side = endingDock(scene, session, state.result);
  if (game.pacing.lastMove) return ["game", table(), side];
  return ["over", ending(scene, session, state.result), side];
}
