// The page's own address, and invites as people paste them.

const root = new URL("../..", import.meta.url); // this file is in PREFIX/static/VERSION/
export const prefix = root.pathname.slice(0, -1);

/** @param {string} [table] */
export const pathTo = (table) => (table ? `${prefix}/t/${table}` : `${prefix}/`);

/** The text without escapes, or the invisible marks that chat programs add. @param {string} text */
function unescaped(text) {
  let decoded = text;
  try {
    decoded = decodeURIComponent(text);
  } catch {
    // A stray % is no escape. It stays, and is dropped later like other punctuation.
  }
  return decoded.replace(/\p{Cf}/gu, "");
}

/** @param {string} text */
const codeIn = (text) =>
  unescaped(text)
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, "")
    .slice(0, 64);

/** The table that this page was opened at, and the secret of a seat link or a private link. */
export function readAddress() {
  const [, code] = location.pathname.slice(prefix.length).match(/^\/t\/([^/]+)/i) ?? [];
  const [, token] = unescaped(location.hash).match(/^#seat=(.*[\w~-])/) ?? [];
  const [, key] = unescaped(location.hash).match(/^#key=(.*[\w~-])/) ?? [];
  return { table: (code && codeIn(code)) || undefined, token, key };
}

/**
 * Where a pasted code, invite, seat link, private link or `ladri join` command leads, if anywhere,
 * and whether that is on another server.
 * @param {string} pasted
 */
export function destinationOf(pasted) {
  const text = pasted.replace(/\p{Cf}/gu, "");
  const link = text.match(/(?:(?:http|ws)(s?):\/\/)?([\w[][^\s"'<>()]*)(\/t\/|#key=)([^\s"'<>]+)/i);
  if (!link) {
    const table = codeIn(text);
    return table.length === 8 ? { url: new URL(pathTo(table), root), table } : undefined;
  }
  const [, secure, server, marker, rest] = link;
  const scheme = secure === undefined ? location.protocol : `http${secure}:`;
  try {
    const url = new URL(`${scheme}//${server}${marker}${rest}`);
    const table = marker === "#key=" ? undefined : codeIn(rest.split(/[#?]/)[0]);
    return { url, table, elsewhere: new URL(`${scheme}//${server}/`).href !== root.href };
  } catch {
    return undefined;
  }
}

/** @param {import("ladri").Joined} joined */
export const inviteLink = ({ invite, table }) =>
  invite?.replace(/^ws/, "http") ?? location.origin + pathTo(table);

/** The token is in the fragment, which a browser never sends. @param {import("ladri").Joined} joined */
export const seatLink = (joined) =>
  `${inviteLink(joined)}#seat=${encodeURIComponent(joined.token ?? "")}`;

/** @param {string} key */
export const privateLink = (key) => `${root}#key=${key}`;
