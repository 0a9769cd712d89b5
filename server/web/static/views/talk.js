// The moves so far, and the chat. On a wide screen one is always open; otherwise it covers the board.

import { isMuted, toggleMute } from "../chat.js";
import { find, focus, redraw, submitted } from "../screen.js";
import { html, nothing } from "../vendor/lit-html.js";
import { person, say, text } from "../words.js";
import { icon } from "./art.js";
import { recent } from "./news.js";
import { sentence, tell } from "./sentences.js";

/** @import { Session } from "../session.js" */
/** @import { Scene } from "./scene.js" */

const wide = matchMedia("(min-width: 60rem) and (min-height: 32rem) and (orientation: landscape)"); // as in viewports.css
wide.addEventListener("change", () => redraw());

/** @type {"log" | "chat" | null} */
let chosen = null;
/** The feed that has been scrolled away from its newest line. @type {HTMLElement | null} */
let scrolledBack = null;

/** @param {Session} session */
export const openPanel = ({ game }) =>
  chosen ?? (wide.matches ? (game.state ? "log" : "chat") : null);

/** @param {"log" | "chat" | null} panel */
function open(panel) {
  chosen = panel;
  scrolledBack = null;
  if (panel === "chat") focus(wide.matches ? ".talk input" : ".talk .feed");
}

/** Closes a panel that covers the board or has the focus. False if none does. @param {Event} event */
export function closePanel({ target }) {
  const focused = /** @type {Element} */ (target).closest(".talk");
  if (!focused && (wide.matches || !chosen)) return false;
  focus(`.bar [name=${chosen ?? "log"}]`, ".bar [name=chat]");
  open(null);
  return true;
}

/** @param {Session} session */
export function panelButtons(session) {
  const current = openPanel(session);
  if (current === "chat" && !document.hidden) session.chat.markRead();
  const unread = session.chat.unread(session.name).length;
  /** @param {"log" | "chat"} panel @param {unknown} badge */
  const button = (panel, badge) =>
    html`<button type="button" class="round" name=${panel} aria-pressed=${current === panel}
      title=${text(`talk.${panel}`)} @click=${() => open(current === panel ? null : panel)}
      >${icon(panel)}<span class="unseen">${say(`talk.${panel}`)}</span>${badge}</button>`;
  return [
    session.game.state ? button("log", nothing) : nothing,
    button("chat", unread ? html`<span class="badge">${unread}</span>` : nothing),
  ];
}

/** The newest unread line, above the news. @param {Session} session */
export function chatPreview(session) {
  const line = session.chat.unread(session.name).at(-1);
  const preview = line
    ? html`<button type="button" class="preview" @click=${() => open("chat")}
        >${icon("chat")}<span>${person(line.name)}: <bdi>${line.text}</bdi></span></button>`
    : nothing;
  return html`<div class="previews" aria-live="polite">${preview}</div>`;
}

/** @param {Scene | undefined} scene @param {Session} session */
export function talk(scene, session) {
  const panel = openPanel(session);
  // A wide screen changes from the chat to the moves when the game starts, but not while someone types.
  const stay = () => {
    chosen = "chat";
  };
  // The chat is hidden, never removed, so that a half-typed line survives.
  return html`<aside class="talk" ?hidden=${!panel} aria-labelledby="talk">
    <div class="heading">
      <h2 id="talk">${say(`talk.${panel ?? "chat"}`)}</h2>
      ${panel === "chat" ? mutes(session) : nothing}
      <button type="button" class="round shut" aria-label=${text("menu.close")}
        @click=${() => open(null)}>${icon("close")}</button>
    </div>
    ${panel === "log" && scene ? log(scene, session) : nothing}
    ${panel === "chat" ? chat(session) : nothing}
    ${scrolledBack?.isConnected ? html`<button type="button" class="button newest" @click=${toNewest}>${say("talk.newest")} ↓</button>` : nothing}
    <form class="line" ?hidden=${panel !== "chat" || session.seat === null} @submit=${speak(session)}>
      <input name="text" required maxlength=${session.limits?.chat_length ?? nothing} autocomplete="off" @focus=${stay}
        enterkeyhint="send" aria-label=${text("talk.write")} placeholder=${text("talk.write")}>
      <button class="button" data-repeats>${say("talk.send")}</button>
    </form>
  </aside>`;
}

// A feed is laid out from the bottom. So a scrollTop of 0 shows the newest line, and the browser
// keeps it there as lines are added.
/** @param {Event} event */
function noteScroll(event) {
  const feed = /** @type {HTMLElement} */ (event.target);
  scrolledBack = feed.scrollTop < -8 ? feed : null;
  redraw();
}

function toNewest() {
  scrolledBack?.scrollTo(0, 0);
  focus(".talk .feed");
}

/** @param {Scene} scene @param {Session} session */
function log(scene, { game: { story, replay } }) {
  // On a wide screen we leave out the latest moves, since the news just below shows them.
  const news = wide.matches ? recent(scene, story).length : 0;
  const told = replay
    ? replay.story.paragraphs
        .map(({ events }) => ({ events: events.filter(({ step }) => step < scene.step) }))
        .filter(({ events }) => events.length)
    : story.paragraphs.slice(0, story.paragraphs.length - news);
  const [opening = []] = scene.topics[0]?.paragraphs ?? [];
  return html`<div class="feed log" tabindex="0" role="group" aria-labelledby="talk" @scroll=${noteScroll}>
    <div><p class="opening">${sentence(scene, opening)}</p>
      ${told.map((paragraph) => html`<p>${tell(scene, paragraph)}</p>`)}</div></div>`;
}

/** @param {Session} session */
function chat(session) {
  return html`<div class="feed chat" tabindex="0" role="log" aria-labelledby="talk" @scroll=${noteScroll}>
    <div>${session.chat.lines.map((line) => html`<p>${person(line.name)}: <bdi>${line.text}</bdi></p>`)}</div></div>`;
}

/** @param {Session} session */
function mutes({ roster, seat }) {
  const speakers = roster?.players.filter((each) => each.seat !== seat && (!each.bot || each.left));
  return speakers?.map((speaker) => {
    const { name } = speaker;
    return html`<button type="button" class="option mute" aria-pressed=${isMuted(speaker)}
      aria-label=${text("talk.mute", { name })} title=${text("talk.mute", { name })}
      @click=${() => toggleMute(speaker)}>${icon(isMuted(speaker) ? "muted" : "speaker")}<bdi>${name}</bdi></button>`;
  });
}

/** @param {Session} session */
const speak = (session) => (/** @type {SubmitEvent} */ event) => {
  const { text: line } = submitted(event);
  const input = /** @type {HTMLInputElement} */ (find(".talk input"));
  input.value = "";
  scrolledBack?.scrollTo(0, 0);
  if (!line) return;
  session.say(line, () => {
    input.value ||= line;
  });
};
