// What holds for every control: a double tap is one tap, and the arrows visit what is on offer.

const DOUBLE_MS = 450;
const DOUBLE_PIXELS = 32;

export function listenForInput() {
  document.addEventListener("click", dropSecondTap, { capture: true });
  document.addEventListener("keydown", dropHeldKey, { capture: true });
  document.addEventListener("keydown", hop);
}

/** @type {{ tap: MouseEvent, control: Element } | undefined} */
let last;

/** Controls that are meant to be tapped in a run say so with `data-repeats`. @param {MouseEvent} tap */
function dropSecondTap(tap) {
  const control = /** @type {Element} */ (tap.target).closest("button, a, dialog");
  if (!control || !tap.isTrusted) return;
  const before = last;
  last = { tap, control };
  if (!before || tap.timeStamp - before.tap.timeStamp > DOUBLE_MS) return;
  const again = control === before.control;
  if (again && control.hasAttribute("data-repeats")) return;
  // The second tap may land on whatever the first one put there. A key press has no place.
  const near = Math.hypot(tap.x - before.tap.x, tap.y - before.tap.y) < DOUBLE_PIXELS;
  if (tap.detail ? near : again) {
    tap.preventDefault();
    tap.stopPropagation();
  }
}

/** Enter, held down, would run through a choice and confirm it. @param {KeyboardEvent} event */
function dropHeldKey(event) {
  if (event.repeat && event.key === "Enter") event.preventDefault();
}

/** @param {KeyboardEvent} event */
function hop(event) {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const from = /** @type {HTMLElement} */ (event.target);
  if (!direction || event.altKey || from.closest("input, select, dialog")) return;
  const onBoard = !from.closest(".prompt") && document.querySelector(".offered");
  const selector = onBoard ? ".offered" : ".prompt button:enabled";
  const stops = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];
  const at = stops.indexOf(from);
  stops.at(at < 0 ? Math.min(direction, 0) : (at + direction) % stops.length)?.focus();
}
