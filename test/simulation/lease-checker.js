const attribute = (xml, element, name) => new RegExp(`<${element}\\b[^>]*\\b${name}="([^"]*)"`).exec(xml)?.[1];

const secondsOf = (time) =>
  time?.split(':').reduceRight((sum, part, index, all) => sum + part * [1, 60, 3600, 86400][all.length - 1 - index], 0);

function nodesOf(xml) {
  return xml.match(/<node-set[\s\S]*?<\/node-set>/g).flatMap((set) => {
    const amounts = set
      .match(/<res\b[^>]*>/g)
      .map((res) => [attribute(res, 'res', 'type'), +attribute(res, 'res', 'amount')]);
    return new Array(+attribute(set, 'node-set', 'numnodes')).fill(Object.fromEntries(amounts));
  });
}

function leaseOf(xml) {
  const duration = secondsOf(attribute(xml, 'duration', 'time'));
  const arrival = secondsOf(attribute(xml, 'lease-request', 'arrival'));
  return {
    arrival,
    start: xml.includes('<now') ? arrival : secondsOf(attribute(xml, 'exact', 'time')),
    work: Math.min(duration, secondsOf(attribute(xml, 'realduration', 'time')) ?? duration),
    preemptible: attribute(xml, 'lease', 'preemptible') === 'true',
    nodes: nodesOf(xml),
  };
}

/** The rules that a trace breaks. It reads the workload for itself, and shares no code with the scheduler. */
export function checkLeaseTrace(workload, trace, { preemption = false } = {}) {
  const [site, ...requests] = workload.split(/(?=<lease-request\s)/);
  const [hosts, leases] = [nodesOf(site), requests.map(leaseOf)];
  const broken = trace.length === leases.length ? [] : ['the trace has not one line for each lease'];
  const changes = [];
  for (const [index, { id, accepted, runs, hosts: placed }] of trace.entries()) {
    const lease = leases[index];
    const rule = (holds, text) => holds || broken.push(`lease ${id} ${text}`);
    rule(accepted === runs.length > 0, 'is accepted without running, or runs though refused');
    if (runs.length === 0) continue;
    rule(runs[0][0] >= lease.arrival, 'starts before it arrives');
    rule(runs[0][0] === (lease.start ?? runs[0][0]), 'does not start on time');
    rule(runs.length === 1 || (preemption && lease.preemptible), 'is suspended, though it may not be');
    let owed = lease.work;
    for (const [n, [start, end]] of runs.entries()) {
      rule(start <= end && start >= (runs[n - 1]?.[1] ?? start), 'overlaps itself');
      rule(placed[n].length === lease.nodes.length, 'lacks a node');
      const memoryOn = (host) =>
        lease.nodes.reduce((sum, node, k) => sum + (placed[n][k] === host ? node.Memory : 0), 0);
      const most = Math.max(...placed[n].map(memoryOn));
      const suspends = n < runs.length - 1;
      owed += (Number(suspends) + Number(n > 0)) * Math.ceil(most / 32) - (end - start);
      for (const [k, node] of lease.nodes.entries()) {
        changes.push(
          { time: start, sign: 1, host: placed[n][k], node },
          { time: end, sign: -1, host: placed[n][k], node },
        );
      }
    }
    const moved = placed.some((run) => String(run) !== String(placed[0]));
    rule(runs.length > 1 && moved ? owed < 0 : owed <= 0, `is owed ${owed} s`);
    rule(runs.length > 1 || owed === 0, 'runs too long');
  }
  const free = hosts.map((host) => ({ ...host }));
  for (const { time, sign, host, node } of changes.sort((a, b) => a.time - b.time || a.sign - b.sign)) {
    for (const [type, amount] of Object.entries(node)) {
      free[host - 1][type] -= sign * amount;
      if (free[host - 1][type] < 0) broken.push(`host ${host} is out of ${type} at ${time}`);
    }
  }
  return broken;
}
