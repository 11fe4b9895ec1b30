// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell and Velocity
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { expandBootScripts } from '../../../formats/boot-scripts/boot-scripts.ts';
import { at, placed, planOf, requestFor } from './plans.js';

const onLan = (number) => [
  {
    id: at(`if${number}`),
    link: at('lan'),
    mac: `02:00:00:00:00:${number}`,
    address: `10.0.0.${number}`,
    netmask: '255.0.0.0',
  },
];
const member = (number) => placed(`Workers/${number}`, { group: at('Workers'), interfaces: onLan(20 + number) });
const plan = planOf({
  nodes: [
    placed('master', { interfaces: onLan(10) }),
    placed('Condor-Head', { interfaces: onLan(11) }),
    member(0),
    member(2),
  ],
});

async function expand(template, element = 'master') {
  const { request } = requestFor(plan, { [element]: template });
  const { scripts, warnings } = await expandBootScripts(request, plan, { name: 'demo', id: 's-1' });
  return { text: [...scripts.values()].join('|'), codes: warnings.map(({ code }) => code), warnings };
}

describe('boot scripts', () => {
  it.each([
    [
      '$self.Name() $self.IP("lan") $self.MAC("lan") $self.Netmask(\'lan\')',
      'master 10.0.0.10 02:00:00:00:00:10 255.0.0.0',
    ],
    ['$sliceName-x ${sliceID}', 'demo-x s-1'],
    ['$Condor-Head.IP("lan") ${self.Name()}.lan', '10.0.0.11 master.lan'],
    ['$Workers.Name() $Workers.size() $Workers.get(1) $Workers[0].IP("lan")', 'Workers 2 Workers/2 10.0.0.20'],
    [
      '#set ( $max = $Workers.size() - 1 )\n#foreach ( $i in [0..$max] )\n$i-th $Workers.get($i).IP("lan")\n#end\necho $i',
      '0-th 10.0.0.20\n1-th 10.0.0.22\necho $i',
    ],
    ['#foreach($w in $Workers)\r\n$w\r\n#end\r\nend', 'Workers/0\r\nWorkers/2\r\nend'],
    ['#foreach($w in $Workers)$w.Name().replace("/", "-")#if($foreach.hasNext),#end#end', 'Workers-0,Workers-2'],
    ['#foreach($a in [1..2])#foreach($b in [1..3])#if($b > $a)#break#end$a$b #end#end', '11 21 22 '],
    ['#if($Workers.size() > 5)many#elseif($self.Name() == "master")boss#{else}few#end', 'boss'],
    ['#set($n = "an")#set($half = 7 / 2)$self.IP("l$n") $half', '10.0.0.10 3'],
    ['\\$self.Name() #[[$self #if(]]# $!self.IP("none").', '$self.Name() $self #if( .'],
    ['$(ping $self.IP("lan")) ${x:-$sliceName} # $self.Name()', '$(ping 10.0.0.10) ${x:-demo} # master'],
  ])('expand %j', async (template, text) => {
    expect(await expand(template)).toMatchObject({ text, codes: [] });
  });

  it('give each member of a group its own values', async () => {
    expect((await expand('$self.Name()=$self.IP("lan")', 'Workers')).text).toBe(
      'Workers/0=10.0.0.20|Workers/2=10.0.0.22',
    );
  });

  const SHELL = [
    ...[
      '#!/bin/bash',
      '# note',
      '## banner ##',
      '#####',
      '#* a *#',
      '#end of file',
      '#else',
      '#if you like',
      '#set it',
    ],
    ...[
      '$HOME',
      '${x:-y}',
      '${#a[@]}',
      '${x##*/}',
      '${x#*y}',
      '${master:-none}',
      '${!p}',
      '$#',
      '$$',
      '$!',
      '$?',
      '$1',
      '$',
    ],
    ...['$(date)', '$((i + 1))', '`id`', '\\$HOME', '\\\\', '$file.txt', '$master', '${master}', '${a[0]}', '$a[0]'],
    ...['#include <stdio.h>', "awk '{print $1}'", '"', "'", '#break', '#[[', '$constructor', '$toString.name'],
  ];

  it('leave any shell as it is, with no warning', async () => {
    const words = fc.array(fc.tuple(fc.constantFrom(...SHELL), fc.constantFrom(' ', '\n', '\r\n')), { maxLength: 30 });
    const survives = fc.asyncProperty(words, words, async (...halves) => {
      const [before, after] = halves.map((half) => half.flat().join(''));
      expect(await expand(`${before}$self.Name() ${after}`)).toMatchObject({
        text: `${before}master ${after}`,
        codes: [],
      });
    });
    await fc.assert(survives, { seed: 3, numRuns: 300 });
  });

  it.each([
    '$self.IP("none")',
    '$self.ShoeSize',
    '${self.ShoeSize()}',
    '$Nobody.IP("lan")',
    '$Workers.get(10).Name()',
    '$Workers.get("one").Name()',
  ])('keep %s as text, and warn once with its line', async (reference) => {
    const { text, warnings } = await expand(`#!/bin/sh\necho ${reference}`, 'Workers');
    expect(text.split('|')).toEqual(Array(2).fill(`#!/bin/sh\necho ${reference}`));
    const message = `The boot script of Workers, line 2: ${reference} does not resolve.`;
    expect(warnings).toEqual([{ code: 'boot-script-unresolved', element: at('Workers'), message }]);
  });

  it.each([
    '$self.constructor',
    '$self.constructor.constructor("return process")()',
    '$self.__proto__',
    '$self.toString()',
    '$self.getClass()',
    '$self["constructor"].name',
    '$self.__lookupGetter__("__proto__").name',
    '$self.eval("x")',
    '$Workers.length',
    '$Workers.pop()',
    '$sliceName.repeat(9)',
    '$sliceName.constructor.name',
  ])('reach nothing through %s', async (template) => {
    expect(await expand(template)).toMatchObject({ text: template, codes: ['boot-script-unresolved'] });
  });

  it.each([
    '#parse("package.json")',
    '#include("package.json")',
    '#eval("1")',
    '#evaluate("1")',
    '#macro(m)#m()#end#m()',
    '#set($self.__proto__.x = 1)',
    '#if (test -f x); then',
    '#foreach($i in [1..2]) never closed',
    '$self.IP("lan"',
  ])('keep %s as text, and warn', async (template) => {
    expect(await expand(template)).toMatchObject({ text: template, codes: ['boot-script-syntax'] });
  });

  it("do not let one node's variables reach another's", async () => {
    expect((await expand('[$x]#set($x = 1)#set($master = 2)$self.Name()', 'Workers')).text).toBe(
      '[$x]Workers/0|[$x]Workers/2',
    );
  });

  it.each([
    ['a huge range', '#set($r = [0..99999999999])'],
    ['nested loops', '#set($r = [0..999])#foreach($a in $r)#foreach($b in $r)#foreach($c in $r)#end#end#end'],
    ['doubling by +', '#set($s = "ab")#foreach($i in [0..60])#set($s = $s + $s)#end'],
    ['doubling in a string', '#set($s = "ab")#foreach($i in [0..60])#set($s = "$s$s")#end'],
    ['growth by replace', '#set($s = "ab")#foreach($i in [0..9])#set($s = $s.replace("", $s))#end'],
    ['long output', `#foreach($i in [0..9999])${'x'.repeat(10_000)}#end`],
    ['deep nesting', `${'#if(true)'.repeat(60)}${'#end'.repeat(60)}`],
    ['unclosed parentheses', '#if('.repeat(100_000)],
    ['unclosed calls', '$self.a('.repeat(100_000)],
  ])('stop at the limit on %s', async (_, template) => {
    const { text, codes } = await expand(template);
    expect(text === template).toBe(true);
    expect(codes).toContain('boot-script-limit');
  });

  it('never turn a list of lists into text', async () => {
    const template = '#set($l = [1])#foreach($i in [0..60])#set($l = [$l, $l])#end#if($l == "x")y#end$l';
    expect(await expand(template)).toMatchObject({ text: '$l', codes: [] });
  });

  it('write a hosts file for each of 400 members, and stop a slice that asks for far more', async () => {
    const large = planOf({ nodes: Array.from({ length: 400 }, (_, number) => member(number)) });
    const hosts = '$self.Name()\n#foreach($w in $Workers)\necho $w.IP("lan") $w.Name() >> /etc/hosts\n#end';
    const run = (template) => expandBootScripts(requestFor(large, { Workers: template }).request, large);
    const { scripts, warnings } = await run(hosts);
    expect(warnings).toEqual([]);
    expect(scripts.get(at('Workers/399')).split('\n')).toHaveLength(402);
    expect((await run('$self.Name()#set($r = [0..99999])')).warnings).toMatchObject([{ code: 'boot-script-limit' }]);
  }, 60_000);
});
