// A GTK window at 1500,800 from which the file addresses in the arguments can be dragged, as from a file manager.
// It prints a line when it is shown, and one when a window has answered that it accepts the drop.
import koffi from 'koffi';

const gtk = koffi.load('libgtk-3.so.0');
const call = (declaration, ...args) => gtk.func(declaration)(...args);
const [LEFT_BUTTON, COPY] = [256, 2];

call('void gtk_init(void *, void *)', null, null);
const window = call('void *gtk_window_new(int)', 1);
call('void gtk_window_move(void *, int, int)', window, 1500, 800);
call('void gtk_drag_source_set(void *, int, void *, int, int)', window, LEFT_BUTTON, null, 0, COPY);
call('void gtk_drag_source_add_uri_targets(void *)', window);

const HANDLER = koffi.pointer(koffi.proto('void', ['void *', 'void *', 'void *']));
function connect(signal, handler) {
  const declaration = 'ulong g_signal_connect_data(void *, const char *, void *, void *, void *, int)';
  call(declaration, window, signal, koffi.register(handler, HANDLER), null, null, 0);
}
let drag;
connect('drag-begin', (_window, context) => void (drag = context));
connect('drag-data-get', (_window, _context, data) => {
  call('int gtk_selection_data_set_uris(void *, const char **)', data, [...process.argv.slice(2), null]);
});

call('void gtk_widget_show(void *)', window);
call('void gdk_display_sync(void *)', call('void *gdk_display_get_default()'));
console.log('shown');
// On X11, GTK has no signal for that answer.
while (!drag || call('int gdk_drag_context_get_selected_action(void *)', drag) !== COPY)
  call('int gtk_main_iteration()');
console.log('accepted');
call('void gtk_main()');
