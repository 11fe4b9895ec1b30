import { turtle } from '../../api/support/documents.js';

/** One advertisement with ten domains for each exchange: a ring of exchanges, each with three racks of two sites. */
export function ringFederation(exchanges) {
  const lines = ['@prefix : <https://ring.example/net#> .'];
  const wire = (a, b) => {
    for (const [from, to] of [
      [a, b],
      [b, a],
    ]) {
      lines.push(`:${from} topology:hasInterface :${from}_${to} .`);
      lines.push(`:${from}_${to} topology:linkTo :${to}_${from} ; layer:bandwidth 10000000000 ; sv:tags "100-999" .`);
    }
  };
  for (let n = 0; n < exchanges; n++) {
    lines.push(`:exchange-${n} a sv:Domain ; sv:translates true ; layer:isLabelProducer true .`);
    wire(`exchange-${n}`, `exchange-${(n + 1) % exchanges}`);
    if (n % 5 === 0) wire(`exchange-${n}`, `exchange-${(n + 15) % exchanges}`);
    for (let rack = 3 * n; rack < 3 * n + 3; rack++) {
      lines.push(`:rack-${rack} a sv:Domain ; layer:isLabelProducer true .`);
      wire(`exchange-${n}`, `rack-${rack}`);
      for (const site of [`site-${2 * rack}`, `site-${2 * rack + 1}`]) {
        lines.push(`:${site} a sv:Domain ; sv:pool :${site}-vms .`);
        lines.push(`:${site}-vms domain:hasResourceType compute:VM ; collections:size 64 .`);
        wire(`rack-${rack}`, site);
      }
    }
  }
  return turtle(lines.join('\n'));
}
