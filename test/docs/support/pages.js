// The manual's pages, cut into prose and fenced blocks. docs/architecture.md states the conventions.
import { readdirSync, readFileSync } from 'node:fs';
import { projectFile } from '../../support/requirements.js';

const FENCE = /^```(\w*)\n(.*?)^```$/gms;

export const isProgram = ({ language }) => language === 'sh' || language === 'js';

function blocksOf(path, text) {
  const blocks = [];
  let end = 0;
  for (const { 0: whole, 1: language, 2: code, index } of text.matchAll(FENCE)) {
    const lead = text.slice(end, index).trim();
    const previous = blocks.at(-1);
    end = index + whole.length;
    if (lead === '' && previous && isProgram(previous) && !isProgram({ language })) {
      previous.output = code;
      continue;
    }
    blocks.push({
      place: `${path}:${text.slice(0, index).split('\n').length}`,
      language,
      code,
      file: /\bsave [^.:]*\bas\s`([^`]+)`:$/i.exec(lead)?.[1],
      needs: /^(?:#|\/\/) Needs (.*)\.\n/.exec(code)?.[1],
    });
  }
  return blocks;
}

function readPage(path) {
  const text = readFileSync(projectFile(path), 'utf8');
  return { path, text, prose: text.replace(FENCE, ''), blocks: blocksOf(path, text) };
}

const names = readdirSync(projectFile('docs')).filter((name) => name.endsWith('.md'));

export const PAGES = ['README.md', ...names.map((name) => `docs/${name}`)].map(readPage);

export const pageAt = (path) => PAGES.find((page) => page.path === path);
