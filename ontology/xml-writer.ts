import { UnreadableError } from './unreadable.ts';
import type { XmlElement } from './xml.ts';

export interface XmlStyle {
  /** Prefixes to declare on the root. An element in any other namespace gets it as its default, with no prefix. */
  readonly prefixes?: Readonly<Record<string, string>>;
  /** Leaves out the XML declaration and the indentation. */
  readonly fragment?: boolean;
}

const ESCAPES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;

/** Nearly all text is of these characters alone, which need neither checking nor escaping. */
const NOT_PLAIN = /[^ !#-%'-;=?-~]/;

function escaped(text: string, special: RegExp): string {
  if (!NOT_PLAIN.test(text)) return text;
  if (NOT_XML.test(text)) {
    throw new UnreadableError('XML output', `${JSON.stringify(text.slice(0, 60))} holds a character that XML forbids`);
  }
  return text.replace(special, (character) => ESCAPES[character] ?? `&#${character.charCodeAt(0)};`);
}

const attribute = (name: string, value: string): string => ` ${name}="${escaped(value, /[&<"\t\n\r]/g)}"`;

export function writeXml(root: XmlElement, { prefixes = {}, fragment = false }: XmlStyle = {}): string {
  const prefixOf = new Map(Object.entries(prefixes).map(([prefix, uri]) => [uri, prefix]));
  prefixOf.set('http://www.w3.org/XML/1998/namespace', 'xml');
  const qualified = new Map<string, string>();

  function attributesOf(element: XmlElement): string {
    let written = '';
    let index = 0;
    for (const key in element.attributes) {
      const known = qualified.get(key);
      const brace = known ? -1 : key.lastIndexOf('}');
      let name = known ?? key;
      if (brace >= 0) {
        const uri = key.slice(1, brace);
        name = `${prefixOf.get(uri) ?? `ns${index}`}:${key.slice(brace + 1)}`;
        if (prefixOf.has(uri)) qualified.set(key, name);
        else written += attribute(`xmlns:ns${index}`, uri);
      }
      written += attribute(name, element.attributes[key] as string);
      index++;
    }
    return written;
  }

  function write(element: XmlElement, inherited: string, margin: string, declarations = ''): string {
    const prefix = prefixOf.get(element.uri);
    const name = prefix ? `${prefix}:${element.local}` : element.local;
    const uri = prefix ? inherited : element.uri;
    const head = `<${name}${uri === inherited ? '' : attribute('xmlns', uri)}${declarations}${attributesOf(element)}`;
    if (element.children.length === 0) return `${head}/>`;
    // Indentation would change an element that holds text.
    const inner = margin && element.children.every((child) => typeof child !== 'string') ? `${margin}  ` : '';
    let content = '';
    for (const child of element.children) {
      content += typeof child === 'string' ? escaped(child, /[&<>\r]/g) : inner + write(child, uri, inner);
    }
    return `${head}>${content}${inner && margin}</${name}>`;
  }

  const declarations = Object.entries(prefixes).map(([prefix, uri]) => attribute(`xmlns:${prefix}`, uri));
  if (fragment) return write(root, '', '', declarations.join(''));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${write(root, '', '\n', declarations.join('\n   '))}\n`;
}
