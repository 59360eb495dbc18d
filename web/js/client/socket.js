// Opening a WebSocket, and being rid of it even if the server has gone silent.

/** Under Node, a header marks each socket's request, so that its TCP connection can be found. */
const MARK = "x-boardroom-socket";

/** @typedef {{unref(): void, destroySoon(): void}} Tcp */

/**
 * @param {URL} url
 * @returns {{wire: WebSocket, hangUp: () => void}}
 */
export function openSocket(url) {
  const { process } = /** @type {any} */ (globalThis);
  const channels = process?.versions?.undici && process.getBuiltinModule?.("diagnostics_channel");
  return channels ? inNode(url, channels.channel("undici:client:sendHeaders")) : inBrowser(url);
}

/** @param {URL} url */
function inBrowser(url) {
  const wire = new WebSocket(url);
  function hangUp() {
    // Browsers log an error for a socket that is closed while it is still opening.
    if (wire.readyState === WebSocket.CONNECTING) wire.onopen = () => wire.close();
    else wire.close();
  }
  return { wire, hangUp };
}

/**
 * Node's `close()` waits without limit for the server's answer, which keeps the process alive. So
 * the TCP connection is ended as soon as the closing frame is written.
 * @param {URL} url
 * @param {{subscribe: Function, unsubscribe: Function}} requests Tells of each request that is sent.
 */
function inNode(url, requests) {
  const id = crypto.randomUUID();
  /** @type {Tcp | undefined} */
  let tcp;
  /** @param {{headers: string, socket: Tcp}} request */
  function notice({ headers, socket }) {
    if (!headers.includes(id)) return;
    tcp = socket;
    requests.unsubscribe(notice);
  }
  requests.subscribe(notice);
  const wire = new WebSocket(url, /** @type {any} */ ({ headers: { [MARK]: id } }));
  function hangUp() {
    requests.unsubscribe(notice);
    wire.close();
    tcp?.unref();
    tcp?.destroySoon();
  }
  return { wire, hangUp };
}
