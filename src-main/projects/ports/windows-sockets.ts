import koffi from 'koffi';

const TCP_TABLE_OWNER_PID_LISTENER = 3;
const ERROR_INSUFFICIENT_BUFFER = 122;
/** MIB_TCPROW_OWNER_PID and MIB_TCP6ROW_OWNER_PID, which follow a count of four bytes. */
const FAMILIES = [
  { family: 2, size: 24, port: 8, pid: 20 },
  { family: 23, size: 56, port: 20, pid: 52 },
];

let getTable: ((...args: unknown[]) => number) | undefined;

export function listeningSockets(): { port: number; pid: number }[] {
  return FAMILIES.flatMap(({ family, size, port, pid }) => {
    const table = tableOf(family);
    return Array.from({ length: table?.readUInt32LE() ?? 0 }, (_, index) => {
      const row = (table as Buffer).subarray(4 + index * size);
      return { port: row.readUInt16BE(port), pid: row.readUInt32LE(pid) };
    });
  });
}

/** Null where the system lacks that family. */
function tableOf(family: number): Buffer | null {
  getTable ??= koffi
    .load('iphlpapi.dll')
    .func('uint32_t __stdcall GetExtendedTcpTable(void*, void*, int, uint32_t, int, uint32_t)');
  const length = Buffer.alloc(4);
  length.writeUInt32LE(4096);
  for (;;) {
    const table = Buffer.alloc(length.readUInt32LE());
    const error = getTable(table, length, 0, family, TCP_TABLE_OWNER_PID_LISTENER, 0);
    if (error !== ERROR_INSUFFICIENT_BUFFER) return error === 0 ? table : null;
  }
}
