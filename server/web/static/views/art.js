// Every picture, drawn on a square of 64. The stylesheet gives them their outline.

import { html, svg } from "../vendor/lit-html.js";

const GOLD = "#f0bd45";
const BRASS = "#c48a1f";
const CREAM = "#fffaf0";
const RUBY = "#d23f4f";
const TEAL = "#2f9c95";
const SKY = "#b9e4f0";
const STEEL = "#aebcc8";
const WOOD = "#a86b3c";
const SKIN = "#f6d2ab";
const INK = "#231f2e";

/** By an Object's id or a card's effect. */
const CARDS = new Map(
  Object.entries({
    watch: svg`<circle cx="32" cy="8" r="5"/><path d="M28 11h8v7h-8z" fill=${BRASS}/>
      <circle cx="32" cy="38" r="22" fill=${GOLD}/><circle cx="32" cy="38" r="16" fill=${CREAM}/>
      <path d="M32 28v10l7 5M32 23v1M32 52v1M17 38h1M46 38h1"/>`,
    ring: svg`<path fill=${GOLD} fill-rule="evenodd"
        d="M32 23a18 18 0 1 0 .1 0zM32 29a12 12 0 1 0 .1 0z"/>
      <path d="M25 5h14l7 8-14 15-14-15z" fill=${SKY}/>
      <path d="M18 13h28M28 5l-2 8 6 15 6-15-2-8" stroke-width="1.2"/>
      <path d="M11 6l3 2M53 6l-3 2M9 16h3M55 16h-3"/>`,
    necklace: svg`<path d="M12 8c-4 40 44 40 40 0" stroke-width="9" stroke-dasharray="0 8.2"/>
      <path d="M12 8c-4 40 44 40 40 0" stroke=${CREAM} stroke-width="6" stroke-dasharray="0 8.2"/>
      <path d="M32 36l10 11-10 14-10-14z" fill=${GOLD}/>
      <path d="M32 42l5 5-5 7-5-7z" fill=${RUBY} stroke-width="1.2"/>`,
    painting: svg`<path d="M22 12l10-8 10 8"/><path d="M4 12h56v45H4z" fill=${GOLD}/>
      <path d="M11 19h42v31H11z" fill=${SKY}/><circle cx="43" cy="28" r="4" fill=${RUBY}/>
      <path d="M11 50v-8l12-14 11 14 7-5 12 8v5z" fill=${TEAL}/>
      <path d="M4 12l7 7M60 12l-7 7M4 57l7-7M60 57l-7-7" stroke-width="1.2"/>`,
    crown: svg`<path d="M15 42c-2-24 36-24 34 0z" fill=${RUBY}/>
      <path d="M11 47L6 21l15 14 11-22 11 22 15-14-5 26z" fill=${GOLD}/>
      <path d="M10 47h44v9H10z" fill=${BRASS}/><path d="M32 30l4 6-4 6-4-6z" fill=${TEAL}/>
      <g fill=${CREAM}><circle cx="6" cy="18" r="3.5"/><circle cx="32" cy="10" r="4"/>
      <circle cx="58" cy="18" r="3.5"/></g>`,
    stethoscope: svg`<path d="M14 7H9v11c0 18 26 18 26 0V7h-5" stroke-width="3"/>
      <path d="M22 32v11c0 19 27 19 27 0v-5" stroke-width="7"/>
      <path d="M22 32v11c0 19 27 19 27 0v-5" stroke=${RUBY} stroke-width="3.5"/>
      <circle cx="49" cy="31" r="10" fill=${STEEL}/><circle cx="49" cy="31" r="4" fill=${CREAM}/>`,
    pickpocket: svg`<circle cx="30" cy="37" r="9" fill=${GOLD}/>
      <path d="M10 41h40v11l-20 9-20-9z" fill=${TEAL}/>
      <path d="M14 46h32" stroke=${CREAM} stroke-dasharray="2 4" stroke-width="1.5"/>
      <path fill=${CREAM} d="M46 6L28 9c-7 3-11 12-8 21 2 3 6 2 6-2 0-5 2-8 6-9 3 2 3 5 1 9-1 4 3 6
        6 2l13-11z"/><path d="M45 4l9-2 7 17-9 4z" fill=${INK}/>`,
    toolkit: svg`<path d="M17 30L11 12l6-2 7 20z" fill=${GOLD}/><path d="M14 11l-3-8"/>
      <path d="M39 30l4-13c-5-5-1-13 4-13l-1 7 4 1 3-6c5 4 3 12-4 13l-3 11z" fill=${STEEL}/>
      <path d="M5 30h54v27H5z" fill=${RUBY}/><path d="M5 40h54M25 30v-6h13v6"/>
      <path d="M27 36h10v10H27z" fill=${GOLD}/>`,
    locksmith: svg`<path d="M17 29V20c0-21 30-21 30 0v9h-7v-9c0-12-16-12-16 0v9z" fill=${STEEL}/>
      <rect x="10" y="28" width="44" height="31" rx="5" fill=${GOLD}/>
      <path d="M16 38h10v11H16z" fill=${RUBY}/><path d="M27 38h10v11H27z" fill=${TEAL}/>
      <path d="M38 38h10v11H38z" fill=${CREAM}/>`,
    "skeleton-key": svg`<path d="M24 28l29 30 5-5-4-4 5-5-4-4-3 3-3-3 3-3-4-4-5 5-14-15z" fill=${GOLD}/>
      <circle cx="20" cy="19" r="14" fill=${GOLD}/>
      <g fill=${INK}><circle cx="15" cy="18" r="2.5"/><circle cx="25" cy="18" r="2.5"/></g>
      <path d="M16 26v2M20 26v3M24 26v2"/>`,
    dynamite: svg`<path d="M32 21c0-12 10-4 17-10"/>
      <path d="M52 2l2 5 6-1-4 5 4 4-6 0-2 5-2-6-5-2 5-3z" fill=${GOLD} stroke-width="1.2"/>
      <path d="M14 23h12v36H14zM26 20h12v41H26zM38 23h12v36H38z" fill=${RUBY}/>
      <path d="M13 37h38v8H13z" fill=${INK}/>`,
    cage: svg`<circle cx="32" cy="7" r="4"/><path d="M11 53V33c0-29 42-29 42 0v20z" fill=${CREAM}/>
      <path d="M32 11v42M32 11c-12 6-11 18-11 42M32 11c12 6 11 18 11 42M11 32h42"/>
      <path d="M7 53h50v7H7z" fill=${BRASS}/><path d="M27 37h10v9H27z" fill=${GOLD}/>`,
    dog: svg`<path d="M15 48h34v10H15z" fill=${RUBY}/>
      <path d="M13 24L10 5l14 9h16l14-9-3 19c7 20-4 28-19 28S6 44 13 24z" fill=${WOOD}/>
      <path d="M18 44c0-17 28-17 28 0 0 10-28 10-28 0z" fill=${SKIN}/>
      <path d="M28 33h8l-4 5z" fill=${INK}/><path d="M18 21l9 4M46 21l-9 4M23 45q9-7 18 0"/>
      <path d="M23 27v1M41 27v1" stroke-width="4"/>
      <path d="M24 45l2-6 3 4M40 45l-2-6-3 4" fill=${CREAM} stroke-width="1.2"/>`,
    alarm: svg`<circle cx="32" cy="52" r="6" fill=${RUBY}/><circle cx="32" cy="9" r="4"/>
      <path d="M10 50c8-8 5-14 8-25 4-16 24-16 28 0 3 11 0 17 8 25z" fill=${GOLD}/>
      <path d="M15 43h34M9 14q-6 8-4 18M55 14q6 8 4 18"/>`,
    gas: svg`<path d="M22 27c-14 0-14-15-3-15 2-12 19-11 22-3 15-5 21 18 3 18z" fill="#b5d96a"/>
      <path d="M28 30h8v7h-8z" fill=${BRASS}/>
      <rect x="19" y="37" width="26" height="24" rx="5" fill=${STEEL}/>
      <path d="M27 44l10 10M37 44L27 54M27 13h6l-6 7h6"/>`,
  }),
);

/** For a card with no picture of its own. */
const KINDS = {
  coin: svg`<circle cx="32" cy="32" r="27" fill=${GOLD}/>
    <circle cx="32" cy="32" r="22" stroke=${BRASS} stroke-dasharray="1 4"/>`,
  object: svg`<path d="M17 11h30l13 15-28 32L4 26z" fill=${TEAL}/>
    <path d="M21 26l11-15 11 15-11 32z" fill=${SKY}/><path d="M4 26h56M17 11l4 15M47 11l-4 15"/>`,
  equipment: svg`<path d="M22 21c0-16 20-16 20 0" stroke-width="4"/>
    <path d="M5 57c-1-20 3-36 11-36h32c8 0 12 16 11 36z" fill=${WOOD}/><path d="M8 32h48"/>
    <path d="M27 28h10v11H27z" fill=${GOLD}/>`,
  trap: svg`<path d="M32 6l28 50H4z" fill=${GOLD}/><path d="M32 23v16M32 48v.1" stroke-width="5"/>`,
};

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

/** @param {string} id @param {import("ladri").Card} card */
export function cardArt(id, { kind, effect }) {
  return picture(CARDS.get(effect ?? (kind === "object" ? id : "")) ?? KINDS[kind]);
}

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

export const wheel = picture(svg`<circle cx="32" cy="32" r="28" fill=${BRASS}/>
  <circle cx="32" cy="32" r="22" stroke-width="5" stroke-linecap="butt" stroke-dasharray="1.5 10"/>
  <circle cx="32" cy="32" r="14" fill=${GOLD}/><path d="M32 22v10" stroke-width="4"/>`);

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
