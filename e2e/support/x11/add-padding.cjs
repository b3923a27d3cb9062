// Required into main, this makes Electron 41 pad its windows as 43 does: the X window is larger than its bounds.
/* eslint-disable @typescript-eslint/no-require-imports -- NODE_OPTIONS can only require it. */
const { sides, bottom } = JSON.parse(process.env.PADDING);

const padded = ({ x, y, width, height }, by) => ({
  x: x - by * sides,
  y,
  width: width + by * 2 * sides,
  height: height + by * bottom,
});

function padWindows({ app }) {
  app.on('web-contents-created', (_event, contents) => {
    const setHandler = contents.setWindowOpenHandler.bind(contents);
    contents.setWindowOpenHandler = (handler) =>
      setHandler((details) => {
        const answer = handler(details);
        const options = answer.overrideBrowserWindowOptions;
        if (options) Object.assign(options, padded(options, 1));
        return answer;
      });
  });
  app.on('browser-window-created', (_event, window) => {
    const [get, set] = [window.getBounds.bind(window), window.setBounds.bind(window)];
    window.getBounds = () => padded(get(), window.isMaximized() || window.isFullScreen() ? 0 : -1);
    window.setBounds = (bounds) => set(padded(bounds, 1));
  });
}

// Electron's own module does not exist yet.
if (process.type === 'browser') setImmediate(() => padWindows(require('electron')));
