// What the other tests count as an error of a page.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { after, test } from 'node:test';
import { launch, visit } from './support.js';

/** A page that requests `/data`, and warns of a failure as the site's pages do. */
const PAGE = `<link rel="icon" href="data:,">
<script>fetch('/data').catch(() => console.warn(Error("The server can't be reached")));</script>`;

const browser = await launch();
after(() => browser.close());

/**
 * Opens the page, and waits until the server has its request, which is left unanswered.
 * @param {import('node:test').TestContext} t
 */
async function visitWithOpenRequest(t) {
  const server = http.createServer((request, response) => {
    response.setHeader('Connection', 'close');
    if (request.url === '/data') {
      server.emit('data', request.socket);
      return;
    }
    response.setHeader('Content-Type', 'text/html');
    response.end(PAGE);
  });
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const requested = once(server, 'data');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const page = await visit(browser, origin);
  const [socket] = await requested;
  return { page, socket };
}

/** @param {import('playwright-core').Page} page */
function waitForWarning(page) {
  return page.waitForEvent(
    'console',
    (message) => message.type() === 'warning',
  );
}

test('leaving a page during a request is no error', async (t) => {
  const { page } = await visitWithOpenRequest(t);
  const warned = waitForWarning(page);
  await page.goto(`${page.url()}next`);
  const warning = await warned;
  assert.match(warning.text(), /can't be reached/);
  await page.finish();
});

test('a request that fails is an error', async (t) => {
  const { page, socket } = await visitWithOpenRequest(t);
  const warned = waitForWarning(page);
  // A browser refuses an answer that has two lengths.
  socket.end(
    'HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n',
  );
  await warned;
  await assert.rejects(page.finish(), /net::ERR_/);
});
