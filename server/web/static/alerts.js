// Telling a player who is not looking that it is their turn.

import { notify } from "./notices.js";
import { prefer, preferences } from "./storage.js";
import { text } from "./words.js";

/** @type {AudioContext | undefined} */
let audio;
/** @type {Notification | undefined} */
let notification;

export const canNotify = "Notification" in window && isSecureContext;

// A browser lets a page make a sound only once it has been touched.
document.addEventListener("click", () => preferences.sound && unmute());
document.addEventListener("visibilitychange", () => notification?.close());

function unmute() {
  audio ??= new AudioContext();
  audio.resume();
  return audio;
}

/** @param {boolean} due whether a decision of ours has just fallen due */
export function announce(due) {
  notification?.close();
  if (due && preferences.sound) chime();
  if (due && preferences.notify && document.hidden) show("board.your_turn");
}

export function toggleSound() {
  prefer({ sound: !preferences.sound });
  if (preferences.sound) chime();
}

export async function toggleNotifications() {
  const wanted = !preferences.notify;
  const allowed = wanted && (await Notification.requestPermission()) === "granted";
  prefer({ notify: allowed && show("menu.notify_sample") });
  if (wanted && !preferences.notify) notify("notice.cannot_notify");
}

/** @param {string} key */
function show(key) {
  try {
    notification = new Notification("ladri", { body: text(key), tag: location.pathname });
    notification.onclick = () => window.focus();
    return true;
  } catch {
    return false; // Chrome on Android has the class, and refuses to make one.
  }
}

function chime() {
  const context = unmute();
  for (const [index, frequency] of [659, 988].entries()) {
    const start = context.currentTime + index * 0.13;
    const tone = new OscillatorNode(context, { type: "triangle", frequency });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, start + 0.6);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + 0.6);
  }
}
