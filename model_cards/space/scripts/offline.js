// The service worker. It keeps the page's own files, and uses them only when the network fails, so
// a new upload shows on the next visit. The large parts are kept by engine/downloads.js.

const service = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const CACHE = "chordsmith-page";
const TOP = service.registration.scope;
const FRESH = /** @type {const} */ ({ cache: "no-cache" });

/**
 * The address under which a file is kept. The Hub adds a query to that of the page.
 * @param {string} address
 */
function keyOf(address) {
  const { origin, pathname } = new URL(address, TOP);
  return origin + (pathname.endsWith("/") ? `${pathname}index.html` : pathname);
}

/**
 * @param {string} address
 * @param {Response} response
 */
async function keep(address, response) {
  if (response.status !== 200) return;
  // A browser opens no page from a response that was redirected, so this makes a plain one.
  const plain = new Response(response.body, { headers: response.headers });
  const cache = await caches.open(CACHE);
  await cache.put(keyOf(address), plain);
}

/** The first visit has loaded the page before this worker could see its files pass. */
async function keepWholePage() {
  const manifest = await fetch("engine/manifest.json", FRESH);
  /** @type {{page: string[]}} */
  const { page } = await manifest.json();
  await Promise.all(page.map(async (path) => keep(path, await fetch(path))));
  await service.skipWaiting();
}

/** @param {FetchEvent} event */
async function freshOrKept(event) {
  const { request } = event;
  try {
    const response = await fetch(request, FRESH);
    event.waitUntil(keep(request.url, response.clone()).catch(console.warn));
    return response;
  } catch {
    return (await caches.match(keyOf(request.url), { ignoreVary: true })) ?? Response.error();
  }
}

service.addEventListener("install", (event) => event.waitUntil(keepWholePage()));
service.addEventListener("activate", (event) => event.waitUntil(service.clients.claim()));
service.addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  const isOfThePage = url.startsWith(TOP) && !url.startsWith(`${TOP}parts/`);
  if (method === "GET" && isOfThePage) event.respondWith(freshOrKept(event));
});
