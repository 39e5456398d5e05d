// nginx in front of a daemon, set up as the manual says.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { findProgram, projectPath } from './fixtures.js';

const TEMPORARY_PATHS = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];

/** @param {string} upstream The daemon's origin. */
function locationBlock(upstream) {
  const manual = fs.readFileSync(projectPath('docs/site.md'), 'utf8');
  const [, block] = /```nginx\n(.*?)```/s.exec(manual);
  return block.replace('http://127.0.0.1:8080', upstream);
}

/**
 * @param {string} folder
 * @param {string} socket
 * @param {string} upstream
 */
function configuration(folder, socket, upstream) {
  const temporary = TEMPORARY_PATHS.map(
    (name) => `${name}_temp_path ${folder}/${name};`,
  );
  return `
    daemon off;
    master_process off;
    pid ${folder}/pid;
    error_log stderr notice;
    events {}
    http {
      access_log off;
      ${temporary.join('\n')}
      server {
        listen unix:${socket};
        ${locationBlock(upstream)}
      }
    }`;
}

/**
 * nginx can't be asked for any free port, so it listens on a socket file, and this relays a port to
 * that byte for byte.
 * @param {string} socket
 */
async function relayTo(socket) {
  const server = net.createServer({ noDelay: true }, (client) => {
    const proxy = net.connect(socket);
    client.pipe(proxy).pipe(client);
    client.on('error', () => proxy.destroy());
    client.on('close', () => proxy.destroy());
    proxy.on('error', () => client.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

/**
 * Starts nginx, and gives its origin and a function that stops it.
 * @param {string} folder It is made for nginx's own files.
 * @param {string} upstream
 */
export async function startNginx(folder, upstream) {
  fs.mkdirSync(folder);
  const socket = path.join(folder, 'socket');
  const file = path.join(folder, 'nginx.conf');
  fs.writeFileSync(file, configuration(folder, socket, upstream));
  const nginx = spawn(findProgram('nginx'), ['-e', 'stderr', '-c', file], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exit = once(nginx, 'exit');
  let log = '';
  const hasStarted = await new Promise((resolve) => {
    createInterface(nginx.stderr).on('line', (line) => {
      log += `${line}\n`;
      // It gives its limits once it has opened its sockets.
      if (line.includes('getrlimit')) {
        resolve(true);
      }
    });
    exit.then(() => resolve(false));
  });
  assert.ok(hasStarted, log);
  const relay = await relayTo(socket);
  return {
    origin: `http://127.0.0.1:${relay.address().port}`,
    async stop() {
      relay.close();
      nginx.kill();
      await exit;
    },
  };
}
