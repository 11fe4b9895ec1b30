// Every reader with a sample of its own, behind one interface: a source goes in, and its meaning comes out.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { afterAll } from 'vitest';
import { LOCAL_OPERATOR, Service } from '../../api/index.ts';
import { readConfig } from '../../controller/config/read-config.ts';
import { NmlNames } from '../../formats/nml/names.ts';
import { circuitRequest } from '../../formats/nsi/circuit-request.ts';
import { readCall } from '../../formats/nsi/read-call.ts';
import { readCriteria } from '../../formats/nsi/read-criteria.ts';
import { readDescription } from '../../formats/read-description.ts';
import { answerCall } from '../../formats/xmlrpc/calls.ts';
import { readText } from '../../ontology/text.ts';
import { writeNTriples } from '../../ontology/write.ts';
import { KnowledgeBase } from '../../reasoner/knowledge-base.ts';
import { writeQuery } from '../../reasoner/sparql/parse.ts';
import { loadRules } from '../../reasoner/validation/rules.ts';
import { readQuery } from '../../service/sparql/worker/read-query.ts';
import { simulateEmbeddings } from '../../simulation/embeddings.ts';
import { simulateLeases } from '../../simulation/leases.ts';
import { folderOf } from '../support/folders.js';

const pathOf = (path) => fileURLToPath(new URL(path, import.meta.url));
const fixture = (path) => readFileSync(pathOf(`../../fixtures/${path}`), 'utf8');
export const sample = (name) => readFileSync(pathOf(`samples/${name}`), 'utf8');
export const sourceOf = (content, charset) => ({ name: 'sample', content, charset });

const service = await Service.open({ ads: [pathOf('../../fixtures/federation')], workers: false, budget: 2000 });
afterAll(() => service.close());
const cluster = await service.slices.book(LOCAL_OPERATOR, sourceOf(fixture('requests/cluster.jsonld')));
const rules = folderOf();

/** A refusal keeps its `reasons`. */
async function request(source) {
  const planned = await service.plan(source);
  return planned.outcome === 'embedded' ? { request: planned.request, plan: planned.plan.links } : planned;
}

/** Settings go to handlers as they are spelt. */
async function profile(source) {
  const planned = await request(source);
  return { ...planned, request: { ...planned.request, settings: planned.request?.settings?.map(({ name }) => name) } };
}

async function advertisement(source) {
  const knowledge = new KnowledgeBase();
  const publication = knowledge.prepare([['sample', await readDescription(source)]]);
  if (publication.reasons.length > 0) return { reasons: publication.reasons };
  publication.commit();
  return knowledge.domains;
}

async function modify(source) {
  const reading = await service.planner.readModified(source, cluster);
  return reading.request ?? reading;
}

/** What a requester is refused with counts as a reason. */
async function reserve(source) {
  try {
    const { header, body } = readCall(source);
    const names = new NmlNames(service.federation.substrate, 'urn:ogf:network:lab.example:2027:topology');
    return { header, ...(await request(circuitRequest(names, readCriteria(body, 0)))) };
  } catch (error) {
    if (error.name !== 'NsiError') throw error;
    return { reasons: [error] };
  }
}

const inNsa = (topology) =>
  topology.replace(
    /<nml:Topology.*/s,
    '<nsi:NSA xmlns:nsi="http://schemas.ogf.org/nsi/2013/09/topology#" id="urn:ogf:network:lake:nsa">\n$&</nsi:NSA>\n',
  );

const inDds = (topology) => `<?xml version="1.0" encoding="UTF-8"?>
<dds:documents xmlns:dds="http://schemas.ogf.org/nsi/2014/02/discovery/types">
  <dds:document id="urn:ogf:network:lake:topology" version="2030-01-01T00:00:00Z">
    <nsa>urn:ogf:network:lake:nsa</nsa>
    <type>vnd.ogf.nsi.topology.v2+xml</type>
    <content contentType="application/x-gzip" contentTransferEncoding="base64">${gzipSync(topology).toString('base64')}</content>
  </dds:document>
</dds:documents>
`;

function rule({ content }) {
  writeFileSync(join(rules, 'sample.rq'), content);
  const { query: _, ...headers } = loadRules([rules]).at(-1);
  return headers;
}

function query(source) {
  return writeQuery(readQuery(source.name, readText(source).text, 1000).tree);
}

const requestAs = (format) => service.convert(sourceOf(sample('request.jsonld')), format);

export const READERS = {
  'a JSON-LD request': { text: sample('request.jsonld'), read: request },
  'a Turtle request': { text: await requestAs('turtle'), read: request },
  'an N-Triples request': {
    text: writeNTriples((await readDescription(sourceOf(sample('request.jsonld')))).graph),
    read: request,
  },
  'an RDF/XML request': { text: await requestAs('rdfxml'), read: request },
  'an RSpec request': { text: sample('request.rspec'), read: request },
  'a CloudLab profile': { text: sample('profile.rspec'), read: profile },
  'an application': { text: fixture('applications/blogs.jsonld'), read: request },
  'a Gush experiment': {
    text: fixture('applications/experiment.xml'),
    read: (source) => service.planner.read(source).then((reading) => reading.request ?? reading),
  },
  'a Gush directory': { text: fixture('applications/directory.xml'), read: advertisement },
  'a modify request': { text: sample('modify.jsonld'), read: modify },
  'a Turtle advertisement': { text: fixture('federation/harbor.ttl'), read: advertisement },
  'an RSpec advertisement': { text: sample('advertisement.rspec'), read: advertisement },
  'an NML topology': { text: sample('topology.nml'), read: advertisement },
  'an NML topology in its agent': { text: inNsa(sample('topology.nml')), read: advertisement },
  'a list of packed NML topologies': { text: inDds(sample('topology.nml')), read: advertisement },
  'an NML topology before it is packed': {
    text: sample('topology.nml'),
    read: ({ content }) => advertisement(sourceOf(inDds(content))),
  },
  'an NSI call': { text: sample('reserve.xml'), read: reserve },
  'a FABRIC site': { text: sample('fabric.graphml'), read: advertisement },
  'a GraphML topology': { text: sample('topology.graphml'), read: advertisement },
  'an OSCARS topology': { text: sample('oscars.json'), read: advertisement },
  'a lease trace': { text: sample('trace.lwf'), read: (source) => simulateLeases(readText(source)).trace },
  'an embedding workload': {
    text: sample('workload.json'),
    read: async (source) => (await simulateEmbeddings(readText(source))).trace,
  },
  'an XML-RPC call': { text: sample('call.xml'), read: (source) => answerCall(source, { echo: (values) => values }) },
  'a rule': { text: sample('rule.rq'), read: rule },
  'a query': { text: sample('query.rq'), read: query },
  "a controller's configuration": {
    text: sample('controller.json'),
    read: async (source) => JSON.stringify(await readConfig(source, rules)),
  },
};
