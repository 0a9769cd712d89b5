// The messages of the ladri protocol, version 1. Generated: do not edit.
// The unions list what this release has, so that they narrow and a typo does not compile.
// A later server may add message types, event kinds, offer kinds and fields: ignore those.

/** What a client may send. The server refuses a field that it does not know. */
export type ClientMessage =
  | Create
  | Join
  | Resume
  | Watch
  | Peek
  | Contribute
  | AddBot
  | FreeSeat
  | Start
  | Act
  | StandIn
  | Resign
  | EndGame
  | Say
  | AskRematch
  | Decline
  | ListTables
  | ListGames
  | LinkKeys
  | ForgetMe
  | Subscribe
  | Unsubscribe
  | GetReplay
  | GetPosition
  | Leave
  | Ping;

/** Make a move. The answer is `state`, to everyone. It is always safe to send again. */
export interface Act {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "act";
  /** The `step` of the `state` that you answer. */
  step: number;
  /** One of the actions on offer. */
  action: Action;
}

/** What a player does. */
export type Action =
  | Take
  | Upgrade
  | Train
  | Sell
  | Stash
  | Use
  | Examine
  | Rob
  | Rekey
  | Draw
  | Stop
  | Pass;

/** Host only: seat a bot. The answer is `roster`. At a rematch any player may, and after
 * `limits.lobby_grace_ms` the bot may take a held seat. */
export interface AddBot {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "add_bot";
  /** How well it plays. `normal` if left out. */
  level?: BotLevel;
}

/** After the game, ask for a new table for the same company. The answer is `rematch`. */
export interface AskRematch {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "rematch";
  /** The table's code, in any letter case. */
  table?: string;
  /** Your secret as a player on this server: 32 or more random characters of your own making.
   * Never send it to another server. */
  key?: string;
}

/** How well one of the server's bots plays. */
export type BotLevel = "random" | "normal" | "hard";

/** The colour of a cube. */
export type Colour = "red" | "green" | "yellow";

/** Add your share to the shuffle, once, in the lobby. The answer is `roster`. */
export interface Contribute {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "contribute";
  /** Your share in the shuffle. */
  randomness: Randomness;
}

/** Make a table, and sit at it in seat 0 as its host. The answer is `joined`. */
export interface Create {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "create";
  /** Your name, in any script, without control or direction-override characters. */
  name: string;
  /** How many seats the table has. */
  seats: number;
  /** A secret of your own making: 32 or more random characters. Sent again, it gives the same
   * seat. Without it, the server makes one. */
  token?: string;
  /** Your secret as a player on this server: 32 or more random characters of your own making.
   * Never send it to another server. */
  key?: string;
  /** The server's password, if `hello` says that it has one. */
  password?: string;
  /** A built-in deck: `standard`, `quick` or `classic`. If left out, the server's own. */
  deck?: string;
  /** The text of a deck file, in place of `deck`. */
  deck_text?: string;
  /** True for the guided first heist: a private game for two with a fixed deck and deal,
   * against a bot that follows a script. It begins at once, and the other settings are
   * ignored. */
  tutorial?: boolean;
  /** Whether `list_tables` shows the table. False if left out. */
  public?: boolean;
  /** Time for each decision, after which a bot makes it. If left out there is no clock, except
   * at a public table, which gets 60 seconds. From 3,600 on the table is slow: its clock runs
   * even while nobody is connected, and it has no stand-ins. */
  clock_seconds?: number;
  /** Whether `stand_in` is allowed. True if left out. */
  stand_ins?: boolean;
  /** True if you are a bot, so that rosters and listings say so. */
  program?: boolean;
}

/** Turn down a rematch that holds a seat for you. The answer is `done`. */
export interface Decline {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "decline";
  /** The table's code, in any letter case. */
  table: string;
  /** Your secret as a player on this server: 32 or more random characters of your own making.
   * Never send it to another server. */
  key: string;
}

/** Reveal the next card of the safe that you have opened. */
export interface Draw {
  /** Which kind this is. */
  kind: "draw";
}

/** Agree to score the game as it stands. The answer is `roster`, and `state` once all have. */
export interface EndGame {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "end_game";
  /** False takes your agreement back. True if left out. */
  agree?: boolean;
}

/** Test one position of a rival's combination. */
export interface Examine {
  /** Which kind this is. */
  kind: "examine";
  /** The seat of the safe's owner. */
  seat: number;
  /** Which of that player's safes, from 0. */
  safe: number;
  /** The position in the combination, from 0. */
  position: number;
  /** The cube that you try. */
  colour: Colour;
}

/** Erase what the server keeps of a player, and give up their seats. The answer is `done`. */
export interface ForgetMe {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "forget_me";
  /** Your secret as a player on this server: 32 or more random characters of your own making.
   * Never send it to another server. */
  key: string;
}

/** Host only, in the lobby: empty a seat. The answer is `roster`. */
export interface FreeSeat {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "free_seat";
  /** The seat of a bot or of another person. */
  seat: number;
}

/** Ask how a finished game stood after one step. The answer is `position`. */
export interface GetPosition {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "get_position";
  /** The table's code, in any letter case. */
  table: string;
  /** From 0, the deal, to the game's last step. */
  step: number;
  /** See it as this seat did. If left out, every secret is shown. */
  seat?: number;
  /** Give the events of all the steps above this one, up to `step`. If left out, only its own. */
  after?: number;
}

/** Ask for the record of a finished game. The answer is `replay`. */
export interface GetReplay {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "get_replay";
  /** The table's code, in any letter case. */
  table: string;
}

/** Take a free seat, or at a rematch the one held for you. The answer is `joined`. */
export interface Join {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "join";
  /** The table's code, in any letter case. */
  table: string;
  /** Your name, in any script, without control or direction-override characters. */
  name: string;
  /** A secret of your own making: 32 or more random characters. Sent again, it gives the same
   * seat. Without it, the server makes one. */
  token?: string;
  /** Your secret as a player on this server: 32 or more random characters of your own making.
   * Never send it to another server. */
  key?: string;
  /** At a rematch: your token in the game before. It takes your held seat, as your key would. */
  last_token?: string;
  /** Your share in the shuffle. Get the commitment with `peek` first. */
  randomness?: Randomness;
  /** True if you are a bot, so that rosters and listings say so. */
  program?: boolean;
}

/** Give up your seat for good, or stop watching. The answer is `left`. */
export interface Leave {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "leave";
}

/** Make two keys one player, with the games of both. The answer is `done`. */
export interface LinkKeys {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "link_keys";
  /** Your secret as a player on this server: 32 or more random characters of your own making.
   * Never send it to another server. */
  key: string;
  /** Your secret as a player on this server: 32 or more random characters of your own making.
   * Never send it to another server. */
  to: string;
}

/** Ask for your games. The answer is `games`. An unknown key has none. */
export interface ListGames {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "list_games";
  /** Your secret as a player on this server: 32 or more random characters of your own making.
   * Never send it to another server. */
  key: string;
}

/** Ask for the public tables. The answer is `tables`. */
export interface ListTables {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "list_tables";
  /** The server's password, if `hello` says that it has one. */
  password?: string;
}

/** Do nothing. Offered only when nothing else is. */
export interface Pass {
  /** Which kind this is. */
  kind: "pass";
}

/** Ask about a table without going to it. The answer is `table_info`. */
export interface Peek {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "peek";
  /** The table's code, in any letter case. */
  table: string;
  /** Your secret as a player on this server: 32 or more random characters of your own making.
   * Never send it to another server. */
  key?: string;
}

/** Test the link. The answer is `pong`. */
export interface Ping {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "ping";
}

/** A player's share in the shuffle. */
export interface Randomness {
  /** The table's commitment, which shows that you saw it before you chose. */
  commitment: string;
  /** 32 random bytes, in lower-case hex. */
  value: string;
}

/** Set the combination of your safe that was just robbed. */
export interface Rekey {
  /** Which kind this is. */
  kind: "rekey";
  /** The whole new combination. It may be the old one. */
  cubes: Colour[];
}

/** Give up the game. The answer is `state`, to everyone. If one seat is left that has not
 * resigned, it wins. Otherwise a bot plays yours, which can no longer win, and you may stay
 * and watch. */
export interface Resign {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "resign";
}

/** Return to your seat. The answer is `joined`, `roster`, and `state` if the game has begun. */
export interface Resume {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "resume";
  /** The table's code, in any letter case. */
  table: string;
  /** The token from `joined`. Give this, `key`, or both. */
  token?: string;
  /** Your secret as a player on this server: 32 or more random characters of your own making.
   * Never send it to another server. */
  key?: string;
  /** The last step that you saw: only later events are sent. Without it, all. */
  after?: number;
}

/** Try to open a rival's safe. */
export interface Rob {
  /** Which kind this is. */
  kind: "rob";
  /** The seat of the safe's owner. */
  seat: number;
  /** Which of that player's safes, from 0. */
  safe: number;
  /** Your guess at the whole combination, in order. */
  cubes: Colour[];
}

/** Say something. Everyone at the table, you too, gets `chat`. Spectators cannot. */
export interface Say {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "chat";
  /** One line, without control or direction-override characters. */
  text: string;
}

/** Sell an Object to the Fence. */
export interface Sell {
  /** Which kind this is. */
  kind: "sell";
  /** The Object, from your hand. */
  card: string;
  /** The Coins that you take from the Fence, in any order. */
  coins: string[];
}

/** Have a bot play for someone who delays the game. The answer is `roster`, or `state`. For
 * an absent player it plays until they return. For one who is connected, at a table with no
 * clock, it makes the one decision, once all the other people here have asked, or the first
 * request has stood for `limits.stand_in_ms`. */
export interface StandIn {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "stand_in";
  /** A seat that has been away, or has had to decide, for `limits.stand_in_ms`. */
  seat: number;
}

/** Begin before the table is full. The answer is `state`, to everyone. From anyone but the
 * host, or at a rematch that lacks someone, it is a vote: allowed once you have waited
 * `limits.lobby_grace_ms`, and answered by `roster` until all here have asked. */
export interface Start {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "start";
}

/** Put a card face down on one of your safes. */
export interface Stash {
  /** Which kind this is. */
  kind: "stash";
  /** The card, from your hand. */
  card: string;
  /** One of your own safes, from 0. */
  safe: number;
}

/** End your theft. */
export interface Stop {
  /** Which kind this is. */
  kind: "stop";
}

/** Have Web Push notices sent to a browser, in this message's language. The answer is `done`. */
export interface Subscribe {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "subscribe";
  /** Your secret as a player on this server: 32 or more random characters of your own making.
   * Never send it to another server. */
  key: string;
  /** The `endpoint` of a browser's push subscription. */
  endpoint: string;
  /** The subscription's public key, in base64url. */
  p256dh: string;
  /** The subscription's authentication secret, in base64url. */
  auth: string;
}

/** Take a card from the Loot. */
export interface Take {
  /** Which kind this is. */
  kind: "take";
  /** The Loot card. */
  card: string;
}

/** Raise one of your abilities by a level. */
export interface Train {
  /** Which kind this is. */
  kind: "train";
  /** The ability. */
  colour: Colour;
  /** The Coins that you pay, in any order. */
  pay: string[];
}

/** Stop the notices to a browser. The answer is `done`. */
export interface Unsubscribe {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "unsubscribe";
  /** Your secret as a player on this server: 32 or more random characters of your own making.
   * Never send it to another server. */
  key: string;
  /** The `endpoint` of a browser's push subscription. */
  endpoint: string;
}

/** Raise one of your safes by a level, and add a secret cube to its combination. */
export interface Upgrade {
  /** Which kind this is. */
  kind: "upgrade";
  /** One of your own safes, from 0. */
  safe: number;
  /** The cube to add at the end of the combination. */
  colour: Colour;
  /** The Coins that you pay, in any order. */
  pay: string[];
}

/** Play an Equipment card on its `target`. */
export interface Use {
  /** Which kind this is. */
  kind: "use";
  /** The Equipment, from your hand. */
  card: string;
  /** The seat that it is aimed at: a rival's or your own. */
  seat: number;
  /** Which of that player's safes, from 0; 0 if the card is aimed at none. */
  safe: number;
  /** For a skeleton key, your guess, with null at the position that needs no cube. For a
   * locksmith, the new combination. */
  cubes?: (Colour | null)[];
}

/** Watch a table. The answer is as for `resume`, with a null seat and token. */
export interface Watch {
  /** Echoed by an `error` about this message. */
  id?: number;
  /** A tag such as `it` or `en-GB`, to have the answer in words too. One that the server lacks
   * gives English. If this message brings you to a table, it applies for as long as you stay. */
  language?: string;
  /** Which message this is. */
  type: "watch";
  /** The table's code, in any letter case. */
  table: string;
  /** The last step that you saw: only later events are sent. Without it, all. */
  after?: number;
}

/** What a server sends. Version 1 only grows: ignore the message types, event kinds and
 * fields that you do not know. */
export type ServerMessage =
  | Hello
  | Joined
  | Roster
  | TableInfo
  | State
  | Chat
  | ChatHistory
  | Rematch
  | RematchStatus
  | Tables
  | Games
  | Done
  | ReplayMessage
  | Position
  | Left
  | Pong
  | Error;

/** How many cubes of each colour a player can put on a rival's safe. */
export interface Abilities {
  /** Red cubes, 0 to 3. */
  red: number;
  /** Green cubes, 0 to 3. */
  green: number;
  /** Yellow cubes, 0 to 3. */
  yellow: number;
}

/** The seat was the last to agree to end the game. It too may come at any moment. */
export interface AgreedEnd {
  /** Which kind this is. */
  kind: "end_game";
}

/** A dog sent a card from the thief's hand under the deck. */
export interface Bitten {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "bitten";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** The card lost. */
  card: string;
}

/** A cage sent the cards of this theft back into the safe. If any went back, the theft ends. */
export interface Caged {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "caged";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** The seat of the safe's owner. */
  owner: number;
  /** Which of that player's safes, from 0. */
  safe: number;
  /** Those that went back, from the bottom to the top; perhaps none. */
  cards: string[];
}

/** One kind of card. Its copies are alike. */
export interface Card {
  /** Which of the four kinds of card this is. */
  kind: CardKind;
  /** What the deck's author calls it. With `language`, its name in that language. */
  name: string;
  /** Its name by language, where the deck gives one. */
  names?: Record<string, string>;
  /** What a Coin or an Object is worth; 0 for the others. */
  value: number;
  /** How many the deck holds. */
  copies: number;
  /** The name of what Equipment or a Trap does; otherwise null. Later versions may add effects. */
  effect: string | null;
  /** For Equipment, what its `use` is aimed at: `rival_safe`, `rival`, `own_safe` or `self`.
   * With `rival` the `safe` means nothing, with `own_safe` the `seat`, and with `self` both.
   * If left out, `rival_safe`. */
  target?: string;
  /** For Equipment and Traps, what the card does, by language: `en`, `it`. */
  text?: Record<string, string>;
  /** With `language`, for Equipment and Traps: what the card does, in a few words. */
  brief?: string;
}

/** One of the four kinds of card. */
export type CardKind = "coin" | "object" | "equipment" | "trap";

/** A player said something, here or at the table's rematch. It is sent once. */
export interface Chat {
  /** The speaker's seat. */
  seat: number;
  /** The speaker's name. */
  name: string;
  /** What they said: text from a stranger, never markup. */
  text: string;
  /** Different for every line, so that you can tell which you have already shown. */
  key: string;
  /** The same at every table for one player, and no secret; null with no key. */
  player: string | null;
  /** How long ago it was said; null if that was not recorded. */
  age_seconds: number | null;
  /** Which message this is. */
  type: "chat";
  /** The table's code. */
  table: string;
}

/** Recent chat, if there is any, when you arrive at a table. */
export interface ChatHistory {
  /** Which message this is. */
  type: "chat_history";
  /** The table's code. */
  table: string;
  /** Up to 50 lines, the oldest first. */
  lines: ChatLine[];
}

/** What one player said. */
export interface ChatLine {
  /** The speaker's seat. */
  seat: number;
  /** The speaker's name. */
  name: string;
  /** What they said: text from a stranger, never markup. */
  text: string;
  /** Different for every line, so that you can tell which you have already shown. */
  key: string;
  /** The same at every table for one player, and no secret; null with no key. */
  player: string | null;
  /** How long ago it was said; null if that was not recorded. */
  age_seconds: number | null;
}

/** What the shuffle was made from. */
export interface Deal {
  /** What the server committed to; null if the table was dealt by `--seed`. */
  commitment: string | null;
  /** The server's secret. */
  secret: string;
  /** What each seat added, or null. */
  randomness: (string | null)[];
  /** The seat that moved first, where the roster named one beforehand in place of the lot. */
  first?: number;
}

/** The game began. */
export interface Dealt {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "dealt";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that plays first. */
  first: number;
}

/** What follows from the clues to one safe. For your own safe: what everyone can deduce. */
export interface Deduction {
  /** For each position, the colours that it may still have. */
  colours: Colour[][];
  /** How many combinations are still possible. 1 at level 0. */
  left: number;
  /** Those combinations, if there are at most 8, and fewer than `colours` alone would allow. */
  combinations?: Colour[][];
}

/** A request that has no other answer has been carried out. */
export interface Done {
  /** Which message this is. */
  type: "done";
  /** Its `type`. */
  request: string;
}

/** The game is over. */
export interface Ended {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "ended";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** As in the result: `full`, `quiet`, `dawn`, `resigned` or `agreed`. */
  reason: string;
}

/** How near each ending is. */
export interface Endings {
  /** Once someone's safes hold `cards_to_end` cards, the last turns left, this one included;
   * else null. While it is not null, the other two do not apply. */
  full: number | null;
  /** Turns left, this one included, unless a level is raised or a card enters or leaves a safe,
   * or (from rules 2) a card is taken from the Loot. */
  quiet: number;
  /** Rounds left, this one included. */
  dawn: number;
}

/** A toolkit raised a player's abilities. */
export interface Equipped {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "equipped";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** Their abilities now. */
  abilities: Abilities;
}

/** A message was refused. Nothing changed, and the connection stays open. */
export interface Error {
  /** Which message this is. */
  type: "error";
  /** A stable name for the cause. An unknown one still means that nothing changed. */
  code: string;
  /** The cause, for a person: in your language if you gave one, and else in English. */
  message: string;
  /** The `id` of the refused message, if it had one. */
  id?: number;
  /** Where a code has several causes, a stable name for this one. */
  reason?: string;
  /** With `bad_message`: the path of the field at fault, such as `action.safe`. */
  field?: string;
  /** Present when the same message may succeed after this long. */
  retry_after_ms?: number;
}

/** Something that happened in a game. */
export type Event =
  | Dealt
  | WasDealt
  | TurnedUp
  | Took
  | Upgraded
  | YouUpgraded
  | Trained
  | Sold
  | Stashed
  | YouStashed
  | Used
  | YouHeard
  | Picked
  | Equipped
  | Relocked
  | YouRelocked
  | Examined
  | RobFailed
  | SafeOpened
  | Stole
  | TrapSprung
  | Bitten
  | Caged
  | TheftEnded
  | Rekeyed
  | YouRekeyed
  | Passed
  | TurnLost
  | TimedOut
  | StoodIn
  | LastTurns
  | Resigned
  | Ended;

/** A player tested one position of a combination. */
export interface Examined {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "examined";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** The seat of the safe's owner. */
  owner: number;
  /** Which of that player's safes, from 0. */
  safe: number;
  /** The position, from 0. */
  position: number;
  /** The cube tried. */
  colour: Colour;
  /** Whether it matched. */
  right: boolean;
}

/** The answer to `list_games`. */
export interface Games {
  /** Which message this is. */
  type: "games";
  /** Your turn first, the most urgent at the top; then invitations; then other unfinished
   * games; then the latest 100 that are over for you. */
  games: MyGame[];
  /** The people with a key whom you have played, the latest first. */
  rivals: Rival[];
}

/** What your stethoscope showed, until that safe is robbed. */
export interface Heard {
  /** The seat of the safe's owner. */
  owner: number;
  /** Which of their safes. */
  safe: number;
  /** The combination at that moment. Cubes added since are missing from its end. */
  cubes: Colour[];
}

/** A seat at a rematch that waits for a player's key; if they had none, for their name. */
export interface HeldSeat {
  /** The seat. */
  seat: number;
  /** Whom it waits for. */
  name: string;
}

/** The first message on every connection. A client need not wait for it. */
export interface Hello {
  /** Which message this is. */
  type: "hello";
  /** The server's release, such as `1.0.0`. */
  version: string;
  /** What the server understands: at least the `type` of every message that it accepts. */
  features: string[];
  /** What it accepts. */
  limits: Limits;
  /** The name of the deck that a table gets if it chooses none. */
  deck?: string;
  /** True if `create` and `list_tables` need a password. */
  password?: boolean;
  /** If it sends notices: the `applicationServerKey` for a push subscription, in base64url. */
  push_key?: string;
}

/** The rules that a deck may change, each with its value at one table. */
export interface HouseRules {
  /** The levels of each player's three safes at the start. The deal draws their combinations. */
  safe_levels: number[];
  /** Each ability at the start, 0 to 3. */
  abilities: number;
  /** Cards dealt face up to each hand, before the Loot is turned up. */
  extra_cards: number;
  /** The last turns begin when a player's safes hold this many cards in all, 1 to 9. */
  cards_to_end: number;
  /** Whether a `rob` that fails tells everyone how many of its cubes were in their right place. */
  guess_hint: boolean;
}

/** You are at a table. `roster` follows, then `state` if the game has begun. */
export interface Joined {
  /** `standard`, `quick` or `classic`; `custom` for any other deck. */
  deck: string;
  /** Every house rule, with this table's value. */
  house_rules: HouseRules;
  /** With a language: a sentence for each rule that differs from the draft. */
  differences?: string[];
  /** Which message this is. */
  type: "joined";
  /** The table's code. */
  table: string;
  /** Your seat; null if you are watching. */
  seat: number | null;
  /** The proof of your seat: keep it secret. Null if you are watching, or came by key alone. */
  token: string | null;
  /** This table's deck, by card id. */
  cards: Record<string, Card>;
  /** The hash of the server's secret for this deal; null if dealt by `--seed`. */
  commitment: string | null;
  /** The invite to pass on, if the server was told its public address; else null. */
  invite: string | null;
  /** Where this table's rulebook is, as a web page: a path to put after the server's URL. */
  rulebook: string;
  /** With a language: the rules in brief, as they are at this table. */
  topics?: Topic[];
  /** True at the guided first heist. */
  tutorial?: boolean;
}

/** A player has stashed enough cards to end the game. Each of the others has one more turn. */
export interface LastTurns {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "last_turns";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
}

/** You are no longer at the table, and your token is dead. The connection stays open. */
export interface Left {
  /** Which message this is. */
  type: "left";
  /** `left` if you asked, `freed` if your lobby seat was emptied, `expired` if the table was,
   * `relinked` if a new link was made for your seat, `closed` or `banned` by the operator. */
  reason: string;
}

/** What this server accepts. */
export interface Limits {
  /** The largest message that a client may send. */
  frame_bytes: number;
  /** How deep lists and maps may nest in it. */
  nesting: number;
  /** The steady rate allowed on one connection. A legal `act` never counts. */
  messages_per_second: number;
  /** How many messages may come at once. */
  message_burst: number;
  /** The longest name, in code points. */
  name_length: number;
  /** The longest chat line, in code points. */
  chat_length: number;
  /** How long a connection may stay without a table. */
  idle_ms: number;
  /** How long a seat must be away, or undecided, before `stand_in` is allowed. */
  stand_in_ms: number;
  /** How long a seat in the lobby is kept for someone who is away, and how long the others must
   * wait before they can `start`. */
  lobby_grace_ms: number;
}

/** A public table. */
export interface Listing {
  /** `standard`, `quick` or `classic`; `custom` for any other deck. */
  deck: string;
  /** Every house rule, with this table's value. */
  house_rules: HouseRules;
  /** With a language: a sentence for each rule that differs from the draft. */
  differences?: string[];
  /** The table's code. */
  table: string;
  /** `lobby`, `playing` or `over`. */
  phase: string;
  /** How many seats it has. From the start on, how many are playing. */
  seats: number;
  /** Time for each decision; null if there is no clock. */
  clock_seconds: number | null;
  /** Whether `stand_in` is allowed. */
  stand_ins: boolean;
  /** Who is seated. */
  names: string[];
  /** Those of the names that are bots: the server's own, or programs that have said so. */
  bots: string[];
}

/** One step of a game. */
export interface Move {
  /** Who moved. */
  seat: number;
  /** What they did. */
  action: RecordedAction;
  /** Whether a bot chose it because their clock ran out. */
  timed_out: boolean;
  /** Whether a bot chose it because the others asked for one. False if left out. */
  stood_in?: boolean;
}

/** One of a player's games, or an invitation to one. */
export interface MyGame {
  /** `standard`, `quick` or `classic`; `custom` for any other deck. */
  deck: string;
  /** Every house rule, with this table's value. */
  house_rules: HouseRules;
  /** With a language: a sentence for each rule that differs from the draft. */
  differences?: string[];
  /** The table's code. */
  table: string;
  /** `lobby`, `playing` or `over`. */
  phase: string;
  /** Your seat, and your place in `names`. */
  seat: number;
  /** `seated`; `invited`, if you may `join` or `decline`; `resigned`; or `left`, if you gave up
   * the seat before the end. Only a game in which you are `seated` can be your win. */
  standing: string;
  /** Who is seated or invited, in the order of their seats. */
  names: string[];
  /** For each of the names, the level of the server's bot; null for a person. */
  bots: (string | null)[];
  /** How many seats the table has. */
  seats: number;
  /** In a rematch's lobby, those of the names who have not come yet. */
  invited: string[];
  /** In a rematch's lobby, the names of those who will not come. */
  declined: string[];
  /** Which game of its series it is, from 1. */
  game: number;
  /** Whether you must decide. */
  your_turn: boolean;
  /** The seat that must decide, while the game is under way. */
  to_act: number | null;
  /** Time for each decision; null if there is no clock. */
  clock_seconds: number | null;
  /** At a slow table, the time left for the decision now due; else null. */
  clock_ms: number | null;
  /** How long ago something last happened in it. */
  age_seconds: number;
  /** Null until the game is over. */
  result: Outcome | null;
  /** Whether it is over and its replay is still kept. */
  replay: boolean;
}

/** A player as they see themselves. */
export interface OpenPlayer {
  /** The cards in hand, sorted by id. */
  hand: string[];
  /** The three safes. */
  safes: OpenSafe[];
  /** The value of the Coins and Objects in those safes. */
  score: number;
}

/** A safe as its owner sees it. */
export interface OpenSafe {
  /** Its cards, from the bottom to the top. */
  cards: string[];
  /** Its whole combination. */
  combination: Colour[];
}

/** How a game ended. */
export interface Outcome {
  /** The scores, by seat. */
  scores: number[];
  /** The seats with the highest score, of those that have not resigned. */
  winners: number[];
  /** `full`, `quiet`, `dawn`, `resigned` or `agreed`. Any other value also means that the game
   * is over and scored. */
  reason: string;
}

/** A stretch of a sentence that stands for something. One field beside `text` says for what. */
export interface Part {
  /** The words. They may be a stranger's, and are never markup. */
  text: string;
  /** The player whose name this is. */
  seat?: number;
  /** The card that it names. */
  card?: string;
  /** The Coins that it adds up. */
  coins?: string[];
  /** The colour that it names. */
  colour?: Colour;
  /** The cubes that it spells out. Null is a skeleton key's free position. */
  cubes?: (Colour | null)[];
  /** The abilities that it lists. */
  abilities?: Abilities;
  /** The `kind` of action that it names. */
  move?: string;
}

/** A player could do nothing. */
export interface Passed {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "passed";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
}

/** A pickpocket went through a rival's hand. */
export interface Picked {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "picked";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** The rival's seat. */
  owner: number;
  /** The Object taken; null if there was none. */
  card: string | null;
}

/** The answer to `ping`. */
export interface Pong {
  /** Which message this is. */
  type: "pong";
}

/** The answer to `get_position`. */
export interface Position {
  /** Which message this is. */
  type: "position";
  /** As asked. */
  step: number;
  /** The step at which the game ended. */
  last_step: number;
  /** As asked; null if every secret is shown, in `view.shown`. */
  seat: number | null;
  /** The game after that step. */
  view: View;
  /** What happened in that step, or since `after`. */
  events: Event[];
  /** With a language: what you can deduce of each safe, by seat and safe. */
  deductions?: Deduction[][];
}

/** A player as everyone sees them. */
export interface PublicPlayer {
  /** How many cards they hold. */
  hand: number;
  /** Their ability cubes. */
  abilities: Abilities;
  /** Their three safes. */
  safes: PublicSafe[];
  /** Whether they will lose their next turn. */
  gassed: boolean;
  /** Whether they have resigned. A bot then plays the seat, which cannot win. */
  resigned: boolean;
}

/** A safe as everyone sees it. A successful theft wipes what was learned of it. */
export interface PublicSafe {
  /** 0 to 3: the length of its combination, and how many cards it can hold. */
  level: number;
  /** How many cards it holds. */
  cards: number;
  /** For each position, the cube if it has been revealed, else null. */
  revealed: (Colour | null)[];
  /** For each position, the colours that an examine has shown to be wrong. */
  ruled_out: Colour[][];
  /** The distinct guesses that failed to open it. Null is a skeleton key's free position. A
   * guess made at a lower level is shorter, and still rules out that beginning. */
  failed: ((Colour | null)[])[];
  /** With the house rule `guess_hint`: for each guess in `failed`, how many of its cubes were
   * in their right place. Otherwise empty. */
  hints: number[];
  /** The seats that have put a stethoscope to this combination. */
  heard_by: number[];
}

/** How to ask for one field of an offer. */
export interface Question {
  /** Its key in the offer's `options`. */
  field: string;
  /** What is being chosen, in a word or two. */
  label: string;
  /** A label for each of its options, in their order. */
  values: string[];
  /** If the options are guesses at a combination: a row for each option of `safe`, with each
   * guess's chance of opening that safe, in percent. It is 0 only if known to be wrong. */
  chances?: number[][];
}

/** What a player did: an action, or a way of ending the game early. */
export type RecordedAction =
  | Take
  | Upgrade
  | Train
  | Sell
  | Stash
  | Use
  | Examine
  | Rob
  | Rekey
  | Draw
  | Stop
  | Pass
  | Resignation
  | AgreedEnd;

/** Another player set a robbed safe's combination, changed or not. */
export interface Rekeyed {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "rekeyed";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** Which of that seat's safes, from 0. */
  safe: number;
}

/** Another player's locksmith gave a safe a new lock. All that was learned of it is wiped. */
export interface Relocked {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "relocked";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** Which of that seat's safes, from 0. */
  safe: number;
  /** The new level. */
  level: number;
}

/** To the players of a finished game: a new table waits. `join` it on a new connection. */
export interface Rematch {
  /** Which message this is. */
  type: "rematch";
  /** The table's code. */
  table: string;
  /** Who asked first. */
  seat: number;
}

/** To everyone at a finished game whose rematch was asked for: on arrival, and as it changes. */
export interface RematchStatus {
  /** Which message this is. */
  type: "rematch_status";
  /** `open` while someone waits for it, `closed` while nobody does, and then `started`. */
  status: string;
  /** The seats, at this table, of the people who wait for it or play in it. */
  agreed: number[];
  /** The seats, at this table, of the people who will not come. */
  declined: number[];
  /** Its code. Null for a spectator until it has started: then `watch` it to follow. */
  table: string | null;
}

/** All that is needed to play a finished game again, and to check it. */
export interface Replay {
  /** Marks the file as a replay. */
  format: "ladri-replay";
  /** The version of this format: 1 or 2. */
  version: number;
  /** The version of the rules that the game was played by: 1 to 3. */
  rules: number;
  /** The table's code. */
  table: string;
  /** The names, by seat. */
  players: string[];
  /** The deck, by card id. */
  cards: Record<string, Card>;
  /** From version 2: the deck's name. */
  deck?: string;
  /** From version 2. A game of version 1 has the draft's rules. */
  house_rules?: HouseRules;
  /** What the shuffle was made from. */
  deal: Deal;
  /** Every action, in order. The first answers step 0. */
  moves: Move[];
  /** How the game ended. */
  result: Outcome;
}

/** The answer to `get_replay`. */
export interface ReplayMessage {
  /** Which message this is. */
  type: "replay";
  /** The record. Written out as JSON, it is a replay file. */
  replay: Replay;
}

/** The seat resigned. It is never on offer, and may come at any moment. */
export interface Resignation {
  /** Which kind this is. */
  kind: "resign";
}

/** A player resigned, and can no longer win. */
export interface Resigned {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "resigned";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
}

/** How a game ended, and the means to check its deal. */
export interface Result {
  /** The scores, by seat. */
  scores: number[];
  /** The seats with the highest score, of those that have not resigned. */
  winners: number[];
  /** `full`, `quiet`, `dawn`, `resigned` or `agreed`. Any other value also means that the game
   * is over and scored. */
  reason: string;
  /** The revealed secret and the players' randomness. */
  deal: Deal;
}

/** Your record against one person, in the finished games that neither of you left. */
export interface Rival {
  /** Their id, as in a roster. */
  player: string;
  /** Their name in your latest game together. */
  name: string;
  /** How many you have played together. */
  games: number;
  /** How many of those you won, and they did not. */
  won: number;
  /** How many of those they won, and you did not. */
  lost: number;
}

/** A guess at a combination was wrong. */
export interface RobFailed {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "rob_failed";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** The seat of the safe's owner. */
  owner: number;
  /** Which of that player's safes, from 0. */
  safe: number;
  /** The cubes tried, with null at a skeleton key's free position. */
  cubes: (Colour | null)[];
  /** With the house rule `guess_hint`: how many of the cubes were in their right place. */
  right?: number;
}

/** Who sits where, and who is connected. Sent whenever that changes. */
export interface Roster {
  /** `standard`, `quick` or `classic`; `custom` for any other deck. */
  deck: string;
  /** Every house rule, with this table's value. */
  house_rules: HouseRules;
  /** With a language: a sentence for each rule that differs from the draft. */
  differences?: string[];
  /** The table's code. */
  table: string;
  /** `lobby`, `playing` or `over`. */
  phase: string;
  /** How many seats it has. From the start on, how many are playing. */
  seats: number;
  /** Time for each decision; null if there is no clock. */
  clock_seconds: number | null;
  /** Whether `stand_in` is allowed. */
  stand_ins: boolean;
  /** Whether `list_tables` shows it. */
  public: boolean;
  /** The host's seat; null if no person is seated. */
  host: number | null;
  /** The seats that are taken, in order. */
  players: Sitter[];
  /** In a rematch's lobby, the seats of those who have not come yet. */
  held: HeldSeat[];
  /** In a rematch's lobby, the names of those who will not come. */
  declined: string[];
  /** The seats that have asked to `start`, or for a bot to make the decision now due. */
  asked: number[];
  /** The seats that have agreed to `end_game`. */
  ending: number[];
  /** Which game of its series it is: 1, and 2 for the first rematch. */
  game: number;
  /** The seat that moves first, if a series takes turns at that; null if it is drawn by lot. */
  first: number | null;
  /** Which message this is. */
  type: "roster";
}

/** A guess was right, and the theft begins. Dynamite has no such event. */
export interface SafeOpened {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "safe_opened";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** The seat of the safe's owner. */
  owner: number;
  /** Which of that player's safes, from 0. */
  safe: number;
  /** The cubes tried, with null at a skeleton key's free position. */
  cubes: (Colour | null)[];
  /** The whole combination. */
  combination: Colour[];
}

/** Everything, once the game is over. */
export interface Shown {
  /** Hands and safes, by seat. */
  players: OpenPlayer[];
  /** What is left of the deck, from the top. */
  deck: string[];
}

/** Whoever has a seat. */
export interface Sitter {
  /** The seat. In the lobby there may be gaps, which close at the start. */
  seat: number;
  /** Their name: text from a stranger, never markup. */
  name: string;
  /** The level of the bot that owns the seat, also after a person has left it; else null. */
  bot: string | null;
  /** Whether they are here. A bot always is. */
  connected: boolean;
  /** Whether a bot plays for them until they return. */
  stand_in: boolean;
  /** Whether they have added randomness to the shuffle. */
  contributed: boolean;
  /** The same at every table for one player, and no secret; null with no key. */
  player: string | null;
  /** Whether their client has said that it is a bot. `bot` is still null. */
  program: boolean;
  /** Whether a person gave up this seat, which a bot now owns. */
  left: boolean;
  /** Whether they have resigned. A bot plays the seat, and they may still be watching. */
  resigned: boolean;
  /** How often whoever runs the server has made a new link for this seat. Show a change. */
  relinked: number;
  /** Their wins in this game and in those that it is a rematch of. A shared win counts. */
  wins: number;
}

/** A player sold an Object. */
export interface Sold {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "sold";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** The Object. */
  card: string;
  /** The Coins that it brought. */
  coins: string[];
}

/** Another player put a card in a safe. */
export interface Stashed {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "stashed";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** Which of that seat's safes, from 0. */
  safe: number;
}

/** The game as you may see it. Sent to everyone at the start and after every action. */
export interface State {
  /** Which message this is. */
  type: "state";
  /** The table's code. */
  table: string;
  /** How many actions have been applied. */
  step: number;
  /** Your seat; null if you are watching. */
  seat: number | null;
  /** All that you may know, whole. */
  view: View;
  /** What just happened. After `resume` or `watch`, all that came later than `after`. */
  events: Event[];
  /** Every legal action, if you must decide now; else empty. */
  offers: Offer[];
  /** Null until the game is over. */
  result: Result | null;
  /** While a clock runs: the time left for the decision now due. */
  clock_ms?: number;
  /** With a language: what you can deduce of each safe, by seat and safe. */
  deductions?: Deduction[][];
}

/** The thief took the safe's top card. */
export interface Stole {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "stole";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** The seat of the safe's owner. */
  owner: number;
  /** Which of that player's safes, from 0. */
  safe: number;
  /** The card. */
  card: string;
}

/** A bot chose the action whose events follow, for a person who was away or did not decide. */
export interface StoodIn {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "stood_in";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
}

/** The answer to `peek`. */
export interface TableInfo {
  /** `standard`, `quick` or `classic`; `custom` for any other deck. */
  deck: string;
  /** Every house rule, with this table's value. */
  house_rules: HouseRules;
  /** With a language: a sentence for each rule that differs from the draft. */
  differences?: string[];
  /** The table's code. */
  table: string;
  /** `lobby`, `playing` or `over`. */
  phase: string;
  /** How many seats it has. From the start on, how many are playing. */
  seats: number;
  /** Time for each decision; null if there is no clock. */
  clock_seconds: number | null;
  /** Whether `stand_in` is allowed. */
  stand_ins: boolean;
  /** Whether `list_tables` shows it. */
  public: boolean;
  /** The host's seat; null if no person is seated. */
  host: number | null;
  /** The seats that are taken, in order. */
  players: Sitter[];
  /** In a rematch's lobby, the seats of those who have not come yet. */
  held: HeldSeat[];
  /** In a rematch's lobby, the names of those who will not come. */
  declined: string[];
  /** The seats that have asked to `start`, or for a bot to make the decision now due. */
  asked: number[];
  /** The seats that have agreed to `end_game`. */
  ending: number[];
  /** Which game of its series it is: 1, and 2 for the first rematch. */
  game: number;
  /** The seat that moves first, if a series takes turns at that; null if it is drawn by lot. */
  first: number | null;
  /** Which message this is. */
  type: "table_info";
  /** The hash of the server's secret for this deal; null if dealt by `--seed`. */
  commitment: string | null;
  /** The round, once the game has begun. */
  round?: number;
  /** The seat that must decide, while the game is under way. */
  to_act?: number;
  /** With `key`: the seat that is yours, or is held for you. */
  seat?: number;
  /** The table's code. */
  latest?: string;
}

/** The answer to `list_tables`. */
export interface Tables {
  /** Which message this is. */
  type: "tables";
  /** Up to 100 unfinished public tables: lobbies first, then the most recently active. */
  tables: Listing[];
}

/** The theft under way. The thief is the seat whose turn it is. */
export interface Theft {
  /** The seat being robbed. */
  owner: number;
  /** Which of their safes. */
  safe: number;
  /** Cards taken so far. The safe loses that many levels when the theft ends. */
  taken: number;
  /** The Equipment card in play, which is in no hand and not yet under the deck. */
  equipment: string | null;
}

/** The theft is over. If the safe still has a level, its owner must rekey it. */
export interface TheftEnded {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "theft_ended";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** The seat of the safe's owner. */
  owner: number;
  /** Which of that player's safes, from 0. */
  safe: number;
  /** How many cards were taken, and did not go back. */
  taken: number;
  /** The new level. */
  level: number;
}

/** A player's clock ran out. A bot chose the action whose events follow. */
export interface TimedOut {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "timed_out";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
}

/** A player took a Loot card. */
export interface Took {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "took";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** The card. */
  card: string;
}

/** A short part of the rules, as they are at one table. */
export interface Topic {
  /** `outline`, `moves`, `theft` or `end`. Later versions may add others. */
  name: string;
  /** Its heading, in lower case. */
  title: string;
  /** Its text. In `moves`, each paragraph begins with the move that it explains. */
  paragraphs: ((string | Part)[])[];
}

/** A player raised an ability. */
export interface Trained {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "trained";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** The ability. */
  colour: Colour;
  /** The new level. */
  level: number;
  /** The Coins paid. */
  pay: string[];
}

/** The safe's top card was a Trap. */
export interface TrapSprung {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "trap_sprung";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** The seat of the safe's owner. */
  owner: number;
  /** Which of that player's safes, from 0. */
  safe: number;
  /** The Trap. */
  card: string;
}

/** A player lost a turn to gas. */
export interface TurnLost {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "turn_lost";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
}

/** The deck's top card was turned up. */
export interface TurnedUp {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "turned_up";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The card. */
  card: string;
  /** Where it went. */
  to: "loot" | "fence";
}

/** Another player raised a safe. */
export interface Upgraded {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "upgraded";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** Which of that seat's safes, from 0. */
  safe: number;
  /** The new level. */
  level: number;
  /** The Coins paid. */
  pay: string[];
}

/** A player played Equipment. The events of its effect follow. */
export interface Used {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "used";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** The seat that it was aimed at, which may be the player's own. */
  owner: number;
  /** Which of that player's safes, from 0; 0 if the card is aimed at none. */
  safe: number;
  /** The Equipment. */
  card: string;
}

/** All that the recipient may know, whole. */
export interface View {
  /** The version of the rules that this game is played by. */
  rules: number;
  /** The rules that a deck may change, as they are in this game. */
  house_rules: HouseRules;
  /** The round, from 1. */
  round: number;
  /** The seat whose turn it is. During a rekey, still the thief. At the end, the last to play. */
  turn: number;
  /** The seat that must decide now; null once the game is over. */
  to_act: number | null;
  /** What is being decided: `turn`, `theft` (draw or stop), `rekey`, or `over`. */
  phase: string;
  /** The theft, in the phases `theft` and `rekey`; else null. */
  theft: Theft | null;
  /** How many cards the deck holds. */
  deck: number;
  /** The face-up cards that anyone may take. */
  loot: string[];
  /** The Coins at the Fence, sorted by id. */
  fence: string[];
  /** Every player, by seat, the recipient too. */
  players: PublicPlayer[];
  /** How near each ending is. */
  endings: Endings;
  /** Null until the game is over. */
  shown: Shown | null;
  /** The recipient's own secrets; null for a spectator. */
  you: You | null;
}

/** A player was dealt the cards of the house rule `extra_cards`, face up. */
export interface WasDealt {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "was_dealt";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** The cards, in the order dealt. */
  cards: string[];
}

/** What only the recipient knows. */
export interface You {
  /** The cards in hand, sorted by id. */
  hand: string[];
  /** The three safes. */
  safes: OpenSafe[];
  /** The value of the Coins and Objects in those safes. */
  score: number;
  /** What your stethoscopes have shown. */
  heard: Heard[];
}

/** Your stethoscope showed a combination. Nobody else gets this. */
export interface YouHeard {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "you_heard";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** The seat of the safe's owner. */
  owner: number;
  /** Which of that player's safes, from 0. */
  safe: number;
  /** The combination. */
  cubes: Colour[];
}

/** You set a combination. You get this in place of `rekeyed`. */
export interface YouRekeyed {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "you_rekeyed";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** Which of that seat's safes, from 0. */
  safe: number;
  /** The new combination. */
  cubes: Colour[];
}

/** Your locksmith gave a safe a new lock. You get this in place of `relocked`. */
export interface YouRelocked {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "you_relocked";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** Which of that seat's safes, from 0. */
  safe: number;
  /** The new level. */
  level: number;
  /** The new combination. */
  cubes: Colour[];
}

/** You put a card in a safe. You get this in place of `stashed`. */
export interface YouStashed {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "you_stashed";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** Which of that seat's safes, from 0. */
  safe: number;
  /** The card. */
  card: string;
}

/** You raised a safe. You get this in place of `upgraded`. */
export interface YouUpgraded {
  /** With `language`: one plain sentence for this reader. */
  text?: string;
  /** With `language`: the same sentence in pieces, for a client that styles names or draws
   * cubes. */
  parts?: (string | Part)[];
  /** With `language`: true if a client that draws the table and the result need not tell it. */
  minor?: boolean;
  /** Which kind this is. */
  kind: "you_upgraded";
  /** The step that this led to; 0 for the deal. */
  step: number;
  /** The seat that did it, or to which it happened. */
  seat: number;
  /** Which of that seat's safes, from 0. */
  safe: number;
  /** The new level. */
  level: number;
  /** The Coins paid. */
  pay: string[];
  /** The cube that you added. */
  colour: Colour;
}

/** Some legal actions of one kind. Any one value from each list makes one of them. */
export type Offer =
  | TakeOffer
  | UpgradeOffer
  | TrainOffer
  | SellOffer
  | StashOffer
  | UseOffer
  | ExamineOffer
  | RobOffer
  | RekeyOffer
  | DrawOffer
  | StopOffer
  | PassOffer;

/** An offer to `draw`. */
export interface DrawOffer {
  /** With `language`: what this kind of move is, in a few words. */
  label?: string;
  /** With `language`: the fields to choose, in the order to ask them. A field that is left out
   * has one option, which means nothing to a player. */
  questions?: Question[];
  /** Which kind this is. */
  kind: "draw";
  /** For each other field of the action, the values that it may have. */
  options: NoOptions;
}

/** An offer to `examine`. */
export interface ExamineOffer {
  /** With `language`: what this kind of move is, in a few words. */
  label?: string;
  /** With `language`: the fields to choose, in the order to ask them. A field that is left out
   * has one option, which means nothing to a player. */
  questions?: Question[];
  /** Which kind this is. */
  kind: "examine";
  /** For each other field of the action, the values that it may have. */
  options: ExamineOptions;
}

/** The values that an `examine` may have. */
export interface ExamineOptions {
  /** The seats to aim at. */
  seat: number[];
  /** Safes of that seat. */
  safe: number[];
  /** Positions that are not revealed. */
  position: number[];
  /** Cubes that you have. */
  colour: Colour[];
}

/** For an action with no field but its kind. */
export type NoOptions = Record<never, never>;

/** An offer to `pass`. */
export interface PassOffer {
  /** With `language`: what this kind of move is, in a few words. */
  label?: string;
  /** With `language`: the fields to choose, in the order to ask them. A field that is left out
   * has one option, which means nothing to a player. */
  questions?: Question[];
  /** Which kind this is. */
  kind: "pass";
  /** For each other field of the action, the values that it may have. */
  options: NoOptions;
}

/** An offer to `rekey`. */
export interface RekeyOffer {
  /** With `language`: what this kind of move is, in a few words. */
  label?: string;
  /** With `language`: the fields to choose, in the order to ask them. A field that is left out
   * has one option, which means nothing to a player. */
  questions?: Question[];
  /** Which kind this is. */
  kind: "rekey";
  /** For each other field of the action, the values that it may have. */
  options: RekeyOptions;
}

/** The values that a `rekey` may have. */
export interface RekeyOptions {
  /** Whole combinations. */
  cubes: Colour[][];
}

/** An offer to `rob`. */
export interface RobOffer {
  /** With `language`: what this kind of move is, in a few words. */
  label?: string;
  /** With `language`: the fields to choose, in the order to ask them. A field that is left out
   * has one option, which means nothing to a player. */
  questions?: Question[];
  /** Which kind this is. */
  kind: "rob";
  /** For each other field of the action, the values that it may have. */
  options: RobOptions;
}

/** The values that a `rob` may have. */
export interface RobOptions {
  /** The seats to aim at. */
  seat: number[];
  /** Safes of that seat. */
  safe: number[];
  /** Whole combinations. */
  cubes: Colour[][];
}

/** An offer to `sell`. */
export interface SellOffer {
  /** With `language`: what this kind of move is, in a few words. */
  label?: string;
  /** With `language`: the fields to choose, in the order to ask them. A field that is left out
   * has one option, which means nothing to a player. */
  questions?: Question[];
  /** Which kind this is. */
  kind: "sell";
  /** For each other field of the action, the values that it may have. */
  options: SellOptions;
}

/** The values that a `sell` may have. */
export interface SellOptions {
  /** Cards in your hand. */
  card: string[];
  /** The sets of Coins that you could take from the Fence. */
  coins: string[][];
}

/** An offer to `stash`. */
export interface StashOffer {
  /** With `language`: what this kind of move is, in a few words. */
  label?: string;
  /** With `language`: the fields to choose, in the order to ask them. A field that is left out
   * has one option, which means nothing to a player. */
  questions?: Question[];
  /** Which kind this is. */
  kind: "stash";
  /** For each other field of the action, the values that it may have. */
  options: StashOptions;
}

/** The values that a `stash` may have. */
export interface StashOptions {
  /** Cards in your hand. */
  card: string[];
  /** Your own safes. */
  safe: number[];
}

/** An offer to `stop`. */
export interface StopOffer {
  /** With `language`: what this kind of move is, in a few words. */
  label?: string;
  /** With `language`: the fields to choose, in the order to ask them. A field that is left out
   * has one option, which means nothing to a player. */
  questions?: Question[];
  /** Which kind this is. */
  kind: "stop";
  /** For each other field of the action, the values that it may have. */
  options: NoOptions;
}

/** An offer to `take`. */
export interface TakeOffer {
  /** With `language`: what this kind of move is, in a few words. */
  label?: string;
  /** With `language`: the fields to choose, in the order to ask them. A field that is left out
   * has one option, which means nothing to a player. */
  questions?: Question[];
  /** Which kind this is. */
  kind: "take";
  /** For each other field of the action, the values that it may have. */
  options: TakeOptions;
}

/** The values that a `take` may have. */
export interface TakeOptions {
  /** Cards in the Loot. */
  card: string[];
}

/** An offer to `train`. */
export interface TrainOffer {
  /** With `language`: what this kind of move is, in a few words. */
  label?: string;
  /** With `language`: the fields to choose, in the order to ask them. A field that is left out
   * has one option, which means nothing to a player. */
  questions?: Question[];
  /** Which kind this is. */
  kind: "train";
  /** For each other field of the action, the values that it may have. */
  options: TrainOptions;
}

/** The values that a `train` may have. */
export interface TrainOptions {
  /** Abilities to raise. */
  colour: Colour[];
  /** The sets of Coins that would pay. */
  pay: string[][];
}

/** An offer to `upgrade`. */
export interface UpgradeOffer {
  /** With `language`: what this kind of move is, in a few words. */
  label?: string;
  /** With `language`: the fields to choose, in the order to ask them. A field that is left out
   * has one option, which means nothing to a player. */
  questions?: Question[];
  /** Which kind this is. */
  kind: "upgrade";
  /** For each other field of the action, the values that it may have. */
  options: UpgradeOptions;
}

/** The values that an `upgrade` may have. */
export interface UpgradeOptions {
  /** Your own safes. */
  safe: number[];
  /** Cubes to add. */
  colour: Colour[];
  /** The sets of Coins that would pay. */
  pay: string[][];
}

/** An offer to `use`. */
export interface UseOffer {
  /** With `language`: what this kind of move is, in a few words. */
  label?: string;
  /** With `language`: the fields to choose, in the order to ask them. A field that is left out
   * has one option, which means nothing to a player. */
  questions?: Question[];
  /** Which kind this is. */
  kind: "use";
  /** For each other field of the action, the values that it may have. */
  options: UseOptions;
}

/** The values that a `use` may have. */
export interface UseOptions {
  /** Cards in your hand. */
  card: string[];
  /** The seats to aim at. */
  seat: number[];
  /** Safes of that seat. */
  safe: number[];
  /** Guesses or new combinations, if the card takes one. */
  cubes?: ((Colour | null)[])[];
}
