// The page's own address, and invites as people paste them.

const root = new URL("../..", import.meta.url); // this file is in PREFIX/static/VERSION/
export const prefix = root.pathname.slice(0, -1);

/** @param {string} [table] */
export const pathTo = (table) => (table ? `${prefix}/t/${table}` : `${prefix}/`);

/** The text without escapes, or the invisible marks that chat programs add. @param {string} text */
function visible(text) {
  let decoded = text;
  try {
    decoded = decodeURIComponent(text);
  } catch {
    // A stray % is only more punctuation.
  }
  return decoded.replace(/\p{Cf}/gu, "");
}

/** @param {string} text */
const codeIn = (text) =>
  visible(text)
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, "")
    .slice(0, 64);

/** The table that this page was opened at, and the token if that was by a seat link. */
export function readAddress() {
  const [, code] = location.pathname.slice(prefix.length).match(/^\/t\/([^/]+)/i) ?? [];
  const [, token] = visible(location.hash).match(/^#seat=(.*[\w~-])/) ?? [];
  return { table: (code && codeIn(code)) || undefined, token };
}

/**
 * Where a pasted code, invite, seat link or `ladri join` command leads, if anywhere.
 * @param {string} pasted
 */
export function linkFor(pasted) {
  const text = pasted.replace(/\p{Cf}/gu, "");
  const invite = text.match(/(?:(?:http|ws)(s?):\/\/)?([\w[][^\s"'<>()]*\/t\/[^\s"'<>]+)/i);
  if (invite) {
    const scheme = invite[1] === undefined ? location.protocol : `http${invite[1]}:`;
    return `${scheme}//${invite[2]}`;
  }
  return codeIn(text).length === 8 ? pathTo(codeIn(text)) : undefined;
}

/** @param {import("ladri").Joined} joined */
export const inviteLink = ({ invite, table }) =>
  invite?.replace(/^ws/, "http") ?? location.origin + pathTo(table);

/** A browser never sends the fragment, so no server logs it. @param {import("ladri").Joined} joined */
export const seatLink = (joined) =>
  `${inviteLink(joined)}#seat=${encodeURIComponent(joined.token ?? "")}`;
