// A GTK window at 1500,800 from which the file addresses in the arguments can be dragged, as from a file manager.
import koffi from 'koffi';

const gtk = koffi.load('libgtk-3.so.0');
const call = (declaration, ...args) => gtk.func(declaration)(...args);
const [LEFT_BUTTON, COPY] = [256, 2];

call('void gtk_init(void *, void *)', null, null);
const window = call('void *gtk_window_new(int)', 1);
call('void gtk_window_move(void *, int, int)', window, 1500, 800);
call('void gtk_drag_source_set(void *, int, void *, int, int)', window, LEFT_BUTTON, null, 0, COPY);
call('void gtk_drag_source_add_uri_targets(void *)', window);
const provide = koffi.register(
  (_window, _context, data) =>
    void call('int gtk_selection_data_set_uris(void *, const char **)', data, [
      ...process.argv.slice(2),
      null,
    ]),
  koffi.pointer(koffi.proto('void', ['void *', 'void *', 'void *'])),
);
call(
  'ulong g_signal_connect_data(void *, const char *, void *, void *, void *, int)',
  window,
  'drag-data-get',
  provide,
  null,
  null,
  0,
);
call('void gtk_widget_show(void *)', window);
call('void gdk_display_sync(void *)', call('void *gdk_display_get_default()'));
console.log('shown');
call('void gtk_main()');
