import type { Source } from '../../../ontology/description.ts';
import { UnreadableError } from '../../../ontology/unreadable.ts';
import { answerCall, type Methods } from '../../xmlrpc/calls.ts';
import { convertAdvertisements, convertNdlManifest, convertRequest } from './conversions.ts';

/** ORCA takes a fault for a dead server and hides its message, so bad input is answered with `err: true`. */
function method(
  usage: string,
  convert: (document: string, ...rest: string[]) => Promise<string> | undefined,
): Methods[string] {
  return async (parameters) => {
    const [document, ...rest] = parameters;
    const areTexts = typeof document === 'string' && rest.every((parameter) => typeof parameter === 'string');
    try {
      const ret = areTexts ? await convert(document, ...rest) : undefined;
      return ret === undefined ? { err: true, msg: `The parameters are strings: ${usage}.` } : { err: false, ret };
    } catch (error) {
      if (error instanceof UnreadableError) return { err: true, msg: error.message };
      throw error;
    }
  };
}

const fromRspec = method('(rspec, format) or (rspec, start, end, format)', (rspec, ...rest) => {
  const [start, end] = rest.slice(0, -1);
  return [1, 3].includes(rest.length) ? convertRequest(rspec, rest.at(-1) ?? '', { start, end }) : undefined;
});

const METHODS: Methods = {
  'ndlConverter.requestFromRSpec2': fromRspec,
  'ndlConverter.requestFromRSpec3': fromRspec,
  'ndlConverter.manifestToRSpec3': method('(manifest, slice URN)', convertNdlManifest),
  'ndlConverter.adToRSpec3': method('(advertisement)', convertAdvertisements),
  'ndlConverter.adsToRSpec3': method('(advertisements)', convertAdvertisements),
};

/** Answers a call to ExoGENI's converter. */
export const answerConverter = (call: Source): Promise<string> => answerCall(call, METHODS);
