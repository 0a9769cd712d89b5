// Telling a player who is not looking that it is their turn: by a sound, by a notification from a
// hidden tab, and by Web Push when the page is closed.

import { pathTo, readAddress } from "./address.js";
import { notify } from "./notices.js";
import { playerKey, prefer, preferences } from "./storage.js";
import { text } from "./words.js";

/** @import { Link } from "./link.js" */

/** @type {AudioContext | undefined} */
let audio;
/** Set once notifications are on. @type {ServiceWorkerRegistration | undefined} */
let worker;

export const canNotify = "Notification" in window && "serviceWorker" in navigator;
export const notifying = () =>
  canNotify && Boolean(preferences.notify) && Notification.permission === "granted";

// The page's Content-Security-Policy lets it start a worker only through this policy.
const trusted = Reflect.get(window, "trustedTypes")?.createPolicy("service-worker", {
  createScriptURL: String,
});

// A browser lets a page make a sound only once it has been touched.
document.addEventListener("click", () => preferences.sound && unmute());
document.addEventListener("visibilitychange", () => document.hidden || announce(false));

function unmute() {
  audio ??= new AudioContext();
  audio.resume();
  return audio;
}

/** @param {boolean} due whether a decision of ours has just fallen due */
export async function announce(due) {
  const { table } = readAddress();
  if (due && preferences.sound) chime();
  if (!worker || !table || !notifying()) return;
  for (const old of await worker.getNotifications({ tag: table })) old.close();
  if (!due || !document.hidden) return;
  worker.showNotification("ladri", { body: text("board.your_turn"), tag: table, data: { table } });
}

export function toggleSound() {
  prefer({ sound: !preferences.sound });
  if (preferences.sound) chime();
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

/** @param {Link} link */
export async function turnNotificationsOn(link) {
  prefer({ notify: (await Notification.requestPermission()) === "granted" });
  if (!notifying()) return notify("notice.cannot_notify");
  notify((await subscribe(link)) ? "notice.will_push" : "notice.cannot_push");
}

/** @param {Link} link */
export async function turnNotificationsOff(link) {
  prefer({ notify: false });
  const subscription = await worker?.pushManager?.getSubscription();
  if (!subscription) return;
  link.send({ type: "unsubscribe", key: playerKey(), endpoint: subscription.endpoint });
  await subscription.unsubscribe();
}

/**
 * Starts the worker, and tells the server where to push. It is done again at each visit, since a
 * browser may change its endpoint, and a player their language. True if notices will be pushed.
 * @param {Link} link
 */
export async function subscribe(link) {
  const script = `${pathTo()}service-worker.js`;
  const applicationServerKey = link.hello?.push_key;
  try {
    await navigator.serviceWorker.register(trusted?.createScriptURL(script) ?? script);
    worker = await navigator.serviceWorker.ready;
    if (!applicationServerKey) return false;
    const subscription = await pushSubscription(worker.pushManager, applicationServerKey);
    const { p256dh = "", auth = "" } = subscription.toJSON().keys ?? {};
    const { endpoint } = subscription;
    const request = /** @type {const} */ ({ type: "subscribe", endpoint, p256dh, auth });
    return Boolean(await link.ask({ ...request, key: playerKey() }, () => {}));
  } catch {
    return false; // A private window, or a browser with no push service.
  }
}

/** @param {PushManager} pushes @param {string} applicationServerKey */
async function pushSubscription(pushes, applicationServerKey) {
  const options = { userVisibleOnly: true, applicationServerKey };
  return pushes.subscribe(options).catch(async () => {
    // An old subscription, made with another server's push key, blocks a new one, so we drop it.
    await (await pushes.getSubscription())?.unsubscribe();
    return pushes.subscribe(options);
  });
}
