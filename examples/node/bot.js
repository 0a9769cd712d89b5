// A ladri bot that speaks msgpack, and keeps its seat through dropped links and restarts.
// The protocol is in docs/protocol.md.
//
//   npm install --ignore-scripts --no-package-lock
//   node bot.js INVITE

import { randomBytes, randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { decode, encode } from "@msgpack/msgpack";
import WebSocket from "ws";

const LIKED = ["draw", "use", "upgrade", "stash", "sell", "take"];
const HEARTBEAT_MS = 5000;
const RESUMED_ELSEWHERE = 4000;

const invite = process.argv[2];
if (!URL.canParse(invite ?? "")) quit("Usage: node bot.js INVITE");
const table = invite.split("/").at(-1);
// With a token of our own, `join` is safe to send again if its answer is lost.
const token = randomBytes(24).toString("hex");
let greeting = { type: "join", table, token, program: true, name: `Node ${randomInt(1000, 10000)}` };
let failures = 0;

function quit(reason) {
  console.error(reason);
  process.exit(1);
}

function pick(values) {
  return values[randomInt(values.length)];
}

/** An action is an offer's kind, and any one value from each of its lists. */
function choose(offers) {
  const liked = LIKED.flatMap((kind) => offers.filter((offer) => offer.kind === kind));
  const { kind, options } = liked[0] ?? pick(offers);
  const action = { kind };
  for (const [field, values] of Object.entries(options)) {
    action[field] = field === "pay" ? values[0] : pick(values); // The cheapest is first.
  }
  return action;
}

/** Answer one message. Types and fields that we do not know are ignored. */
function handle(message, send) {
  switch (message.type) {
    case "joined":
      greeting = { type: "resume", table, token };
      failures = 0;
      break;
    case "state":
      if (message.result) {
        console.log("The scores:", message.result.scores.join(", "));
        process.exit(0);
      } else if (message.offers.length > 0) {
        send({ type: "act", step: message.step, action: choose(message.offers) });
      }
      break;
    case "left":
      quit(`No longer at the table: ${message.reason}`);
      break;
    case "error":
      if ("retry_after_ms" in message) {
        setTimeout(send, message.retry_after_ms);
      } else if (!["stale_step", "already_applied"].includes(message.code)) {
        quit(message.message);
      }
      break;
  }
}

/** Cut the link when a ping goes unanswered, since a dead one can look open for ever. */
function keepWatch(socket) {
  let answered = true;
  const timer = setInterval(() => {
    if (!answered) return socket.terminate();
    answered = false;
    socket.ping();
  }, HEARTBEAT_MS);
  socket.on("pong", () => (answered = true));
  socket.on("close", () => clearInterval(timer));
}

/** Play over one connection until it closes, and give the close code. */
function play() {
  const socket = new WebSocket(invite, "ladri.v1.msgpack", { handshakeTimeout: HEARTBEAT_MS });
  let last = greeting;
  // With no argument, this sends the last message again: only one ever awaits an answer.
  const send = (message = last) => {
    last = message;
    socket.send(encode(message));
  };

  socket.on("open", () => {
    keepWatch(socket);
    send(greeting);
  });
  socket.on("message", (frame) => handle(decode(frame), send));
  socket.on("error", (error) => console.error("Link trouble:", error.message || error.code));
  return new Promise((resolve) => socket.on("close", resolve));
}

while ((await play()) !== RESUMED_ELSEWHERE) {
  const pause = Math.min(100 * 2 ** failures++, 3000);
  await sleep(pause + randomInt(pause));
}
quit("My seat was resumed elsewhere.");
