// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell and Velocity
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { expandBootScripts } from '../../../formats/boot-scripts/boot-scripts.ts';
import { mutantsOf, runs } from '../../readers/mutants.js';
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
  const { scripts, warnings } = await expandBootScripts(request, plan, { name: 'demo', id: 's-1', owner: 'ada' });
  return { text: [...scripts.values()].join('|'), codes: warnings.map(({ code }) => code), warnings };
}

describe('boot scripts', () => {
  it.each([
    ['$self.Name() $self.IP("lan") $self.MAC("lan") $self.Netmask(\'lan\')', 'master 10.0.0.10 02:00:00:00:00:10 /8'],
    ['${sliceName}-x ${sliceID} $userDN $self.DottedNetmask("lan")', 'demo-x s-1 ada 255.0.0.0'],
    ['$Condor-Head.IP("lan") ${self.Name()}.lan', '10.0.0.11 master.lan'],
    ['$Workers.Name() $Workers.size() $Workers.get(1).Name() $Workers[0].IP("lan")', 'Workers 2 Workers/2 10.0.0.20'],
    [
      '#set ( $max = $Workers.size() - 1 )\n#foreach ( $i in [0..$max] )\n${i}-th $Workers.get($i).IP("lan")\n#end\necho $i',
      '0-th 10.0.0.20\n1-th 10.0.0.22\necho $i',
    ],
    ['#foreach($w in $Workers)\r\n$w.Name()\r\n#end\r\nend', 'Workers/0\r\nWorkers/2\r\nend'],
    ['#foreach($w in $Workers)$w.Name().replace("/", "-")#if($foreach.hasNext),#end#end', 'Workers-0,Workers-2'],
    ['#foreach($a in [1..2])#foreach($b in [1..3])#if($b > $a)#break#end$a$b #end#end', '11 21 22 '],
    ['#if($Workers.size() > 5)many#elseif($self.Name() == "master")boss#{else}few#end', 'boss'],
    ['#set($n = "an")#set($half = 7 / 2)$self.IP("l$n") $half', '10.0.0.10 3'],
    ['\\$self.Name() #[[$self #if(]]# $!self.IP("none").', '$self.Name() $self #if( .'],
    ['$(ping $self.IP("lan")) ${x:-$sliceName} # $self.Name()', '$(ping 10.0.0.10) ${x:-demo} # master'],
  ])('expand %j', async (template, text) => {
    expect(await expand(template)).toMatchObject({ text, codes: [] });
  });

  // Each right value was taken from Apache Velocity 1.7, given ORCA's variables.
  it.each([
    ['$self.IP("lan")$self.Netmask("lan")', '10.0.0.10/8'],
    ['#foreach($v in $vms)$v.Name() #end', 'Workers/0 Workers/2 master Condor-Head '],
    ['#foreach($v in ["a", "b"])$v#if($velocityHasNext),#end#end', 'a,b'],
    ['#foreach($v in [1..3])$foreach.first/$foreach.last #end', 'true/false false/false false/true '],
    ['#if(true || false && false)T#{else}F#end', 'T'],
    ['#set($i = 0)#set($s = "")#if($i)T#end#if($s)T#end#if($none)F#end#if("text")F#end', 'TT'],
    ['#set($a = 7 / 2.0)#set($b = 7 / 2)#set($c = 4 * 0.5)#set($d = -7 % 2)$a $b $c $d', '3.5 3 2.0 -1'],
    ['#set($a = 9007199254740993 * 10)#set($b = 10000000 * 1.0)$a $b', '90071992547409930 1.0E7'],
    ['#set($a = 1)#set($a = $none)#set($a = 1 / 0)$a', '1'],
    ['#set($a = "n" + 1 + $none)$a #if(1 == "1" && 1 == 1.0 && !("a" < "b"))T#end', 'n1$none T'],
    ['$self.Group() $Workers[0].Group() $self.Links() $self.AllLinks()', 'Not in Group Workers [lan] [lan]'],
    ['#set($l = [1, "x"])#set($m = {"k": 2})#set($ok = $l.add($m.k))$l $m $l[-1]', '[1, x, 2] {k=2} 2'],
    ['$self.IP("lan").split("\\.")[3] #set($q = "a""b")$q', '10a"b'],
    ['#if(true)\n  #set($a = 1)\n  $a\n#end\n', '  1\n'],
    ['#set($a = 1)\\$a \\\\$a \\$none \\#if $!none.', '$a \\1 \\$none #if .'],
    ['#* why *# #set($a = 1)$a #[[x]]#  #set($a = 2)$a', '1 x2'],
    ['#set($l = [])#if($l.add(1) + 1)#end$l', '[]'],
    ['a #* not\n$self.Name() *# b #stop c', 'a  b '],
  ])('expand %j as Velocity does', async (template, text) => {
    expect(await expand(template)).toMatchObject({ text, codes: [] });
  });

  it.each([
    ['## #set($a = 1)\n$a', '## #set($a = 1)\n$a'],
    ['echo "## $self.Name() ##"', 'echo "## master ##"'],
    ['#note #set($a = 1)$a', '#note 1'],
    ['$sliceName} #set($a = 1)$a', 'demo} 1'],
    ['$#[[x]]#', '$x'],
    ['#foreach($i in [7])$foreach.index$(date)#end', '0$(date)'],
    ['kill $! now', 'kill $! now'],
    ['$sliceName-x', 'demo-x'],
    ['ping $master', 'ping $master'],
    ['#foreach($w in $Workers)$w #end', 'Workers/0 Workers/2 '],
  ])('warn where %j differs from Velocity on purpose', async (template, text) => {
    expect(await expand(template)).toMatchObject({ text, codes: ['boot-script-differs'] });
  });

  it('give each member of a group its own values', async () => {
    expect((await expand('$self.Name()=$self.IP("lan")', 'Workers')).text).toBe(
      'Workers/0=10.0.0.20|Workers/2=10.0.0.22',
    );
  });

  const SHELL = [
    ...['#!/bin/bash', '# note', '#end of file', '#else', '#if you like', '#set it'],
    ...['$HOME', '${x:-y}', '${#a[@]}', '${x##*/}', '${x#*y}', '${master:-none}', '${!p}', '$#', '$$', '$?', '$1', '$'],
    ...['$(date)', '$((i + 1))', '`id`', '\\$HOME', '\\\\', '$file.txt', '${a[0]}', '$a[0]'],
    ...['#include <stdio.h>', "awk '{print $1}'", '"', "'", '#[[', '$constructor', '$toString.name'],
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
    '$Workers.add(1)',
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

  it('are expanded or warned of, however they are damaged', async () => {
    const template = [
      '#macro(entry $vm)echo "$vm.IP("lan") $vm.Name()" #end',
      '#set($ports = {"ssh": 22, "web": [80, 443]})',
      '#foreach($w in $Workers)#entry($w)#if($foreach.hasNext && $velocityCount < 2), #else .#end#end',
      '#set($last = $self.IP("lan").split("\\.")[3])',
      'ip addr add ${self.IP("lan")}$self.Netmask("lan") $last $ports.web[0] $sliceName.substring(1) #* why *#',
    ].join('\n');
    const survives = fc.asyncProperty(mutantsOf(template), async (mutant) => {
      expect((await expand(mutant)).text).not.toMatch(/undefined|\[object /);
    });
    await fc.assert(survives, runs(200));
  });

  it.each([
    ['a huge range', '#set($r = [0..99999999999])'],
    ['nested loops', '#set($r = [0..999])#foreach($a in $r)#foreach($b in $r)#foreach($c in $r)#end#end#end'],
    ['doubling by +', '#set($s = "ab")#foreach($i in [0..60])#set($s = $s + $s)#end'],
    ['doubling in a string', '#set($s = "ab")#foreach($i in [0..60])#set($s = "$s$s")#end'],
    ['growth by replace', '#set($s = "ab")#foreach($i in [0..9])#set($s = $s.replace("", $s))#end'],
    ['long output', `#foreach($i in [0..9999])${'x'.repeat(10_000)}#end`],
    ['a list of lists', '#set($l = [1])#foreach($i in [0..60])#set($l = [$l, $l])#end$l'],
    ['squaring', '#set($n = 3)#foreach($i in [0..60])#set($n = $n * $n)#end'],
    ['deep nesting', `${'#if(true)'.repeat(60)}${'#end'.repeat(60)}`],
    ['unclosed parentheses', '#if('.repeat(100_000)],
    ['unclosed calls', '$self.a('.repeat(100_000)],
  ])('stop at the limit on %s', async (_, template) => {
    const { text, codes } = await expand(template);
    expect(text === template).toBe(true);
    expect(codes).toContain('boot-script-limit');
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
