import { DataFactory, type Quad } from 'n3';
import { RdfXmlParser } from 'rdfxml-streaming-parser';
import type { Collector } from '../collector.ts';
import type { Text } from '../text.ts';
import { walkXml } from '../xml-events.ts';

/** The library's grammar on our own XML pass: alone, it accepts cut-off files and drops text beside CDATA. */
class RdfXmlReader extends RdfXmlParser {
  #line = 1;

  constructor(
    private readonly document: Text,
    private readonly collector: Collector,
  ) {
    super({ dataFactory: DataFactory, baseIRI: document.base, validateUri: false, allowDuplicateRdfIds: true });
  }

  override push(quad: Quad): boolean {
    this.collector.add(quad, this.#line);
    return true;
  }

  walk(): void {
    walkXml(this.document, {
      open: (tag, line) => {
        this.#line = line;
        this.onTag(tag);
        this.#forgetNamespaces();
      },
      text: (text) => this.onText(text),
      close: () => this.onCloseTag(),
    });
  }

  /** The library copies an element's declarations to each of its children, for an option that we leave off. */
  #forgetNamespaces(): void {
    const element = (this as unknown as { activeTagStack: { namespaces?: unknown }[] }).activeTagStack.at(-1);
    if (element?.namespaces) element.namespaces = undefined;
  }
}

export function readRdfXml(document: Text, collector: Collector): void {
  new RdfXmlReader(document, collector).walk();
}
