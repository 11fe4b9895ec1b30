import { randomUUID } from 'node:crypto';
import type { Source } from '../../../ontology/description.ts';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import { answerCall } from '../../xmlrpc/calls.ts';
import type { Struct, Value } from '../../xmlrpc/values.ts';
import { type Conversion, convertForOrca } from './conversions.ts';

/** ExoGENI's converter. Its callers treat a fault as a dead server and hide its message, so bad input is `err: true`. */
export function answerConverter(call: Source): Promise<string> {
  const method =
    (usage: string, conversionOf: (parameters: string[]) => Conversion | false) =>
    async (parameters: readonly Value[]): Promise<Struct> => {
      const texts = parameters.filter((parameter) => typeof parameter === 'string');
      const conversion = texts.length === parameters.length && conversionOf(texts);
      if (!conversion) return { err: true, msg: `The parameters are strings: ${usage}.` };
      try {
        return { err: false, ret: await convertForOrca(conversion) };
      } catch (error) {
        if (error instanceof UnreadableError) return { err: true, msg: error.message };
        throw error;
      }
    };
  const request = method('(rspec, format) or (rspec, start, end, format)', ([text = '', ...rest]) => {
    const [start, end] = rest.slice(0, -1);
    return (
      [1, 3].includes(rest.length) && {
        from: 'request',
        text,
        format: rest.at(-1) ?? '',
        start,
        end,
        uuid: randomUUID(),
      }
    );
  });
  return answerCall(call, {
    'ndlConverter.requestFromRSpec2': request,
    'ndlConverter.requestFromRSpec3': request,
    'ndlConverter.manifestToRSpec3': method(
      '(manifest, slice URN)',
      ([text, sliceUrn]) => text !== undefined && { from: 'manifest', text, sliceUrn },
    ),
    'ndlConverter.adToRSpec3': method(
      '(advertisement)',
      ([text]) => text !== undefined && { from: 'advertisements', text },
    ),
    'ndlConverter.adsToRSpec3': method(
      '(advertisements)',
      ([text]) => text !== undefined && { from: 'advertisements', text },
    ),
  });
}
