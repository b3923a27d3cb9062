import koffi from 'koffi';

export interface ProcessEntry {
  pid: number;
  parent: number;
  name: string;
}

const TH32CS_SNAPPROCESS = 2;
/** PROCESSENTRY32W on 64-bit Windows. */
const ENTRY = { size: 568, pid: 8, parent: 32, name: 44 };

type Step = (snapshot: unknown, entry: Buffer) => number;

function bindKernel32(): {
  snapshot(flags: number, pid: 0): unknown;
  first: Step;
  next: Step;
  close(handle: unknown): number;
} {
  const kernel32 = koffi.load('kernel32.dll');
  return {
    snapshot: kernel32.func('void* __stdcall CreateToolhelp32Snapshot(uint32_t, uint32_t)'),
    first: kernel32.func('int __stdcall Process32FirstW(void*, void*)'),
    next: kernel32.func('int __stdcall Process32NextW(void*, void*)'),
    close: kernel32.func('int __stdcall CloseHandle(void*)'),
  };
}

let kernel32: ReturnType<typeof bindKernel32> | undefined;

export function listProcesses(): ProcessEntry[] {
  kernel32 ??= bindKernel32();
  const processes: ProcessEntry[] = [];
  const entry = Buffer.alloc(ENTRY.size);
  entry.writeUInt32LE(ENTRY.size);
  const snapshot = kernel32.snapshot(TH32CS_SNAPPROCESS, 0);
  for (let found = kernel32.first(snapshot, entry); found; found = kernel32.next(snapshot, entry)) {
    const [file = ''] = entry.toString('utf16le', ENTRY.name).split('\0');
    const name = file.replace(/\.exe$/i, '');
    processes.push({ pid: entry.readUInt32LE(ENTRY.pid), parent: entry.readUInt32LE(ENTRY.parent), name });
  }
  kernel32.close(snapshot);
  return processes;
}
