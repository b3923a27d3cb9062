// Electron's security checklist, against the running app. The fuses and the sandbox are checked on the packaged one.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, test } from './support';

test('a page is isolated, runs and loads nothing foreign, and opens no window', async ({ app, desktop }) => {
  const requests: unknown[] = [];
  const server = createServer((request, response) => response.end(String(requests.push(request.url))));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  await app.until('a full pool', ({ pool }) => pool.ready === 2);
  const page = await app.page();
  const inHost = (code: string) => page.evaluate(`with (opener) { ${code} }`);
  expect(await inHost('location.href')).toBe('mullion://app/index.html');

  for (const evaluate of [inHost, (code: string) => page.evaluate(code)]) {
    // The preload script has `require`, so its absence here is the isolation of its context.
    expect(await evaluate('[typeof require, typeof process, typeof Buffer]')).toEqual(
      Array(3).fill('undefined'),
    );
    const violated = await evaluate(`new Promise((done) => {
      const seen = new Set();
      document.addEventListener('securitypolicyviolation', (event) => seen.add(event.effectiveDirective).size === 5 && done([...seen].sort()));
      const add = (tag, properties) => document.body.append(Object.assign(document.createElement(tag), properties));
      add('script', { text: 'window.ran = true' });
      add('div', { innerHTML: '<img src="${url}" onerror="window.ran = true">' });
      add('iframe', { src: '${url}' });
      fetch('${url}').catch(() => {});
    })`);
    expect(violated).toEqual(['connect-src', 'frame-src', 'img-src', 'script-src-attr', 'script-src-elem']);
    expect(await evaluate('window.ran')).toBeUndefined();
    expect(
      await evaluate(`[open('${url}'), open('about:blank'), open('about:blank', 'f-unordered')]`),
    ).toEqual([null, null, null]);
    expect(await evaluate('Notification.requestPermission()')).toBe('denied');
    await evaluate(`location.href = '${url}'`);
  }

  await test.step('the protocol serves the built files and no others', async () => {
    const loads = (href: string) =>
      inHost(`new Promise((done) => document.head.append(Object.assign(document.createElement('link'),
        { rel: 'preload', as: 'script', href: ${href}, onload: () => done(true), onerror: () => done(false) })))`);
    expect(await loads('document.scripts[0].src')).toBe(true);
    expect(await loads('"/..%2f..%2fbin%2fmullion.js"')).toBe(false);
  });

  await test.step('only the preload script can give the host a port to main', async () => {
    await page.evaluate(`opener.postMessage('control', '*', [new MessageChannel().port1])`);
    const { tab } = await app.run('tab.new', { title: '<img src=x>' });
    // A locator would wait for ever for the navigation that was refused.
    await expect
      .poll(() => page.evaluate(`document.querySelector('[data-tab="${tab}"]')?.textContent`))
      .toBe('<img src=x>');
    await page.evaluate(`document.querySelector('[aria-label="New tab"]').click()`);
    await app.until('the click to reach main', ({ windows }) => windows[0].tabs.length === 3);
  });

  expect(requests).toEqual([]);
  expect(desktop.screen.taskbar()).toHaveLength(1);
  await expect(app.run('ui.open-link', { url: 'file:///etc/passwd' })).rejects.toThrow('Only http and https');
  server.close();
});
