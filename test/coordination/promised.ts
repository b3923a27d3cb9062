// What intermute's clients call. These lists may grow, and must never shrink.

export const INTERLOCK_TOOLS = `
  reserve_files release_files release_all check_conflicts my_reservations
  send_message broadcast_message fetch_inbox fetch_stale_acks list_topic_messages list_agents
  request_release negotiate_release respond_to_release force_release_negotiation
  set_contact_policy get_contact_policy list_window_identities rename_window expire_window
`
  .trim()
  .split(/\s+/);

export const INTERMUTE_ROUTES = `
  GET /health
  POST /api/agents
  GET /api/agents
  GET /api/agents/presence
  POST /api/agents/:id/heartbeat
  PATCH /api/agents/:id/metadata
  GET /api/agents/:id/policy
  POST /api/agents/:id/policy
  PUT /api/agents/:id/policy
  POST /api/windows
  GET /api/windows
  DELETE /api/windows/:key
  POST /api/reservations
  GET /api/reservations
  GET /api/reservations/check
  DELETE /api/reservations/:id
  POST /api/messages
  POST /api/messages/:id/ack
  POST /api/messages/:id/read
  POST /api/broadcast
  GET /api/inbox/pokes
  POST /api/inbox/pokes/:id/ack
  GET /api/inbox/:agent
  GET /api/inbox/:agent/counts
  GET /api/inbox/:agent/stale-acks
  GET /api/threads
  GET /api/threads/:id
  GET /api/topics/:project/:topic
  GET /ws/agents/:agent
  GET /ws/events
`
  .trim()
  .split(/\s*\n\s*/);
