// Keeps a run's progress up to date, and shows its outcome when it has ended.

const PAUSE_MS = 1000;

/** @param {HTMLElement} live The part of the page that changes. */
async function follow(live) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    // The origin leaves out any credentials in the page's address, which fetch refuses.
    const reply = await fetch(`${location.origin}${location.pathname}`).catch(() => undefined);
    if (!reply || reply.status >= 500) continue; // the service or its database may be restarting
    const now = new DOMParser().parseFromString(await reply.text().catch(() => ""), "text/html").getElementById(live.id);
    if (!now) break;
    live.replaceChildren(...now.childNodes);
  }
  location.reload();
}

const live = document.getElementById("live");
if (live) follow(live);
