import { expect, it } from 'vitest';
import { LOCAL_OPERATOR } from '../../api/index.ts';
import { running } from '../api/support/running.js';

it.each([['request.ttl'], [Buffer.from('<a> <b> <c> .')], [{ name: 'a', text: '' }], [undefined]])(
  'tells a program that %j is no document',
  async (wrong) => {
    const { service } = await running();
    const calls = [
      () => service.validate(wrong),
      () => service.embed(wrong),
      () => service.convert(wrong, 'turtle'),
      () => service.slices.book(LOCAL_OPERATOR, wrong),
      () => service.slices.modify(LOCAL_OPERATOR, 'id', wrong, 'key'),
      () => service.advertisements.publish(LOCAL_OPERATOR, 'name', wrong),
    ];
    const error = { code: 'bad-request', message: expect.stringContaining('{ name, content }') };
    for (const call of calls) await expect(call()).rejects.toMatchObject(error);
  },
);
