import { execFileSync } from 'node:child_process';
import { createPublicKey, generateKeyPairSync, randomInt, X509Certificate } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const urn = (authority, type, name) => `urn:publicid:IDN+${authority}+${type}+${name}`;

const newKey = () =>
  generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs8', format: 'pem' });

/** Makes certificates with openssl, in a folder that `remove` deletes. */
export function certificateMaker() {
  const folder = mkdtempSync(join(tmpdir(), 'selvedge-geni-'));
  // Keys are slow to make, and a slice never uses its own.
  const sliceKey = newKey();
  let count = 0;

  /** With no issuer it is a root. `chain` is its PEM, then those of its issuers short of the root. */
  function issue(name, issuer, { ca = name.includes('+authority+'), days = 30, key, names = `URI:${name}` } = {}) {
    const stem = join(folder, `${++count}`);
    const [keyFile, file] = [`${stem}.key`, `${stem}.pem`];
    key ??= name.includes('+slice+') ? sliceKey : newKey();
    writeFileSync(keyFile, key);
    writeFileSync(`${stem}.pub`, createPublicKey(key).export({ type: 'spki', format: 'pem' }));
    writeFileSync(`${stem}.cnf`, `basicConstraints=critical,CA:${ca}\nsubjectAltName=${names}\n`);
    const signer = issuer
      ? ['-force_pubkey', `${stem}.pub`, '-CA', issuer.file, '-CAkey', issuer.keyFile]
      : ['-key', keyFile];
    const subject = `/CN=${name.replace(/^.*IDN/, '').replace(/\W/g, '.')}`;
    const facts = ['-subj', subject, '-days', `${days}`, '-set_serial', `${randomInt(2 ** 40)}`];
    const pem = `${execFileSync('openssl', ['x509', '-new', ...signer, ...facts, '-extfile', `${stem}.cnf`])}`;
    writeFileSync(file, pem);
    const chain = issuer?.issuer ? [pem, ...issuer.chain] : [pem];
    return { urn: name, issuer, key, keyFile, pem, file, chain, x509: new X509Certificate(pem) };
  }

  return { folder, issue, remove: () => rmSync(folder, { recursive: true }) };
}
