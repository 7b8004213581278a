// Passes the page's requests to the server of `chordsmith app`. The Space has its own engine.js.

const UNREACHABLE = "chordsmith is not running. Start it again with “chordsmith app”; your work is kept.";

/** @param {object} request @returns {Promise<object>} */
export async function ask(request) {
  const headers = { "Content-Type": "application/json" };
  const sent = fetch("answer", { method: "POST", headers, body: JSON.stringify(request) });
  const response = await sent.catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (!response.ok) return { error: `the server refused it: ${response.statusText}` };
  return response.json();
}

/** The server has loaded everything already. @returns {void} */
export function start() {}

/** @type {(listener: (text: string, share: number | null) => void) => void} */
export const onProgress = () => {};
