import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createListener } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { describeWith } from '../../support/requirements.js';
import { scratchFolder } from '../support/machine.js';

const SSHD = '/usr/sbin/sshd';
/** As root, Debian's sshd wants a /run/sshd that only its service makes. It gets one in a namespace of its own. */
const LAUNCHER =
  process.getuid?.() === 0
    ? [
        'unshare',
        '--mount',
        'sh',
        '-c',
        'mount -n -t tmpfs -o mode=755 run /run && mkdir /run/sshd && exec "$@"',
        'sh',
        SSHD,
      ]
    : [SSHD];

export const describeWithSshd = describeWith(
  "Linux and OpenSSH's server",
  process.platform === 'linux' && spawnSync(LAUNCHER[0], [...LAUNCHER.slice(1), '-V']).status === 0,
);

/** A server on loopback until the test ends. `routes` gives bytes, or a function of the response, by path. */
export async function webServer(routes) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    if (typeof routes[url] === 'function') routes[url](response);
    else response.writeHead(routes[url] ? 200 : 404).end(routes[url]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, asked };
}

export function tarOf(scripts) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(scripts))
    writeFileSync(join(folder, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  return execFileSync('tar', ['-cf', '-', '-C', folder, ...Object.keys(scripts)]);
}

/** The processes whose environment has this entry. Only those that descend from a lab's own hosts have its entries. */
function marked(entry) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(entry);
    } catch {
      return false;
    }
  });
}

/** Hosts that are each an sshd on a loopback port, with keys made for the test. A session has its host's name in $HOST. */
export async function openLab(names) {
  const folder = scratchFolder();
  const path = (name) => join(folder, name);
  const newKey = (name) => {
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', path(name)]);
    return readFileSync(path(`${name}.pub`), 'utf8');
  };
  newKey('identity');
  const hosts = {};
  for (const name of names) hosts[name] = { key: newKey(name), ...(await startHost(folder, name)) };
  const lines = (line) => names.map((name) => line(name, hosts[name])).join('');
  writeFileSync(
    path('known hosts'),
    lines((_, { port, key }) => `[127.0.0.1]:${port} ${key}`),
  );
  // The handler must check keys whatever this file says.
  writeFileSync(
    path('config'),
    `${lines((name, { port }) => `Host ${name}\n Port ${port}\n`)}Host *\n HostName 127.0.0.1\n StrictHostKeyChecking no\n`,
  );
  mkdirSync(path('hosts'));
  const node = (name) => `<node hostname="${name}:15400" user="${userInfo().username}" group="bench"/>`;
  return {
    hosts,
    path,
    options: {
      knownHosts: path('known hosts'),
      identity: path('identity'),
      config: path('config'),
      directory: path('hosts'),
    },
    directoryOf: (...listed) =>
      `<gush><resource_manager type="ssh">${listed.map(node).join('')}</resource_manager></gush>`,
    /** The folders and processes that steps have left. */
    traces: () => [...readdirSync(path('hosts')), ...names.flatMap((name) => hosts[name].processes())],
  };
}

/** Each connection gets an `sshd -i` of its own, so the port is ours from the start. */
async function startHost(folder, name) {
  const mark = `LAB_HOST=${join(folder, name)}`;
  const config = join(folder, `${name}.conf`);
  writeFileSync(
    config,
    [
      `HostKey ${join(folder, name)}`,
      `AuthorizedKeysFile ${join(folder, 'identity.pub')}`,
      'AuthenticationMethods publickey',
      'KexAlgorithms curve25519-sha256',
      'StrictModes no',
      'UsePAM no',
      'PermitUserRC no',
      `SetEnv HOST=${name} LAB=${folder} HOME=${folder} ${mark}`,
    ].join('\n'),
  );
  const daemons = new Set();
  let isUp = true;
  const listener = createListener({ pauseOnConnect: true }, (socket) => {
    if (isUp) {
      const daemon = spawn(LAUNCHER[0], [...LAUNCHER.slice(1), '-i', '-f', config, '-E', join(folder, `${name}.log`)], {
        stdio: [socket, socket, 'ignore'],
      });
      daemons.add(daemon.on('exit', () => daemons.delete(daemon)));
    }
    socket.destroy();
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const processes = () => marked(mark);
  const crash = () => {
    isUp = false;
    for (const daemon of daemons) daemon.kill('SIGKILL');
    for (const pid of processes()) {
      try {
        process.kill(Number(pid), 'SIGKILL');
      } catch {
        // It has ended already.
      }
    }
  };
  onTestFinished(() => {
    crash();
    listener.close();
  });
  const reboot = () => {
    isUp = true;
  };
  return { port: listener.address().port, processes, crash, reboot };
}
