// The pictures, each drawn on a square of 64. Those of the cards are in cards.svg.

import { html, svg } from "../vendor/lit-html.js";

const CARDS = new URL("cards.svg", import.meta.url);
const GOLD = "#f0bd45";
const BRASS = "#c48a1f";
const CREAM = "#fffaf0";
const RUBY = "#d23f4f";
const TEAL = "#2f9c95";
const STEEL = "#aebcc8";
const SKIN = "#f6d2ab";
const INK = "#231f2e";

const HATS = [
  svg`<path d="M16 24l4-15 12 3 12-3 4 15z" fill=${INK}/><path d="M7 25h50" stroke-width="4"/>
    <path d="M18 21h28" stroke=${GOLD}/>`,
  svg`<path d="M32 10V6"/><path d="M15 26C0 16 28 4 46 12c12 5 9 12 3 14z" fill=${RUBY}/>`,
  svg`<path d="M19 24V5h26v19z" fill=${INK}/><path d="M10 25h44" stroke-width="4"/>
    <path d="M20 20h24" stroke=${CREAM}/>`,
  svg`<circle cx="32" cy="7" r="4" fill=${CREAM}/><path d="M16 22c0-17 32-17 32 0z" fill=${TEAL}/>
    <path d="M14 21h36v6H14z" fill=${CREAM}/>`,
];

/** Drawn in the colour of the text, on a square of 24. */
const ICONS = {
  chat: "M4 5h16v11H11l-5 4v-4H4z",
  log: "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
  rules: "M12 6c-3-2-6-2-9-1v14c3-1 6-1 9 1 3-2 6-2 9-1V5c-3-1-6-1-9 1v14",
  menu: "M4 6h16M4 12h16M4 18h16",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 13l5 5 9-11",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.1",
  hint: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  hand: "M10 4h10v15H10zM10 7L3 9l4 12 5-2",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 11v2",
  ear: "M6 10a6 6 0 0 1 12 0c0 4-4 4-4 8a3 3 0 0 1-6 0M10 10a2 2 0 0 1 4 0",
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
  speaker: "M3 9h4l5-4v14l-5-4H3zM16 9q3 3 0 6M19 6q5 6 0 12",
  muted: "M3 9h4l5-4v14l-5-4H3zM16 9l6 6M22 9l-6 6",
  first: "M6 5v14M18 5l-8 7 8 7z",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l8 7-8 7z",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
};

/** @param {unknown} shapes */
const picture = (shapes) =>
  html`<svg class="art" viewBox="0 0 64 64" aria-hidden="true">${shapes}</svg>`;

/** @param {string} id */
const fromCards = (id) => html`<img class="art" alt="" draggable="false" src="${CARDS}#${id}">`;

/** @param {string} id @param {import("ladri").Card} card */
export const cardArt = (id, { kind, effect }) =>
  fromCards(effect ?? (kind === "object" ? id : kind));

export const wheel = fromCards("wheel");

/** A masked face, in each seat's own hat. @param {number} seat @param {boolean} bot */
export function portrait(seat, bot) {
  const head = bot
    ? svg`<path d="M11 33h42v9H11z" fill=${BRASS}/>
        <rect x="15" y="22" width="34" height="34" rx="5" fill=${STEEL}/>
        <path d="M24 46h16v5H24zM29 46v5M35 46v5" fill=${CREAM} stroke-width="1.5"/>`
    : svg`<circle cx="32" cy="38" r="18" fill=${SKIN}/><path d="M27 48q7 3 12-3"/>`;
  return html`<span class="portrait" data-colour=${seat}>${picture(svg`${head}
    <path d="M15 31h34v6c-5 6-13 5-17 1-4 4-12 5-17-1z" fill=${INK}/>
    <path d="M22 35h4M38 35h4" stroke=${CREAM} stroke-width="3"/>${HATS[seat]}`)}</span>`;
}

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]}/></svg>`;

export const skyline = html`<svg class="skyline" viewBox="0 0 1200 120" aria-hidden="true"
    preserveAspectRatio="xMidYMax slice">
  <path opacity=".45" d="M0 120V60h50V40h40v30h60V30l25-18 25 18v45h70V50h60V25h30v45h70V45h50v25h40
    V35h12V20h16v15h12v35h90V48h60V28l20-16 20 16v42h60V40h70v30h60V22h36v43h70V45h60v25h40V35h54v85z"/>
  <path d="M0 120V85l40-18 40 18v10h40V70h14V58h10v12h46v22h50c0-42 70-42 70 0h40V76l45-16 45 16v20h30
    V52l16-22 16 22v44h48V80h50V68h10v12h40l40-16 40 16v14h40c0-50 80-50 80 0h40V72h60V60h10v12h20v22h40
    V82l45-18 45 18v12h40V74h70v46z"/>
  <path fill=${GOLD} d="M36 88h7v10h-7zM150 82h7v10h-7zM170 82h7v10h-7zM272 84h7v12h-7zM382 84h7v10h-7z
    M483 58h7v12h-7zM570 92h7v10h-7zM686 84h7v10h-7zM806 80h7v12h-7zM910 84h7v10h-7zM1062 88h7v10h-7z
    M1160 86h7v10h-7z"/>
</svg>`;
