// The service worker, which keeps a copy of the whole site. `site.py` puts `SITE` before this.
// The network comes first, so that a playtester's reload shows the designer's latest export.

const FAMILY = `rulewright:${registration.scope}:`;
const COPY = FAMILY + SITE.edition;

addEventListener("install", (event) => event.waitUntil((async () => {
  const copy = await caches.open(COPY);
  await copy.addAll(["./", ...SITE.files].map((place) => new Request(place, { cache: "no-cache" })));
  await skipWaiting();
})()));

addEventListener("activate", (event) => event.waitUntil((async () => {
  const outdated = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== COPY);
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await clients.claim();
})()));

async function latest(request) {
  try {
    return await fetch(request, { cache: "no-cache" });
  } catch {
    return (await caches.match(request, { cacheName: COPY, ignoreSearch: true, ignoreVary: true })) ?? Response.error();
  }
}

addEventListener("fetch", (event) => event.respondWith(latest(event.request)));
