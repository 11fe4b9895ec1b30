export function listTags(ranges = []) {
  const tags = [];
  for (let i = 0; i < ranges.length; i += 2) for (let tag = ranges[i]; tag <= ranges[i + 1]; tag++) tags.push(tag);
  return tags;
}

export const parseRanges = (text) => text.split(',').flatMap((part) => [+part.split('-')[0], +part.split('-').at(-1)]);
export const hasTag = (ranges, tag) => ranges.some((low, i) => i % 2 === 0 && low <= tag && tag <= ranges[i + 1]);
