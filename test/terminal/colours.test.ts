import { expect, test } from 'vitest';
import { parseSettings } from '../../src-main/settings/file';
import { COLOUR_SCHEMES, terminalColours } from '../../src-main/shared/colour-schemes';

test.each(Object.entries(COLOUR_SCHEMES))('%s has every colour', (_name, { title, ...themes }) => {
  for (const { palette, ...others } of Object.values(themes))
    expect([...palette, ...Object.values(others)].join('')).toMatch(/^(#[\da-f]{6}){20}$/);
});

test('a palette is laid over the scheme, with colours as people write them', () => {
  const text = '{ "colourScheme": " Nord", "palette": { "background": " #F0a", "brightRed": "1E90FF" } }';
  const { background, palette } = terminalColours(parseSettings(text, 'file'), 'light');
  expect([background, palette[1], palette[9]]).toEqual(['#ff00aa', '#bf616a', '#1e90ff']);
});

test.each([
  ['{ "red": "red;}" }', /palette\.red.*must be a colour/],
  ['{ "purple": "#fff" }', /purple/],
])('the palette %s is refused', (palette, message) => {
  expect(() => parseSettings(`{ "palette": ${palette} }`, 'file')).toThrow(message);
});
