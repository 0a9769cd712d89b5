// Shows the notices that the server pushes while the page is closed. It caches nothing.

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("push", (event) => {
  const { title, body, table } = event.data.json();
  // With the table as its tag, a notice replaces the last one about that game.
  const options = {
    body,
    tag: table,
    renotify: true,
    icon: "$static/icon-192.png",
    data: { table },
  };
  event.waitUntil(self.registration.showNotification(title, options));
});

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openTable(event.notification.data.table));
});

async function openTable(table) {
  const url = `${self.registration.scope}t/${table}`;
  const tabs = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = tabs.find((each) => each.url === url);
  await (tab ? tab.focus() : self.clients.openWindow(url));
}
