/** What `mcp --tools core` lists. Agents send every tool's schema with each request, so it stays short. */
export const CORE_TOOLS = [
  'reserve_files',
  'release_files',
  'my_reservations',
  'negotiate_release',
  'respond_to_release',
  'force_release_negotiation',
  'list_agents',
  'send_message',
  'fetch_inbox',
  'notify',
  'task_list',
  'task_wait',
  'task_prompt',
  'pane_read',
  'pane_send',
];
